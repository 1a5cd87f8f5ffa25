/* Where names are looked up and sockets are made: in the kernel, or in a simulation. */
#ifndef WEFT_NET_NETWORK_H
#define WEFT_NET_NETWORK_H

#include "net/socket.h"

/* Each returns 0 or an error. Only the first may wait. `options` is never NULL, and says which kind of socket. */
typedef struct weft__network {
    /* Adds at least one address, with the name's port, or gives WEFT_ENOHOST or -EAGAIN. The host is not numeric. */
    int (*look_up)(weft_ctx *ctx, const weft__name *name, weft__addresses *found);
    /* Starts to connect; the socket's `connected` tells the outcome. `from` is NULL, or of the same family. */
    int (*dial)(const weft__address *to, const weft__address *from, const weft_socket_options *options,
                weft_socket **socket);
    /* The IPv6 wildcard takes IPv4 too. If it gives -EAFNOSUPPORT, the IPv4 wildcard is tried. */
    int (*listen)(const weft__address *address, const weft_socket_options *options, weft_socket **socket);
} weft__network;

/* The caller's network. */
const weft__network *weft__network_here(void);

/* Waits only to look up a name. Returns 0 with at least one address, in the order to try them, or as
 * weft_socket_dial(). The caller holds `ctx`, and frees `found` in either case. */
int weft__resolve(weft_ctx *ctx, const char *text, bool to_listen, weft__addresses *found);

/* False for the errors of an address family that this machine lacks. Any other error says more. */
static inline bool weft__is_informative(int err)
{
    return err != -EAFNOSUPPORT && err != -EADDRNOTAVAIL && err != -ENETUNREACH;
}

#endif
