/* No verdict without a try. */
#include "model/world.h"

#define HEALTHY    \
    {              \
        .rows = 50 \
    }

SINGLE_TEST(a_server_that_starts_late_loses_nothing)
{
    for (condition fault = CLOSED; fault <= BUSY; fault++) {
        EACH_WORLD (web, {.rows = 500, .fault = fault, .faulty = {0, SECONDS(5)}}) {
            run(web);
            EXPECT_EQ(web->total.ok, 500);
        }
    }
}

SINGLE_TEST(a_server_that_restarts_loses_nothing)
{
    for (condition fault = CLOSED; fault <= BUSY; fault++) {
        EACH_WORLD (web, {.rows = 1000, .fault = fault, .faulty = {SECONDS(1), SECONDS(25)}}, HEALTHY) {
            run(web);
            EXPECT_EQ(web->servers[0].seen.ok, 1000);
            EXPECT_LT(web->took, SECONDS(45));
        }
    }
}

SINGLE_TEST(a_server_that_dies_ends_its_rows)
{
    for (condition fault = CLOSED; fault <= SILENT; fault++) {
        EACH_WORLD (web, {.rows = 5000, .fault = fault, .faulty = {SECONDS(1), WEFT_FOREVER}}, HEALTHY) {
            run(web);
            EXPECT_EQ(web->total.pending, 0);
            EXPECT_LT(web->took, SECONDS(60));
        }
    }
}

SINGLE_TEST(a_few_bad_rows_at_the_end_use_their_attempts)
{
    for (int bad = 1; bad <= 32; bad += bad < 20 ? 19 : 12) {
        EACH_WORLD (web, {.rows = 300 + bad, .bad_from = 300, .bad_till = 300 + bad}) {
            run(web);
            EXPECT_EQ(web->total.ok, 300);
            EXPECT_EQ(web->total.failed, bad);
            EXPECT_LT(web->took, SECONDS(10));
        }
    }
}

SINGLE_TEST(more_bad_rows_at_the_end_stay_pending_until_the_user_keeps_going)
{
    EACH_WORLD (web, {.rows = 400, .bad_from = 300, .bad_till = 400}) {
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
        EACH_WORLD (web, {.rows = 1001, .bad_every = every[i / 2], .bad_pause = i % 2 ? SECONDS(2) : 0}) {
            run(web);
            const server *kind = &web->servers[0];
            EXPECT_EQ(kind->seen.ok, 1001 - 1001 / kind->bad_every);
            EXPECT_LT(kind->seen.finished, SECONDS(60) + kind->seen.failed * kind->bad_pause * 3 / 2);
            /* After the last good row, a named pause cannot be told from a quota. */
            EXPECT_LE(kind->seen.pending, kind->bad_pause ? 8 : 0);
        }
    }
}

SINGLE_TEST(each_resume_tries_new_rows)
{
    for (int rows = 200; rows <= 20000; rows *= 100) {
        EACH_WORLD (web, {.rows = rows, .fault = BUSY}) {
            for (int runs = 0; runs < 4; runs++) {
                int tried = web->servers[0].seen.tried;
                run(web);
                EXPECT_GE(web->servers[0].seen.tried, tried + 10);
            }
            EXPECT_EQ(web->total.failed, 0);
        }
    }
}

static void expect_good_rows_within(server kind, int good, int most_runs)
{
    EACH_WORLD (web, kind) {
        for (int runs = 0; web->total.ok < good; runs++) {
            EXPECT_LT(runs, most_runs);
            run(web);
            EXPECT_EQ(web->servers[0].seen.good_failed, 0);
        }
    }
}

SINGLE_TEST(good_rows_are_found_among_many_bad_ones)
{
    expect_good_rows_within((server){.rows = 500, .bad_till = 200}, 300, 1);
    expect_good_rows_within((server){.rows = 4000, .bad_till = 2000}, 2000, 1);
    expect_good_rows_within((server){.rows = 1000, .bad_till = 1000, .good_every = 10}, 100, 3);
}

SINGLE_TEST(keeping_going_tries_each_row)
{
    EACH_WORLD (web, {.rows = 2000, .bad_till = 2000, .good_every = 50}) {
        web->settings.keep_going = true;
        run(web);
        EXPECT_EQ(web->total.ok, 40);
        EXPECT_EQ(web->servers[0].seen.tried, 2000);
        EXPECT_LT(web->took, SECONDS(60));
    }
}

SINGLE_TEST(a_row_that_alone_gets_429_near_the_end_uses_its_attempts)
{
    for (int later = 10; later <= 16; later += 2) {
        EACH_WORLD (web, {.rows = 21 + later, .bad_from = 20, .bad_till = 21, .bad_status = 429}) {
            run(web);
            EXPECT_EQ(web->total.failed, 1);
            EXPECT_EQ(web->total.good_failed, 0);
            EXPECT_LT(web->took, SECONDS(30));
        }
    }
}

SINGLE_TEST(a_row_that_alone_gets_429_uses_its_attempts)
{
    EACH_WORLD (web, {.rows = 500, .bad_from = 100, .bad_till = 103, .bad_status = 429}) {
        run(web);
        EXPECT_EQ(web->total.ok, 497);
        EXPECT_EQ(web->total.failed, 3);
        EXPECT_LT(web->took, SECONDS(30));
    }
}

SINGLE_TEST(a_bad_row_that_names_a_pause_pauses_its_host_once)
{
    EACH_WORLD (web, {.rows = 1000, .bad_from = 100, .bad_till = 101, .bad_pause = SECONDS(10)}) {
        run(web);
        EXPECT_EQ(web->total.ok, 999);
        EXPECT_CONTAINS(strbuf_string(&web->said), "rests for 10 s");
        EXPECT_GT(web->servers[0].seen.last_ok, SECONDS(10));
        EXPECT_LT(web->servers[0].seen.last_ok, SECONDS(10 + 4));
        EXPECT_EQ(web->total.failed, 1);
        EXPECT_LT(web->took, SECONDS(60));
    }
}

SINGLE_TEST(a_host_that_serves_nothing_is_set_aside)
{
    for (condition fault = BUSY; fault <= MIXED; fault += MIXED - BUSY) {
        EACH_WORLD (web, {.rows = 100000, .fault = fault}, HEALTHY) {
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
    EACH_WORLD (web, {.rows = 500, .fault = ERRING}) {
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
        EACH_WORLD (web, {.rows = 1000, .needs_login = true, .login_lasts = lasts}) {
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
    EACH_WORLD (web, {.rows = 1000, .bad_every = 5, .bad_status = 401}, {.rows = 100, .needs_login = true}) {
        run(web);
        EXPECT_EQ(web->total.ok, 800);
        EXPECT_EQ(web->total.failed, 300);
    }
}

SINGLE_TEST(a_post_is_never_sent_twice)
{
    EACH_WORLD (web, {.rows = 300, .bad_every = 50}, {.rows = 300, .fault = CLOSED, .faulty = {0, SECONDS(3)}},
                {.rows = 8, .fault = HANGING}) {
        web->settings.method = "POST";
        run(web);
        EXPECT_EQ(web->total.ok, 594);
        EXPECT_EQ(web->total.requests, 608);
    }
}
