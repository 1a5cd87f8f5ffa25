/* Cancels a handler's context when its client disconnects.
 *
 * Only a read shows that, and it needs a fiber. So a timer starts one once the handler has run for a while, and a quick
 * handler pays only for the timer. What the fiber reads stays in the connection's input. */
#include "server/watch.h"

#include "server/io.h"
#include <netinet/in.h>
#include <netinet/tcp.h>

#define WATCH_DELAY (50 * WEFT_MS)

/* Asks the kernel, for when the end of the stream lies behind more unread bytes than the input buffer holds. */
static bool tcp_has_ended(weft_socket *socket)
{
    struct tcp_info info = {0};
    return weft_socket_get_option(socket, IPPROTO_TCP, TCP_INFO, &info, &(size_t){sizeof info}) == 0 &&
           (info.tcpi_state == TCP_CLOSE_WAIT || info.tcpi_state == TCP_CLOSE);
}

static bool has_disconnected(weft__server_connection *connection)
{
    weft_mutex_lock(&connection->reading);
    int err;
    while ((err = weft__server_try_fill(connection)) == 0)
        continue;
    weft_mutex_unlock(&connection->reading);
    return err == WEFT_EFULL ? tcp_has_ended(connection->socket) : err != WEFT_EAGAIN;
}

static void watch_client(void *arg)
{
    weft__server_connection *connection = arg;
    weft__client_watch *watch = &connection->exchange.watch;
    weft_ctx *ctx = watch->ctx = weft_ctx_new(NULL);
    if (atomic_exchange(&watch->is_claimed, true))
        return;
    while (weft_socket_wait(ctx, connection->socket, WEFT_READABLE) == 0) {
        if (has_disconnected(connection)) {
            weft_ctx_cancel(connection->ctx, -ECONNRESET);
            return;
        }
        weft_sleep(ctx, WATCH_DELAY); /* the rest is the handler's to read */
    }
}

int weft__exchange_watch(weft_http_exchange *exchange)
{
    weft__client_watch *watch = &exchange->watch;
    watch->delay = weft_ctx_with_timeout(NULL, WATCH_DELAY);
    watch->hook = weft_ctx_on_cancel(watch->delay, watch_client, exchange->connection);
    return watch->hook ? 0 : -ENOMEM;
}

void weft__exchange_unwatch(weft_http_exchange *exchange)
{
    weft__client_watch *watch = &exchange->watch;
    if (!watch->delay)
        return;
    if (atomic_exchange(&watch->is_claimed, true))
        weft_ctx_cancel(watch->ctx, 0);
    weft_hook_free(watch->hook);
    weft_ctx_free(watch->delay);
    weft_ctx_free(watch->ctx);
    *watch = (weft__client_watch){0};
}
