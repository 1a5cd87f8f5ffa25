#include "server/admit.h"
#include <stdlib.h>

#define EVICTION_AGE WEFT_SECOND /* A connection that has waited less is probably about to be used. */

/* To a program's ThreadSanitizer, one connection does not follow another. Only a wait for their ends does. */
static void lock(weft__server *server)
{
    WEFT__UNORDERED((weft_mutex_lock(&server->lock), 0));
}

static void add(weft__server *server, weft__server_connection *connection)
{
    lock(server);
    connection->older = server->newest;
    *(server->newest ? &server->newest->newer : &server->oldest) = connection;
    server->newest = connection;
    server->connections++;
    weft_mutex_unlock(&server->lock);
}

int weft__server_admit(weft__server *server, weft_socket *socket, weft_task *task)
{
    weft__server_connection *connection = calloc(1, sizeof *connection);
    if (!connection) {
        weft_socket_free(socket);
        return -ENOMEM;
    }
    connection->server = server;
    connection->socket = socket;
    connection->ctx = weft_ctx_new(server->serving);
    connection->reusable = weft_ctx_new(server->accepting);
    connection->waiting_since = weft_now();
    connection->input.data = connection->buffer;
    add(server, connection);
    if (weft_go(connection->ctx, task, connection) == 0)
        return 0;
    weft__server_release(connection);
    return -ENOMEM;
}

void weft__server_release(weft__server_connection *connection)
{
    weft__server *server = connection->server;
    weft_socket_free(connection->socket);
    lock(server);
    *(connection->older ? &connection->older->newer : &server->oldest) = connection->newer;
    *(connection->newer ? &connection->newer->older : &server->newest) = connection->older;
    server->connections--;
    weft_cond_signal(&server->connection_ended);
    weft_mutex_unlock(&server->lock);
    weft_ctx_free(connection->alarm);
    weft_ctx_free(connection->reusable);
    weft_ctx_free(connection->ctx);
    free(connection);
}

size_t weft__server_count(weft__server *server)
{
    lock(server);
    size_t connections = server->connections;
    weft_mutex_unlock(&server->lock);
    return connections;
}

int weft__server_await_fewer(weft_ctx *ctx, weft__server *server, size_t limit)
{
    int err = 0;
    weft_mutex_lock(&server->lock);
    while (!err && server->connections >= limit)
        err = weft_cond_wait(ctx, &server->connection_ended, &server->lock);
    weft_mutex_unlock(&server->lock);
    return err;
}

/* Evicts up to a sixteenth of the connections at once, so that the list is not walked again for each new client. */
void weft__server_make_room(weft__server *server)
{
    weft_time long_ago = weft_now() - EVICTION_AGE;
    size_t evicted = 0;
    lock(server);
    for (weft__server_connection *each = server->oldest; each && evicted <= server->connections / 16;
         each = each->newer) {
        if (each->waiting_since <= long_ago && !weft_ctx_err(each->reusable)) {
            weft_ctx_cancel(each->reusable, 0);
            evicted++;
        }
    }
    weft_mutex_unlock(&server->lock);
    server->crowded = !evicted;
}
