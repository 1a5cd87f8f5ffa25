/* Usage: tls_client HOST PORT
 * Prints a web server's first page, over TLS that is verified against the system's trust, within ten seconds. */
#include <stdio.h>
#include <weft/tls.h>
#include <weft/weft.h>

static int print_page(weft_ctx *ctx, weft_socket *server, const char *host)
{
    char buffer[4096];
    size_t length = (size_t)snprintf(buffer, sizeof buffer, "GET / HTTP/1.0\r\nHost: %.255s\r\n\r\n", host);
    int err = weft_socket_write(ctx, server, buffer, length, NULL);
    while (!err && !(err = weft_socket_read(ctx, server, buffer, sizeof buffer, &length)) && length > 0)
        fwrite(buffer, 1, length, stdout);
    return err; /* 0 only if the server ended the page itself */
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: tls_client HOST PORT\n");
        return 2;
    }
    char address[300];
    snprintf(address, sizeof address, "%s:%s", argv[1], argv[2]);

    weft_ctx *ctx = weft_ctx_with_timeout(NULL, 10 * WEFT_SECOND);
    weft_socket *server = NULL;
    weft_tls *tls; /* a program makes one, for all its connections */
    int err = weft_tls_new(NULL, &tls);
    if (!err)
        err = weft_socket_dial(ctx, address, &server);
    if (!err)
        err = weft_tls_connect(ctx, tls, server, argv[1]);
    if (!err)
        err = print_page(ctx, server, argv[1]);
    if (err)
        fprintf(stderr, "%s: %s\n", address, weft_tls_strerror(server, err));

    weft_socket_free(server);
    weft_tls_free(tls);
    weft_ctx_free(ctx);
    return err ? 1 : 0;
}
