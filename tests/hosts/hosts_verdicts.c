/* No verdict without a try. */
#include "model/world.h"

#define HEALTHY {.rows = 50}

SINGLE_TEST(a_server_that_starts_late_loses_nothing)
{
    for (condition fault = CLOSED; fault <= BUSY; fault++) {
        EACH_WORLD(web, {.rows = 500, .fault = fault, .faulty = {0, SECONDS(5)}})
        {
            run(web);
            EXPECT_EQ(web->total.ok, 500);
        }
    }
}

SINGLE_TEST(a_server_that_restarts_loses_nothing)
{
    for (condition fault = CLOSED; fault <= BUSY; fault++) {
        EACH_WORLD(web, {.rows = 1000, .fault = fault, .faulty = {SECONDS(1), SECONDS(25)}}, HEALTHY)
        {
            run(web);
            EXPECT_EQ(web->servers[0].seen.ok, 1000);
            EXPECT_LT(web->took, SECONDS(45));
        }
    }
}

SINGLE_TEST(a_server_that_dies_ends_its_rows)
{
    for (condition fault = CLOSED; fault <= SILENT; fault++) {
        EACH_WORLD(web, {.rows = 5000, .fault = fault, .faulty = {SECONDS(1), WEFT_FOREVER}}, HEALTHY)
        {
            run(web);
            EXPECT_EQ(web->total.pending, 0);
            EXPECT_LT(web->took, SECONDS(60));
        }
    }
}

SINGLE_TEST(a_few_bad_rows_at_the_end_use_their_attempts)
{
    for (int bad = 1; bad <= 32; bad += bad < 20 ? 19 : 12) {
        EACH_WORLD(web, {.rows = 300 + bad, .bad_from = 300, .bad_till = 300 + bad})
        {
            run(web);
            EXPECT_EQ(web->total.ok, 300);
            EXPECT_EQ(web->total.failed, bad);
            EXPECT_LT(web->took, SECONDS(10));
        }
    }
}

SINGLE_TEST(more_bad_rows_at_the_end_stay_pending_until_the_user_keeps_going)
{
    EACH_WORLD(web, {.rows = 400, .bad_from = 300, .bad_till = 400})
    {
        web->settings.max_wait = SECONDS(30);
        run(web);
        EXPECT_EQ(web->total.ok, 300);
        EXPECT_EQ(web->total.pending, 100);
        EXPECT_EQ(web->hosts_set_aside, 1);
        EXPECT_LT(web->took, SECONDS(30 + 10));
        web->settings.keep_going = true;
        run(web);
        EXPECT_EQ(web->total.failed, 100);
        EXPECT_EQ(web->servers[0].seen.untried, 0);
        EXPECT_LT(web->took, SECONDS(30 + 30));
    }
}

SINGLE_TEST(bad_rows_among_good_ones_fail_alone)
{
    const int every[] = {2, 3, 10, 251};
    for (size_t i = 0; i < 2 * COUNT_OF(every); i++) {
        EACH_WORLD(web, {.rows = 1001, .bad_every = every[i / 2], .bad_pause = i % 2 ? SECONDS(2) : 0})
        {
            run(web);
            EXPECT_EQ(web->total.failed, 1001 / every[i / 2]);
            EXPECT_EQ(web->servers[0].seen.good_failed, 0);
            EXPECT_EQ(web->total.pending, 0);
            EXPECT_LT(web->took, SECONDS(60) + web->total.failed * web->servers[0].bad_pause * 3 / 2);
        }
    }
}

SINGLE_TEST(each_resume_gets_further)
{
    EACH_WORLD(web, {.rows = 30000, .bad_till = 29000})
    {
        web->settings.max_wait = SECONDS(20);
        for (int runs = 0; web->total.ok < 1000; runs++) {
            EXPECT_LT(runs, 10);
            int tried = web->servers[0].seen.tried;
            run(web);
            EXPECT_GT(web->servers[0].seen.tried, tried);
        }
        EXPECT_EQ(web->servers[0].seen.good_failed, 0);
    }
}

SINGLE_TEST(a_bad_row_that_names_a_pause_pauses_its_host_once)
{
    EACH_WORLD(web, {.rows = 1000, .bad_from = 100, .bad_till = 101, .bad_pause = SECONDS(10)})
    {
        run(web);
        EXPECT_EQ(web->total.ok, 999);
        EXPECT_GT(web->servers[0].seen.last_ok, SECONDS(10));
        EXPECT_LT(web->servers[0].seen.last_ok, SECONDS(10 + 4));
        EXPECT_EQ(web->total.failed, 1);
        EXPECT_LT(web->took, SECONDS(60));
    }
}

SINGLE_TEST(a_host_that_serves_nothing_is_set_aside)
{
    for (condition fault = BUSY; fault <= MIXED; fault += MIXED - BUSY) {
        EACH_WORLD(web, {.rows = 100000, .fault = fault}, HEALTHY)
        {
            run(web);
            EXPECT_EQ(web->hosts_set_aside, 1);
            EXPECT_GT(web->total.pending, 99900);
            EXPECT_LT(web->total.requests, 500);
            EXPECT_LT(web->took, SECONDS(60));
        }
    }
}

SINGLE_TEST(plain_500s_keep_their_retries)
{
    EACH_WORLD(web, {.rows = 500, .fault = ERRING})
    {
        run(web);
        EXPECT_EQ(web->total.failed, 500);
        EXPECT_EQ(web->total.requests, 4 * 500);
        EXPECT_LT(web->took, SECONDS(30));
    }
}

SINGLE_TEST(ten_401s_stop_a_host_and_spend_no_row)
{
    static const char *credential[] = {"Authorization: Bearer 1"};
    for (int lasts = 0; lasts <= 100; lasts += 100) {
        EACH_WORLD(web, {.rows = 1000, .needs_login = true, .login_lasts = lasts})
        {
            web->settings.headers = (text_list){credential, 1};
            run(web);
            EXPECT_EQ(web->total.ok, lasts);
            EXPECT_EQ(web->total.failed, 0);
            EXPECT_LE(web->total.requests, lasts + 10 + 2 * 8);
            EXPECT_CONTAINS(strbuf_string(&web->said), "401");
            web->servers[0].needs_login = false;
            run(web);
            EXPECT_EQ(web->total.ok, 1000);
        }
    }
}

SINGLE_TEST(pages_that_need_a_login_stop_nothing)
{
    EACH_WORLD(web, {.rows = 1000, .bad_every = 5, .bad_status = 401}, {.rows = 100, .needs_login = true})
    {
        run(web);
        EXPECT_EQ(web->total.ok, 800);
        EXPECT_EQ(web->total.failed, 300);
    }
}

SINGLE_TEST(a_post_is_never_sent_twice)
{
    EACH_WORLD(web, {.rows = 300, .bad_every = 50}, {.rows = 300, .fault = CLOSED, .faulty = {0, SECONDS(3)}},
               {.rows = 8, .fault = HANGING})
    {
        web->settings.method = "POST";
        run(web);
        EXPECT_EQ(web->total.ok, 594);
        EXPECT_EQ(web->total.requests, 608);
    }
}
