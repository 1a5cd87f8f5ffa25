/* The order of a key's items, and its own limit, on virtual time. */
#include "lib/queue_jobs.h"

static void simulate(weft_task *task)
{
    EXPECT_OK(weft_sim(task, NULL, &(weft_sim_options){.runs = (size_t)scaled(50)}));
}

HANDLER(note_place)
{
    atomic_int *next = user;
    job_of(item)->runs = ++*next;
    return 0;
}

TASK(add_ahead)
{
    atomic_int next = 0;
    struct job jobs[5] = {0};
    weft_queue *queue =
        new_queue(NULL, (weft_queue_options){.handle = note_place, .user = &next, .key_concurrency = 1, .capacity = 4});
    EXPECT_OK(weft_queue_pause_key(queue, "0", HOUR));
    add_all(queue, jobs, 2, 1);
    EXPECT_OK(weft_queue_add_ahead(queue, "0", &jobs[2]));
    EXPECT_OK(weft_queue_add_ahead(queue, "0", &jobs[3]));
    EXPECT_EQ(weft_queue_add_ahead(queue, "0", &jobs[4]), WEFT_EAGAIN);
    weft_sleep(NULL, HOUR - 1);
    EXPECT_EQ(next, 0);
    weft_queue_close(queue);
    EXPECT_EQ(weft_queue_add_ahead(queue, "0", &jobs[4]), WEFT_ECLOSED);
    run_to_end(queue);
    const int places[] = {3, 4, 2, 1, 0};
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        EXPECT_EQ(jobs[i].runs, places[i]);
    return 0;
}

SINGLE_TEST(an_item_added_ahead_goes_first_within_the_limits)
{
    simulate(add_ahead);
}

HANDLER(defer_one)
{
    count_run(item);
    return item->arg == user ? weft_item_defer(item, 7, HOUR) : 0;
}

TASK(defer)
{
    struct job jobs[10] = {0};
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = defer_one, .user = jobs, .attempts = 3});
    weft_time began = weft_now();
    add_all(queue, jobs, 1, 1);
    weft_sleep(NULL, WEFT_SECOND);
    add_all(queue, jobs + 1, 9, 1);
    weft_sleep(NULL, 1);
    expect_ended(jobs + 1, 9, 0, 1);
    EXPECT_EQ(counters_of(queue).delayed, 1);
    EXPECT_EQ(counters_of(queue).throttled_keys, 0);
    run_to_end(queue);
    expect_ended(jobs, 1, 7, 3);
    EXPECT_GT(weft_now() - began, 2 * HOUR);
    EXPECT_LE(weft_now() - began, 2 * HOUR + 3 * WEFT_MS);
    return 0;
}

SINGLE_TEST(a_deferred_item_uses_attempts_and_delays_only_itself)
{
    simulate(defer);
}

HANDLER(take_an_hour)
{
    count_run(item);
    return weft_sleep(ctx, HOUR);
}

static void expect_running(weft_queue *queue, weft_duration after, size_t count)
{
    weft_sleep(NULL, after);
    EXPECT_EQ(state_of(queue, "0").running, count);
}

TASK(limit_a_key)
{
    struct job jobs[20] = {0};
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = take_an_hour, .key_concurrency = 4});
    EXPECT_OK(weft_queue_set_key_concurrency(queue, "0", 2));
    add_all(queue, jobs, COUNT_OF(jobs), 1);
    expect_running(queue, WEFT_SECOND, 2);
    EXPECT_OK(weft_queue_set_key_concurrency(queue, "0", 100));
    EXPECT_EQ(state_of(queue, "0").concurrency, 4);
    expect_running(queue, WEFT_SECOND, 4);
    EXPECT_OK(weft_queue_set_key_concurrency(queue, "0", 1));
    expect_running(queue, HOUR, 1);
    EXPECT_OK(weft_queue_wait(NULL, queue));
    EXPECT_EQ(counters_of(queue).keys, 1);
    EXPECT_OK(weft_queue_set_key_concurrency(queue, "0", 0));
    EXPECT_EQ(counters_of(queue).keys, 0);
    weft_queue_free(queue);
    return 0;
}

SINGLE_TEST(a_keys_own_concurrency_holds_until_it_is_undone)
{
    simulate(limit_a_key);
}

struct quota {
    _Atomic int left;
    weft_time ends;
};

HANDLER(spend_quota)
{
    struct quota *quota = user;
    if (weft_now() < quota->ends && quota->left-- <= 0)
        return weft_item_throttled(item, 7, 0);
    count_run(item);
    return 0;
}

TASK(wait_for_the_quota)
{
    struct quota quota = {100, weft_now() + 60 * WEFT_SECOND};
    struct job jobs[105] = {0};
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = spend_quota, .user = &quota});
    add_all(queue, jobs, COUNT_OF(jobs), 1);
    run_to_end(queue);
    expect_ended(jobs, COUNT_OF(jobs), 0, 1);
    return 0;
}

SINGLE_TEST(the_last_items_use_no_attempt_while_their_key_serves_none)
{
    simulate(wait_for_the_quota);
}
