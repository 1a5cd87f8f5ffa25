/* Usage: tls_cat client ADDRESS NAME [TIMES] | tls_cat server CERTIFICATE_FILE
 * The client sends its input and prints the answer, on each of TIMES connections. The server prints its address, and
 * echoes lines until "bye". Both offer ALPN, and write what each handshake settled, or why it failed, to standard
 * error. CA_FILE names whom to trust, and makes the server ask for a certificate; OWN is the client's. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/tls.h>
#include <weft/weft.h>

static weft_tls *tls;
static char input[4 << 20];

static int report(weft_socket *socket, int err)
{
    weft_tls_info info;
    if (err || (err = weft_tls_get_info(socket, &info)))
        fprintf(stderr, "error: %s\n", weft_tls_strerror(socket, err));
    else
        fprintf(stderr, "%s|%s|%s|%s|%s\n", info.version, info.name, info.protocol, info.peer,
                info.resumed ? "resumed" : "new");
    weft_socket_free(socket);
    return err;
}

static int ask(weft_ctx *ctx, char **arguments, size_t size)
{
    weft_socket *socket;
    int err = weft_socket_dial(ctx, arguments[0], &socket);
    if (!err)
        err = weft_tls_connect(ctx, tls, socket, arguments[1]);
    if (!err)
        err = weft_socket_write(ctx, socket, input, size, NULL);
    char buffer[4096];
    size_t count;
    while (!err && !(err = weft_socket_read(ctx, socket, buffer, sizeof buffer, &count)) && count) {
        fwrite(buffer, 1, count, stdout);
        fflush(stdout);
    }
    return report(socket, err);
}

static int run_client(weft_ctx *ctx, void *arg)
{
    char **arguments = arg;
    size_t size = fread(input, 1, sizeof input, stdin);
    int err = 0;
    for (long times = arguments[2] ? strtol(arguments[2], NULL, 10) : 1; times && !err; times--)
        err = ask(ctx, arguments, size);
    return err;
}

static int echo(weft_ctx *ctx, weft_socket *socket)
{
    int err = weft_tls_accept(ctx, tls, socket);
    size_t count;
    while (!err && !(err = weft_socket_read(ctx, socket, input, sizeof input, &count)) && count) {
        err = weft_socket_write(ctx, socket, input, count, NULL);
        if (memmem(input, count, "bye", 3))
            break;
    }
    return err;
}

static int run_server(weft_ctx *ctx, void *arg)
{
    (void)arg;
    weft_socket *listener, *socket;
    char address[WEFT_ADDRESS_SIZE];
    if (weft_socket_listen(ctx, "127.0.0.1:0", &listener) || weft_socket_local_address(listener, address))
        return 1;
    puts(address);
    fflush(stdout);
    while (!weft_socket_accept(ctx, listener, &socket))
        report(socket, echo(ctx, socket));
    return 1;
}

int main(int argc, char **argv)
{
    bool serves = argc == 3 && strcmp(argv[1], "server") == 0;
    if (!serves && argc < 4)
        return 2;
    weft_tls_options options = {.ca_file = getenv("CA_FILE"),
                                .ca_dir = getenv("CA_DIR"),
                                .certificate_file = serves ? argv[2] : getenv("OWN"),
                                .client_auth = serves && getenv("CA_FILE") ? WEFT_TLS_REQUIRED_CERTIFICATE : 0,
                                .protocols = (const char *[]){"echo", "http/1.1", NULL}};
    if (weft_tls_new(&options, &tls))
        return 2;
    int err = weft_run(NULL, serves ? run_server : run_client, argv + 2);
    weft_tls_free(tls);
    weft_shutdown(NULL);
    return err ? 1 : 0;
}
