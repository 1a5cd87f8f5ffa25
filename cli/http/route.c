#include "http/route.h"

#include "base/memory.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

bool may_use_proxy(const settings *chosen, const char *url)
{
    if (chosen->proxy)
        return *chosen->proxy != '\0';
    /* The variables that libcurl reads. */
    bool for_scheme = starts_with(url, "https") ? is_set("https_proxy") || is_set("HTTPS_PROXY") : is_set("http_proxy");
    return for_scheme || is_set("all_proxy") || is_set("ALL_PROXY");
}

/* What --resolve says of `host`, or NULL. An entry for the host beats one for "*". */
static const char *given_addresses(const text_list *entries, const char *host)
{
    const char *port = strrchr(host, ':');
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
    return allocated(strndup(host, (size_t)(strrchr(host, ':') - host)));
}

static bool is_address(const char *name)
{
    struct in_addr address;
    return name[0] == '[' || inet_pton(AF_INET, name, &address) == 1;
}

char *route_fixed_addresses(const settings *chosen, const char *host)
{
    char *name = name_of(host);
    const char *last_label = strrchr(name, '.');
    const char *fixed = given_addresses(&chosen->resolve, host);
    if (!fixed && is_address(name))
        fixed = name;
    if (!fixed && strcmp(last_label ? last_label + 1 : name, "localhost") == 0)
        fixed = "127.0.0.1,[::1]";
    char *addresses = copy_of(fixed);
    free(name);
    return addresses;
}

/* `host` lacks the dot that may end the name in the URL, and libcurl's cache and the DNS both heed that dot. */
static bool ends_in_dot(const char *url)
{
    const char *authority = strstr(url, "://") + 3;
    const char *end = authority + strcspn(authority, "/");
    const char *port = end;
    while (port > authority && port[-1] >= '0' && port[-1] <= '9')
        port--;
    return port[-1] == ':' ? port[-2] == '.' : end[-1] == '.';
}

char *route_name(const char *url, const char *host)
{
    return formatted("%.*s%s", (int)(strrchr(host, ':') - host), host, ends_in_dot(url) ? "." : "");
}

char *route_endpoint(const char *addresses, const char *host)
{
    int length = (int)strcspn(addresses, ",");
    bool lacks_brackets = addresses[0] != '[' && memchr(addresses, ':', (size_t)length);
    return formatted(lacks_brackets ? "[%.*s]%s" : "%.*s%s", length, addresses, strrchr(host, ':'));
}

char *route_entry(const char *url, const char *host, const char *addresses)
{
    const char *port = strrchr(host, ':');
    size_t length = (size_t)(port - host);
    if (!addresses || host[0] == '[' || (strncmp(host, addresses, length) == 0 && !addresses[length]))
        return NULL;
    return formatted("%.*s%s%s:%s", (int)length, host, ends_in_dot(url) ? "." : "", port, addresses);
}
