/* Our own trouble is no URL's fault. */
#include "model/world.h"

#define WIDE                                              \
    {                                                     \
        .hosts = 700, .rows = 2, .latency = 800 * WEFT_MS \
    } /* 5 s */
#define A_MINUTE ((period){SECONDS(2), SECONDS(62)})

static void expect_no_row_spent(world *web, period *trouble, const char *message)
{
    *trouble = A_MINUTE;
    web->drops_packets = web->seed % 2;
    run(web);
    EXPECT_EQ(web->total.failed, 0);
    EXPECT_EQ(web->total.pending, 0);
    EXPECT_CONTAINS(strbuf_string(&web->said), message);
    EXPECT_LE(web->longest_probe_gap, SECONDS(2));
    EXPECT_LT(web->took, SECONDS(62 + 15));
}

SINGLE_TEST(a_minute_without_network_spends_no_row)
{
    EACH_WORLD (web, WIDE) {
        expect_no_row_spent(web, &web->offline, "seems to be down");
    }
    EACH_WORLD (web, {.rows = 2000}) {
        expect_no_row_spent(web, &web->offline, "the network seems to be down");
    }
}

SINGLE_TEST(a_minute_without_dns_spends_no_row)
{
    EACH_WORLD (web, WIDE) {
        expect_no_row_spent(web, &web->without_dns, "the DNS seems to be down");
    }
}

SINGLE_TEST(an_outage_of_any_length_spends_no_row)
{
    for (weft_duration length = 50 * WEFT_MS; length < SECONDS(100); length *= 3) {
        EACH_WORLD (web, {.hosts = 100, .rows = 2, .latency = 400 * WEFT_MS}) {
            web->settings.concurrency = 16;
            web->settings.retries = length > SECONDS(4) ? 0 : 1;
            web->offline = (period){SECONDS(1), SECONDS(1) + length};
            web->drops_packets = web->seed % 2;
            run(web);
            EXPECT_EQ(web->total.ok, 200);
        }
    }
}

SINGLE_TEST(a_stopped_process_spends_no_row)
{
    EACH_WORLD (web, WIDE) {
        web->settings.retries = 0;
        web->frozen = (period){SECONDS(1 + 0.137 * (double)(web->seed % 10)), SECONDS(35)};
        run(web);
        EXPECT_EQ(web->total.ok, 1400);
    }
}

SINGLE_TEST(an_outage_past_the_max_wait_stops_the_run_and_the_next_remembers_its_canaries)
{
    EACH_WORLD (web, WIDE) {
        web->settings.max_wait = SECONDS(20);
        web->offline = (period){SECONDS(2), SECONDS(1000)};
        web->drops_packets = web->seed % 2;
        for (int i = 0; i < 2; i++) {
            run(web);
            EXPECT(web->gave_up);
            EXPECT_EQ(web->total.failed, 0);
            EXPECT_GT(web->took, SECONDS(20));
            EXPECT_LT(web->took, SECONDS(20 + 15));
        }
        web->clock = web->offline.till;
        run(web);
        EXPECT_EQ(web->total.ok, 1400);
    }
}

SINGLE_TEST(a_dead_tail_is_no_outage)
{
    EACH_WORLD (web, {.hosts = 20, .rows = 5}, {.hosts = 300, .rows = 2, .fault = NO_NAME},
                {.hosts = 300, .rows = 2, .fault = CLOSED}, {.hosts = 300, .rows = 2, .fault = SILENT}) {
        run(web);
        EXPECT_EQ(web->total.ok, 100);
        EXPECT_EQ(web->total.failed, 1800);
        EXPECT_STR(strbuf_string(&web->said), "");
        EXPECT_LT(web->servers[1].seen.finished, SECONDS(2));
        EXPECT_LT(web->took, SECONDS(15));
    }
}

SINGLE_TEST(a_list_whose_hosts_never_answered_ends_quickly)
{
    for (condition fault = NO_NAME; fault <= SILENT; fault++) {
        EACH_WORLD (web, {.hosts = 50, .rows = 3, .fault = fault}, {.rows = 20000, .fault = fault}) {
            run(web);
            EXPECT_EQ(web->total.pending, 0);
            EXPECT_LT(web->took, SECONDS(15));
        }
    }
}

SINGLE_TEST(an_overloaded_resolver_loses_no_host)
{
    EACH_WORLD (web, {.hosts = 2000, .rows = 1}) {
        web->resolver_quota = 200;
        run(web);
        EXPECT_EQ(web->total.ok, 2000);
        EXPECT_LT(web->took, 2 * SECONDS(2000) / 200);
    }
}
