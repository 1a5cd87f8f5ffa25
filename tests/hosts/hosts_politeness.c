/* Quotas, pauses and shared addresses. */
#include "model/world.h"

#define MINUTE SECONDS(60)

static void expect_all_served(world *web, double seconds)
{
    run(web);
    EXPECT_EQ(web->total.failed, 0);
    EXPECT_EQ(web->total.pending, 0);
    EXPECT_EQ(web->servers[0].seen.early, 0);
    EXPECT_LT(web->took, SECONDS(seconds));
}

SINGLE_TEST(the_last_rows_under_a_quota_are_waited_for)
{
    const server ways[] = {{.refusal = 429},
                           {.refusal = 429, .names_pause = true},
                           {.refusal = 403, .names_pause = true},
                           {.refusal = 503, .names_pause = true},
                           {.refusal = 403, .tells_quota = true}};
    for (const server *way = ways; way < ways + COUNT_OF(ways); way++) {
        for (int rows = 101; rows < 400; rows += rows < 105 ? 4 : 130) {
            EACH_WORLD (web, {.rows = rows,
                              .quota = 100,
                              .window = MINUTE,
                              .refusal = way->refusal,
                              .names_pause = way->names_pause,
                              .tells_quota = way->tells_quota}) {
                int windows = rows / 100;
                expect_all_served(web, 60 * windows + (way == ways ? 40 : 10));
            }
        }
    }
}

SINGLE_TEST(a_rate_is_found_however_it_is_refused)
{
    for (int i = 0; i < 8; i++) {
        int quota = i < 4 ? 5 : 50;
        EACH_WORLD (web, {.rows = 31 * quota, .quota = quota, .refusal = i % 2 ? 429 : 503, .names_pause = i / 2 % 2}) {
            expect_all_served(web, 30 * 1.5);
            EXPECT_LE(web->servers[0].seen.refusals, 60);
        }
    }
}

SINGLE_TEST(a_limit_on_requests_at_once_is_found)
{
    for (int i = 0; i < 4; i++) {
        int width = i < 2 ? 1 : 3;
        EACH_WORLD (web, {.rows = 500 * width, .width = width, .refusal = i % 2 ? 429 : 503}) {
            expect_all_served(web, 500 * 0.022 * 1.5);
            EXPECT_LE(web->servers[0].seen.refusals, 50);
        }
    }
}

SINGLE_TEST(bad_rows_cost_no_good_row_under_a_quota)
{
    EACH_WORLD (
        web, {.hosts = 20, .rows = 122, .quota = 30, .window = SECONDS(19), .bad_every = 12, .bad_pause = SECONDS(1)}) {
        run(web);
        EXPECT_EQ(web->total.ok, 20 * 112);
    }
}

SINGLE_TEST(a_bad_row_passes_on_the_pause_of_a_quota)
{
    EACH_WORLD (web, {.hosts = 20, .rows = 200, .quota = 20, .refusal = 403, .names_pause = true, .bad_every = 5}) {
        run(web);
        EXPECT_EQ(web->total.ok, 20 * 160);
        EXPECT_EQ(web->servers[0].seen.early, 0);
    }
}

SINGLE_TEST(a_quota_that_is_told_is_never_overdrawn)
{
    EACH_WORLD (web, {.rows = 500, .quota = 50, .window = SECONDS(5), .tells_quota = true}) {
        expect_all_served(web, 9 * 5 + 3);
        EXPECT_EQ(web->servers[0].seen.refusals, 0);
    }
}

SINGLE_TEST(a_pause_survives_a_restart)
{
    EACH_WORLD (web, {.rows = 150, .quota = 100, .window = MINUTE, .names_pause = true}) {
        web->interrupt = SECONDS(5);
        run(web);
        web->interrupt = 0;
        expect_all_served(web, 60);
        EXPECT_CONTAINS(strbuf_string(&web->said), "rests for another");
    }
}

SINGLE_TEST(a_pause_past_the_max_wait_leaves_the_rows_pending)
{
    EACH_WORLD (web, {.rows = 250, .quota = 100, .window = 60 * MINUTE, .names_pause = true}, {.rows = 50}) {
        for (int hour = 1; hour <= 2; hour++) {
            run(web);
            EXPECT_EQ(web->servers[0].seen.ok, 100 * hour);
            EXPECT_EQ(web->hosts_set_aside, 1);
            EXPECT_LT(web->took, SECONDS(2));
            int requests = web->total.requests;
            run(web);
            EXPECT_EQ(web->total.requests, requests + 1);
            web->clock += 60 * MINUTE;
        }
        run(web);
        EXPECT_EQ(web->total.ok, 300);
    }
}

SINGLE_TEST(a_crawl_delay_spaces_the_requests)
{
    EACH_WORLD (web, {.rows = 20, .crawl_delay = 2}, {.rows = 200}) {
        web->settings.robots = PREFER_YES;
        expect_all_served(web, 20 * 2 + 1);
        EXPECT_EQ(web->servers[0].seen.robots, 1);
        EXPECT_LT(web->servers[1].seen.finished, SECONDS(1));
    }
}

SINGLE_TEST(redirects_keep_the_quota_of_their_target)
{
    EACH_WORLD (web, {.quota = 50, .window = SECONDS(10), .names_pause = true},
                {.hosts = 30, .rows = 5, .redirect = 1}) {
        expect_all_served(web, 2 * 10 + 5);
    }
}

SINGLE_TEST(the_names_of_an_address_share_its_slots)
{
    EACH_WORLD (web, {.hosts = 1000, .rows = 2, .shares_address = true}, {.hosts = 10, .rows = 100}) {
        expect_all_served(web, 2000.0 / 32 * 0.024 * 1.5);
        EXPECT_EQ(web->servers[0].seen.peak, 32);
    }
}

SINGLE_TEST(a_proxy_is_no_shared_address)
{
    EACH_WORLD (web, {.hosts = 300, .rows = 2}) {
        web->settings.proxy = "http://127.0.0.1:1";
        web->settings.per_address = 1;
        web->settings.per_host = 1;
        expect_all_served(web, 1);
    }
}

SINGLE_TEST(refusals_from_many_names_slow_their_address)
{
    for (int i = 0; i < 4; i++) {
        EACH_WORLD (web, {.hosts = 1000,
                          .rows = 2,
                          .shares_address = true,
                          .quota = i < 2 ? 100 : 0,
                          .width = i < 2 ? 0 : 4,
                          .refusal = i % 2 ? 429 : 503}) {
            expect_all_served(web, 40);
            EXPECT_LE(web->servers[0].seen.refusals, 400);
        }
    }
}
