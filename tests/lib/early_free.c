/* An object may be freed as soon as the effect of the last call on it is seen, while that call is still returning.
 * The sanitizers catch a call that touches it afterwards. */
#include "support/actor.h"

#include <stdlib.h>

/* Runs `round` many times, with the other party on a fiber and, less often, on a thread. */
static void repeat(actor *(*round)(int where))
{
    for (int i = 0; i < scaled(2000); i++)
        EXPECT_OK(join(round(i % 16 == 0)));
}

static void *zeroed(size_t size)
{
    void *memory = calloc(1, size);
    EXPECT(memory);
    return memory;
}

TASK(send_one)
{
    return weft_chan_send(NULL, arg, &(int){1});
}

TASK(receive_one)
{
    return weft_chan_recv(NULL, arg, NULL);
}

TASK(close_chan)
{
    return weft_chan_close(arg);
}

TASK(select_one)
{
    weft_case cases[] = {weft_case_recv(NULL, NULL), weft_case_send(arg, &(int){1})};
    return weft_select(NULL, cases, 2) - 1;
}

static actor *chan_round(int where)
{
    static const struct {
        weft_task *theirs, *mine;
        size_t capacity;
        int result;
    } kinds[] = {{send_one, receive_one, 0, 0},
                 {send_one, receive_one, 1, 0},
                 {receive_one, send_one, 0, 0},
                 {select_one, receive_one, 0, 0},
                 {select_one, receive_one, 1, 0},
                 {receive_one, select_one, 0, 0},
                 {close_chan, receive_one, 0, WEFT_ECLOSED}};
    static size_t turn;
    turn = (turn + 1) % COUNT_OF(kinds);
    weft_chan *chan = weft_chan_new(sizeof(int), kinds[turn].capacity);
    actor *other = on_either(where, NULL, kinds[turn].theirs, chan);
    EXPECT_EQ(kinds[turn].mine(NULL, chan), kinds[turn].result);
    weft_chan_free(chan);
    return other;
}

TEST(channel)
{
    repeat(chan_round);
}

enum { MANY_CASES = 64 };

TASK(select_among_many)
{
    return weft_select(ctx, arg, MANY_CASES);
}

/* The select may be served on its first channel while it has yet to reach the others, or its context. */
static actor *select_round(int where)
{
    static weft_case cases[MANY_CASES];
    for (int i = 0; i < MANY_CASES; i++)
        cases[i] = weft_case_recv(weft_chan_new(0, 0), NULL);
    weft_ctx *ctx = weft_ctx_new(NULL);
    actor *other = on_either(where, ctx, select_among_many, cases);
    for (unsigned tries = 1; weft_chan_try_send(cases[0].chan, NULL) == WEFT_EAGAIN; tries++)
        if (tries % 256 == 0)
            weft_yield();
    weft_ctx_free(ctx);
    for (int i = MANY_CASES - 1; i >= 0; i--)
        weft_chan_free(cases[i].chan);
    return other;
}

TEST(every_channel_of_a_select)
{
    for (int i = 0; i < scaled(500); i++)
        EXPECT_OK(join(select_round(i)));
}

TASK(mark_done)
{
    weft_waitgroup_done(arg);
    return 0;
}

static actor *waitgroup_round(int where)
{
    weft_waitgroup *wg = zeroed(sizeof *wg);
    weft_waitgroup_add(wg, 1);
    actor *other = on_either(where, NULL, mark_done, wg);
    EXPECT_OK(weft_waitgroup_wait(NULL, wg));
    free(wg);
    return other;
}

TEST(wait_group)
{
    repeat(waitgroup_round);
}

TASK(unlock_mutex)
{
    weft_mutex_unlock(arg);
    return 0;
}

static actor *mutex_round(int where)
{
    weft_mutex *mutex = zeroed(sizeof *mutex);
    weft_mutex_lock(mutex);
    actor *other = on_either(where, NULL, unlock_mutex, mutex);
    weft_mutex_lock(mutex);
    weft_mutex_unlock(mutex);
    free(mutex);
    return other;
}

TASK(stop_reading)
{
    weft_rwlock_read_unlock(arg);
    return 0;
}

static actor *rwlock_round(int where)
{
    weft_rwlock *lock = zeroed(sizeof *lock);
    weft_rwlock_read_lock(lock);
    actor *other = on_either(where, NULL, stop_reading, lock);
    weft_rwlock_write_lock(lock);
    weft_rwlock_write_unlock(lock);
    free(lock);
    return other;
}

static weft_mutex cond_mutex;

TASK(signal_the_waiter)
{
    weft_mutex_lock(&cond_mutex);
    weft_mutex_unlock(&cond_mutex);
    weft_cond_broadcast(arg);
    return 0;
}

static actor *cond_round(int where)
{
    weft_cond *cond = zeroed(sizeof *cond);
    weft_mutex_lock(&cond_mutex);
    actor *other = on_either(where, NULL, signal_the_waiter, cond);
    EXPECT_OK(weft_cond_wait(NULL, cond, &cond_mutex));
    weft_mutex_unlock(&cond_mutex);
    free(cond);
    return other;
}

TEST(locks)
{
    repeat(mutex_round);
    repeat(rwlock_round);
    repeat(cond_round);
}

TASK(release_one)
{
    weft_sem_release(arg, 1);
    return 0;
}

static actor *sem_round(int where)
{
    weft_sem *sem = weft_sem_new(1);
    EXPECT_OK(weft_sem_acquire(NULL, sem, 1));
    actor *other = on_either(where, NULL, release_one, sem);
    EXPECT_OK(weft_sem_acquire(NULL, sem, 1));
    weft_sem_free(sem);
    return other;
}

TEST(semaphore)
{
    repeat(sem_round);
}

TASK(cancel_it)
{
    weft_ctx_cancel(arg, 0);
    return 0;
}

static actor *context_round(int where)
{
    weft_ctx *ctx = weft_ctx_new(NULL);
    actor *other = on_either(where, NULL, cancel_it, ctx);
    EXPECT_EQ(weft_ctx_wait(ctx), WEFT_ECANCELED);
    weft_ctx_free(ctx);
    return other;
}

TEST(context)
{
    repeat(context_round);
}

static weft_waitgroup ran;

TASK(submit_to_pool)
{
    return weft_pool_submit(NULL, arg, mark_done, &ran);
}

static actor *pool_round(int where)
{
    weft_pool *pool = weft_pool_new(NULL);
    weft_waitgroup_add(&ran, 1);
    actor *other = on_either(where, NULL, submit_to_pool, pool);
    EXPECT_OK(weft_waitgroup_wait(NULL, &ran));
    weft_pool_free(pool);
    return other;
}

TASK(submit_to_group)
{
    return weft_group_go(arg, mark_done, &ran);
}

static actor *group_round(int where)
{
    weft_group *group = weft_group_new(NULL, 1);
    weft_waitgroup_add(&ran, 1);
    actor *other = on_either(where, NULL, submit_to_group, group);
    EXPECT_OK(weft_waitgroup_wait(NULL, &ran));
    weft_group_free(group);
    return other;
}

TEST(pool_and_group)
{
    repeat(pool_round);
    repeat(group_round);
}
