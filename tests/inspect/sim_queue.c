/* The queue's backoff, rates and throttling, at their real lengths and to the nanosecond. */
#include "lib/queue_jobs.h"

enum { TIMES = 8 };

struct starts {
    _Atomic int count;
    weft_time at[TIMES];
};

static int note_start(struct starts *starts)
{
    EXPECT_LT(starts->count, TIMES);
    starts->at[starts->count] = weft_now();
    return ++starts->count;
}

static void simulate(weft_task *task)
{
    EXPECT_OK(weft_sim(task, NULL, &(weft_sim_options){.runs = (size_t)scaled(300)}));
}

HANDLER(fail)
{
    note_start(user);
    return weft_item_retry(item, 7);
}

TASK(back_off)
{
    struct starts starts = {0};
    struct job job = {0};
    weft_queue *queue = new_queue(
        NULL, (weft_queue_options){
                  .handle = fail, .user = &starts, .attempts = TIMES, .backoff = HOUR, .max_backoff = 16 * HOUR});
    add_all(queue, &job, 1, 1);
    run_to_end(queue);
    EXPECT_EQ(starts.count, TIMES);
    for (int i = 1; i < TIMES; i++) {
        weft_duration full = HOUR << (i < 5 ? i - 1 : 4);
        EXPECT_GE(starts.at[i] - starts.at[i - 1], full / 2);
        EXPECT_LE(starts.at[i] - starts.at[i - 1], full);
    }
    EXPECT_EQ(weft_now(), starts.at[TIMES - 1]);
    return 0;
}

SINGLE_TEST(backoff_doubles_up_to_its_cap)
{
    simulate(back_off);
}

HANDLER(pass)
{
    (void)item;
    note_start(user);
    return 0;
}

TASK(keep_the_rate)
{
    struct starts starts = {0};
    struct job jobs[TIMES] = {0};
    weft_queue *queue = new_queue(NULL, (weft_queue_options){.handle = pass, .user = &starts, .key_rate = 1.0 / 64});
    add_all(queue, jobs, TIMES, 1);
    run_to_end(queue);
    EXPECT_EQ(starts.count, TIMES);
    for (int i = 1; i < TIMES; i++)
        EXPECT_EQ(starts.at[i] - starts.at[i - 1], 64 * WEFT_SECOND);
    return 0;
}

SINGLE_TEST(a_rate_spaces_starts_evenly)
{
    simulate(keep_the_rate);
}

HANDLER(throttle_key_0_once)
{
    struct starts *starts = (struct starts *)user + (item->key[0] - '0');
    return note_start(starts) == 1 && item->key[0] == '0' ? weft_item_throttled(item, 8, HOUR) : 0;
}

TASK(obey_the_pause)
{
    struct starts starts[2] = {0};
    struct job jobs[6] = {0};
    weft_time start = weft_now();
    weft_queue *queue =
        new_queue(NULL, (weft_queue_options){
                            .handle = throttle_key_0_once, .user = starts, .key_concurrency = 1, .patience = 2 * HOUR});
    add_all(queue, jobs, 6, 2);
    run_to_end(queue);
    EXPECT_EQ(starts[0].count, 4);
    EXPECT_GE(starts[0].at[1] - start, HOUR);
    EXPECT_LT(starts[0].at[3] - start, HOUR + HOUR / 4);
    EXPECT_EQ(starts[1].count, 3);
    EXPECT_EQ(starts[1].at[2], start);
    return 0;
}

SINGLE_TEST(a_throttled_key_waits_out_its_pause_and_delays_no_other)
{
    simulate(obey_the_pause);
}
