/* Socket addresses from text, and back. */
#ifndef WEFT_NET_ADDRESS_H
#define WEFT_NET_ADDRESS_H

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <weft/socket.h>

typedef struct weft__address {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
        struct sockaddr_un local;
        struct sockaddr_storage storage;
    };
    socklen_t length;
} weft__address;

/* Zeroed is empty. */
typedef struct weft__addresses {
    weft__address *at;
    size_t count;
} weft__addresses;

/* These return 0 or -ENOMEM. The second adds the wildcard or the loopback address of both families. */
int weft__addresses_add(weft__addresses *list, const weft__address *address);
int weft__addresses_add_this_host(weft__addresses *list, bool wildcard, uint16_t port);
void weft__addresses_free(weft__addresses *list);

/* Lets the families take turns, and otherwise keeps the order. */
void weft__addresses_interleave(weft__addresses *list);

typedef struct weft__name {
    char host[256]; /* may be empty */
    uint16_t port;
} weft__name;

/* Returns 0 with `*address`; WEFT_ENOHOST with `*name`, if the host is a name or empty; -EINVAL or -ENAMETOOLONG. */
int weft__address_parse(const char *text, weft__address *address, weft__name *name);

/* The wildcard or the loopback address of AF_INET or AF_INET6. */
weft__address weft__address_of_this_host(int family, bool wildcard, uint16_t port);

void weft__address_format(const weft__address *address, char text[WEFT_ADDRESS_SIZE]);

#endif
