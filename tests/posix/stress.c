/* A scene of the stress test: libc's blocking calls under contexts that keep ending, and a pthread lock. */
#include "stress/stress.h"
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>
#include <weft/posix.h>

enum { STREAM_SIZE = 1 << 19, CHUNK = 96 << 10, TURNS = 10 };

typedef struct stage {
    int fds[2];
    pthread_mutex_t mutex;
    int turns;
    char chunks[2][CHUNK];
} stage;

typedef struct transfer {
    int fd;
    bool writes;
    char *chunk;
    size_t size;
} transfer;

/* Returns the count. Only the context's end may fail the call, or cut a write short. */
TASK(move_chunk)
{
    const transfer *step = arg;
    ssize_t count = step->writes ? write(step->fd, step->chunk, step->size) : read(step->fd, step->chunk, step->size);
    if (count < 0)
        EXPECT_EQ(errno, weft_ctx_err(ctx) == WEFT_EDEADLINE ? ETIMEDOUT : ECANCELED);
    if (count < (step->writes ? (ssize_t)step->size : 0))
        EXPECT_NE(weft_ctx_err(ctx), 0);
    return count < 0 ? 0 : (int)count;
}

static void move_stream(player *self, bool writes)
{
    stage *set = self->shared;
    transfer step = {set->fds[writes], writes, set->chunks[writes], 0};
    for (size_t done = 0; done < STREAM_SIZE; misbehave(self)) {
        step.size = 1 + (size_t)roll(self, STREAM_SIZE - done < CHUNK ? (int)(STREAM_SIZE - done) : CHUNK);
        for (size_t i = 0; writes && i < step.size; i++)
            step.chunk[i] = (char)((done + i) % 101);
        weft_ctx *ctx = fickle_ctx(self);
        int count = weft_posix_call(ctx, move_chunk, &step);
        weft_ctx_free(ctx);
        for (int i = 0; i < count; i++)
            EXPECT_EQ(step.chunk[i], done++ % 101);
    }
}

static void take_a_part(player *self)
{
    stage *set = self->shared;
    if (self->index < 2)
        move_stream(self, self->index);
    for (int i = 0; i < TURNS; i++) {
        EXPECT_OK(pthread_mutex_lock(&set->mutex));
        int before = set->turns;
        misbehave(self);
        set->turns = before + 1;
        EXPECT_OK(pthread_mutex_unlock(&set->mutex));
    }
}

void call_libc(player *self)
{
    stage *set = calloc(1, sizeof *set);
    EXPECT(set);
    set->mutex = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    EXPECT_OK(roll(self, 2) ? pipe(set->fds) : socketpair(AF_UNIX, SOCK_STREAM, 0, set->fds));
    int players = 2 + roll(self, 4);
    play(self, players, take_a_part, set);
    EXPECT_EQ(set->turns, players * TURNS);
    close(set->fds[0]);
    close(set->fds[1]);
    free(set);
}
