/* Socket addresses from text, and back. */
#ifndef WEFT_NET_ADDRESS_H
#define WEFT_NET_ADDRESS_H

#include <sys/socket.h>
#include <weft/socket.h>

enum { WEFT__MAX_ADDRESSES = 8 };

typedef struct weft__address {
    struct sockaddr_storage storage;
    socklen_t length;
} weft__address;

typedef struct weft__addresses {
    size_t count;
    weft__address at[WEFT__MAX_ADDRESSES];
} weft__addresses;

/* Waits only to look up a name. Returns 0 with at least one address, or as weft_socket_dial(). */
int weft__address_resolve(weft_ctx *ctx, const char *text, bool to_listen, weft__addresses *found);

void weft__address_format(const weft__address *address, char text[WEFT_ADDRESS_SIZE]);

#endif
