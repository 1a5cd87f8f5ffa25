/* Running a child from start to end. A task serves each pipe, so that none of them can fill up and stall it. */
#include "io/fd_io.h"
#include "io/process.h"
#include "sync/context.h"
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <weft/fd.h>
#include <weft/task.h>
#include <weft/waitgroup.h>

/* The limit keeps a child that writes without end from using up the memory. */
enum { DEFAULT_LIMIT = 16 << 20, FIRST_CAPACITY = 4096 };

typedef struct run {
    const weft_process_options *options;
    weft_process *process;
    weft_ctx *ctx; /* the caller's, and also cancelled when a copier fails */
    weft_waitgroup copying;
    struct copier {
        struct run *run;
        int stream;
        weft_capture *capture; /* NULL for the input */
    } copiers[WEFT__STREAMS];
} run;

static int feed(weft_ctx *ctx, int fd, const weft_process_options *options)
{
    size_t written;
    int err = weft__fd_write(ctx, fd, options->input, options->input_size, &written);
    return err == -EPIPE ? 0 : err;
}

/* The capacity leaves out the final NUL. A byte that is read into its place is one past the limit. */
static int capture_all(weft_ctx *ctx, int fd, weft_capture *capture, size_t limit)
{
    size_t capacity = 0;
    for (int stopped = 0;;) {
        if (capture->size == capacity && capacity < limit) {
            size_t more = capacity ? capacity : FIRST_CAPACITY;
            capacity += more < limit - capacity ? more : limit - capacity;
            char *larger = realloc(capture->data, capacity + 1);
            if (!larger)
                return -ENOMEM;
            capture->data = larger;
        }
        size_t room = capacity - capture->size;
        ssize_t count = read(fd, capture->data + capture->size, room ? room : 1);
        if (count > 0 && !room)
            return -EMSGSIZE;
        if (count > 0)
            capture->size += (size_t)count;
        else if (count == 0 || errno != EAGAIN)
            return count ? -errno : 0;
        else if (stopped)
            return stopped;
        else /* After a cancellation, what is in the pipe is still read. */
            stopped = weft_fd_wait(ctx, fd, WEFT_READABLE);
    }
}

static int copy(weft_ctx *ctx, void *arg)
{
    struct copier *self = arg;
    const weft_process_options *options = self->run->options;
    int fd = weft_process_pipe(self->run->process, self->stream);
    fcntl(fd, F_SETFL, O_NONBLOCK);
    int err;
    if (self->capture) {
        size_t limit = options->capture_limit ? options->capture_limit : DEFAULT_LIMIT;
        err = capture_all(ctx, fd, self->capture, limit);
        self->capture->data[self->capture->size] = '\0';
    } else {
        err = feed(ctx, fd, options);
    }
    /* Input that was cut short must not look complete to the child. */
    if (!err || self->capture)
        weft_process_close_pipe(self->run->process, self->stream);
    if (err)
        weft_ctx_cancel(self->run->ctx, err);
    weft_waitgroup_done(&self->run->copying);
    return 0;
}

static int start_copier(weft_ctx *ctx, struct copier *copier)
{
    if (weft_process_pipe(copier->run->process, copier->stream) < 0)
        return 0;
    weft_waitgroup_add(&copier->run->copying, 1);
    int err = weft_go(ctx, copy, copier);
    if (err)
        weft_waitgroup_done(&copier->run->copying);
    return err;
}

/* The child is reaped last, so that its id still names its group if that has to be ended. The copiers have a context of
 * their own, so that they get what the child writes during its grace. */
static int run_to_end(run *self, weft_ctx *copying)
{
    int err = 0;
    for (int i = 0; i < WEFT__STREAMS && !err; i++)
        err = start_copier(copying, &self->copiers[i]);
    if (!err)
        err = weft_waitgroup_wait(self->ctx, &self->copying);
    if (!err)
        err = weft_process_wait(self->ctx, self->process, NULL);
    weft__process_stop(self->process);
    weft_ctx_cancel(copying, 0);
    weft_waitgroup_wait(NULL, &self->copying);
    return err;
}

/* Turns the input and the captures into pipes. */
static int plan_pipes(weft_process_options *options)
{
    weft_stdio *streams[WEFT__STREAMS] = {&options->in, &options->out, &options->err};
    const void *copied[WEFT__STREAMS] = {options->input, options->capture_out, options->capture_err};
    for (int i = 0; i < WEFT__STREAMS; i++) {
        if (streams[i]->kind == WEFT_STDIO_PIPE || (copied[i] && streams[i]->kind != WEFT_STDIO_DEFAULT))
            return -EINVAL;
        if (copied[i])
            streams[i]->kind = WEFT_STDIO_PIPE;
    }
    if (options->capture_out && options->capture_out == options->capture_err)
        return -EINVAL;
    options->input = options->capture_out = options->capture_err = NULL;
    return 0;
}

static int start(run *self, const char *const argv[])
{
    weft_process_options piped = *self->options;
    int err = plan_pipes(&piped);
    for (int i = 0; i < WEFT__STREAMS; i++) {
        weft_capture *capture = self->copiers[i].capture;
        if (capture)
            *capture = (weft_capture){err ? NULL : calloc(1, 1), 0};
        if (capture && !capture->data && !err)
            err = -ENOMEM;
    }
    if (!err)
        err = weft_process_start(self->ctx, argv, &piped, &self->process);
    for (int i = 0; i < WEFT__STREAMS && err; i++) {
        weft_capture *capture = self->copiers[i].capture;
        if (capture) {
            free(capture->data);
            capture->data = NULL;
        }
    }
    return err;
}

int weft_process_run(weft_ctx *ctx, const char *const argv[], const weft_process_options *options, int *status)
{
    static const weft_process_options defaults;
    run self = {.options = options ? options : &defaults, .ctx = weft_ctx_new(ctx)};
    weft_capture *captures[WEFT__STREAMS] = {NULL, self.options->capture_out, self.options->capture_err};
    for (int i = 0; i < WEFT__STREAMS; i++)
        self.copiers[i] = (struct copier){.run = &self, .stream = i, .capture = captures[i]};
    weft__ctx_hold(ctx);
    weft_ctx *copying = weft_ctx_new(NULL);
    if (weft_ctx_err(copying))
        weft_ctx_cancel(self.ctx, -ENOMEM);

    int err = start(&self, argv);
    if (!err)
        err = run_to_end(&self, copying);
    if (err == WEFT_ECANCELED && !weft_ctx_err(ctx))
        err = weft_ctx_cause(self.ctx);
    if (status)
        *status = self.process ? self.process->status : -1;
    weft_process_free(self.process);
    weft_ctx_free(copying);
    weft_ctx_free(self.ctx);
    weft__ctx_drop(ctx);
    return err;
}
