/* A whole connection to the server, in the simulator. Whatever the client sends, the server closes the connection in
 * the end and shuts down, and what it sent is a series of replies of which only the last can be cut. */
#include "../http/server/routes.h"
#include "fuzz.h"
#include "wire/body.h"

static weft_socket *listener, *client;
static weft__bytes requests;
static char replies[1 << 20];

/* Leaves out what only makes noise or takes time. */
static int handle(weft_ctx *ctx, weft_http_exchange *exchange, void *user)
{
    const char *path = weft_http_path(exchange);
    assert((*path == '/' || strcmp(path, "*") == 0) && !strstr(path, "/../"));
    return weft_http_query(exchange, "panic") || strcmp(path, "/large") == 0 ? 1 : route(ctx, exchange, user);
}

static void check_report(const char *message, int code, void *user)
{
    (void)user;
    assert(code && !strpbrk(message, "\r\n\x1b"));
}

static int serve(weft_ctx *ctx, void *arg)
{
    (void)arg;
    weft_http_server_options options = {.handle = handle,
                                        .on_error = check_report,
                                        .max_head_size = 3000,
                                        .max_body_size = 3000,
                                        .request_timeout = 200 * WEFT_MS};
    return weft_http_serve(ctx, listener, &options);
}

static int send_requests(weft_ctx *ctx, void *arg)
{
    (void)arg;
    weft_socket_write(ctx, client, requests.data, requests.size, NULL);
    weft_sleep(ctx, (weft_duration)(requests.size % 2) * WEFT_SECOND);
    weft_socket_close_write(client);
    return 0;
}

static void check_replies(weft__bytes rest)
{
    weft__head head = {0};
    for (bool may_follow = true; rest.size;) {
        assert(may_follow);
        weft__head_start(&head, WEFT__RESPONSE, 0);
        int err = weft__head_parse(&head, &rest);
        if (err == WEFT_EAGAIN)
            break;
        assert(!err && (head.status == 100 || weft__fields_get(&head.fields, "Date")));
        may_follow = head.status == 100 || head.keep_alive;
        weft__body body;
        weft__body_start(&body, &head);
        for (weft__bytes piece; !err && rest.size && !weft__body_done(&body);)
            err = weft__body_parse(&body, &rest, SIZE_MAX, &piece);
        assert(!err);
    }
    weft__head_free(&head);
}

static int converse(weft_ctx *ctx, void *arg)
{
    (void)arg;
    weft_group *group = weft_group_new(ctx, 0);
    int err = weft_socket_listen(ctx, "127.0.0.1:80", &listener) || weft_socket_dial(ctx, "127.0.0.1:80", &client) ||
              weft_group_go(group, serve, NULL) || weft_group_go(group, send_requests, NULL);
    assert(!err);
    size_t size = 0, count;
    while (weft_socket_read(ctx, client, replies + size, sizeof replies - size, &count) == 0 && count)
        size += count;
    if (!memmem(requests.data, requests.size, "HEAD ", 5)) /* a reply to that does not show where it ends */
        check_replies((weft__bytes){replies, size});
    weft_socket_close(client);
    weft_group_free(group);
    weft_socket_free(client);
    weft_socket_free(listener);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    requests = (weft__bytes){(const char *)data, size};
    int err = weft_sim(converse, NULL, &(weft_sim_options){.seed = size});
    assert(!err);
    return 0;
}
