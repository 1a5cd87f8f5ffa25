/* http/client.h, for the model's network. */
#include "world.h"

#include "base/memory.h"
#include "http/client.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#define ROUND_TRIP (2 * WEFT_MS)
#define RETRANSMIT (200 * WEFT_MS)
#define DNS_RETRANSMIT (2 * WEFT_SECOND)
#define SILENCE WEFT_SECOND

enum { LOOK_UPS = 1024, SILENT_CONNECTIONS = 16384 };

http_capacity http_client_capacity(const http_client *client)
{
    (void)client;
    return (http_capacity){the_world->settings.concurrency, LOOK_UPS, SILENT_CONNECTIONS};
}

void http_client_check_silence(http_client *client)
{
    (void)client; /* a hop of the model ends by itself */
}

void http_client_reset_pace(http_client *client)
{
    (void)client;
    the_world->pace = (dns_pace){0};
}

void http_client_close_idle(http_client *client, const char *url)
{
    (void)client, (void)url;
}

void http_release_memory(http_client *client, size_t memory)
{
    (void)client;
    EXPECT_EQ(memory, 0);
}

const char *hop_method(const http_client *client, const hop *hop)
{
    (void)client;
    return hop->turned_to_get ? "GET" : settings_method(&the_world->settings);
}

bool hop_is_repeatable(const http_client *client, const hop *hop)
{
    return strcmp(hop_method(client, hop), "POST") != 0;
}

static result failure(outcome which, const char *cause)
{
    return (result){.outcome = which, .cause = copy_of(cause), .error = copy_of(cause)};
}

static bool is_offline(void)
{
    return is_within(the_world->offline, world_now());
}

static bool lacks_dns(void)
{
    return is_offline() || is_within(the_world->without_dns, world_now());
}

static bool takes_connections(const site *asked)
{
    return !is_offline() && condition_of(asked) != CLOSED && condition_of(asked) != SILENT;
}

/* Returns whether there is time left. */
static bool sleep_at_most(weft_ctx *ctx, weft_duration wanted, weft_time ends)
{
    return weft_sleep(ctx, wanted < ends - weft_now() ? wanted : ends - weft_now()) == 0 && weft_now() < ends;
}

/* Returns HOP_FINAL for a connection. A lost packet is sent again after 1, 3, 7 and so on seconds. */
static hop_ending connect_to(weft_ctx *ctx, const site *asked, bool waits_for_connect)
{
    weft_time ends = weft_now() + (waits_for_connect ? the_world->settings.connect_timeout : SILENCE);
    for (weft_duration gap = WEFT_SECOND; sleep_at_most(ctx, ROUND_TRIP, ends); gap *= 2) {
        if (takes_connections(asked))
            return HOP_FINAL;
        if (is_offline() ? !the_world->drops_packets : condition_of(asked) == CLOSED)
            return HOP_UNREACHABLE;
        sleep_at_most(ctx, gap, ends);
    }
    return waits_for_connect ? HOP_UNREACHABLE : HOP_SILENT;
}

static reply judge(const site *asked, response got, const char *path)
{
    reply reply = {.retry_after = got.retry_after, .quota = {(size_t)got.remaining, got.reset}};
    bool names_pause = got.retry_after || (got.reset && !got.remaining);
    bool is_retried = got.status == 429 || got.status >= 500 || (got.status == 403 && names_pause);
    if (is_retried)
        reply.ending = got.status == 429 || got.status == 503 || names_pause ? HOP_REFUSED : HOP_FAILED;
    if (got.status == 302) {
        reply.ending = HOP_REDIRECT;
        reply.location = formatted("http://%s%s", the_world->sites[asked->kind->redirect - 1].name, path);
    }
    reply.result = got.status == 200 ? (result){.outcome = OUTCOME_OK}
                                     : failure(got.status == 404 ? OUTCOME_BROKEN : OUTCOME_UNVERIFIED, "HTTP");
    reply.result.status = got.status;
    return reply;
}

/* A path is "/SITE/ROW", where the site is the one that has the row. */
static response ask_for_row(site *asked, const char *path)
{
    char *rest;
    site *owner = &the_world->sites[strtol(path + 1, &rest, 10)];
    int row = (int)strtol(rest + 1, NULL, 10);
    response got = respond(asked, row);
    owner->kind->seen.tried += !owner->rows[row].sent++;
    owner->rows[row].was_served |= got.status == 200;
    return got;
}

typedef struct stalled_hop {
    weft_ctx *ctx;
    LIST_ENTRY(stalled_hop) link;
} stalled_hop;

static LIST_HEAD(, stalled_hop) stalled_hops;

void http_client_cut_unanswered(http_client *client, weft_time time)
{
    (void)time; /* a hop stalls only within an outage */
    for (stalled_hop *each; hop_is_repeatable(client, &(hop){0}) && (each = LIST_FIRST(&stalled_hops));) {
        LIST_REMOVE(each, link);
        weft_ctx *ctx = each->ctx;
        each->ctx = NULL;
        weft_ctx_cancel(ctx, 0);
    }
}

/* TCP tries again at doubling gaps. Returns false if the hop was cut meanwhile. */
static bool outlast_dropped_packets(weft_ctx *ctx, weft_time ends)
{
    if (!is_offline() || !the_world->drops_packets)
        return true;
    weft_ctx *own = weft_ctx_new(ctx);
    stalled_hop stalled = {.ctx = own};
    LIST_INSERT_HEAD(&stalled_hops, &stalled, link);
    for (weft_duration gap = RETRANSMIT; is_offline() && sleep_at_most(own, gap, ends);)
        gap *= 2;
    bool was_cut = !stalled.ctx;
    if (!was_cut)
        LIST_REMOVE(&stalled, link);
    weft_ctx_free(own);
    return !was_cut;
}

static reply exchange_with(weft_ctx *ctx, site *asked, const hop *hop)
{
    server *kind = asked->kind;
    const char *path = strchr(hop->url + strlen("http://"), '/');
    weft_time ends = weft_now() + the_world->settings.timeout - hop->spent;
    kind->seen.requests++;
    kind->seen.robots += hop->is_robots;
    response got = hop->is_robots ? (response){.status = 200} : ask_for_row(asked, path);
    weft_duration latency = kind->latency + kind->latency / 1000 * random_below(&the_world->random, 200);
    bool hangs = condition_of(asked) == HANGING;
    asked->address->serving += !got.is_refusal;
    sleep_at_most(ctx, hangs ? WEFT_FOREVER : latency, ends);
    asked->address->serving -= !got.is_refusal;
    if (!outlast_dropped_packets(ctx, ends) || weft_now() >= ends || !takes_connections(asked) || weft_ctx_err(ctx))
        return (reply){HOP_LOST, .result = failure(OUTCOME_UNVERIFIED, "timeout")};

    asked->idle_connections++;
    weft_time pause_ends = world_now() + (got.retry_after ? got.retry_after : got.reset);
    if (got.pauses_host && pause_ends > asked->pause.till)
        asked->pause = (period){world_now() + 1, pause_ends};
    reply judged = judge(asked, got, path);
    if (hop->is_robots)
        add_text(&judged.text, formatted("User-agent: *\nCrawl-delay: %g\n", kind->crawl_delay));
    return judged;
}

static void count_start(site *asked, const hop *hop)
{
    const settings *settings = &the_world->settings;
    tally *seen = &asked->kind->seen;
    EXPECT_LE(++the_world->active, settings->concurrency);
    EXPECT_LE(++asked->active, settings->per_host);
    EXPECT_LE(++asked->address->active, settings_per_address(settings));
    seen->peak = asked->address->active > seen->peak ? asked->address->active : seen->peak;
    bool is_too_soon = asked->last_start && world_now() - asked->last_start < SECONDS(asked->kind->crawl_delay);
    seen->early += is_within(asked->pause, world_now()) || is_too_soon;
    asked->last_start = hop->is_robots ? 0 : world_now();
}

reply http_hop(weft_ctx *ctx, http_client *client, const hop *hop)
{
    (void)client;
    site *asked = site_named(hop->host);
    count_start(asked, hop);
    if (!takes_connections(asked))
        asked->idle_connections = 0;
    bool is_new = !asked->idle_connections;
    asked->idle_connections -= !is_new;
    hop_ending connection = is_new ? connect_to(ctx, asked, hop->waits_for_connect) : HOP_FINAL;
    reply judged = connection == HOP_FINAL
                       ? exchange_with(ctx, asked, hop)
                       : (reply){connection, .result = failure(OUTCOME_UNVERIFIED, "cannot connect")};
    judged.has_connected = is_new && connection == HOP_FINAL;
    judged.is_internal = true; /* as all addresses of the model are */
    if (!judged.result.status && weft_ctx_err(ctx)) {
        result_clear(&judged.result);
        judged = (reply){.ending = HOP_ABANDONED};
    }
    the_world->active--;
    asked->active--;
    asked->address->active--;
    return judged;
}

static probe_ending ask_resolver(weft_ctx *ctx, const site *asked)
{
    world *web = the_world;
    weft_time ends = weft_now() + web->settings.connect_timeout;
    weft_sleep(ctx, ROUND_TRIP);
    while (lacks_dns() && web->drops_packets && sleep_at_most(ctx, DNS_RETRANSMIT, ends))
        continue;
    if (lacks_dns() || weft_now() >= ends)
        return PROBE_DNS_FAILED;
    if (web->resolver_quota && !take_token(&web->resolver, web->resolver_quota, 0)) {
        dns_pace_cut(&web->pace, weft_now());
        return PROBE_DNS_BUSY;
    }
    dns_pace_answered(&web->pace, weft_now());
    return condition_of(asked) == NO_NAME ? PROBE_NO_NAME : PROBE_OK;
}

static void look_up(weft_ctx *ctx, const site *asked, probe *probe)
{
    world *web = the_world;
    if (!probe->is_urgent) {
        weft_mutex_lock(&web->look_up_turn);
        weft_sleep(ctx, dns_pace_interval(&web->pace, weft_now()));
        weft_mutex_unlock(&web->look_up_turn);
    }
    probe_ending ending = ask_resolver(ctx, asked);
    probe->was_resolved = ending == PROBE_OK;
    int number = asked->address->number;
    if (probe->was_resolved) {
        replace(&probe->addresses, formatted("127.%d.%d.%d", number >> 16, number >> 8 & 255, number & 255));
    } else if (!probe->addresses) {
        probe->ending = ending;
        probe->failure = failure(ending == PROBE_NO_NAME ? OUTCOME_BROKEN : OUTCOME_UNVERIFIED, "no address");
    }
}

static void count_probe(world *web)
{
    bool is_down = lacks_dns();
    if (is_down && web->last_probe && world_now() - web->last_probe > web->longest_probe_gap)
        web->longest_probe_gap = world_now() - web->last_probe;
    web->last_probe = is_down ? world_now() : 0;
}

void http_probe(weft_ctx *ctx, http_client *client, probe *probe)
{
    (void)client;
    const site *asked = site_named(probe->host);
    if (probe->is_urgent)
        count_probe(the_world);
    probe->ending = PROBE_OK;
    if (probe->looks_up)
        look_up(ctx, asked, probe);
    weft_time began = weft_now();
    if (probe->connects && probe->ending == PROBE_OK && connect_to(ctx, asked, true) != HOP_FINAL) {
        probe->ending = PROBE_NO_CONNECTION;
        probe->failure = failure(OUTCOME_UNVERIFIED, "cannot connect");
    }
    probe->took = weft_now() - began;
    if (weft_ctx_err(ctx))
        probe->ending = PROBE_ABANDONED;
}
