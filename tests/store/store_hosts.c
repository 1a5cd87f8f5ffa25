/* Leases, claims, and what is remembered of hosts. */
#include "store/support.h"

#include <stdio.h>

#define MINUTE (60 * WEFT_SECOND)

STORE_TEST(a_job_is_finished_once_every_lease_has_ended)
{
    read_list("list", "a/1 a/2 b/1");
    EXPECT_STR(look(0), "");
    EXPECT(!last_outlook.finished);
    EXPECT_STR(look(1), "a");
    EXPECT_STR(look(9), "b");
    EXPECT_STR(claim_from("a", 1), "a/1");
    EXPECT_STR(claim_from("a", 9), "a/2");
    EXPECT_STR(claim_from("a", 9), "");
    EXPECT(!progress_of("a/1"));
    claim_from("b", 9);
    release("a");
    finish("a/1", OUTCOME_OK);
    finish("a/2", OUTCOME_OK);
    finish("b/1", OUTCOME_OK);
    commit();
    EXPECT_STR(look(9), "");
    EXPECT(!last_outlook.finished && store_term_holds(job));
    release("b");
    commit();
    EXPECT_STR(look(9), "");
    EXPECT(last_outlook.finished);
    EXPECT_EQ(last_outlook.hosts_set_aside, 0);
}

STORE_TEST(requests_between_finished_ones_stay_pending)
{
    read_list("list", "a/1 b/1 a/2 a/3 b/2 a/4 a/5 b/3 a/6");
    claim_all();
    const char *finished[] = {"a/5", "b/3", "a/1", "a/4", "b/1", "a/2"};
    for (size_t i = 0; i < sizeof finished / sizeof *finished; i++)
        finish(finished[i], OUTCOME_OK);
    commit();
    next_run();
    look(9);
    EXPECT_STR(claim_from("a", 9), "a/3 a/6");
    EXPECT_STR(claim_from("b", 9), "b/2");
}

STORE_TEST(a_held_host_is_refilled_once)
{
    read_list("list", "a/1 b/1 c/1");
    claim_all();
    read_list("list", "a/2 b/1 c/2 a/3 d/1");
    release("c");
    commit();
    EXPECT_STR(look(0), "+a");
    EXPECT_STR(look(0), "");
    EXPECT_STR(claim_from("a", 9), "a/2 a/3");
    EXPECT_STR(look(9), "c d");
    EXPECT_STR(claim_from("c", 9), "c/1 c/2");
}

STORE_TEST(a_host_is_set_aside_for_one_run)
{
    read_list("list", "a/1");
    claim_all();
    finish("a/1", OUTCOME_OK);
    batch_note_host(changes,
                    &(host_note){.name = "a", .host = lease_of("a")->host, .released = true, .set_aside = true});
    read_list("list", "a/2");
    read_list("list", "a/3");
    EXPECT_STR(look(9), "");
    EXPECT(last_outlook.finished);
    EXPECT_EQ(last_outlook.hosts_set_aside, 1);
    next_run();
    EXPECT_STR(look(9), "a");
}

STORE_TEST(leaving_ends_the_leases)
{
    read_list("list", "a/1");
    claim_all();
    store_leave(job);
    store_join(job, (worker_options){.lease = MINUTE, .capacity = 1});
    EXPECT_STR(look(9), "a");
    EXPECT_STR(claim_from("a", 9), "a/1");
}

STORE_TEST(postponed_requests_come_last_and_hide_no_later_ones)
{
    read_list("list", "a/1 a/2 a/3");
    claim_all();
    batch_postpone(changes, id_of("a/2"));
    batch_postpone(changes, id_of("a/1"));
    release("a");
    commit();
    next_run();
    look(9);
    EXPECT_STR(claim_from("a", 9), "a/3 a/2 a/1");
    finish("a/1", OUTCOME_OK);
    read_list("list", "a/4");
    EXPECT_STR(claim_from("a", 9), "a/4");
    next_run();
    look(9);
    EXPECT_STR(claim_from("a", 9), "a/3 a/2 a/4");
}

static void expect_backlog(const char *host, int64_t count)
{
    EXPECT_GE(lease_of(host)->backlog, count / 2);
    EXPECT_LE(lease_of(host)->backlog, count * 2);
}

STORE_TEST(the_greatest_backlog_is_leased_first)
{
    batch_begin_pass(changes);
    begin_list("list");
    for (int i = 0; i < 300; i++) {
        char host[16];
        snprintf(host, sizeof host, "h%d", i);
        add_many(host, i % 100 ? 3 : 100);
        add_many("scattered", 2);
    }
    add_many("last", 2000);
    commit();
    EXPECT_STR(look(2), "last scattered");
    expect_backlog("last", 2000);
    expect_backlog("scattered", 600);
    claim_from("last", 2000);
    for (int i = 1; i <= 1980; i++) {
        char url[16];
        snprintf(url, sizeof url, "last/%d", 1791 + i);
        finish(url, OUTCOME_OK);
    }
    commit();
    next_run();
    EXPECT_STR(look(6), "scattered h0 h100 h200 last h1");
    expect_backlog("last", 20);
}

static void note_pause(void *arg, const char *name, weft_duration pause)
{
    (void)arg;
    note("%s:%lld", name, ((long long)pause + 5 * MINUTE) / (10 * MINUTE) * 10);
}

static void rest(const char *host, weft_duration pause, weft_duration gap)
{
    batch_note_host(changes, &(host_note){.name = host, .host = lease_of(host)->host, .pause = pause, .gap = gap});
}

STORE_TEST(a_rest_outlasts_the_run)
{
    read_list("list", "a/1 a/2 b/1 c/1 d/1");
    look(9);
    rest("a", 30 * MINUTE, 0);
    rest("a", 10 * MINUTE, 0);
    rest("b", 0, 20 * MINUTE);
    rest("c", WEFT_MS, 0);
    batch_note_host(changes, &(host_note){.name = "elsewhere", .pause = 40 * MINUTE});
    commit();
    next_run();
    weft_sleep(NULL, 5 * WEFT_MS);
    store_each_paused_host(job, note_pause, NULL);
    EXPECT_STR(noted(), "b:20 a:30 elsewhere:40");
    EXPECT_STR(look(9), "c d b a");
    EXPECT_EQ(lease_of("c")->pause, 0);
    EXPECT_GT(lease_of("a")->pause, 25 * MINUTE);
    EXPECT_LT(lease_of("a")->pause, 31 * MINUTE);
}

STORE_TEST(after_a_stop_the_leases_end_together)
{
    store_leave(job);
    store_join(job, (worker_options){.lease = 5 * WEFT_SECOND, .capacity = 1, .lapsed = ignore_lapse});
    read_list("list", "a/1 b/1");
    look(9);
    weft_ctx_cancel(patience, 0);
    store_commit(job, changes, (record_sink){0});
    rest("a", MINUTE, 0);
    store_commit(job, changes, (record_sink){0});
    next_run();
    while (!*look(9))
        weft_sleep(NULL, 10 * WEFT_MS);
    EXPECT_EQ(lease_of("a")->pause + lease_of("b")->pause, 0);
}

STORE_TEST(an_answer_is_remembered)
{
    read_list("list", "a/1 b/1");
    look(9);
    batch_note_host(changes, &(host_note){.name = "b", .host = lease_of("b")->host, .answered = true});
    release("b");
    commit();
    next_run();
    look(9);
    EXPECT(lease_of("b")->answered && !lease_of("a")->answered);
    store_each_answered_host(job, 9, note_name, NULL);
    EXPECT_STR(noted(), "b");
    batch_note_host(changes, &(host_note){.name = "c", .answered = true});
    commit();
    store_each_answered_host(job, 1, note_name, NULL);
    EXPECT_EQ(noted()[1], '\0');
}

POSTGRES_TEST(a_request_is_handed_on_ahead_of_the_others)
{
    read_list("list", "a/1 b/1 b/2");
    look(9);
    claim_from("a", 9);
    claim_from("b", 1);
    batch_hand_on(changes, id_of("a/1"), "b",
                  &(request_progress){"b/moved", 2, 3, WEFT_SECOND, .left_origin = true, .from_public = true});
    commit();
    EXPECT_STR(look(9), "+b");
    EXPECT_STR(claim_from("b", 9), "a/1 b/2");
    const request_progress *progress = progress_of("a/1");
    EXPECT_STR(progress->url, "b/moved");
    EXPECT(progress->attempts == 2 && progress->redirects == 3 && progress->spent == WEFT_SECOND);
    EXPECT(progress->left_origin && !progress->turned_to_get && progress->from_public);
    next_run();
    claim_all();
    EXPECT(!progress_of("a/1"));
    EXPECT_EQ(id_of("a/1").host, lease_of("a")->host);
}

POSTGRES_TEST(a_gap_binds_only_the_next_holder)
{
    read_list("list", "a/1");
    look(9);
    rest("a", 0, 50 * WEFT_MS);
    commit();
    for (int holder = 0; holder < 2; holder++) {
        weft_sleep(NULL, 60 * WEFT_MS);
        next_run();
        look(9);
    }
    EXPECT_EQ(lease_of("a")->pause, 0);
}

POSTGRES_TEST(work_without_a_lease_is_dropped)
{
    read_list("list", "a/1");
    claim_all();
    store_leave(job);
    finish("a/1", OUTCOME_OK);
    EXPECT_STR(commit(), "");
    EXPECT_STR(rows(), "1:a/1=pending");
}

/* Meanwhile another worker tries the request again, with success. */
static bool retry_elsewhere(void *other, const char *url, const result *ending)
{
    (void)ending;
    store *own = job;
    job = other;
    store_reopen(job, &(selection){.failed = true});
    claim_all();
    finish(url, OUTCOME_OK);
    commit();
    job = own;
    return true;
}

POSTGRES_TEST(a_result_that_was_just_renewed_is_not_reopened)
{
    read_list("list", "a/1");
    claim_all();
    finish("a/1", OUTCOME_BROKEN);
    release("a");
    commit();
    store *other = open_job(STORE_WRITE);
    store_reopen(job, &(selection){.failed = true, .wanted = retry_elsewhere, .arg = other});
    store_close(other, false);
    EXPECT_STR(rows(), "1:a/1=ok");
}
