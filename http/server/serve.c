/* A server's life: its options, the accept loop, and the shutdown. */
#include "server/admit.h"
#include "server/connection.h"
#include "server/report.h"
#include "server/server.h"

#define ROOM_PAUSE (100 * WEFT_MS)   /* between tries to make room */
#define BACKLOG_TIME (100 * WEFT_MS) /* for accepting the clients in the backlog at a shutdown */

enum { REPORTS_A_SECOND = 10 };

#define DEFAULT(option, value) ((option) = (option) ? (option) : (value))

static bool complete_options(weft_http_server_options *options)
{
    DEFAULT(options->max_connections, 16384);
    DEFAULT(options->max_in_flight, 4096);
    DEFAULT(options->max_head_size, WEFT__REQUEST_HEAD_LIMIT);
    DEFAULT(options->max_body_size, 64 << 20);
    DEFAULT(options->head_timeout, 10 * WEFT_SECOND);
    DEFAULT(options->request_timeout, 60 * WEFT_SECOND);
    DEFAULT(options->io_timeout, 30 * WEFT_SECOND);
    DEFAULT(options->idle_timeout, 75 * WEFT_SECOND); /* longer than the minute for which proxies keep a connection */
    DEFAULT(options->grace, 25 * WEFT_SECOND);        /* shorter than the 30 s after which Kubernetes kills */
    return options->handle && options->stack_size <= (size_t)1 << 30 && options->head_timeout > 0 &&
           options->request_timeout > 0 && options->io_timeout > 0 && options->idle_timeout > 0 && options->grace > 0;
}

/* Returns WEFT_EFULL at the limit. */
static int accept_one(weft_ctx *ctx, weft__server *server)
{
    if (weft__server_count(server) >= server->options.max_connections)
        return WEFT_EFULL;
    weft_socket *socket;
    int err = weft_socket_accept(ctx, server->listener, &socket);
    return err ? err : weft__server_admit(server, socket, weft__server_run_connection);
}

/* Any other error is temporary: a shortage, or a fault of the network that Linux reports through accept(). */
static bool is_fatal(int err)
{
    return err == WEFT_ECLOSED || err == -EINVAL || err == -EBADF || err == -ENOTSOCK || err == -ENOTSUP;
}

/* Recovers from an accept that failed while there were this many `connections`. It waits for a client. Then, unless a
 * connection has ended meanwhile, it asks some to end and waits briefly for that. */
static int recover(weft__server *server, int cause, size_t connections)
{
    int err = weft_socket_wait(server->accepting, server->listener, WEFT_READABLE);
    if (err || weft__server_count(server) < connections)
        return err;
    weft__server_report(server, cause, "cannot accept a client beside %zu others: %s", connections,
                        cause == WEFT_EFULL ? "that is max_connections" : weft_strerror(cause));
    weft__server_make_room(server);
    weft_ctx *pause = weft_ctx_with_timeout(server->accepting, ROOM_PAUSE);
    if (weft__server_await_fewer(pause, server, connections) == 0)
        server->crowded = false;
    weft_ctx_free(pause);
    return 0;
}

/* These clients have connected, and may have sent a request. Closing the listener would reset them. */
static void accept_backlog(weft__server *server)
{
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, BACKLOG_TIME);
    weft_case waiting = weft_case_socket(server->listener, WEFT_READABLE);
    while (weft_try_select(&waiting, 1) == 0 && accept_one(ctx, server) == 0)
        continue;
    weft_ctx_free(ctx);
}

static int accept_all(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    weft__server *server = arg;
    for (;;) {
        size_t connections = weft__server_count(server);
        int err = accept_one(server->accepting, server);
        if (err && !is_fatal(err))
            err = recover(server, err, connections);
        if (weft_ctx_err(server->accepting))
            break;
        if (err)
            return err;
    }
    accept_backlog(server);
    return 0;
}

static void shut_down(weft__server *server)
{
    weft_ctx_cancel(server->accepting, 0);
    weft_socket_close(server->listener);
    weft_ctx *grace = weft_ctx_with_timeout(NULL, server->options.grace);
    if (weft__server_await_fewer(grace, server, 1) != 0)
        weft__server_report(server, WEFT_EDEADLINE, "the grace is over, with %zu connections left",
                            weft__server_count(server));
    weft_ctx_free(grace);
    weft_ctx_cancel(server->serving, -ESHUTDOWN);
    weft__server_await_fewer(NULL, server, 1);
    weft__server_report_omitted(server);
}

int weft_http_serve(weft_ctx *ctx, weft_socket *listener, const weft_http_server_options *options)
{
    if (!listener || !options)
        return -EINVAL;
    weft__server server = {.options = *options, .listener = listener};
    if (!complete_options(&server.options))
        return -EINVAL;
    server.accepting = weft_ctx_new(ctx);
    server.serving = weft_ctx_without_cancel(ctx);
    server.reports = weft_limiter_new(REPORTS_A_SECOND, REPORTS_A_SECOND);
    int err = -ENOMEM;
    if (server.reports && !weft_ctx_err(server.serving) && (!weft_ctx_err(server.accepting) || weft_ctx_err(ctx))) {
        /* On a fiber, since a plain thread would pay a thread switch for each client. */
        err = weft_run_with(NULL, accept_all, &server, &(weft_task_options){.name = "http listener"});
        shut_down(&server);
    }
    weft_limiter_free(server.reports);
    weft_ctx_free(server.serving);
    weft_ctx_free(server.accepting);
    return err;
}
