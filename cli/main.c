#include "commands.h"

#include "base/console.h"
#include "base/exit_status.h"
#include "base/memory.h"
#include "options/help.h"

#include <fcntl.h>
#include <jansson.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/weft.h>

static int run_command(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    command_line *line = arg;
    /* Fibers wander over threads, and malloc would keep a heap at its peak size for every one of them. */
    mallopt(M_ARENA_MAX, weft_procs());
    if (line->settings.help) {
        print_help(stdout, line->command);
        return EXIT_ALL_OK;
    }
    if (line->command == COMMAND_PROCS)
        return show_procs();
    return line->command & (COMMAND_STATUS | COMMAND_EXPORT) ? inspect_job(line) : run_job(line);
}

static int run_without_command(int argc, char **argv)
{
    static const char *const ways_to_ask[] = {"--help", "-h", "help", NULL};
    if (argc > 1 && strview_is_one_of(strview_of(argv[1]), ways_to_ask)) {
        print_help(stdout, argc > 2 ? command_named(argv[2]) : 0);
        return EXIT_ALL_OK;
    }
    if (argc > 1 && strcmp(argv[1], "--version") == 0) {
        printf("weft %d.%d.%d\n", WEFT_VERSION_MAJOR, WEFT_VERSION_MINOR, WEFT_VERSION_PATCH);
        return EXIT_ALL_OK;
    }
    if (argc > 1)
        say("unknown command '%s'", argv[1]);
    print_help(stderr, 0);
    return EXIT_FATAL;
}

static int run(int argc, char **argv)
{
    command which = argc > 1 ? command_named(argv[1]) : 0;
    if (!which)
        return run_without_command(argc, argv);
    command_line line;
    int status = command_line_parse(&line, which, argc - 1, argv + 1) ? weft_run(NULL, run_command, &line) : EXIT_FATAL;
    command_line_free(&line);
    if (status < 0)
        say("%s", weft_strerror(status));
    return status < 0 ? EXIT_FATAL : status;
}

/* If one were closed, the database or a socket would take its number and get our output. */
static void occupy_standard_descriptors(void)
{
    int fd = 0;
    while (fd >= 0 && fd <= STDERR_FILENO)
        fd = open("/dev/null", O_RDONLY);
    if (fd >= 0)
        close(fd);
}

/* jansson would report a lack of memory as a missing value. */
static void *library_allocate(size_t size)
{
    return allocated(malloc(size ? size : 1));
}

/* Fibers bring their own stacks. Under a limit on memory, the usual 8 MiB for each thread would leave work waiting for
 * a thread that cannot start, long before memory has run out. */
static void use_small_thread_stacks(void)
{
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, (size_t)512 << 10);
    pthread_setattr_default_np(&small);
    pthread_attr_destroy(&small);
}

int main(int argc, char **argv)
{
    occupy_standard_descriptors();
    use_small_thread_stacks();
    memory_catch_aborts();
    /* A closed pipe or a file at its size limit is an error to report, after saving the work. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    json_set_alloc_funcs(library_allocate, free);
    int status = run(argc, argv);
    if (fflush(stdout) != 0) {
        say("cannot write to standard output: %s", strerror(errno));
        status = EXIT_FATAL;
    }
    weft_shutdown(NULL);
    return status;
}
