/* Keeps failures of the network from becoming results until it is known that they are not our own. host/outage.h has
 * the rule. */
#include "schedule/state.h"

#include "base/console.h"
#include "base/memory.h"
#include "http/route.h"

#include <stdlib.h>
#include <string.h>

#define QUIET (2 * WEFT_SECOND) /* without any answer, after which canaries are probed */

/* Hosts in a row; a few may be blocked by the proxy, but so many mean that it is broken. */
enum { MAX_PROXY_FAILURES = 20 };

static const char *const layer_names[LAYERS] = {"the DNS", "the network"};

char *witness_url(const struct witness *asked)
{
    return formatted("%s://%s/", strcmp(strrchr(asked->name, ':'), ":443") == 0 ? "https" : "http", asked->name);
}

static bool is_proxied(const scheduler *self, const struct witness *asked)
{
    char *url = witness_url(asked);
    bool found = route_is_proxied(self->settings, url, asked->name);
    free(url);
    return found;
}

bool witness_has_name(const scheduler *self, const struct witness *asked)
{
    char *fixed = route_fixed_addresses(self->settings, asked->name);
    bool has_name = !fixed && !is_proxied(self, asked);
    free(fixed);
    return has_name;
}

static void witness_free(struct witness *old)
{
    replace(&old->name, NULL);
    replace(&old->addresses, NULL);
}

void network_add_witness(scheduler *self, const char *name, const char *addresses)
{
    struct witness added = {copy_of(name), copy_of(addresses)};
    size_t place = 0;
    while (place < WITNESSES - 1 && self->witnesses[place].name && strcmp(self->witnesses[place].name, name) != 0)
        place++;
    witness_free(&self->witnesses[place]);
    memmove(self->witnesses + 1, self->witnesses, place * sizeof added);
    self->witnesses[0] = added;
}

static void forget_witnesses(scheduler *self)
{
    for (size_t i = 0; i < WITNESSES; i++)
        witness_free(&self->witnesses[i]);
}

void network_free(scheduler *self)
{
    forget_witnesses(self);
}

static layer_state *layer_of(scheduler *self, const probe *failed)
{
    bool is_connection =
        failed->ending == PROBE_NO_CONNECTION || (failed->ending == PROBE_ABANDONED && failed->connects);
    return &self->layers[is_connection ? LAYER_CONNECTIONS : LAYER_NAMES];
}

/* A request that timed out while this process was suspended did not get its full time, so its failure is excused. */
static void notice_freeze(scheduler *self, weft_time now)
{
    if (now - self->last_tick <= FREEZE)
        return;
    for (layer_state *each = self->layers; each < self->layers + LAYERS; each++) {
        outage_note_freeze(&each->watch, now);
        each->down_since = each->down_since ? each->down_since + now - self->last_tick : 0;
    }
    self->excused_until = self->excused_until > now ? self->excused_until : now;
    self->last_tick = now;
}

void network_note_answer(scheduler *self, weft_time when)
{
    self->heard = when > self->heard ? when : self->heard;
    self->quiet_limit = QUIET;
}

/* A request on an open connection fails only at its time-out, so an outage first shows as a lack of answers. The
 * checks grow further apart, since slow hosts look the same. */
static void notice_quiet(scheduler *self, weft_time now)
{
    weft_queue_counters counters;
    weft_queue_get_counters(self->queue, &counters);
    if (!counters.running || !self->heard) {
        network_note_answer(self, now);
    } else if (now - self->heard >= self->quiet_limit) {
        outage_note_failure(&self->layers[LAYER_CONNECTIONS].watch, now, now);
        self->quiet_limit = 2 * (now - self->heard);
    }
}

void network_note_probe(scheduler *self, const host_probe *back)
{
    const probe *trial = &back->probe;
    weft_time now = weft_now();
    notice_freeze(self, now);
    if (trial->was_resolved)
        outage_note_success(&self->layers[LAYER_NAMES].watch, back->began, now);
    if (trial->ending == PROBE_OK && trial->connects)
        outage_note_success(&self->layers[LAYER_CONNECTIONS].watch, back->began, now);

    if (trial->ending == PROBE_OK && !back->host && self->witnesses[0].name)
        network_add_witness(self, trial->host, trial->addresses);
    else if (trial->ending != PROBE_OK && !back->host)
        outage_note_witness_failure(&layer_of(self, trial)->watch, back->began);
    else if (trial->ending != PROBE_OK)
        outage_note_failure(&layer_of(self, trial)->watch, back->ended, now);
}

bool network_excuses(scheduler *self, const host_probe *back)
{
    return outage_excuses(&layer_of(self, &back->probe)->watch, back->began);
}

void network_blame_proxy(host *unreached, const result *failure)
{
    policy_set_aside(&unreached->history);
    host_explain(unreached, formatted("is held up by a %s", failure->error));
    unreached->blames_proxy = true;
}

void network_note_proxy_failure(scheduler *self)
{
    self->report.proxy_failed = true;
    if (++self->proxy_failures == MAX_PROXY_FAILURES)
        stop_because(self->stop, "the proxy fails for one host after another, and no row is spent on that");
}

void network_confirm_request(scheduler *self, request *failed)
{
    outage_note_failure(&self->layers[LAYER_CONNECTIONS].watch, failed->answered, weft_now());
    STAILQ_INSERT_TAIL(&self->unconfirmed, failed, link);
}

void network_confirm_probe(scheduler *self, host_probe *last)
{
    STAILQ_INSERT_TAIL(&layer_of(self, &last->probe)->unconfirmed, last, link);
}

/* Without a witness nothing can be known, and every failure is the host's. */
static void probe_witnesses(scheduler *self, layer which, weft_time now)
{
    outage_watch *watch = &self->layers[which].watch;
    const struct witness *able[WITNESSES];
    size_t count = 0;
    for (size_t i = 0; watch->doubted && i < WITNESSES && self->witnesses[i].name; i++)
        if (which == LAYER_CONNECTIONS || witness_has_name(self, &self->witnesses[i]))
            able[count++] = &self->witnesses[i];
    if (watch->doubted && !count) {
        *watch = (outage_watch){.worked = now, .excused_until = watch->excused_until};
        return;
    }
    witness_round round = outage_advance(watch, now);
    size_t wanted = round == PROBE_ALL_WITNESSES ? WITNESSES : round == PROBE_ONE_WITNESS;
    for (size_t i = 0; i < count && i < wanted; i++)
        probe_witness(self, able[i], which);
}

static void tell_of_outage(scheduler *self, layer which, weft_time now)
{
    layer_state *state = &self->layers[which];
    const char *name = layer_names[which];
    if (state->watch.is_down && !state->down_since) {
        state->down_since = state->watch.doubted;
        say("%s%s seems to be down, since hosts that answered before fail too; waiting for it, and no row is spent",
            name, self->witnesses[0].name && is_proxied(self, &self->witnesses[0]) ? " or the proxy" : "");
    } else if (!state->watch.is_down && state->down_since) {
        if (self->witnesses[0].name)
            say("%s is back after %.0f s", name, (double)(now - state->down_since) / WEFT_SECOND);
        state->down_since = 0;
        http_client_reset_pace(self->http);
        if (which == LAYER_CONNECTIONS)
            http_client_cut_unanswered(self->http, state->watch.worked);
    } else if (state->down_since && now - state->down_since > self->rules.max_wait && self->rules.keep_going) {
        forget_witnesses(self);
    } else if (state->down_since && now - state->down_since > self->rules.max_wait) {
        char *reason = formatted("%s has been down for the --max-wait of %g s; if those hosts are gone for good, add "
                                 "--keep-going",
                                 name, (double)self->rules.max_wait / WEFT_SECOND);
        stop_because(self->stop, reason);
        free(reason);
    }
}

static void conclude_requests(scheduler *self)
{
    const outage_watch *watch = &self->layers[LAYER_CONNECTIONS].watch;
    for (request *first; (first = STAILQ_FIRST(&self->unconfirmed));) {
        bool has_verdict = outage_has_verdict(watch, first->answered);
        if (!has_verdict && !self->is_stopping)
            return;
        request_list_pop(&self->unconfirmed);
        if (has_verdict && (!outage_excuses(watch, first->sent) || first->history.excuses++ >= MAX_EXCUSES)) {
            results_take(self, first);
        } else {
            result_clear(&first->result);
            first->progress.spent = 0;
            dispatch_request(self, first);
        }
    }
}

static void conclude_probes(scheduler *self, layer_state *state)
{
    for (host_probe *first; (first = STAILQ_FIRST(&state->unconfirmed));) {
        if (!outage_has_verdict(&state->watch, first->ended) && !self->is_stopping)
            return;
        STAILQ_REMOVE_HEAD(&state->unconfirmed, link);
        probe_conclude(self, first, outage_excuses(&state->watch, first->began));
    }
}

void network_tick(scheduler *self)
{
    weft_time now = weft_now();
    notice_freeze(self, now);
    self->last_tick = now;
    outage_watch *connections = &self->layers[LAYER_CONNECTIONS].watch;
    outage_note_success(connections, self->connected, now);
    notice_quiet(self, now);
    for (layer which = 0; which < LAYERS; which++) {
        if (!self->is_stopping) {
            probe_witnesses(self, which, now);
            tell_of_outage(self, which, now);
        }
        conclude_probes(self, &self->layers[which]);
    }
    self->excused_until = connections->is_down ? WEFT_FOREVER : connections->excused_until;
    conclude_requests(self);
}
