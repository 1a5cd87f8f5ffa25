/* What must hold for any list, on any network, however often the run is stopped. */
#include "model/world.h"

enum { KINDS = 8 };

static int between(uint64_t *random, int least, int most)
{
    return least + (int)random_below(random, (uint32_t)(most - least + 1));
}

static bool one_in(uint64_t *random, int count)
{
    return between(random, 1, count) == 1;
}

static period some_period(uint64_t *random, int earliest_ms, int longest_ms)
{
    weft_time from = between(random, earliest_ms, 4000) * WEFT_MS;
    return (period){from, from + between(random, 100, longest_ms) * WEFT_MS};
}

static void add_limit(server *kind, uint64_t *random)
{
    kind->names_pause = one_in(random, 2);
    kind->refusal = (int[]){429, 503, 403}[kind->names_pause ? between(random, 0, 2) : 0];
    if (one_in(random, 4)) {
        kind->width = between(random, 1, 4);
        /* A URL that keeps losing to other names, by 503s that name a pause, cannot be told from a bad one. */
        kind->refusal = kind->shares_address && kind->refusal == 503 ? 429 : kind->refusal;
        return;
    }
    kind->quota = between(random, 10, 60) * (kind->shares_address ? kind->hosts : 1);
    kind->window = one_in(random, 2) ? SECONDS(between(random, 1, 20)) : 0;
    kind->tells_quota = one_in(random, 3);
}

static void add_bad_rows(server *kind, uint64_t *random)
{
    kind->bad_status = (int[]){503, 503, 500, 404, 401}[between(random, 0, 4)];
    kind->bad_pause = kind->bad_status == 503 && one_in(random, 3) ? SECONDS(1) : 0;
    kind->bad_every = between(random, 5, 40);
}

/* Each of its good rows can be had with the default settings. */
static server decent_server(uint64_t *random)
{
    server kind = {.hosts = between(random, 1, 6),
                   .rows = between(random, 2, one_in(random, 2) ? 30 : 200),
                   .shares_address = one_in(random, 4),
                   .latency = between(random, 1, one_in(random, 5) ? 2000 : 100) * WEFT_MS};
    if (one_in(random, 2))
        add_limit(&kind, random);
    if (one_in(random, 3))
        add_bad_rows(&kind, random);
    if (one_in(random, 4)) {
        kind.fault = (condition)between(random, CLOSED, HANGING);
        kind.faulty =
            one_in(random, 2) ? (period){0, between(random, 100, 5000) * WEFT_MS} : some_period(random, 0, 5000);
    }
    return kind;
}

static server hopeless_server(uint64_t *random)
{
    condition fault = (condition)between(random, NO_NAME, MIXED);
    return (server){.hosts = between(random, 1, 10),
                    .rows = between(random, 1, fault == HANGING ? 8 : 80),
                    .shares_address = one_in(random, 4),
                    .fault = fault};
}

static bool is_decent(const server *kind)
{
    return !kind->fault || kind->faulty.till;
}

static void choose_servers(server *kinds, uint64_t random)
{
    random *= 0x9E3779B97F4A7C15;
    kinds[0] = (server){.rows = 5}; /* a canary */
    for (int i = 1; i < KINDS; i++)
        kinds[i] = one_in(&random, 3) ? hopeless_server(&random) : decent_server(&random);
}

static void choose_trouble(world *web)
{
    uint64_t *random = &web->random;
    period *trouble = (period *[]){&web->offline, &web->without_dns, &web->frozen, NULL}[between(random, 0, 3)];
    if (trouble)
        *trouble = some_period(random, 1000, 90000);
    web->drops_packets = one_in(random, 2);
    web->settings.concurrency = one_in(random, 3) ? 32 : 256;
    web->settings.robots = one_in(random, 4) ? PREFER_YES : PREFER_NO;
}

static int good_rows(const server *kind)
{
    return kind->hosts * (kind->rows - (kind->bad_every ? kind->rows / kind->bad_every : 0));
}

/* Too few names refuse to slow their address, so one of them may lose to the others until it is set aside. */
static bool has_starved_name(const world *web)
{
    for (const server *kind = web->servers; kind < web->servers + KINDS; kind++)
        if (kind->shares_address && kind->width && kind->seen.pending)
            return true;
    return false;
}

SINGLE_TEST(no_good_row_is_lost)
{
    server kinds[KINDS];
    for (world *web = NULL; choose_servers(kinds, next_seed(web)), (web = next_world(web, 30, kinds, KINDS));) {
        choose_trouble(web);
        for (int stops = between(&web->random, 0, 2); stops >= 0; stops--) {
            web->interrupt = stops ? between(&web->random, 500, 10000) * WEFT_MS : 0;
            run(web);
            EXPECT(!stops || web->took < web->interrupt + SECONDS(2) || web->frozen.till);
        }
        if (has_starved_name(web))
            run(web);
        EXPECT(!web->gave_up);
        for (const server *kind = web->servers; kind < web->servers + KINDS; kind++) {
            /* A 503's pause is taken to be about its URL, if that is refused again while others are served. */
            bool was_rude = kind->seen.early && kind->refusal != 503;
            if (is_decent(kind) && (kind->seen.ok != good_rows(kind) || was_rude))
                FAIL("server %d has lost rows, or was asked too early", (int)(kind - web->servers));
        }
    }
}

SINGLE_TEST(keeping_going_ends_every_row)
{
    server kinds[KINDS];
    for (world *web = NULL; choose_servers(kinds, next_seed(web)), (web = next_world(web, 10, kinds, KINDS));) {
        choose_trouble(web);
        web->settings.keep_going = true;
        web->settings.retries = (size_t)between(&web->random, 0, 3);
        web->settings.max_wait = SECONDS(between(&web->random, 0, 20));
        run(web);
        EXPECT_EQ(web->total.pending, 0);
    }
}
