#include "http/route.h"

#include "base/memory.h"
#include "http/address_rule.h"
#include "model/url.h"

#include <stdlib.h>
#include <string.h>
#include <weft/proxy.h>

/* What --resolve says of `host`, or NULL. An entry for the host beats one for "*". */
static const char *given_addresses(const text_list *entries, const char *host)
{
    const char *port = host_port(host);
    const char *for_any = NULL;
    for (size_t i = 0; i < entries->count; i++) {
        const char *entry = entries->items[i];
        if (starts_with(entry, host) && entry[strlen(host)] == ':')
            return entry + strlen(host) + 1;
        if (entry[0] == '*' && starts_with(entry + 1, port) && entry[1 + strlen(port)] == ':')
            for_any = entry + strlen(port) + 2;
    }
    return for_any;
}

static char *name_of(const char *host)
{
    return allocated(strndup(host, host_name(host).length));
}

bool route_is_proxied(const settings *settings, const char *url, const char *host)
{
    char *name = name_of(host);
    bool is_proxied = settings->proxies && weft_proxies_choose(settings->proxies, url_is_https(url), name);
    free(name);
    return is_proxied;
}

bool route_is_given(const settings *settings, const char *host)
{
    return given_addresses(&settings->resolve, host);
}

size_t route_parse(const char *addresses, weft_ip parsed[MAX_ADDRESSES])
{
    size_t count = 0;
    for (const char *at = addresses; at && *at && count < MAX_ADDRESSES; at += *at == ',') {
        char text[WEFT_ADDRESS_SIZE] = {0};
        size_t length = strcspn(at, ",");
        memcpy(text, at, length < sizeof text ? length : 0);
        count += weft_ip_parse(text, &parsed[count]) == 0;
        at += length;
    }
    return count;
}

bool route_is_internal(const char *addresses)
{
    weft_ip parsed[MAX_ADDRESSES];
    size_t count = route_parse(addresses, parsed);
    for (size_t i = 0; i < count; i++)
        if (!address_is_internal(&parsed[i]))
            return false;
    return count > 0;
}

char *route_fixed_addresses(const settings *settings, const char *host)
{
    char *name = name_of(host);
    const char *last_label = strrchr(name, '.');
    const char *fixed = given_addresses(&settings->resolve, host);
    if (!fixed && weft_ip_parse(name, &(weft_ip){0}) == 0)
        fixed = name;
    if (!fixed && strcmp(last_label ? last_label + 1 : name, "localhost") == 0)
        fixed = "127.0.0.1,[::1]";
    char *addresses = copy_of(fixed);
    free(name);
    return addresses;
}

char *route_name(const char *url, const char *host)
{
    return formatted("%.*s%s", (int)host_name(host).length, host, url_name_ends_in_dot(url) ? "." : "");
}

char *route_endpoint(const char *addresses, const char *host)
{
    int length = (int)strcspn(addresses, ",");
    bool lacks_brackets = addresses[0] != '[' && memchr(addresses, ':', (size_t)length);
    return formatted(lacks_brackets ? "[%.*s]%s" : "%.*s%s", length, addresses, host_port(host));
}

char *route_prefer(const char *addresses, const weft_ip *first)
{
    weft_ip parsed[MAX_ADDRESSES];
    size_t count = route_parse(addresses, parsed);
    const char *at = addresses;
    for (size_t i = 1; i < count; i++) {
        at = strchr(at, ',') + 1;
        if (memcmp(&parsed[i], first, sizeof *first) == 0)
            return formatted("%s,%.*s", at, (int)(at - addresses - 1), addresses);
    }
    return copy_of(addresses);
}
