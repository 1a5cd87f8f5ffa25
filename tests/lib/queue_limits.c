/* The limits of a work queue and of its keys, and the turns that keys take. */
#include "queue_jobs.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TEST(both_limits_of_concurrency_are_reached_and_hold)
{
    struct job jobs[40] = {0};
    weft_waitgroup gate = {0};
    close_gate(&gate);
    weft_queue *queue = new_queue(
        NULL, (weft_queue_options){.handle = pass_gate, .user = &gate, .concurrency = 5, .key_concurrency = 3});
    add_all(queue, jobs, 20, 1);
    EVENTUALLY(counters_of(queue).running == 3);
    settle();
    EXPECT_EQ(counters_of(queue).running, 3);
    add_all(queue, jobs + 20, 20, 2);
    EVENTUALLY(counters_of(queue).running == 5);
    settle();
    EXPECT_EQ(state_of(queue, "1").running, 2);
    EXPECT_EQ(counters_of(queue).pending, 35);
    weft_waitgroup_done(&gate);
    run_to_end(queue);
    expect_ended(jobs, 40, 0, 1);
}

struct trail {
    weft_waitgroup gate;
    char keys[16];
};

HANDLER(leave_trail)
{
    struct trail *trail = user;
    count_run(item);
    trail->keys[strlen(trail->keys)] = item->key[0];
    weft_waitgroup_wait(NULL, &trail->gate);
    return item->key[0] == 'r' ? weft_item_move(item, "a") : 0;
}

TEST(keys_take_turns_and_a_moved_item_goes_first_in_the_same_attempt)
{
    const char *const keys[] = {"gate", "a", "a", "a", "a", "b", "b", "redirect"};
    struct job jobs[COUNT_OF(keys)] = {0};
    struct trail trail = {0};
    close_gate(&trail.gate);
    weft_queue *queue =
        new_queue(NULL, (weft_queue_options){.handle = leave_trail, .user = &trail, .concurrency = 1, .attempts = 1});
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        EXPECT_OK(weft_queue_add(NULL, queue, keys[i], &jobs[i]));
    weft_waitgroup_done(&trail.gate);
    run_to_end(queue);
    EXPECT_STR(trail.keys, "gabrabaaa");
    expect_ended(&jobs[7], 1, 0, 2);
    EXPECT_STR(jobs[7].key, "a");
    EXPECT_EQ(jobs[7].attempts, 1);
}

TEST(both_rates_count_retries)
{
    for (int by_key = 0; by_key < 2; by_key++) {
        struct job jobs[5] = {0};
        weft_time start = weft_now();
        weft_queue *queue = new_queue(
            NULL, (weft_queue_options){.handle = always_retry, .rate = by_key ? 0 : 250, .key_rate = by_key ? 250 : 0});
        add_all(queue, jobs, 5, by_key ? 1 : 5);
        run_to_end(queue);
        EXPECT_GE(weft_now() - start, 19 * (4 * WEFT_MS));
    }
}

TEST(a_new_rate_scales_what_is_left_of_the_interval)
{
    struct job jobs[3] = {0};
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = succeed, .rate = 1.0 / 3600});
    add_all(queue, jobs, 1, 1);
    EXPECT_OK(weft_queue_wait(NULL, queue));
    add_all(queue, jobs + 1, 2, 2);
    EXPECT_EQ(weft_queue_set_rate(queue, -1), -EINVAL);
    EXPECT_OK(weft_queue_set_rate(queue, 1.0 / 7200));
    settle();
    EXPECT_EQ(jobs[1].runs, 0);

    weft_time start = weft_now();
    EXPECT_OK(weft_queue_set_rate(queue, 50));
    run_to_end(queue);
    EXPECT_GE(weft_now() - start, 35 * WEFT_MS);
}

TEST(a_key_keeps_its_debt_while_it_is_empty_but_does_not_delay_the_end)
{
    struct job jobs[2] = {0};
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = succeed, .key_rate = 1.0 / 3600});
    add_all(queue, jobs, 1, 1);
    EXPECT_OK(weft_queue_wait(NULL, queue));
    add_all(queue, jobs + 1, 1, 1);
    settle();
    EXPECT_EQ(jobs[1].runs, 0);

    EXPECT_EQ(weft_queue_set_key_rate(queue, "0", -1), -EINVAL);
    EXPECT_OK(weft_queue_set_key_rate(queue, "0", 1000));
    EXPECT_OK(weft_queue_pause_key(queue, "other", HOUR));
    weft_queue_close(queue);
    EXPECT_OK(weft_queue_wait(NULL, queue));
    EXPECT_EQ(counters_of(queue).keys, 0);
    weft_queue_free(queue);
    expect_ended(jobs, 2, 0, 1);
}

TEST(a_finished_key_leaves_nothing_behind)
{
    size_t count = (size_t)scaled(20000);
    struct job *jobs = calloc(count, sizeof *jobs);
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = succeed, .key_rate = 100});
    add_all(queue, jobs, count, count);
    EXPECT_OK(weft_queue_wait(NULL, queue));
    EVENTUALLY(counters_of(queue).keys == 0);
    run_to_end(queue);
    expect_ended(jobs, count, 0, 1);
    free(jobs);
}

static bool note_key(const char *key, const weft_key_state *state, void *arg)
{
    EXPECT_GT(state->pause, 0);
    (void)snprintf(arg, 8, "%s", key);
    return true;
}

HANDLER(throttle_key_0)
{
    count_run(item);
    return item->key[0] == '0' ? weft_item_throttled(item, 8, HOUR) : 0;
}

TEST(a_throttled_key_delays_no_other)
{
    struct job jobs[200] = {0};
    weft_queue *queue =
        new_queue(NULL, (weft_queue_options){.handle = throttle_key_0, .concurrency = 1, .patience = 2 * HOUR});
    add_all(queue, jobs, 200, 2);
    EVENTUALLY(counters_of(queue).completed == 100);
    EXPECT_EQ(counters_of(queue).throttles, 1);
    EXPECT_EQ(counters_of(queue).throttled_keys, 1);
    char listed[8] = "";
    weft_queue_each_throttled(queue, note_key, listed);
    EXPECT_STR(listed, "0");
    weft_queue_free(queue);
}

TEST(a_pause_past_the_patience_ends_the_keys_items_and_those_that_come_during_it)
{
    struct job first = {0};
    struct job later[5] = {0};
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = throttle_key_0, .capacity = 1});
    add_all(queue, &first, 1, 1);
    add_all(queue, later, COUNT_OF(later), 1);
    run_to_end(queue);
    expect_ended(&first, 1, 8, 1);
    EXPECT_EQ(first.attempts, 0);
    expect_ended(later, COUNT_OF(later), 8, 0);
}

HANDLER(throttle_once)
{
    return count_run(item) == 1 ? weft_item_throttled(item, 8, WEFT_SECOND) : 0;
}

TASK(come_back_after_an_hour)
{
    struct job dropped = {0};
    struct job later = {0};
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = throttle_once});
    EXPECT_OK(weft_queue_set_key_rate(queue, "0", 100));
    add_all(queue, &dropped, 1, 1);
    settle();
    weft_queue_drop_key(queue, "0", 50);
    EXPECT_OK(weft_sleep(NULL, HOUR));
    add_all(queue, &later, 1, 1);
    run_to_end(queue);
    expect_ended(&dropped, 1, 50, 1);
    expect_ended(&later, 1, 0, 2);
    return 0;
}

SINGLE_TEST(time_without_items_spends_no_patience)
{
    EXPECT_OK(weft_sim(come_back_after_an_hour, NULL, NULL));
}

static bool hold_the_queue(const char *key, const weft_key_state *state, void *arg)
{
    (void)key;
    (void)state;
    (void)arg;
    usleep(100);
    return true;
}

TASK(steer_on_one_thread)
{
    int thread = thread_id();
    for (int i = 0; i < 20; i++) {
        weft_queue_each_throttled(arg, hold_the_queue, NULL);
        weft_queue_drop_key(arg, "other", 50);
        EXPECT_EQ(weft_queue_try_add(arg, "0", NULL), WEFT_EAGAIN);
        EXPECT_EQ(thread_id(), thread);
    }
    return 0;
}

TEST(calls_that_never_wait_keep_the_thread)
{
    struct job job = {0};
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = succeed, .capacity = 1});
    EXPECT_OK(weft_queue_pause_key(queue, "0", HOUR));
    add_all(queue, &job, 1, 1);
    run_crowd(8, steer_on_one_thread, queue);
    weft_queue_free(queue);
}

HANDLER(throttle_thrice)
{
    return count_run(item) <= 3 ? weft_item_throttled(item, 8, 10 * WEFT_MS) : 0;
}

TEST(throttling_uses_no_attempt_and_an_empty_key_remembers_it)
{
    struct job job = {0};
    weft_time start = weft_now();
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = throttle_thrice, .attempts = 1});
    add_all(queue, &job, 1, 1);
    EXPECT_OK(weft_queue_wait(NULL, queue));
    EXPECT_GE(weft_now() - start, 30 * WEFT_MS);
    EXPECT(state_of(queue, "0").rate > 0);
    run_to_end(queue);
    expect_ended(&job, 1, 0, 4);
    EXPECT_EQ(job.attempts, 1);
}
