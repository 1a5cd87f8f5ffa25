/* Probes: look-ups, and trial connections. They have a work queue of their own, so they take no request's slot. */
#include "schedule/state.h"

#include "base/hash.h"
#include "base/memory.h"
#include "http/route.h"
#include "model/url.h"

#include <limits.h>
#include <stdlib.h>

#define ADDRESS_LIFE (60 * WEFT_SECOND) /* after which a host in use is looked up again, in case it has moved */
#define SILENCE_LIFE (10 * WEFT_SECOND) /* after a silent connection, new names on that address are probed first */
#define CANARY_LIMIT (4 * WEFT_SECOND)  /* the time-out of a canary's probe, which bounds how many run at once */

enum { CANARY_PROBES = CANARIES * LAYERS * 4 }; /* a round starts every second, and lasts at most four */

static const char look_ups[] = "look-ups", connections[] = "connections", canaries[] = "canaries";

static int handle(weft_ctx *ctx, weft_item *item, void *user)
{
    const scheduler *self = user;
    host_probe *probe = item->arg;
    if (probe->delay && item->attempts == 1)
        return weft_item_defer(item, 0, probe->delay);
    weft_ctx *bounded = weft_ctx_with_timeout(ctx, probe->host ? WEFT_FOREVER : CANARY_LIMIT);
    allocated(weft_ctx_cause(bounded) == -ENOMEM ? NULL : bounded);
    probe->began = weft_now();
    http_probe(bounded, self->http, &probe->probe);
    probe->ended = weft_now();
    weft_ctx_free(bounded);
    return 0;
}

static void finish(const weft_item *item, int code, void *user)
{
    const scheduler *self = user;
    if (code == WEFT_EPANIC)
        stop_because(self->stop, weft_strerror(code));
    weft_chan_send(NULL, self->probe_returns, &item->arg);
}

weft_queue *probe_queue_new(scheduler *self)
{
    http_capacity capacity = http_client_capacity(self->http);
    weft_queue_options options = {.handle = handle,
                                  .finish = finish,
                                  .user = self,
                                  .concurrency = capacity.look_ups + capacity.connections + CANARY_PROBES,
                                  .backoff = WEFT_US,
                                  .name = "probe"};
    weft_queue *queue = allocated(weft_queue_new(self->work, &options));
    int err = weft_queue_set_key_concurrency(queue, look_ups, capacity.look_ups);
    return allocated(err || weft_queue_set_key_concurrency(queue, connections, capacity.connections) ? NULL : queue);
}

static void probe_free(scheduler *self, host_probe *old)
{
    if (old->host) {
        old->host->probe = NULL;
        host_release(self, old->host);
    }
    result_clear(&old->probe.failure);
    free(old->probe.url);
    free(old->probe.host);
    free(old->probe.addresses);
    free(old);
}

/* Takes the strings of `probe`. */
static void start(scheduler *self, host *host, probe probe, weft_duration delay)
{
    host_probe *trial = allocate(sizeof *trial);
    *trial = (host_probe){.probe = probe, .host = host ? host_retain(host) : NULL, .delay = delay};
    trial->probe.ending = PROBE_ABANDONED;
    if (host)
        host->probe = trial;
    int err = weft_queue_try_add(self->probes, !host ? canaries : probe.connects ? connections : look_ups, trial);
    allocated(err == -ENOMEM ? NULL : trial);
    if (err)
        probe_free(self, trial);
    else
        self->probing++;
}

/* Only the scheduler changes a host's addresses, so it reads them without the lock. */
static void start_for(scheduler *self, host *host, weft_duration delay)
{
    host_history history = host_get_history(host);
    bool is_probing = history.state == HOST_PROBING;
    /* A host that fails may have moved. */
    bool is_stale = !host->addresses || weft_now() - host->resolved >= ADDRESS_LIFE || history.probes == 1;
    start(self, host,
          (probe){.url = copy_of(host->probe_url),
                  .host = copy_of(host->name),
                  .addresses = copy_of(host->addresses),
                  .looks_up = host->looks_up && is_stale,
                  .connects = is_probing && history.needs_connection,
                  .is_guarded = !host->has_unguarded},
          delay);
}

void probe_host(scheduler *self, host *host)
{
    if (!host->probe)
        start_for(self, host, 0);
}

void probe_refresh(scheduler *self, host *host)
{
    if (host->looks_up && host->inbound && host->addresses && weft_now() - host->resolved >= ADDRESS_LIFE)
        probe_host(self, host);
}

void probe_canary(scheduler *self, const struct canary *asked, layer which)
{
    char *url = canary_url(asked);
    char *fixed = route_fixed_addresses(self->settings, asked->name);
    start(self, NULL,
          (probe){.url = url,
                  .host = copy_of(asked->name),
                  .addresses = fixed || which == LAYER_NAMES ? fixed : copy_of(asked->addresses),
                  .looks_up = canary_has_name(self, asked) && (which == LAYER_NAMES || !asked->addresses),
                  .connects = which == LAYER_CONNECTIONS,
                  .is_urgent = true},
          0);
}

/* Parked or dead domains often share an address. While that is silent, further names on it get a probe first. Returns
 * until when the host's address counts as silent, or NULL if another address has its slot. */
static weft_time *silence_of(scheduler *self, const host *host)
{
    char *endpoint = route_endpoint(host->addresses, host->name);
    uint64_t hash = hash_text(HASH_START, endpoint);
    free(endpoint);
    struct silent_address *slot = &self->silent_addresses[hash % SILENT_ADDRESSES];
    if (slot->hash != hash && slot->until > weft_now())
        return NULL;
    if (slot->hash != hash)
        *slot = (struct silent_address){.hash = hash};
    return &slot->until;
}

void probe_note_silence(scheduler *self, host *host)
{
    weft_time *until = host->addresses ? silence_of(self, host) : NULL;
    if (until)
        *until = weft_now() + SILENCE_LIFE;
}

/* Puts the host in the work queue's group for its address, which --per-address limits. */
static void join_address(scheduler *self, host *host)
{
    bool is_direct = host->addresses && !route_is_proxied(self->settings, host->probe_url, host->name);
    char *endpoint = is_direct ? route_endpoint(host->addresses, host->name) : NULL;
    allocated(weft_queue_set_key_group(self->queue, host->name, endpoint) ? NULL : host);
    free(endpoint);
}

void probe_route(scheduler *self, host *host, const char *url)
{
    /* Of two schemes on one port, one is a mistake. A probe that asked for TLS would make the other rows pay for it. */
    if (host->probe_url && url_is_https(host->probe_url) && !url_is_https(url))
        replace(&host->probe_url, url_with_path(url, "/"));
    if (host->has_route)
        return;
    host->has_route = true;
    if (!host->probe_url) {
        host->probe_url = url_with_path(url, "/");
        weft_mutex_lock(&host->lock);
        host->addresses = route_fixed_addresses(self->settings, host->name);
        host->looks_up = !host->addresses && !route_is_proxied(self->settings, url, host->name);
        if (!host->looks_up)
            policy_probe(&self->rules, &host->history, &(probe_answer){.ending = PROBE_OK});
        weft_mutex_unlock(&host->lock);
    }
    if (host->addresses)
        join_address(self, host);
}

static decision ask_policy(scheduler *self, host_probe *finished)
{
    host *host = finished->host;
    probe *probe = &finished->probe;
    probe_answer answer = {probe->ending, probe->took, host->rows_left, network_excuses(self, finished)};
    bool is_new = !host->addresses;
    weft_mutex_lock(&host->lock);
    replace(&host->addresses, probe->addresses);
    probe->addresses = NULL;
    weft_time *silent_until = host->addresses ? silence_of(self, host) : NULL;
    if (silent_until && probe->connects)
        *silent_until = probe->ending == PROBE_OK || probe->took < WEFT_SECOND ? 0 : weft_now() + SILENCE_LIFE;
    if (silent_until && is_new && *silent_until > weft_now())
        policy_require_probe(&host->history);
    /* A look-up alone says nothing of a host whose connections are in doubt. */
    bool says_enough = probe->connects || probe->ending != PROBE_OK || !host->history.needs_connection;
    decision made = says_enough ? policy_probe(&self->rules, &host->history, &answer) : (decision){.next = NEXT_WAIT};
    weft_mutex_unlock(&host->lock);
    return made;
}

void probe_return(scheduler *self, host_probe *probe)
{
    self->probing--;
    network_note_probe(self, probe);
    host *host = probe->host;
    if (host && probe->probe.ending == PROBE_LOCAL_FAULT)
        stop_because(self->stop, probe->probe.failure.error);
    if (!host || weft_ctx_err(self->work)) {
        probe_free(self, probe);
        return;
    }
    if (probe->probe.looks_up)
        host->resolved = weft_now();
    decision decision = ask_policy(self, probe);
    if (host->addresses)
        join_address(self, host);
    if (decision.next == NEXT_CONFIRM) {
        network_confirm_probe(self, probe);
        window_review(self, host);
        return;
    }
    host_retain(host);
    probe_free(self, probe);
    if (decision.next == NEXT_RETRY && host->inbound)
        start_for(self, host, decision.delay);
    dispatch_parked(self, host);
    host_release(self, host);
}

void probe_conclude(scheduler *self, host_probe *probe, bool is_excused)
{
    host *host = host_retain(probe->host);
    weft_mutex_lock(&host->lock);
    policy_give_up(&host->history, is_excused, weft_now());
    if (probe->probe.is_proxy_fault && host->history.state == HOST_DEAD)
        network_blame_proxy(host, &probe->probe.failure);
    weft_mutex_unlock(&host->lock);
    result_clear(&host->failure);
    host->failure = probe->probe.failure;
    host->has_ended_a_row = false;
    probe->probe.failure = (result){0};
    probe_free(self, probe);
    dispatch_parked(self, host);
    host_release(self, host);
}
