/* Fails each allocation of the client's in turn, nghttp2's included, while streams are echoed and abandoned. */
#include "echo_server.h"
#include "peer.h"
#include <stdlib.h>

enum { STREAMS = 3, BODY_SIZE = 40000 };

static int failing_call, calls;

/* The server's allocations are left alone. Its task is the one without a name. */
static bool fails(void)
{
    return *weft_task_name() && ++calls == failing_call;
}

#define WRAP(name, parameters, arguments)                                  \
    void *__real_##name parameters;                                        \
    void *__wrap_##name parameters;                                        \
    void *__wrap_##name parameters                                         \
    {                                                                      \
        return fails() ? (errno = ENOMEM, NULL) : __real_##name arguments; \
    }

// clang-format off
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
// clang-format on

static void *own_malloc(size_t size, void *user)
{
    (void)user;
    return malloc(size);
}

static void own_free(void *old, void *user)
{
    (void)user;
    free(old);
}

static void *own_calloc(size_t count, size_t size, void *user)
{
    (void)user;
    return calloc(count, size);
}

static void *own_realloc(void *old, size_t size, void *user)
{
    (void)user;
    return realloc(old, size);
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(nghttp2_session_client_new2) __wrap_nghttp2_session_client_new2;
int __wrap_nghttp2_session_client_new2(nghttp2_session **session, const nghttp2_session_callbacks *callbacks,
                                       void *user, const nghttp2_option *options)
{
    return nghttp2_session_client_new3(session, callbacks, user, options,
                                       &(nghttp2_mem){NULL, own_malloc, own_free, own_calloc, own_realloc});
}
/* NOLINTEND(bugprone-reserved-identifier) */

static int echo(weft_ctx *ctx, weft__connection *client, weft__stream *stream, bool abandons)
{
    static char body[BODY_SIZE];
    weft__message message = message_for("POST", "/");
    message.more_body = true;
    int err = client->ops->open(ctx, client, stream, &message);
    if (err)
        return err;
    /* If this fails for another reason, the answer says which. */
    if (client->ops->write(ctx, client, stream, body, sizeof body, !abandons) == -ENOMEM)
        return -ENOMEM;
    err = client->ops->head(ctx, client, stream);
    size_t size = 0;
    for (size_t count = 1; !err && !abandons && count; size += count)
        err = client->ops->read(ctx, client, stream, body, sizeof body, &count);
    EXPECT(err || abandons || size == BODY_SIZE);
    return err;
}

TASK(work)
{
    weft__connection *client;
    int err = weft__http2_new(arg, HEAD_LIMIT, &client);
    weft_time began = weft_now();
    for (int i = 0; i < STREAMS && !err; i++) {
        weft__stream stream = {0};
        err = echo(ctx, client, &stream, i == 1);
        EXPECT(!stream.avoid_http2);
        if (err == WEFT_EREFUSED && stream.unprocessed) /* The client sends such a request again. */
            err = -ENOMEM;
        close_stream(client, &stream);
    }
    EXPECT_LT(weft_now() - began, WEFT_SECOND);
    EXPECT_EQ(err, err && calls >= failing_call ? -ENOMEM : 0);
    if (client)
        client->ops->free(client);
    return 0;
}

TASK(run_the_workload)
{
    weft_socket *listener, *client, *server;
    EXPECT_OK(weft_socket_listen(ctx, "127.0.0.1:443", &listener));
    EXPECT_OK(weft_socket_dial(ctx, "127.0.0.1:443", &client));
    EXPECT_OK(weft_socket_accept(ctx, listener, &server));
    weft_group *serving = weft_group_new(ctx, 0);
    EXPECT_OK(weft_group_go(serving, serve_echoes, server));
    EXPECT_OK(weft_run_with(ctx, work, client, &(weft_task_options){.name = "client"}));
    weft_group_free(serving);
    weft_socket_free(server);
    weft_socket_free(listener);
    return 0;
}

SINGLE_TEST(allocation)
{
    do {
        failing_call++;
        calls = 0;
        EXPECT_OK(weft_sim(run_the_workload, NULL, &(weft_sim_options){.seed = 1}));
    } while (calls >= failing_call);
    EXPECT_GT(failing_call, 40);
}
