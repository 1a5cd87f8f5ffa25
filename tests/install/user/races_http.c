/* Scenes with a server, as in races.c. Two clients call one after the other, and each handler calls touch(). */
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <weft/http.h>
#include <weft/weft.h>

static volatile long shared;
static weft_socket *listener;

static __attribute__((noinline)) void touch(void)
{
    shared++;
}

static int handle(weft_ctx *ctx, weft_http_exchange *exchange, void *user)
{
    (void)user;
    touch();
    return weft_http_reply(ctx, exchange, 204, NULL, NULL, 0);
}

static int serve(weft_ctx *ctx, void *arg)
{
    (void)arg;
    return weft_http_serve(ctx, listener, &(weft_http_server_options){.handle = handle});
}

static int call(weft_ctx *ctx, void *address)
{
    static const char request[] = "GET / HTTP/1.0\r\n\r\n";
    static atomic_int tickets, served; /* relaxed, so the turns order nothing */
    int turn = atomic_fetch_add_explicit(&tickets, 1, memory_order_relaxed);
    while (atomic_load_explicit(&served, memory_order_relaxed) < turn)
        weft_sleep(NULL, WEFT_MS);
    weft_socket *socket = NULL;
    char reply[256];
    int err = weft_socket_dial(ctx, address, &socket) || weft_socket_write(ctx, socket, request, strlen(request), NULL);
    for (size_t count = 1; !err && count;)
        err = weft_socket_read(ctx, socket, reply, sizeof reply, &count);
    weft_socket_free(socket);
    atomic_fetch_add_explicit(&served, 1, memory_order_relaxed);
    return err;
}

/* A client that waits for the other to finish puts the handlers in order, through the two connections. */
static int play(weft_ctx *ctx, void *scene)
{
    char address[WEFT_ADDRESS_SIZE];
    weft_group *server = weft_group_new(ctx, 0);
    weft_group *clients = weft_group_new(ctx, strcmp(scene, "one_client_at_a_time") == 0);
    int err = weft_socket_listen(ctx, "127.0.0.1:0", &listener) || weft_socket_local_address(listener, address) ||
              weft_group_go(server, serve, NULL) || weft_group_go(clients, call, address) ||
              weft_group_go(clients, call, address) || weft_group_wait(clients);
    weft_group_free(clients);
    weft_group_free(server);
    weft_socket_free(listener);
    touch();
    return err;
}

int main(int argc, char **argv)
{
    if (argc == 1)
        return puts("racy_handlers one_client_at_a_time") < 0;
    return (argc > 2 ? weft_sim(play, argv[1], NULL) : weft_run(NULL, play, argv[1])) != 0;
}
