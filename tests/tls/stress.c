/* A scene of the stress test: both directions of a TLS connection, under contexts that keep ending. */
#include "stress/stress.h"
#include "support.h"

enum { STREAM_SIZE = 1 << 18, LONGEST_STEP = 1 << 16 };

static void move_stream(player *self)
{
    const pair *ends = self->shared;
    bool writes = self->index / 2;
    transfer job = {self->index % 2 ? ends->client : ends->server, 0, 0};
    for (; job.done < STREAM_SIZE; misbehave(self)) {
        job.size = job.done + 1 + (size_t)roll(self, LONGEST_STEP);
        if (job.size > STREAM_SIZE)
            job.size = STREAM_SIZE;
        weft_ctx *ctx = fickle_ctx(self);
        succeeded(writes ? send_pattern(ctx, &job) : receive_pattern(ctx, &job), ctx);
    }
    EXPECT_OK(writes ? weft_socket_close_write(job.socket) : read_end(job.socket));
}

void speak_tls(player *self)
{
    weft_tls_options options = {.configure = roll(self, 2) ? only_tls_1_2 : NULL};
    pair ends = secure_pair(options, options);
    play(self, 4, move_stream, &ends);
    free_pair(ends);
}
