#include "simnet/hosts.h"
#include "simnet/endpoint.h"
#include "simnet/events.h"
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define FIRST_IPV4 UINT32_C(0xc6120001) /* 198.18.0.1, of the range that RFC 2544 sets aside for tests */

static bool parse_ip(const char *name, struct in6_addr *ip)
{
    char text[WEFT__HOST_NAME_SIZE + sizeof "[]:0"];
    (void)snprintf(text, sizeof text, strchr(name, ':') ? "[%s]:0" : "%s:0", name);
    weft__address address;
    if (weft__address_parse(text, &address, &(weft__name){0}) != 0 || weft__is_unix(&address))
        return false;
    *ip = weft__ip_of(&address);
    return true;
}

bool weft__is_host_name(const char *name)
{
    struct in6_addr ip;
    if (!name || !name[0] || strlen(name) >= WEFT__HOST_NAME_SIZE)
        return false;
    if (parse_ip(name, &ip))
        return !weft__is_on_every_host(&ip);
    return !strpbrk(name, ":[] ") && strcasecmp(name, "localhost") != 0 && strcmp(name, "unix") != 0;
}

void weft__host_add(weft__simnet *net, weft__host *host, const char *name)
{
    uint32_t index = net->hosts.last ? WEFT__CONTAINER_OF(net->hosts.last, weft__host, link)->index + 1 : 0;
    *host = (weft__host){.index = index, .id = index};
    (void)snprintf(host->name, sizeof host->name, "%s", name);
    weft__list_append(&net->hosts, &host->link);

    weft__address v4 = {.v4 = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(FIRST_IPV4 + index)}};
    host->ips[0] = host->ips[1] = weft__ip_of(&v4);
    memcpy(&host->ips[1], (uint8_t[12]){0xfd}, 12);
    struct in6_addr given;
    if (!parse_ip(name, &given))
        return;
    if (!IN6_IS_ADDR_V4MAPPED(&given))
        host->ips[1] = host->ips[0];
    host->ips[0] = given;
}

weft__host *weft__host_with_ip(const struct in6_addr *ip)
{
    WEFT__EACH (link, &weft__simnet_here()->hosts) {
        weft__host *host = WEFT__CONTAINER_OF(link, weft__host, link);
        if (IN6_ARE_ADDR_EQUAL(ip, &host->ips[0]) || IN6_ARE_ADDR_EQUAL(ip, &host->ips[1]))
            return host;
    }
    return NULL;
}

weft__host *weft__host_named(const char *name)
{
    WEFT__EACH (link, &weft__simnet_here()->hosts)
        if (strcasecmp(WEFT__CONTAINER_OF(link, weft__host, link)->name, name) == 0)
            return WEFT__CONTAINER_OF(link, weft__host, link);
    struct in6_addr ip;
    return parse_ip(name, &ip) ? weft__host_with_ip(&ip) : NULL;
}

weft__host *weft__own_host(void)
{
    uint32_t id = weft__current_fiber()->host;
    WEFT__EACH (link, &weft__simnet_here()->hosts)
        if (WEFT__CONTAINER_OF(link, weft__host, link)->id == id)
            return WEFT__CONTAINER_OF(link, weft__host, link);
    return NULL;
}

bool weft__can_reach(const weft__host *from, const weft__host *to)
{
    return from == to || !(to->is_down || from->cut[to->index] || to->cut[from->index]);
}

/* IPv4 first, so that 127.0.0.1 reaches a listener on "localhost". */
static int add_loopbacks(uint16_t port, weft__addresses *found)
{
    weft__address v4 = weft__address_of_this_host(AF_INET, false, port);
    weft__address v6 = weft__address_of_this_host(AF_INET6, false, port);
    int err = weft__addresses_add(found, &v4);
    return err ? err : weft__addresses_add(found, &v6);
}

/* It takes time, so a host that is started at the same moment is known by then. */
int weft__simnet_look_up(weft_ctx *ctx, const weft__name *name, weft__addresses *found)
{
    if (strcasecmp(name->host, "localhost") == 0)
        return add_loopbacks(name->port, found);
    int err = weft_sleep(ctx, weft__draw_delay());
    const weft__host *host = weft__host_named(name->host);
    if (err || !host)
        return err ? err : WEFT_ENOHOST;
    weft__address address = weft__address_from(AF_UNSPEC, &host->ips[0], name->port);
    return weft__addresses_add(found, &address);
}
