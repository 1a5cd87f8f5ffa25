/* How the limits of a key adapt. Time is virtual, so upper bounds on it are exact. */
#include "support/test.h"
#include "web_model.h"

#define LATENCY (20 * WEFT_MS)
#define EACH_SEED(seed) for (uint64_t seed = 1; (seed) <= (uint64_t)scaled(10); (seed)++)

static const weft_queue_options fetcher = {.concurrency = 256, .key_concurrency = 8};

static double seconds_for(struct host *host, uint64_t seed)
{
    return (double)fetch_all(host, 1, fetcher, seed) / WEFT_SECOND;
}

/* 100 hosts, of which 30 ration requests, refuse a third connection, are slow, or fail now and then. */
static void expect_rough_web_near_its_floor(int pages, double quota, uint64_t seed)
{
    const struct host kinds[] = {
        {.latency = LATENCY, .quota = quota, .burst = quota, .retry_after = WEFT_SECOND},
        {.latency = LATENCY, .quota = quota, .burst = quota},
        {.latency = 5 * LATENCY},
        {.latency = LATENCY, .width = 2},
        {.latency = LATENCY, .flaky = 10},
        {.latency = LATENCY, .flaky = 10},
    };
    struct host hosts[100];
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        hosts[i] = i / 5 < COUNT_OF(kinds) ? kinds[i / 5] : (struct host){.latency = LATENCY};
        hosts[i].pages = pages;
    }
    weft_duration took = fetch_all(hosts, COUNT_OF(hosts), fetcher, seed);

    int refused = 0;
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        EXPECT_EQ(hosts[i].served, pages);
        refused += hosts[i].refused;
    }
    double rationed = (pages / quota - 1) * WEFT_SECOND;
    double slow = pages * 5.0 * LATENCY / 8;
    EXPECT_LE(took, 1.25 * (rationed > slow ? rationed : slow));
    EXPECT_LE(refused, 500);
}

SINGLE_TEST(a_rough_web_is_fetched_near_its_floor)
{
    EACH_SEED(seed)
    {
        expect_rough_web_near_its_floor(500, 50, seed);
        expect_rough_web_near_its_floor(100, 10, seed);
        expect_rough_web_near_its_floor(300, 25, seed);
    }
    expect_rough_web_near_its_floor(3000, 50, 1);
}

SINGLE_TEST(any_quota_is_nearly_used_up_with_few_refusals)
{
    const double quotas[] = {5, 10, 50, 100, 200};
    EACH_SEED(seed)
    {
        for (size_t i = 0; i < 2 * COUNT_OF(quotas); i++) {
            double quota = quotas[i / 2];
            struct host host = {.pages = (int)quota * 31,
                                .latency = LATENCY,
                                .quota = quota,
                                .burst = quota,
                                .retry_after = i % 2 ? WEFT_SECOND : 0};
            EXPECT(seconds_for(&host, seed) < 30 * 1.25);
            EXPECT_EQ(host.served, host.pages);
            EXPECT_LE(host.refused, 40);
        }
    }
}

SINGLE_TEST(a_quota_that_allows_no_burst_is_found)
{
    EACH_SEED(seed)
    {
        struct host host = {.pages = 1000, .latency = seed % 2 ? WEFT_MS : 5 * LATENCY, .quota = 50, .burst = 2};
        EXPECT(seconds_for(&host, seed) < 20 * 1.25);
        EXPECT_LE(host.refused, 40);
    }
}

SINGLE_TEST(a_limit_on_requests_at_once_is_found)
{
    EACH_SEED(seed)
    {
        int width = 1 + (int)seed % 5;
        struct host host = {.pages = 2000 * width, .latency = LATENCY, .width = width};
        EXPECT(seconds_for(&host, seed) < 2000 * 0.022 * 1.25);
        EXPECT_LE(host.refused, host.pages / 50);
    }
}

SINGLE_TEST(the_limits_recover_when_a_quota_is_lifted)
{
    EACH_SEED(seed)
    {
        struct host host = {.pages = 3000, .latency = LATENCY, .quota = 20, .burst = 20, .quota_ends = 3 * WEFT_SECOND};
        EXPECT(seconds_for(&host, seed) < 20); /* 150 within the quota, and 8 without one */
    }
}

SINGLE_TEST(an_outage_costs_no_item)
{
    weft_queue_options one_attempt = fetcher;
    one_attempt.attempts = 1;
    EACH_SEED(seed)
    {
        struct host host = {
            .pages = 1000, .latency = LATENCY, .down_from = WEFT_SECOND, .down_till = 300 * WEFT_SECOND};
        EXPECT_LT(fetch_all(&host, 1, one_attempt, seed), 320 * WEFT_SECOND);
        EXPECT_EQ(host.served, host.pages);
        EXPECT_LE(host.refused, 100);
    }
}

SINGLE_TEST(a_key_that_never_serves_is_given_up_after_the_patience)
{
    struct host host = {.pages = 10000, .latency = LATENCY, .down_till = WEFT_FOREVER};
    double took = seconds_for(&host, 1);
    EXPECT(took > 600 && took < 610);
    EXPECT_EQ(host.failed, host.pages);
}

SINGLE_TEST(items_that_are_always_refused_fail_alone_and_soon)
{
    const int pages_and_share[][2] = {{500, 251}, {500, 10}, {30, 5}};
    EACH_SEED(seed)
    {
        for (size_t i = 0; i < COUNT_OF(pages_and_share); i++) {
            struct host host = {.pages = pages_and_share[i][0], .latency = LATENCY, .poisoned = pages_and_share[i][1]};
            EXPECT(seconds_for(&host, seed) < 30);
            EXPECT_EQ(host.failed, host.pages / host.poisoned);
        }
    }
}

static void expect_only_hopeless_pages_to_fail(struct host host, double seconds)
{
    EACH_SEED(seed)
    {
        struct host asked = host;
        asked.latency = LATENCY;
        EXPECT_LT(fetch_all(&asked, 1, fetcher, seed), seconds * WEFT_SECOND);
        EXPECT_EQ(asked.failed, asked.hopeless);
        EXPECT_LE(asked.refused, 24 * asked.hopeless + asked.pages / 2);
    }
}

SINGLE_TEST(a_large_share_of_hopeless_items_does_not_halt_the_others)
{
    expect_only_hopeless_pages_to_fail((struct host){.pages = 500, .poisoned = 2}, 10);
    expect_only_hopeless_pages_to_fail((struct host){.pages = 3000, .broken = 33}, 30);
    expect_only_hopeless_pages_to_fail((struct host){.pages = 30, .broken = 50}, 40);
    expect_only_hopeless_pages_to_fail((struct host){.pages = 500, .broken = 50}, 40);
    expect_only_hopeless_pages_to_fail((struct host){.pages = 500, .broken = 90}, 240);
}

SINGLE_TEST(good_items_are_found_behind_a_long_run_of_hopeless_ones)
{
    expect_only_hopeless_pages_to_fail((struct host){.pages = 500, .broken_till = 200}, 35);
    expect_only_hopeless_pages_to_fail((struct host){.pages = 2000, .broken_from = 100, .broken_till = 1000}, 35);
}

SINGLE_TEST(hopeless_items_hide_no_real_limit)
{
    expect_only_hopeless_pages_to_fail((struct host){.pages = 1000, .broken = 2, .quota = 50, .burst = 50}, 35);
    expect_only_hopeless_pages_to_fail((struct host){.pages = 1000, .broken = 33, .quota = 50, .burst = 50}, 160);
    expect_only_hopeless_pages_to_fail((struct host){.pages = 1000, .broken = 33, .width = 2}, 160);
    expect_only_hopeless_pages_to_fail((struct host){.pages = 200, .broken = 33, .retry_after = WEFT_SECOND}, 120);
    expect_only_hopeless_pages_to_fail(
        (struct host){.pages = 1000, .broken = 33, .down_from = WEFT_SECOND, .down_till = 100 * WEFT_SECOND}, 240);
}

SINGLE_TEST(a_slow_quota_costs_no_item)
{
    for (weft_duration pause = 0; pause <= WEFT_SECOND; pause += WEFT_SECOND) {
        expect_only_hopeless_pages_to_fail((struct host){.pages = 61, .quota = 1, .burst = 1, .retry_after = pause},
                                           60 * 1.4);
    }
}

SINGLE_TEST(a_quota_in_fixed_windows_is_nearly_used_up)
{
    expect_only_hopeless_pages_to_fail((struct host){.pages = 1550, .quota = 50, .burst = 50, .window = WEFT_SECOND},
                                       30 * 1.5);
    expect_only_hopeless_pages_to_fail((struct host){.pages = 310, .quota = 10, .burst = 10, .window = WEFT_SECOND},
                                       30 * 1.3);
    expect_only_hopeless_pages_to_fail((struct host){.pages = 360, .quota = 1, .burst = 60, .window = 60 * WEFT_SECOND},
                                       300 * 1.1);
}

SINGLE_TEST(random_refusals_do_not_bring_a_key_to_a_halt)
{
    EACH_SEED(seed)
    {
        struct host host = {.pages = 5000, .latency = LATENCY, .moody = seed % 2 ? 2 : 10};
        EXPECT(seconds_for(&host, seed) < 70); /* 14 at full speed */
        EXPECT_EQ(host.served, host.pages);
    }
}

SINGLE_TEST(slowing_down_in_vain_is_soon_noticed)
{
    enum { RUNS = 40 };
    double total = 0;
    for (uint64_t seed = 1; seed <= RUNS; seed++)
        total += seconds_for(&(struct host){.pages = 300, .latency = LATENCY, .moody = 30}, seed);
    EXPECT(total / RUNS < 13);
}

SINGLE_TEST(a_key_that_refuses_every_item_at_first_is_not_slowed_for_it)
{
    EACH_SEED(seed)
    {
        struct host host = {.pages = 500, .latency = LATENCY, .shy = 1 + (int)seed % 3};
        EXPECT(seconds_for(&host, seed) < 10);
        EXPECT_EQ(host.served, host.pages);
    }
}

SINGLE_TEST(a_quota_that_is_spent_at_the_start_is_still_found)
{
    EACH_SEED(seed)
    {
        for (int quota = 2; quota <= 50; quota *= 5) {
            struct host host = {.pages = 30 * quota,
                                .latency = LATENCY,
                                .quota = quota,
                                .burst = 1 + quota / 2.0,
                                .down_till = (weft_time)seed * 50 * WEFT_MS};
            EXPECT(seconds_for(&host, seed) < 30 * 1.5);
            EXPECT_EQ(host.served, host.pages);
            EXPECT_LE(host.refused, 40);
        }
    }
}
