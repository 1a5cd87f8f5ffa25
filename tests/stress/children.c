/* A scene for child processes, with readers and writers on their pipes. */
#include "stress.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINES = 20 };

static const char *const cat[] = {"cat", NULL};

/* Makes the call with one fickle `ctx` after another, until it succeeds. */
#define PERSIST(self, call)                                        \
    for (weft_ctx *ctx = fickle_ctx(self); !succeeded(call, ctx);) \
    ctx = fickle_ctx(self)

static void converse(player *self)
{
    weft_process *child;
    weft_process_options options = {.in.kind = WEFT_STDIO_PIPE, .out.kind = WEFT_STDIO_PIPE};
    PERSIST(self, weft_process_start(ctx, cat, &options, &child));
    weft_writer *writer = weft_writer_new_fd(weft_process_pipe(child, STDIN_FILENO), 1 + (size_t)roll(self, 8));
    weft_reader *reader = weft_reader_new_fd(weft_process_pipe(child, STDOUT_FILENO), 0);
    for (int i = 0; i < LINES; i++, misbehave(self)) {
        char *line;
        PERSIST(self, weft_writer_printf(ctx, writer, "%d\n", i));
        PERSIST(self, weft_writer_flush(ctx, writer));
        PERSIST(self, weft_reader_line(ctx, reader, &line, NULL));
        EXPECT_EQ(strtol(line, NULL, 10), i);
    }
    weft_reader_free(reader);
    weft_writer_free(writer);
    if (roll(self, 2)) {
        int status;
        weft_process_close_pipe(child, STDIN_FILENO);
        PERSIST(self, weft_process_wait(ctx, child, &status));
        EXPECT_EQ(status, 0);
    }
    pid_t id = weft_process_id(child);
    weft_process_free(child);
    EXPECT_EQ(waitpid(id, NULL, WNOHANG), -1);
}

static void run_through(player *self)
{
    weft_capture out;
    weft_process_options options = {.input = "text", .input_size = 4, .capture_out = &out};
    weft_ctx *ctx = fickle_ctx(self);
    int status;
    if (succeeded(weft_process_run(ctx, cat, &options, &status), ctx))
        EXPECT(status == 0 && !strcmp(out.data, "text"));
    free(out.data);
}

static void take_a_child(player *self)
{
    (self->index ? run_through : converse)(self);
}

void run_children(player *self)
{
    play(self, 1 + roll(self, 3), take_a_child, NULL);
}
