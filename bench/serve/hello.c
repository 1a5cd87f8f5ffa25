/* Usage: serve-hello ADDRESS
 * The counterpart of go/main.go: it answers "hello", with every limit and time-out at its default. */
#include <stdio.h>
#include <weft/http.h>
#include <weft/weft.h>

static int hello(weft_ctx *ctx, weft_http_exchange *exchange, void *user)
{
    (void)user;
    return weft_http_reply(ctx, exchange, 200, "text/plain", "hello\n", 6);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: serve-hello ADDRESS\n", stderr);
        return 2;
    }
    weft_ctx *ctx = weft_ctx_with_signals(NULL);
    weft_socket *listener;
    int err = weft_socket_listen(ctx, argv[1], &listener);
    if (!err)
        err = weft_http_serve(ctx, listener, &(weft_http_server_options){.handle = hello});
    if (err)
        fprintf(stderr, "serve-hello: %s\n", weft_strerror(err));
    weft_socket_free(listener);
    weft_ctx_free(ctx);
    return err != 0;
}
