/* Usage: tls-bench CERTIFICATE_FILE CA_FILE
 * Measures weft-tls with both ends in this process, on loopback. The certificate is for localhost, and has its key. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/tls.h>
#include <weft/weft.h>

enum { DIALLERS = 16, HANDSHAKES = 2000, IDLE = 400, CHUNK = 64 << 10, CHUNKS = 16 << 10 };

static weft_tls *server, *client;
static weft_socket *listener;
static char address[WEFT_ADDRESS_SIZE];

static void check(int err)
{
    if (err) {
        fprintf(stderr, "%s\n", weft_strerror(err));
        exit(1);
    }
}

/* Answers the first byte, and then reads to the end. */
static int serve(weft_ctx *ctx, void *socket)
{
    char buffer[16 << 10];
    size_t count;
    check(weft_tls_accept(ctx, server, socket));
    check(weft_socket_read(ctx, socket, buffer, 1, &count));
    check(weft_socket_write(ctx, socket, buffer, count, NULL));
    while (count)
        check(weft_socket_read(ctx, socket, buffer, sizeof buffer, &count));
    weft_socket_free(socket);
    return 0;
}

static int accept_all(weft_ctx *ctx, void *arg)
{
    (void)arg;
    for (weft_socket *socket; !weft_socket_accept(ctx, listener, &socket);)
        check(weft_go(ctx, serve, socket));
    return 0;
}

static weft_socket *open_connection(void)
{
    weft_socket *socket;
    char byte = 0;
    size_t count;
    check(weft_socket_dial(NULL, address, &socket));
    check(weft_tls_connect(NULL, client, socket, "localhost"));
    check(weft_socket_write(NULL, socket, &byte, 1, NULL));
    check(weft_socket_read(NULL, socket, &byte, 1, &count));
    return socket;
}

static void end_connection(weft_socket *socket)
{
    char byte;
    size_t count;
    check(weft_socket_close_write(socket));
    check(weft_socket_read(NULL, socket, &byte, 1, &count));
    weft_socket_free(socket);
}

static int visit(weft_ctx *ctx, void *arg)
{
    (void)ctx, (void)arg;
    end_connection(open_connection());
    return 0;
}

static double seconds_since(weft_time start)
{
    return (double)(weft_now() - start) / WEFT_SECOND;
}

static void time_handshakes(const char *kind)
{
    weft_time start = weft_now();
    weft_group *group = weft_group_new(NULL, DIALLERS);
    for (int i = 0; i < HANDSHAKES; i++)
        check(weft_group_go(group, visit, NULL));
    check(weft_group_wait(group));
    weft_group_free(group);
    printf("%s handshakes: %.0f a second\n", kind, HANDSHAKES / seconds_since(start));
}

static void time_stream(void)
{
    static char chunk[CHUNK];
    weft_socket *socket = open_connection();
    weft_time start = weft_now();
    for (int i = 0; i < CHUNKS; i++)
        check(weft_socket_write(NULL, socket, chunk, sizeof chunk, NULL));
    end_connection(socket);
    printf("one stream: %.0f MB a second\n", 1e-6 * CHUNK * CHUNKS / seconds_since(start));
}

static void weigh_idle_connections(void)
{
    static weft_socket *sockets[IDLE];
    size_t before = mallinfo2().uordblks;
    for (int i = 0; i < IDLE; i++)
        sockets[i] = open_connection();
    printf("idle: %.1f KiB of heap for both ends\n", (double)(mallinfo2().uordblks - before) / (IDLE * 1024));
    for (int i = 0; i < IDLE; i++)
        end_connection(sockets[i]);
}

static int measure(weft_ctx *ctx, void *arg)
{
    char **files = arg;
    check(weft_tls_new(&(weft_tls_options){.certificate_file = files[0]}, &server));
    check(weft_socket_listen(ctx, "127.0.0.1:0", &listener));
    check(weft_socket_local_address(listener, address));
    check(weft_go(ctx, accept_all, NULL));

    check(weft_tls_new(&(weft_tls_options){.ca_file = files[1], .sessions = -1}, &client));
    time_handshakes("full");
    weigh_idle_connections();
    weft_tls_free(client);
    check(weft_tls_new(&(weft_tls_options){.ca_file = files[1]}, &client));
    time_handshakes("resumed");
    time_stream();
    return weft_socket_close(listener);
}

int main(int argc, char **argv)
{
    check(argc == 3 ? weft_run(NULL, measure, argv + 1) : -EINVAL);
    return 0;
}
