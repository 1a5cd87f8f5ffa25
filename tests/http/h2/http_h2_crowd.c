/* Many fibers and threads on one connection, with bodies that stream both ways while some of them are given up. */
#include "echo_server.h"
#include "peer.h"
#include <stdatomic.h>
#include <string.h>

enum { LARGEST = 400000, SMALL = 2000 };

static char pattern[LARGEST + 256];

typedef struct crowd {
    weft__connection *client;
    atomic_int next_seed, whole;
    int rounds;
} crowd;

typedef struct exchange {
    weft__connection *client;
    weft__stream stream;
    const char *body;
    size_t size, piece;
} exchange;

TASK(upload)
{
    exchange *self = arg;
    int err = 0;
    for (size_t done = 0, step; !err && done < self->size; done += step) {
        step = self->size - done < self->piece ? self->size - done : self->piece;
        err = self->client->ops->write(ctx, self->client, &self->stream, self->body + done, step,
                                       done + step == self->size);
    }
    return err;
}

/* Stops early after `enough` bytes. */
static int download(weft_ctx *ctx, exchange *self, size_t enough)
{
    char buffer[20000];
    int err = self->client->ops->head(ctx, self->client, &self->stream);
    for (size_t done = 0, count; !err && done < enough; done += count) {
        err = self->client->ops->read(ctx, self->client, &self->stream, buffer, sizeof buffer, &count);
        EXPECT(done + count <= self->size && memcmp(buffer, self->body + done, count) == 0);
        if (!err && !count) {
            EXPECT_EQ(done, self->size);
            break;
        }
    }
    return err;
}

static void exchange_once(crowd *all, uint64_t *seed, bool patient)
{
    size_t size = random_below(seed, random_below(seed, 8) ? 2 * SMALL : LARGEST);
    exchange self = {all->client, {0}, pattern + random_below(seed, 256), size, 500 + random_below(seed, 100000)};
    weft__message message = message_for("POST", "/");
    message.more_body = size > SMALL;
    message.body = (weft__bytes){self.body, message.more_body ? 0 : size};
    bool timed = !patient && random_below(seed, 2);
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, timed ? random_below(seed, 2000) * WEFT_US : WEFT_FOREVER);

    int err = self.client->ops->open(ctx, self.client, &self.stream, &message);
    actor *uploader = !err && message.more_body ? on_fiber(ctx, upload, &self) : NULL;
    if (!err)
        err = download(ctx, &self, patient || timed ? SIZE_MAX : size / 2);
    /* On a loaded machine an unanswered PING can retire the connection. */
    bool retired = err == WEFT_EREFUSED && !self.client->ops->capacity(self.client);
    if (err && !(timed && err == WEFT_EDEADLINE) && !retired)
        FAIL("%s: %s", weft_strerror(err), self.stream.problem ? self.stream.problem : "");
    all->whole += patient && !err;
    self.client->ops->cancel(self.client, &self.stream);
    if (uploader)
        join(uploader);
    close_stream(self.client, &self.stream);
    weft_ctx_free(ctx);
}

TASK(member)
{
    crowd *all = arg;
    uint64_t seed = (uint64_t)++all->next_seed;
    for (int i = 0; i < all->rounds; i++)
        exchange_once(all, &seed, i == 0 || random_below(&seed, 4));
    return 0;
}

static void share_a_connection(int rounds, int seed, int threads)
{
    uint64_t state = 1;
    for (size_t i = 0; !pattern[sizeof pattern - 1]; i++)
        pattern[i] = (char)(1 + random_below(&state, 255));
    weft_socket *socket;
    crowd all = {connect_client(&socket), seed, 0, rounds};
    actor *server = on_fiber(NULL, serve_echoes, socket);
    actor *members[ECHO_STREAMS];
    for (int i = 0; i < ECHO_STREAMS; i++)
        members[i] = (i < threads ? on_thread : on_fiber)(NULL, member, &all);
    for (int i = 0; i < ECHO_STREAMS; i++)
        join(members[i]);
    EXPECT_GT(all.whole, 0);
    all.client->ops->free(all.client);
    join(server);
    weft_socket_free(socket);
}

THREAD_TEST(streams_that_are_given_up_harm_no_other)
{
    for (int i = 0; i < 4; i++)
        share_a_connection(12, 100 * i, 3);
}

SIM_TEST(in_any_order, 20)
{
    static int runs;
    share_a_connection(4, 100 * runs++, 0);
}
