/* Usage: hashing-server ADDRESS
 * /heavy hashes ten million times without yielding, /procs gives the processor count, and any other path hashes ten
 * thousand times. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <weft/http.h>
#include <weft/weft.h>

static uint64_t hash(int rounds)
{
    uint64_t x = (uint64_t)rounds;
    for (int i = 0; i < rounds; i++)
        x = (x ^ x >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return x;
}

static int handle(weft_ctx *ctx, weft_http_exchange *exchange, void *user)
{
    (void)user;
    const char *path = weft_http_path(exchange);
    int rounds = strcmp(path, "/heavy") == 0 ? 10000000 : 10000;
    char text[32];
    snprintf(text, sizeof text, "%" PRIu64 "\n", strcmp(path, "/procs") == 0 ? (uint64_t)weft_procs() : hash(rounds));
    return weft_http_reply(ctx, exchange, 200, "text/plain", text, strlen(text));
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: hashing-server ADDRESS\n", stderr);
        return 2;
    }
    weft_socket *listener;
    int err = weft_socket_listen(NULL, argv[1], &listener);
    if (!err)
        err = weft_http_serve(NULL, listener, &(weft_http_server_options){.handle = handle});
    fprintf(stderr, "hashing-server: %s\n", weft_strerror(err));
    weft_socket_free(listener);
    return 1;
}
