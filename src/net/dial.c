/* Dialling, on any network. */
#include "net/network.h"

static int attempt_connected(weft_socket *socket, void *arg)
{
    (void)arg;
    return socket->ops->connected(socket->state);
}

static int dial_first(weft_ctx *ctx, const weft__addresses *found, weft_socket **socket)
{
    int err = -EAFNOSUPPORT;
    for (size_t i = 0; i < found->count && err && !weft__ctx_err(ctx); i++) {
        weft_socket *made = NULL;
        int failure = weft__network_here()->dial(&found->at[i], NULL, &(weft_socket_options){0}, &made);
        if (!failure)
            failure = weft__socket_persist(ctx, made, WEFT_WRITABLE, attempt_connected, NULL);
        if (failure)
            weft_socket_free(made);
        else
            *socket = made;
        if (!failure || !weft__is_telling(err))
            err = failure;
    }
    return err && weft__ctx_err(ctx) ? weft__ctx_err(ctx) : err;
}

int weft_socket_dial(weft_ctx *ctx, const char *address, weft_socket **socket)
{
    *socket = NULL;
    weft__addresses found = {0};
    weft__ctx_hold(ctx);
    int err = weft__resolve(ctx, address, false, &found);
    if (!err)
        err = dial_first(ctx, &found, socket);
    weft__ctx_drop(ctx);
    weft__addresses_free(&found);
    return err;
}
