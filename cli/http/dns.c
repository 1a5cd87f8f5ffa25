#include "http/dns.h"

#include "base/memory.h"
#include "base/strbuf.h"
#include "http/dns_pace.h"

#include <stdlib.h>
#include <weft/weft.h>

/* A look-up that brought only IPv6 addresses because its IPv4 half failed is repeated after this pause, and then after
 * twice as long. */
#define FIRST_PAUSE (250 * WEFT_MS)
enum { PAUSES = 2 };

struct resolver {
    weft_resolver *for_hosts; /* Without a cache: hosts keep their addresses, and an answer must show that DNS works. */
    weft_resolver *for_client;
    weft_mutex start_lock; /* makes look-ups start one by one; held during the wait */
    weft_time last_start;

    weft_mutex lock; /* guards the rest */
    dns_pace pace;
    char *good_name; /* the latest that was found */
};

static void wait_for_pace(weft_ctx *ctx, void *arg)
{
    resolver *dns = arg;
    weft_mutex_lock(&dns->start_lock);
    weft_mutex_lock(&dns->lock);
    weft_time due = dns->last_start + dns_pace_interval(&dns->pace, weft_now());
    weft_mutex_unlock(&dns->lock);
    weft_sleep(ctx, due - weft_now());
    dns->last_start = weft_now();
    weft_mutex_unlock(&dns->start_lock);
}

static bool is_temporary(int err)
{
    return err == WEFT_EDNS || err == -ETIMEDOUT;
}

/* Some names always fail. The resolver itself is at fault only if it also fails for one that it has just found. */
static bool is_overloaded(weft_ctx *ctx, resolver *dns, weft_time began)
{
    weft_mutex_lock(&dns->lock);
    bool is_known = dns_pace_is_overloaded(&dns->pace, began);
    char *control = is_known ? NULL : copy_of(dns->good_name);
    weft_mutex_unlock(&dns->lock);
    if (!control)
        return is_known;
    weft_resolved found;
    bool fails = is_temporary(weft_resolver_refresh(ctx, dns->for_hosts, control, &found));
    free(control);
    weft_mutex_lock(&dns->lock);
    if (fails)
        dns_pace_cut(&dns->pace, weft_now());
    weft_mutex_unlock(&dns->lock);
    return fails;
}

static bool misses_ipv4(const weft_resolved *found)
{
    return found->is_partial && !weft_ip_is_v4(found->addresses);
}

/* Many machines cannot reach IPv6 addresses, so an answer whose IPv4 half failed is used only as a last resort. */
static int find(weft_ctx *ctx, resolver *dns, const char *name, weft_resolved *found)
{
    int err = weft_resolver_look_up(ctx, dns->for_hosts, name, found);
    if (err == WEFT_ENOHOST) /* All of a host's rows end for this, so it is confirmed. */
        err = weft_resolver_look_up(ctx, dns->for_hosts, name, found);
    for (int i = 0; !err && misses_ipv4(found) && i < PAUSES; i++) {
        weft_sleep(ctx, FIRST_PAUSE << i);
        err = weft_resolver_look_up(ctx, dns->for_hosts, name, found);
    }
    return err;
}

static int find_and_learn(weft_ctx *ctx, resolver *dns, const char *name, weft_resolved *found)
{
    weft_time began = weft_now();
    int err = find(ctx, dns, name, found);
    if (err && err != WEFT_ENOHOST)
        return is_temporary(err) && is_overloaded(ctx, dns, began) ? -EBUSY : err;
    weft_mutex_lock(&dns->lock);
    dns_pace_answered(&dns->pace, weft_now());
    if (!err)
        replace(&dns->good_name, copy_of(name));
    weft_mutex_unlock(&dns->lock);
    return err;
}

static char *list_of(const weft_resolved *found)
{
    strbuf list = {0};
    for (size_t i = 0; i < found->count; i++) {
        const weft_ip *ip = &found->addresses[i];
        char text[WEFT_ADDRESS_SIZE];
        strbuf_printf(&list, weft_ip_is_v4(ip) ? "%s%s" : "%s[%s]", i ? "," : "", weft_ip_format(ip, text));
    }
    return list.data;
}

int resolver_look_up(weft_ctx *ctx, resolver *dns, const char *name, bool urgent, char **addresses)
{
    weft_resolved found;
    int err =
        urgent ? weft_resolver_refresh(ctx, dns->for_hosts, name, &found) : find_and_learn(ctx, dns, name, &found);
    *addresses = err ? NULL : list_of(&found);
    return err == WEFT_EDNS ? -EAGAIN : err;
}

weft_resolver *resolver_shared(resolver *dns)
{
    return dns->for_client;
}

void resolver_reset_pace(resolver *dns)
{
    weft_mutex_lock(&dns->lock);
    dns->pace = (dns_pace){0};
    weft_mutex_unlock(&dns->lock);
}

resolver *resolver_new(const char *servers, weft_duration limit)
{
    resolver *dns = allocate(sizeof *dns);
    *dns = (resolver){0};
    weft_resolver_options options = {.servers = servers, .timeout = limit, .pace = wait_for_pace, .user = dns};
    int err = weft_resolver_new(&options, &dns->for_client);
    options.cache_size = -1;
    if (!err)
        err = weft_resolver_new(&options, &dns->for_hosts);
    if (err != -EINVAL)
        return allocated(err ? NULL : dns);
    resolver_free(dns);
    return NULL;
}

void resolver_free(resolver *dns)
{
    weft_resolver_free(dns->for_hosts);
    weft_resolver_free(dns->for_client);
    free(dns->good_name);
    free(dns);
}
