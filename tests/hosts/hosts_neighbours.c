/* A slow host holds up no other. */
#include "model/world.h"

/* Alone, this takes 0.6 s. */
#define FAST                                 \
    {                                        \
        .rows = 2000, .latency = 2 * WEFT_MS \
    }

SINGLE_TEST(a_healthy_list_goes_at_the_pace_of_its_limits)
{
    EACH_WORLD (web, {.hosts = 100, .rows = 100}) {
        run(web);
        EXPECT_EQ(web->total.ok, 10000);
        EXPECT_EQ(web->total.requests, 10000);
        EXPECT_LT(web->took, SECONDS(1.5 * 10000 / 256 * 0.022));
    }
}

SINGLE_TEST(a_fast_host_passes_forty_that_hang)
{
    EACH_WORLD (web, {.hosts = 40, .rows = 3000, .fault = HANGING}, FAST) {
        web->interrupt = SECONDS(5);
        run(web);
        EXPECT_EQ(web->servers[1].seen.ok, 2000);
        EXPECT_LT(web->took, SECONDS(5 + 2));
    }
}

SINGLE_TEST(a_fast_host_passes_thousands_that_are_slow)
{
    EACH_WORLD (web, {.hosts = 3000, .rows = 20, .latency = SECONDS(5)}, FAST) {
        web->interrupt = SECONDS(10);
        run(web);
        EXPECT_EQ(web->servers[1].seen.ok, 2000);
        EXPECT_GT(web->servers[0].seen.ok, 128);
    }
}

SINGLE_TEST(a_fast_host_passes_thousands_that_are_paused)
{
    EACH_WORLD (web, {.hosts = 5000, .rows = 5, .quota = 1, .window = SECONDS(200), .names_pause = true},
                {.hosts = 50, .rows = 4}) {
        web->interrupt = SECONDS(5);
        run(web);
        EXPECT_EQ(web->servers[1].seen.ok, 200);
        EXPECT_EQ(web->total.failed, 0);
    }
}

static void expect_short_lists_to_pass(server crowd)
{
    server servers[] = {{.quota = 100, .window = SECONDS(60), .names_pause = true}, crowd, {.hosts = 50, .rows = 1}};
    for (world *web = NULL; (web = next_world(web, 1, servers, COUNT_OF(servers)));) {
        web->settings.robots = crowd.crawl_delay > 0 ? PREFER_YES : PREFER_NO;
        web->interrupt = SECONDS(10);
        run(web);
        EXPECT_EQ(web->servers[2].seen.ok, 50);
    }
}

SINGLE_TEST(short_lists_pass_thousands_of_hosts_with_a_crawl_delay)
{
    expect_short_lists_to_pass((server){.hosts = 4500, .rows = 2, .crawl_delay = 60});
}

SINGLE_TEST(short_lists_pass_thousands_of_names_on_a_slow_address)
{
    expect_short_lists_to_pass((server){.hosts = 4500, .rows = 2, .shares_address = true, .latency = SECONDS(5)});
}

SINGLE_TEST(short_lists_pass_thousands_of_hosts_that_redirect_to_a_paused_one)
{
    expect_short_lists_to_pass((server){.hosts = 4500, .rows = 2, .redirect = 1});
}

SINGLE_TEST(rows_that_wait_for_a_retry_hold_up_no_other)
{
    EACH_WORLD (web, {.rows = 5000, .bad_every = 10, .bad_status = 500}) {
        web->settings.retries = 9;
        run(web);
        EXPECT_EQ(web->total.ok, 4500);
        EXPECT_LT(web->servers[0].seen.last_ok, SECONDS(1.2 * (4500 + 500 * 10) / 8 * 0.022));
    }
}

SINGLE_TEST(silent_hosts_cost_the_others_less_than_half_their_pace)
{
    weft_duration alone = 0;
    EACH_WORLD (web, {.hosts = 4000, .rows = 1, .latency = 200 * WEFT_MS}) {
        run(web);
        alone = web->took;
    }
    server ninths[200];
    for (size_t i = 0; i < COUNT_OF(ninths); i++)
        ninths[i] = i % 2 ? (server){.hosts = 5, .rows = 1, .fault = SILENT}
                          : (server){.hosts = 40, .rows = 1, .latency = 200 * WEFT_MS};
    for (world *web = NULL; (web = next_world(web, 1, ninths, COUNT_OF(ninths)));) {
        run(web);
        EXPECT_EQ(web->total.ok, 4000);
        EXPECT_EQ(web->total.failed, 500);
        for (size_t i = 0; i < COUNT_OF(ninths); i += 2)
            EXPECT_LT(web->servers[i].seen.finished, 2 * alone);
    }
}

SINGLE_TEST(short_lists_get_their_turns_among_long_ones_that_fill_every_slot)
{
    for (int shared = 0; shared <= 1; shared++) {
        EACH_WORLD (web, {.hosts = shared ? 6 : 40, .rows = 2000, .shares_address = shared},
                    {.hosts = 5, .rows = 30, .bad_every = 2, .bad_status = 500}) {
            for (int i = 0; shared && i < web->site_count; i++)
                web->sites[i].address = web->sites[0].address;
            web->interrupt = SECONDS(2);
            run(web);
            EXPECT_GT(web->servers[0].seen.pending, 0);
            EXPECT_EQ(web->servers[1].seen.ok, 5 * 15);
        }
    }
}

SINGLE_TEST(a_fast_name_passes_those_that_hang_on_its_address)
{
    EACH_WORLD (web, {.hosts = 10, .rows = 100, .fault = HANGING, .shares_address = true},
                {.rows = 500, .latency = 2 * WEFT_MS}) {
        web->sites[10].address = web->sites[0].address;
        web->interrupt = SECONDS(5);
        run(web);
        EXPECT_EQ(web->servers[1].seen.ok, 500);
    }
}

SINGLE_TEST(short_hosts_get_one_connection_only_while_the_cpu_is_short)
{
    for (int seconds = 1; seconds <= 100; seconds += 99) {
        EACH_WORLD (web, {.hosts = 160, .rows = 12, .latency = SECONDS(2)}) {
            web->short_of_cpu = (period){0, SECONDS(seconds)};
            run(web);
            EXPECT_EQ(web->total.ok, 160 * 12);
            EXPECT_EQ(web->took >= SECONDS(23), seconds == 100);
        }
    }
}

SINGLE_TEST(too_few_hosts_to_fill_the_slots_keep_their_connections)
{
    EACH_WORLD (web, {.hosts = 40, .rows = 12, .latency = SECONDS(2)}) {
        web->short_of_cpu = (period){0, SECONDS(100)};
        run(web);
        EXPECT_EQ(web->total.ok, 40 * 12);
        EXPECT_LT(web->took, SECONDS(12));
    }
}
