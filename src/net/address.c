#include "net/address.h"
#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNIX_PREFIX "unix:"

int weft__addresses_add(weft__addresses *list, const weft__address *address)
{
    bool is_full = !(list->count & (list->count - 1)); /* the room doubles */
    weft__address *at = is_full ? realloc(list->at, (list->count ? 2 * list->count : 1) * sizeof *at) : list->at;
    if (!at)
        return -ENOMEM;
    list->at = at;
    at[list->count++] = *address;
    return 0;
}

int weft__addresses_add_this_host(weft__addresses *list, bool wildcard, uint16_t port)
{
    weft__address v6 = weft__address_of_this_host(AF_INET6, wildcard, port);
    weft__address v4 = weft__address_of_this_host(AF_INET, wildcard, port);
    int err = weft__addresses_add(list, &v6);
    return err ? err : weft__addresses_add(list, &v4);
}

void weft__addresses_free(weft__addresses *list)
{
    free(list->at);
    *list = (weft__addresses){0};
}

void weft__addresses_interleave(weft__addresses *list)
{
    weft__address *at = list->at;
    for (size_t i = 1; i < list->count; i++) {
        size_t other = i;
        while (other < list->count && at[other].any.sa_family == at[i - 1].any.sa_family)
            other++;
        if (other == list->count)
            return;
        weft__address moved = at[other];
        memmove(&at[i + 1], &at[i], (other - i) * sizeof *at);
        at[i] = moved;
    }
}

static int parse_unix(const char *path, weft__address *address)
{
    size_t length = strlen(path);
    if (!length || length >= sizeof address->local.sun_path)
        return length ? -ENAMETOOLONG : -EINVAL;
    address->local.sun_family = AF_UNIX;
    memcpy(address->local.sun_path, path, length);
    bool abstract = path[0] == '@';
    if (abstract)
        address->local.sun_path[0] = '\0';
    address->length = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length + !abstract);
    return 0;
}

static bool split(const char *text, weft__name *name)
{
    const char *colon = strrchr(text, ':');
    if (!colon)
        return false;
    size_t digits = strspn(colon + 1, "0123456789");
    long port = strtol(colon + 1, NULL, 10);
    if (!digits || colon[1 + digits] || digits > strlen("65535") || port > UINT16_MAX)
        return false;
    size_t length = (size_t)(colon - text);
    bool bracketed = length > 2 && text[0] == '[' && colon[-1] == ']';
    if (bracketed) {
        text++;
        length -= 2;
    }
    if (length >= sizeof name->host)
        return false;
    memcpy(name->host, text, length);
    name->host[length] = '\0';
    name->port = (uint16_t)port;
    return !strpbrk(name->host, bracketed ? "[]/ " : "[]/ :") && (!bracketed || strchr(name->host, ':'));
}

/* Only getaddrinfo() knows zones, as in "fe80::1%eth0". */
static int parse_ipv6(const weft__name *name, weft__address *address)
{
    *address = weft__address_of_this_host(AF_INET6, true, name->port);
    if (inet_pton(AF_INET6, name->host, &address->v6.sin6_addr) == 1)
        return 0;
    struct addrinfo *list;
    int error =
        getaddrinfo(name->host, NULL, &(struct addrinfo){.ai_flags = AI_NUMERICHOST, .ai_family = AF_INET6}, &list);
    if (error)
        return error == EAI_MEMORY ? -ENOMEM : -EINVAL;
    memcpy(&address->v6, list->ai_addr, sizeof address->v6);
    address->v6.sin6_port = htons(name->port);
    freeaddrinfo(list);
    return 0;
}

int weft__address_parse(const char *text, weft__address *address, weft__name *name)
{
    memset(address, 0, sizeof *address);
    if (strncmp(text, UNIX_PREFIX, strlen(UNIX_PREFIX)) == 0)
        return parse_unix(text + strlen(UNIX_PREFIX), address);
    if (!split(text, name))
        return -EINVAL;
    if (strchr(name->host, ':'))
        return parse_ipv6(name, address);
    *address = weft__address_of_this_host(AF_INET, true, name->port);
    return inet_aton(name->host, &address->v4.sin_addr) ? 0 : WEFT_ENOHOST;
}

weft__address weft__address_of_this_host(int family, bool wildcard, uint16_t port)
{
    weft__address address;
    memset(&address, 0, sizeof address);
    address.any.sa_family = (sa_family_t)family;
    if (family == AF_INET6) {
        address.v6.sin6_port = htons(port);
        address.v6.sin6_addr = wildcard ? in6addr_any : in6addr_loopback;
        address.length = sizeof address.v6;
    } else {
        address.v4.sin_port = htons(port);
        address.v4.sin_addr.s_addr = htonl(wildcard ? INADDR_ANY : INADDR_LOOPBACK);
        address.length = sizeof address.v4;
    }
    return address;
}

void weft__address_format(const weft__address *address, char text[WEFT_ADDRESS_SIZE])
{
    if (address->any.sa_family == AF_UNIX) {
        const char *path = address->local.sun_path;
        int length = (int)(address->length - offsetof(struct sockaddr_un, sun_path));
        bool abstract = length > 0 && !path[0];
        (void)snprintf(text, WEFT_ADDRESS_SIZE, UNIX_PREFIX "%s%.*s", abstract ? "@" : "", length - abstract,
                       path + abstract);
        return;
    }
    char host[96] = "";
    char port[sizeof "65535"] = "";
    getnameinfo(&address->any, address->length, host, sizeof host, port, sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    (void)snprintf(text, WEFT_ADDRESS_SIZE, address->any.sa_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
}
