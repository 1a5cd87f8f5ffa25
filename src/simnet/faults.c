/* What a test can do to hosts: partition, heal, reset and crash them. */
#include "simnet/endpoint.h"
#include "simnet/host_tasks.h"
#include "simnet/hosts.h"
#include <string.h>

/* Finds the hosts of a call, and on success enters the runtime. */
static int begin(const char *name, const char *other_name, weft__host **host, weft__host **other)
{
    if (!weft__simulated() || !name)
        return name ? -ENOTSUP : -EINVAL;
    weft__enter();
    *host = weft__host_named(name);
    *other = other_name ? weft__host_named(other_name) : NULL;
    return !*host || (other_name && !*other) ? weft__simnet_leave(WEFT_ENOHOST) : 0;
}

static void check_probes(void)
{
    WEFT__EACH (link, &weft__simnet_here()->endpoints)
        weft__probes_check(WEFT__CONTAINER_OF(link, weft__endpoint, link));
}

static int set_cut(const char *name, const char *other_name, bool cut)
{
    weft__host *host, *other;
    int err = begin(name, other_name, &host, &other);
    if (err)
        return err;
    if (!other)
        memset(host->cut, cut, sizeof host->cut);
    WEFT__EACH (link, &weft__simnet_here()->hosts) {
        weft__host *each = WEFT__CONTAINER_OF(link, weft__host, link);
        if (!other || each == other)
            host->cut[each->index] = each->cut[host->index] = cut;
    }
    check_probes();
    return weft__simnet_leave(0);
}

int weft_sim_partition(const char *host, const char *other)
{
    return set_cut(host, other, true);
}

int weft_sim_heal(const char *host, const char *other)
{
    return set_cut(host, other, false);
}

static bool joins(const weft__endpoint *stream, const weft__host *host, const weft__host *other)
{
    return (stream->host == host && (!other || stream->peer_host == other)) ||
           (stream->peer_host == host && (!other || stream->host == other));
}

int weft_sim_reset(const char *host, const char *other)
{
    weft__host *one, *another;
    int err = begin(host, other, &one, &another);
    if (err)
        return err;
    for (weft__link *link = weft__simnet_here()->endpoints.first, *next; link; link = next) {
        next = link->next;
        weft__endpoint *each = WEFT__CONTAINER_OF(link, weft__endpoint, link);
        bool has_met_peer = each->connected || each->other;
        if (each->kind != WEFT__STREAM || !has_met_peer || !joins(each, one, another))
            continue;
        weft__stream_fail(each, -ECONNRESET);
        if (each->released)
            weft__endpoint_free(each);
    }
    return weft__simnet_leave(0);
}

int weft_sim_crash(const char *host)
{
    weft__host *crashed, *none;
    int err = begin(host, NULL, &crashed, &none);
    if (err)
        return err;
    if (crashed == &weft__simnet_here()->main_host)
        return weft__simnet_leave(-EINVAL);
    crashed->is_down = true;
    crashed->id += WEFT__MAX_HOSTS;
    for (weft__link *link = weft__simnet_here()->endpoints.first, *next; link; link = next) {
        next = link->next;
        weft__endpoint *each = WEFT__CONTAINER_OF(link, weft__endpoint, link);
        if (each->host == crashed)
            weft__endpoint_crash(each);
    }
    check_probes();
    weft__host_tasks_cancel(crashed);
    return weft__simnet_leave(0);
}
