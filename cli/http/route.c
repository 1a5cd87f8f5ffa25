#include "http/route.h"

#include "base/memory.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <weft/weft.h>

#define ANSWER_LIFETIME (60 * WEFT_SECOND)

void route_clear(route *way)
{
    replace(&way->addresses, NULL);
}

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

/* libcurl answers these itself, without a thread. */
static bool needs_no_look_up(const char *name)
{
    struct in_addr address;
    const char *last_label = strrchr(name, '.');
    return name[0] == '[' || inet_pton(AF_INET, name, &address) == 1 ||
           strcmp(last_label ? last_label + 1 : name, "localhost") == 0;
}

static int look_up_once(weft_ctx *ctx, route *way, resolver *dns, const char *name, char **addresses)
{
    weft_time asked = weft_now();
    weft_mutex_lock(&way->lock);
    /* A failure that may pass is shared only with those who were waiting for it. */
    weft_duration lifetime = way->error == -EAGAIN ? 0 : ANSWER_LIFETIME;
    int err = way->error;
    if (!way->answered || way->answered + lifetime < asked) {
        char *found;
        err = resolver_look_up(ctx, dns, name, &found);
        if (!err || err == WEFT_ENOHOST || err == -EAGAIN) {
            replace(&way->addresses, found);
            way->error = err;
            way->answered = weft_now();
        }
    }
    *addresses = err ? NULL : copy_of(way->addresses);
    weft_mutex_unlock(&way->lock);
    return err;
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

int route_find(weft_ctx *ctx, route *way, resolver *dns, const settings *chosen, const char *url, const char *host,
               char **entry)
{
    const char *port = strrchr(host, ':');
    char name[264] = {0};
    size_t length = strview_cut((strview){host, (size_t)(port - host)}, sizeof name - 2).length;
    memcpy(name, host, length);

    *entry = NULL;
    char *addresses = copy_of(given_addresses(&chosen->resolve, host));
    if (!addresses && (needs_no_look_up(name) || may_use_proxy(chosen, url)))
        return 0;
    name[length] = ends_in_dot(url) ? '.' : '\0';
    int err = addresses ? 0 : look_up_once(ctx, way, dns, name, &addresses);
    if (!err)
        *entry = formatted("%s%s:%s", name, port, addresses);
    free(addresses);
    return err;
}
