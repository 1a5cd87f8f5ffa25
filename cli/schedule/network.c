/* Keeps failures of the network from becoming results until it is known that they are not our own. host/outage.h has
 * the rule. */
#include "schedule/state.h"

#include "base/console.h"
#include "base/memory.h"
#include "http/route.h"
#include "model/url.h"

#include <stdlib.h>
#include <string.h>

#define QUIET (2 * WEFT_SECOND) /* without any answer, after which canaries are probed */

/* Hosts in a row; a few may be blocked by the proxy, but so many mean that it is broken. */
enum { MAX_PROXY_FAILURES = 20 };

static const char *const layer_names[LAYERS] = {"the DNS", "the network"};

char *canary_url(const struct canary *asked)
{
    return formatted("%s://%s/", strcmp(host_port(asked->name), ":443") == 0 ? "https" : "http", asked->name);
}

static bool is_proxied(const scheduler *self, const struct canary *asked)
{
    char *url = canary_url(asked);
    bool found = route_is_proxied(self->settings, url, asked->name);
    free(url);
    return found;
}

bool canary_has_name(const scheduler *self, const struct canary *asked)
{
    char *fixed = route_fixed_addresses(self->settings, asked->name);
    bool has_name = !fixed && !is_proxied(self, asked);
    free(fixed);
    return has_name;
}

static void canary_free(struct canary *old)
{
    replace(&old->name, NULL);
    replace(&old->addresses, NULL);
}

void network_add_canary(scheduler *self, const char *name, const char *addresses)
{
    struct canary added = {copy_of(name), copy_of(addresses)};
    size_t place = 0;
    while (place < CANARIES - 1 && self->canaries[place].name && strcmp(self->canaries[place].name, name) != 0)
        place++;
    canary_free(&self->canaries[place]);
    memmove(self->canaries + 1, self->canaries, place * sizeof added);
    self->canaries[0] = added;
}

static void forget_canaries(scheduler *self)
{
    for (size_t i = 0; i < CANARIES; i++)
        canary_free(&self->canaries[i]);
}

void network_free(scheduler *self)
{
    forget_canaries(self);
}

static layer_state *layer_of(scheduler *self, const probe *probe)
{
    bool is_connection = probe->ending == PROBE_NO_CONNECTION || (probe->ending == PROBE_ABANDONED && probe->connects);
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
    self->last_answer = when > self->last_answer ? when : self->last_answer;
    self->quiet_limit = QUIET;
}

/* A request on an open connection fails only at its time-out, so an outage first shows as a lack of answers. The
 * checks grow further apart, since slow hosts look the same. */
static void notice_quiet(scheduler *self, weft_time now)
{
    weft_queue_counters counters;
    weft_queue_get_counters(self->queue, &counters);
    if (!counters.running || !self->last_answer) {
        network_note_answer(self, now);
    } else if (now - self->last_answer >= self->quiet_limit) {
        outage_note_failure(&self->layers[LAYER_CONNECTIONS].watch, now, now);
        self->quiet_limit = 2 * (now - self->last_answer);
    }
}

void network_note_probe(scheduler *self, const host_probe *finished)
{
    const probe *probe = &finished->probe;
    weft_time now = weft_now();
    notice_freeze(self, now);
    if (probe->was_resolved)
        outage_note_success(&self->layers[LAYER_NAMES].watch, finished->began, now);
    if (probe->ending == PROBE_OK && probe->connects)
        outage_note_success(&self->layers[LAYER_CONNECTIONS].watch, finished->began, now);

    if (probe->ending == PROBE_OK && !finished->host && self->canaries[0].name)
        network_add_canary(self, probe->host, probe->addresses);
    else if (probe->ending != PROBE_OK && !finished->host)
        outage_note_canary_failure(&layer_of(self, probe)->watch, finished->began);
    else if (probe->ending != PROBE_OK)
        outage_note_failure(&layer_of(self, probe)->watch, finished->ended, now);
}

bool network_excuses(scheduler *self, const host_probe *probe)
{
    return outage_excuses(&layer_of(self, &probe->probe)->watch, probe->began);
}

void network_blame_proxy(host *host, const result *failure)
{
    policy_set_aside(&host->history);
    host_keep_reason(host, formatted("is held up by a %s", failure->error));
    host->blames_proxy = true;
}

void network_note_proxy_failure(scheduler *self)
{
    self->report.proxy_failed = true;
    if (++self->proxy_failures == MAX_PROXY_FAILURES)
        stop_because(self->stop, "the proxy fails for one host after another, and no row is spent on that");
}

void network_confirm_request(scheduler *self, request *request)
{
    outage_note_failure(&self->layers[LAYER_CONNECTIONS].watch, request->answered, weft_now());
    STAILQ_INSERT_TAIL(&self->unconfirmed, request, link);
}

void network_confirm_probe(scheduler *self, host_probe *probe)
{
    STAILQ_INSERT_TAIL(&layer_of(self, &probe->probe)->unconfirmed, probe, link);
}

/* Without a canary nothing can be known, and every failure is the host's. */
static void probe_canaries(scheduler *self, layer which, weft_time now)
{
    outage_watch *watch = &self->layers[which].watch;
    const struct canary *able[CANARIES];
    size_t count = 0;
    for (size_t i = 0; watch->suspected_since && i < CANARIES && self->canaries[i].name; i++)
        if (which == LAYER_CONNECTIONS || canary_has_name(self, &self->canaries[i]))
            able[count++] = &self->canaries[i];
    if (watch->suspected_since && !count) {
        *watch = (outage_watch){.worked = now, .excused_until = watch->excused_until};
        return;
    }
    canary_round round = outage_advance(watch, now);
    size_t wanted = round == PROBE_ALL_CANARIES ? CANARIES : round == PROBE_ONE_CANARY;
    for (size_t i = 0; i < count && i < wanted; i++)
        probe_canary(self, able[i], which);
}

static void announce_outage(scheduler *self, layer which, weft_time now)
{
    layer_state *state = &self->layers[which];
    const char *name = layer_names[which];
    if (state->watch.is_down && !state->down_since) {
        state->down_since = state->watch.suspected_since;
        say("%s%s seems to be down, since hosts that answered before fail too; waiting for it, and no row is spent",
            name, self->canaries[0].name && is_proxied(self, &self->canaries[0]) ? " or the proxy" : "");
    } else if (!state->watch.is_down && state->down_since) {
        if (self->canaries[0].name)
            say("%s is back after %.0f s", name, (double)(now - state->down_since) / WEFT_SECOND);
        state->down_since = 0;
        http_client_reset_pace(self->http);
        if (which == LAYER_CONNECTIONS)
            http_client_cut_unanswered(self->http, state->watch.worked);
    } else if (state->down_since && now - state->down_since > self->rules.max_wait && self->rules.keep_going) {
        forget_canaries(self);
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
            probe_canaries(self, which, now);
            announce_outage(self, which, now);
        }
        conclude_probes(self, &self->layers[which]);
    }
    self->excused_until = connections->is_down ? WEFT_FOREVER : connections->excused_until;
    conclude_requests(self);
}
