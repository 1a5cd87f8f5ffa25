/* Serves one request to itself, and prints the answer. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/http.h>
#include <weft/weft.h>

static int greet(weft_ctx *ctx, weft_http_exchange *exchange, void *user)
{
    (void)user;
    return weft_http_reply(ctx, exchange, 200, "text/plain", "hello", 5);
}

static int serve(weft_ctx *ctx, void *listener)
{
    return weft_http_serve(ctx, listener, &(weft_http_server_options){.handle = greet});
}

int main(void)
{
    weft_socket *listener;
    weft_http_client *client;
    weft_http_response *response;
    char address[WEFT_ADDRESS_SIZE], url[2 * WEFT_ADDRESS_SIZE], *body;
    if (weft_socket_listen(NULL, "127.0.0.1:0", &listener) || weft_go(NULL, serve, listener) ||
        weft_socket_local_address(listener, address) || weft_http_client_new(NULL, &client))
        return 1;
    snprintf(url, sizeof url, "http://%s/", address);
    if (weft_http_get(NULL, client, url, &response) || weft_http_read_all(NULL, response, 0, &body, NULL))
        return 1;
    puts(body);
    free(body);
    return 0;
}
