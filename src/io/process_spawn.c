/* Starting a child, with the descriptors that its options ask for. */
#include "io/process.h"
#include "io/process_group.h"
#include "io/process_program.h"
#include "os/spawn.h"
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#include <weft/runtime.h>

/* What the child's first `count` descriptors are copied from. The sources are ours to close, and all lie above `count`,
 * so no copy overwrites another's source. */
typedef struct layout {
    int *sources;
    int count, filled;
} layout;

static int add_copy(layout *files, int fd)
{
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, files->count);
    if (copy < 0)
        return errno == EINVAL ? -EMFILE : -errno;
    files->sources[files->filled++] = copy;
    return 0;
}

static int add_and_close(layout *files, int fd)
{
    int err = add_copy(files, fd);
    close(fd);
    return err;
}

static int add_pipe(layout *files, int stream, int *own_end)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -errno;
    bool child_reads = stream == STDIN_FILENO;
    *own_end = ends[child_reads];
    return add_and_close(files, ends[!child_reads]);
}

static int add_stream(layout *files, int stream, weft_stdio stdio, int *own_end)
{
    if (stdio.kind == WEFT_STDIO_PIPE)
        return add_pipe(files, stream, own_end);
    if (stdio.kind == WEFT_STDIO_FD)
        return add_copy(files, stdio.fd);
    if (stdio.kind == WEFT_STDIO_MERGE)
        return add_copy(files, files->sources[STDOUT_FILENO]);
    bool inherits = stdio.kind == WEFT_STDIO_INHERIT || (stdio.kind == WEFT_STDIO_DEFAULT && stream != STDIN_FILENO);
    /* If the program has closed this stream, its number may now be one of the runtime's, which close on exec. */
    if (inherits && fcntl(stream, F_GETFD) == 0)
        return add_copy(files, stream);
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    return null < 0 ? -errno : add_and_close(files, null);
}

static int lay_out(layout *files, const weft_process_options *options, int pipes[WEFT__STREAMS])
{
    const weft_stdio streams[WEFT__STREAMS] = {options->in, options->out, options->err};
    /* Before anything is opened, which could take the number of one that is closed. */
    for (int i = 0; i < WEFT__STREAMS; i++) {
        if ((unsigned)streams[i].kind > (i == STDERR_FILENO ? WEFT_STDIO_MERGE : WEFT_STDIO_PIPE))
            return -EINVAL;
        /* The kind was forgotten, and the child would get another stream than was meant. */
        if (streams[i].kind == WEFT_STDIO_DEFAULT && streams[i].fd > 0)
            return -EINVAL;
        if (streams[i].kind == WEFT_STDIO_FD && fcntl(streams[i].fd, F_GETFD) < 0)
            return -EBADF;
    }
    for (size_t i = 0; i < options->extra_fd_count; i++)
        if (fcntl(options->extra_fds[i], F_GETFD) < 0)
            return -EBADF;

    files->count = WEFT__STREAMS + (int)options->extra_fd_count;
    files->sources = calloc((size_t)files->count, sizeof *files->sources);
    int err = files->sources ? 0 : -ENOMEM;
    for (int i = 0; i < WEFT__STREAMS && !err; i++)
        err = add_stream(files, i, streams[i], &pipes[i]);
    for (size_t i = 0; i < options->extra_fd_count && !err; i++)
        err = add_copy(files, options->extra_fds[i]);
    return err;
}

static int spawn(weft_process *process, const weft__program *program)
{
    sigset_t all, own;
    sigfillset(&all);
    weft_blocking_begin();
    pthread_sigmask(SIG_BLOCK, &all, &own);
    weft__forwarding_set_group(process->forwarding, WEFT__STARTING);
    process->id = weft__spawn_program(program, &process->pidfd);
    weft__forwarding_set_group(process->forwarding, process->id < 0 ? 0 : process->id);
    pthread_sigmask(SIG_SETMASK, &own, NULL);
    weft_blocking_end();
    return process->id < 0 ? process->id : 0;
}

int weft__process_spawn(weft_process *process, const char *const argv[], const weft_process_options *options)
{
    char *path = NULL;
    layout files = {0};
    const char **environment = weft__make_environment(options->environment, options->clear_environment);
    int err = environment ? weft__find_program(argv[0], &path) : -ENOMEM;
    if (!err)
        err = lay_out(&files, options, process->pipes);
    /* A session, and not just a group: a background group that touches the terminal is stopped, and would never end. */
    if (!err)
        err = spawn(process, &(weft__program){path, options->directory, argv, environment, files.sources, files.count,
                                              .new_session = process->leads_group});
    for (int i = 0; i < files.filled; i++)
        close(files.sources[i]);
    free(files.sources);
    free(path);
    free(environment);
    return err;
}
