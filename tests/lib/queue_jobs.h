/* What the tests of the work queue share. */
#ifndef TESTS_LIB_QUEUE_JOBS_H
#define TESTS_LIB_QUEUE_JOBS_H

#include "support/actor.h"
#include <stdatomic.h>
#include <stdio.h>

#define HANDLER(name) \
    static inline int name(weft_ctx *ctx __attribute__((unused)), weft_item *item, void *user __attribute__((unused)))
#define HOUR (3600 * WEFT_SECOND)

/* The argument of an item, and what became of it. */
struct job {
    atomic_int runs, finishes;
    int result;
    unsigned attempts;
    char key[16];
};

static inline struct job *job_of(const weft_item *item)
{
    return item->arg;
}

static inline void record(const weft_item *item, int result, void *user)
{
    (void)user;
    struct job *job = job_of(item);
    job->result = result;
    job->attempts = item->attempts;
    (void)snprintf(job->key, sizeof job->key, "%s", item->key);
    atomic_fetch_add(&job->finishes, 1);
}

static inline int count_run(const weft_item *item)
{
    return atomic_fetch_add(&job_of(item)->runs, 1) + 1;
}

static inline weft_queue *new_queue(weft_ctx *ctx, weft_queue_options options)
{
    options.finish = options.finish ? options.finish : record;
    options.backoff = options.backoff ? options.backoff : WEFT_MS;
    weft_queue *queue = weft_queue_new(ctx, &options);
    EXPECT(queue);
    return queue;
}

/* Spreads the jobs over the keys "0", "1", ... */
static inline void add_all(weft_queue *queue, struct job *jobs, size_t count, size_t keys)
{
    for (size_t i = 0; i < count; i++) {
        char key[24];
        (void)snprintf(key, sizeof key, "%zu", i % keys);
        EXPECT_OK(weft_queue_add(NULL, queue, key, &jobs[i]));
    }
}

static inline void run_to_end(weft_queue *queue)
{
    weft_queue_close(queue);
    EXPECT_OK(weft_queue_wait(NULL, queue));
    weft_queue_free(queue);
}

static inline void expect_ended(struct job *jobs, size_t count, int result, int runs)
{
    for (size_t i = 0; i < count; i++) {
        EXPECT_EQ(jobs[i].finishes, 1);
        EXPECT_EQ(jobs[i].result, result);
        EXPECT_EQ(jobs[i].runs, runs);
    }
}

static inline weft_queue_counters counters_of(weft_queue *queue)
{
    weft_queue_counters counters;
    weft_queue_get_counters(queue, &counters);
    return counters;
}

static inline weft_key_state state_of(weft_queue *queue, const char *key)
{
    weft_key_state state;
    weft_queue_get_key(queue, key, &state);
    return state;
}

HANDLER(succeed)
{
    count_run(item);
    return 0;
}

HANDLER(always_retry)
{
    EXPECT_EQ(count_run(item), item->attempts);
    return weft_item_retry(item, 7);
}

HANDLER(pass_gate)
{
    count_run(item);
    return weft_waitgroup_wait(NULL, user);
}

#endif
