/* Usage: server [ADDRESS]
 * A web server: /hello?name=Ann greets, and /echo sends a request's body back as it arrives. After Ctrl-C it accepts
 * nobody new, and gives the requests in flight ten seconds to finish; a second Ctrl-C ends it at once.
 * Its diagnostics have a port of their own, on loopback, whatever the address. */
#include <stdio.h>
#include <string.h>
#include <weft/http.h>
#include <weft/weft.h>

static int hello(weft_ctx *ctx, weft_http_exchange *exchange)
{
    const char *name = weft_http_query(exchange, "name");
    char text[128];
    snprintf(text, sizeof text, "hello, %.100s\n", name ? name : "world");
    return weft_http_reply(ctx, exchange, 200, "text/plain; charset=utf-8", text, strlen(text));
}

static int echo(weft_ctx *ctx, weft_http_exchange *exchange)
{
    char buffer[16384];
    size_t count;
    int err = weft_http_begin_reply(ctx, exchange, 200, "application/octet-stream", -1);
    while (!err && !(err = weft_http_receive(ctx, exchange, buffer, sizeof buffer, &count)) && count)
        err = weft_http_write(ctx, exchange, buffer, count);
    return err;
}

static int handle(weft_ctx *ctx, weft_http_exchange *exchange, void *user)
{
    (void)user;
    if (strcmp(weft_http_path(exchange), "/hello") == 0)
        return hello(ctx, exchange);
    if (strcmp(weft_http_path(exchange), "/echo") == 0)
        return echo(ctx, exchange);
    return weft_http_reply(ctx, exchange, 404, NULL, NULL, 0);
}

static int serve_diagnostics(weft_ctx *ctx, void *listener)
{
    return weft_http_serve(ctx, listener, &(weft_http_server_options){.handle = weft_http_debug, .grace = WEFT_SECOND});
}

int main(int argc, char **argv)
{
    weft_ctx *ctx = weft_ctx_with_signals(NULL);
    weft_group *background = weft_group_new(NULL, 0); /* not below `ctx`, so that a slow shutdown can be watched */
    weft_socket *listener = NULL, *diagnostics = NULL;
    int err = background ? weft_socket_listen(ctx, "127.0.0.1:0", &diagnostics) : -ENOMEM;
    if (!err)
        err = weft_group_go(background, serve_diagnostics, diagnostics);
    if (!err)
        err = weft_socket_listen(ctx, argc > 1 ? argv[1] : "127.0.0.1:0", &listener);
    if (!err) {
        char address[WEFT_ADDRESS_SIZE], diagnostics_address[WEFT_ADDRESS_SIZE];
        weft_socket_local_address(listener, address);
        weft_socket_local_address(diagnostics, diagnostics_address);
        printf("listening on %s\ndiagnostics on http://%s\n", address, diagnostics_address);
        fflush(stdout);
        err = weft_http_serve(ctx, listener, &(weft_http_server_options){.handle = handle, .grace = 10 * WEFT_SECOND});
    }
    if (err)
        fprintf(stderr, "server: %s\n", weft_strerror(err));
    weft_group_free(background);
    weft_socket_free(diagnostics);
    weft_socket_free(listener);
    weft_ctx_free(ctx);
    return err != 0;
}
