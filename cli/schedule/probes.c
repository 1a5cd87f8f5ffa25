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
#define WITNESS_LIMIT (4 * WEFT_SECOND) /* the time-out of a canary's probe, which bounds how many run at once */

enum { WITNESS_PROBES = WITNESSES * LAYERS * 4 }; /* a round starts every second, and lasts at most four */

static const char look_ups[] = "look-ups", connections[] = "connections", witnesses[] = "witnesses";

static int handle(weft_ctx *ctx, weft_item *item, void *user)
{
    const scheduler *self = user;
    host_probe *trial = item->arg;
    if (trial->delay && item->attempts == 1)
        return weft_item_defer(item, 0, trial->delay);
    weft_ctx *bounded = weft_ctx_with_timeout(ctx, trial->host ? WEFT_FOREVER : WITNESS_LIMIT);
    allocated(weft_ctx_cause(bounded) == -ENOMEM ? NULL : bounded);
    trial->began = weft_now();
    http_probe(bounded, self->http, &trial->probe);
    trial->ended = weft_now();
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
                                  .concurrency = capacity.look_ups + capacity.connections + WITNESS_PROBES,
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

/* Takes the strings of `what`. */
static void start(scheduler *self, host *asked, probe what, weft_duration delay)
{
    host_probe *trial = allocate(sizeof *trial);
    *trial = (host_probe){.probe = what, .host = asked ? host_retain(asked) : NULL, .delay = delay};
    trial->probe.ending = PROBE_ABANDONED;
    if (asked)
        asked->probe = trial;
    int err = weft_queue_try_add(self->probes, !asked ? witnesses : what.connects ? connections : look_ups, trial);
    allocated(err == -ENOMEM ? NULL : trial);
    if (err)
        probe_free(self, trial);
    else
        self->probing++;
}

/* Only the scheduler changes a host's addresses, so it reads them without the lock. */
static void start_for(scheduler *self, host *asked, weft_duration delay)
{
    host_history history = host_recall(asked);
    bool is_doubted = history.state == HOST_PROBING;
    /* A host that fails may have moved. */
    bool is_stale = !asked->addresses || weft_now() - asked->resolved >= ADDRESS_LIFE || history.probes == 1;
    start(self, asked,
          (probe){.url = copy_of(asked->probe_url),
                  .host = copy_of(asked->name),
                  .addresses = copy_of(asked->addresses),
                  .looks_up = asked->looks_up && is_stale,
                  .connects = is_doubted && history.needs_connection,
                  .is_guarded = !asked->has_unguarded},
          delay);
}

void probe_host(scheduler *self, host *asked)
{
    if (!asked->probe)
        start_for(self, asked, 0);
}

void probe_refresh(scheduler *self, host *asked)
{
    if (asked->looks_up && asked->present && asked->addresses && weft_now() - asked->resolved >= ADDRESS_LIFE)
        probe_host(self, asked);
}

void probe_witness(scheduler *self, const struct witness *asked, layer which)
{
    char *url = witness_url(asked);
    char *fixed = route_fixed_addresses(self->settings, asked->name);
    start(self, NULL,
          (probe){.url = url,
                  .host = copy_of(asked->name),
                  .addresses = fixed || which == LAYER_NAMES ? fixed : copy_of(asked->addresses),
                  .looks_up = witness_has_name(self, asked) && (which == LAYER_NAMES || !asked->addresses),
                  .connects = which == LAYER_CONNECTIONS,
                  .is_urgent = true},
          0);
}

/* Parked or dead domains often share an address. While that is silent, further names on it get a probe first. Returns
 * until when the host's address counts as silent, or NULL if another address has its slot. */
static weft_time *silence_of(scheduler *self, const host *asked)
{
    char *endpoint = route_endpoint(asked->addresses, asked->name);
    uint64_t hash = hash_text(HASH_START, endpoint);
    free(endpoint);
    struct silent_address *slot = &self->silent_addresses[hash % SILENT_ADDRESSES];
    if (slot->hash != hash && slot->until > weft_now())
        return NULL;
    if (slot->hash != hash)
        *slot = (struct silent_address){.hash = hash};
    return &slot->until;
}

void probe_note_silence(scheduler *self, host *silent)
{
    weft_time *until = silent->addresses ? silence_of(self, silent) : NULL;
    if (until)
        *until = weft_now() + SILENCE_LIFE;
}

/* Puts the host in the work queue's group for its address, which --per-address limits. */
static void join_address(scheduler *self, host *asked)
{
    bool is_direct = asked->addresses && !route_is_proxied(self->settings, asked->probe_url, asked->name);
    char *endpoint = is_direct ? route_endpoint(asked->addresses, asked->name) : NULL;
    allocated(weft_queue_set_key_group(self->queue, asked->name, endpoint) ? NULL : asked);
    free(endpoint);
}

static char *root_of(const char *url)
{
    return formatted("%.*s/", (int)(url_path(url) - url), url);
}

void probe_route(scheduler *self, host *asked, const char *url)
{
    /* Of two schemes on one port, one is a mistake. A probe that asked for TLS would make the other rows pay for it. */
    if (asked->probe_url && starts_with(asked->probe_url, "https") && !starts_with(url, "https"))
        replace(&asked->probe_url, root_of(url));
    if (asked->has_route)
        return;
    asked->has_route = true;
    if (!asked->probe_url) {
        asked->probe_url = root_of(url);
        weft_mutex_lock(&asked->lock);
        asked->addresses = route_fixed_addresses(self->settings, asked->name);
        asked->looks_up = !asked->addresses && !route_is_proxied(self->settings, url, asked->name);
        if (!asked->looks_up)
            policy_probe(&self->rules, &asked->history, &(probe_answer){.ending = PROBE_OK});
        weft_mutex_unlock(&asked->lock);
    }
    if (asked->addresses)
        join_address(self, asked);
}

static decision ask_policy(scheduler *self, host_probe *back)
{
    host *asked = back->host;
    probe *trial = &back->probe;
    probe_answer seen = {trial->ending, trial->took, asked->rows_left, network_excuses(self, back)};
    bool is_new = !asked->addresses;
    weft_mutex_lock(&asked->lock);
    replace(&asked->addresses, trial->addresses);
    trial->addresses = NULL;
    weft_time *silent_until = asked->addresses ? silence_of(self, asked) : NULL;
    if (silent_until && trial->connects)
        *silent_until = trial->ending == PROBE_OK || trial->took < WEFT_SECOND ? 0 : weft_now() + SILENCE_LIFE;
    if (silent_until && is_new && *silent_until > weft_now())
        policy_doubt(&asked->history);
    /* A look-up alone says nothing of a host whose connections are in doubt. */
    bool says_enough = trial->connects || trial->ending != PROBE_OK || !asked->history.needs_connection;
    decision made = says_enough ? policy_probe(&self->rules, &asked->history, &seen) : (decision){.next = NEXT_WAIT};
    weft_mutex_unlock(&asked->lock);
    return made;
}

void probe_return(scheduler *self, host_probe *back)
{
    self->probing--;
    network_note_probe(self, back);
    host *asked = back->host;
    if (asked && back->probe.ending == PROBE_LOCAL_FAULT)
        stop_because(self->stop, back->probe.failure.error);
    if (!asked || weft_ctx_err(self->work)) {
        probe_free(self, back);
        return;
    }
    if (back->probe.looks_up)
        asked->resolved = weft_now();
    decision made = ask_policy(self, back);
    if (asked->addresses)
        join_address(self, asked);
    if (made.next == NEXT_CONFIRM) {
        network_confirm_probe(self, back);
        window_review(self, asked);
        return;
    }
    host_retain(asked);
    probe_free(self, back);
    if (made.next == NEXT_RETRY && asked->present)
        start_for(self, asked, made.delay);
    dispatch_parked(self, asked);
    host_release(self, asked);
}

void probe_conclude(scheduler *self, host_probe *last, bool is_excused)
{
    host *asked = host_retain(last->host);
    weft_mutex_lock(&asked->lock);
    policy_give_up(&asked->history, is_excused, weft_now());
    if (last->probe.is_proxy_fault && asked->history.state == HOST_DEAD)
        network_blame_proxy(asked, &last->probe.failure);
    weft_mutex_unlock(&asked->lock);
    result_clear(&asked->failure);
    asked->failure = last->probe.failure;
    asked->has_ended_a_row = false;
    last->probe.failure = (result){0};
    probe_free(self, last);
    dispatch_parked(self, asked);
    host_release(self, asked);
}
