/* Resolving and listening, on any network. */
#include "net/network.h"
#include "net/kernel.h"
#include <limits.h>

static const weft__network kernel = {weft__kernel_look_up, weft__kernel_dial, weft__kernel_listen};

const weft__network *weft__network_here(void)
{
    return weft__simulated() ? weft__simulated()->network : &kernel;
}

int weft__resolve(weft_ctx *ctx, const char *text, bool to_listen, weft__addresses *found)
{
    int err = weft__ctx_err(ctx);
    if (err)
        return err;
    weft__address address;
    weft__name name;
    err = weft__address_parse(text, &address, &name);
    if (err != WEFT_ENOHOST)
        return err ? err : weft__addresses_add(found, &address);
    err = name.host[0] ? weft__network_here()->look_up(ctx, &name, found)
                       : weft__addresses_add_this_host(found, to_listen, name.port);
    weft__addresses_interleave(found);
    return err;
}

int weft_socket_resolve(weft_ctx *ctx, const char *address, char found[][WEFT_ADDRESS_SIZE], size_t capacity)
{
    weft__addresses list = {0};
    weft__ctx_hold(ctx);
    int err = capacity ? weft__resolve(ctx, address, false, &list) : -EINVAL;
    weft__ctx_drop(ctx);
    size_t count = 0;
    for (; !err && count < list.count && count < capacity; count++)
        weft__address_format(&list.at[count], found[count]);
    weft__addresses_free(&list);
    return err ? err : (int)count;
}

static int listen_on_first(const weft__addresses *found, const weft_socket_options *options, weft_socket **listener)
{
    int err = -EAFNOSUPPORT;
    for (size_t i = 0; i < found->count && !weft__is_informative(err); i++)
        err = weft__network_here()->listen(&found->at[i], options, listener);
    return err;
}

int weft_socket_listen_with(weft_ctx *ctx, const char *address, const weft_socket_options *options,
                            weft_socket **listener)
{
    *listener = NULL;
    weft_socket_options chosen = options ? *options : (weft_socket_options){0};
    if (chosen.backlog < 0 || chosen.local_address)
        return -EINVAL;
    if (!chosen.backlog)
        chosen.backlog = INT_MAX;
    weft__addresses found = {0};
    weft__ctx_hold(ctx);
    int err = weft__resolve(ctx, address, true, &found);
    weft__ctx_drop(ctx);
    if (!err)
        err = listen_on_first(&found, &chosen, listener);
    weft__addresses_free(&found);
    return err;
}

int weft_socket_listen(weft_ctx *ctx, const char *address, weft_socket **listener)
{
    return weft_socket_listen_with(ctx, address, NULL, listener);
}
