#include "world.h"

#include "base/console.h"
#include "sched/thread.h"
#include "schedule/scheduler.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <weft/stats.h>

#define COMMIT_TIME (3 * WEFT_MS)
#define LONGEST_RUN (4 * 3600 * WEFT_SECOND)

world *the_world;

weft_time world_now(void)
{
    return weft_now() - the_world->epoch;
}

site *site_named(const char *name)
{
    return &the_world->sites[strtol(name + 1, NULL, 10)];
}

void add_text(strbuf *to, char *text)
{
    strbuf_add_string(to, text);
    free(text);
}

void say(const char *format, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    add_text(&the_world->said, formatted("  %.1f s: %s\n", (double)world_now() / WEFT_SECOND, line));
}

static void add_sites(world *web, server *kind)
{
    kind->hosts = kind->hosts ? kind->hosts : 1;
    kind->latency = kind->latency ? kind->latency : 20 * WEFT_MS;
    kind->seen.pending = kind->hosts * kind->rows;
    site *first = &web->sites[web->site_count];
    for (site *each = first; each < first + kind->hosts; each++) {
        *each = (site){kind, .own_address.number = web->site_count,
                       .address = kind->shares_address ? &first->own_address : &each->own_address,
                       .rows = allocate(((size_t)kind->rows + 1) * sizeof(site_row)), .pending = kind->rows};
        (void)snprintf(each->name, sizeof each->name, "h%d.test:80", web->site_count++);
        for (int row = 0; row < kind->rows; row++)
            job_enqueue(each, row);
    }
}

static void world_free(world *old)
{
    for (int i = 0; i < old->site_count; i++) {
        free(old->sites[i].rows);
        free(old->sites[i].order.items);
    }
    strbuf_free(&old->said);
    free(old->sites);
    free(old->servers);
    free(old);
}

static uint64_t number_from(const char *variable, int otherwise)
{
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : (uint64_t)otherwise;
}

uint64_t next_seed(const world *last)
{
    return last ? last->seed + 1 : number_from("FIRST_SEED", 1);
}

world *next_world(world *last, int seeds, const server *servers, size_t count)
{
    uint64_t seed = next_seed(last);
    if (last)
        world_free(last);
    if (seed - next_seed(NULL) == number_from("SEEDS", scaled(seeds)))
        return NULL;
    size_t sites = 0;
    for (size_t i = 0; i < count; i++)
        sites += (size_t)servers[i].hosts + 1;
    world *web = allocate(sizeof *web);
    *web = (world){.settings = {.concurrency = 256,
                                .per_host = 8,
                                .retries = 3,
                                .timeout = SECONDS(30),
                                .connect_timeout = SECONDS(10),
                                .max_wait = SECONDS(300),
                                .proxy = ""},
                   .servers = memcpy(allocate(count * sizeof *servers), servers, count * sizeof *servers),
                   .seed = seed,
                   .random = seed,
                   .server_count = count,
                   .sites = allocate(sites * sizeof(site))};
    for (size_t i = 0; i < count; i++)
        add_sites(web, &web->servers[i]);
    return web;
}

static void describe(size_t number, const server *kind)
{
    (void)fprintf(stderr,
                  "  server %zu: %d x %d rows%s, %d ms, fault %d, quota %d in %d s, width %d, refusal %d%s%s, "
                  "every %d bad with %d%s\n",
                  number, kind->hosts, kind->rows, kind->shares_address ? " on one address" : "",
                  (int)(kind->latency / WEFT_MS), kind->fault, kind->quota, (int)(kind->window / WEFT_SECOND),
                  kind->width, kind->refusal, kind->names_pause ? " named" : "", kind->tells_quota ? " told" : "",
                  kind->bad_every, kind->bad_status, kind->bad_pause ? " named" : "");
}

static void report(world *web)
{
    web->total = (tally){0};
    for (size_t i = 0; i < web->server_count; i++) {
        const tally *seen = &web->servers[i].seen;
        describe(i, &web->servers[i]);
        (void)fprintf(stderr,
                      "    %d ok, %d failed (%d good, %d untried) by %.1f s, %d pending; "
                      "%d requests, %d refused, %d early, %d at once\n",
                      seen->ok, seen->failed, seen->good_failed, seen->untried, (double)seen->finished / WEFT_SECOND,
                      seen->pending, seen->requests, seen->refusals, seen->early, seen->peak);
        web->total.ok += seen->ok;
        web->total.failed += seen->failed;
        web->total.pending += seen->pending;
        web->total.requests += seen->requests;
    }
    (void)fprintf(stderr, "%s  took %.1f s\n", strbuf_string(&web->said), (double)web->took / WEFT_SECOND);
}

static int schedule(weft_ctx *ctx, void *scheduler)
{
    (void)ctx;
    scheduler_run(scheduler);
    return 0;
}

/* The clock jumps, and no fiber has run meanwhile. */
static int freeze(weft_ctx *ctx, void *arg)
{
    const period *frozen = arg;
    if (frozen->from > world_now() && weft_sleep(ctx, frozen->from - world_now()) == 0)
        weft__simulated()->now += frozen->till - frozen->from;
    return 0;
}

static int interrupt(weft_ctx *ctx, void *arg)
{
    stopper *stop = arg;
    if (the_world->interrupt && weft_sleep(ctx, the_world->interrupt) == 0)
        weft_ctx_cancel(stop->work, 0);
    if (weft_sleep(ctx, LONGEST_RUN) == 0) {
        report(the_world);
        FAIL("the run does not end");
    }
    return 0;
}

static void write_until_the_end(scheduler_channels channels)
{
    for (exchange *asked; weft_chan_recv(NULL, channels.to_writer, &asked) == 0;) {
        weft_sleep(NULL, COMMIT_TIME);
        job_commit(asked->changes);
        asked->receipt.committed = true;
        exchange_run(asked, NULL);
        weft_chan_send(NULL, channels.from_writer, &asked);
    }
}

static int run_program(weft_ctx *ctx, void *arg)
{
    world *web = arg;
    web->epoch = weft_now() - web->clock;
    stopper stop;
    stopper_init(&stop);
    scheduler_channels channels = {weft_chan_new(sizeof(exchange *), 1), weft_chan_new(sizeof(exchange *), 1),
                                   weft_chan_new(0, 1)};
    scheduler *scheduler = scheduler_new(&web->settings, NULL, NULL, NULL, &stop, channels);
    weft_group *group = weft_group_new(ctx, 0);
    EXPECT_OK(weft_group_go(group, schedule, scheduler));
    EXPECT_OK(weft_group_go(group, freeze, &web->frozen));
    EXPECT_OK(weft_group_go(group, interrupt, &stop));
    write_until_the_end(channels);
    weft_group_free(group);

    web->hosts_set_aside = scheduler_end(scheduler).hosts_set_aside;
    web->gave_up = stop.faulted;
    web->took = world_now() - web->clock;
    web->clock = world_now();
    stopper_destroy(&stop);
    weft_chan_free(channels.to_writer);
    weft_chan_free(channels.from_writer);
    weft_chan_free(channels.rows_added);
    return 0;
}

static void describe_trouble(const char *name, period when)
{
    if (when.till)
        (void)fprintf(stderr, "  %s from %.1f to %.1f s\n", name, (double)when.from / WEFT_SECOND,
                      (double)when.till / WEFT_SECOND);
}

void run(world *web)
{
    (void)fprintf(stderr, "seed %" PRIu64 ", from %.1f s\n", web->seed, (double)web->clock / WEFT_SECOND);
    describe_trouble(web->drops_packets ? "packets dropped" : "offline", web->offline);
    describe_trouble("without DNS", web->without_dns);
    describe_trouble("frozen", web->frozen);
    the_world = web;
    strbuf_free(&web->said);
    web->pace = (dns_pace){0};
    EXPECT_OK(weft_sim(run_program, web, &(weft_sim_options){.seed = web->seed}));
    for (site *each = web->sites; each < web->sites + web->site_count; each++) {
        EXPECT_NE(each->state, SITE_LEASED);
        each->state = SITE_FREE;
        each->idle_connections = 0;
    }
    report(web);
}

size_t weft_get_queue_lengths(size_t *lengths, size_t n)
{
    EXPECT_EQ(n, 1);
    *lengths = is_within(the_world->short_of_cpu, world_now()) ? 100 : 0;
    return 1;
}
