/* An echo server that shuts down gracefully. After Ctrl-C it accepts nobody new, and gives its clients ten seconds to
 * finish; a second Ctrl-C ends it at once. */
#include <stdio.h>
#include <weft/weft.h>

static weft_waitgroup clients;

static int echo(weft_ctx *ctx, void *arg)
{
    weft_socket *client = arg;
    char buffer[4096];
    size_t length;
    while (weft_socket_read(ctx, client, buffer, sizeof buffer, &length) == 0 && length > 0) {
        if (weft_socket_write(ctx, client, buffer, length, NULL) != 0)
            break;
    }
    weft_socket_free(client);
    weft_waitgroup_done(&clients);
    return 0;
}

static void accept_clients(weft_ctx *running, weft_ctx *serving, weft_socket *listener)
{
    while (!weft_ctx_err(running)) {
        weft_socket *client;
        if (weft_socket_accept(running, listener, &client) != 0) {
            weft_sleep(running, 100 * WEFT_MS); /* out of descriptors, perhaps */
            continue;
        }
        weft_waitgroup_add(&clients, 1);
        if (weft_go(serving, echo, client) != 0) {
            weft_socket_free(client);
            weft_waitgroup_done(&clients);
        }
    }
}

int main(int argc, char **argv)
{
    weft_socket *listener;
    int err = weft_socket_listen(NULL, argc > 1 ? argv[1] : "127.0.0.1:0", &listener);
    if (err) {
        (void)fprintf(stderr, "cannot listen: %s\n", weft_strerror(err));
        return 1;
    }
    weft_ctx *running = weft_ctx_with_signals(NULL);
    weft_ctx *serving = weft_ctx_new(NULL); /* not below `running`: clients outlive the signal */

    char address[WEFT_ADDRESS_SIZE];
    weft_socket_local_address(listener, address);
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    printf("listening on %s\n", address);
    accept_clients(running, serving, listener);
    weft_socket_free(listener);
    puts("draining");

    weft_ctx *grace = weft_ctx_with_timeout(NULL, 10 * WEFT_SECOND);
    err = weft_waitgroup_wait(grace, &clients);
    weft_ctx_cancel(serving, 0);
    weft_waitgroup_wait(NULL, &clients);
    puts(err ? "cut off the remaining clients" : "all clients finished");

    weft_ctx_free(grace);
    weft_ctx_free(serving);
    weft_ctx_free(running);
    return 0;
}
