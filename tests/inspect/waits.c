#include "waits.h"
#include "output.h"

static weft_chan *full, *empty;
static weft_mutex held_mutex, cond_mutex;
static weft_rwlock held_rwlock;
static weft_cond quiet_cond;
static weft_waitgroup shut_gate;
static weft_sem *sem;
static weft_pool *pool;
static weft_future *future;
static weft_ctx *ending;

static const char *const descriptions[] = {
    "1 fiber waits to send on the channel made in start_waits()",
    "1 fiber waits to receive from the channel made in start_waits()",
    "1 fiber waits in a select on channels made in start_waits()",
    "1 fiber waits to lock the mutex held_mutex",
    "1 fiber waits to read-lock the read-write lock held_rwlock",
    "1 fiber waits to write-lock the read-write lock held_rwlock",
    "1 fiber waits on the condition variable quiet_cond",
    "1 fiber waits on the wait group shut_gate",
    "1 fiber waits to acquire the semaphore made in start_waits()",
    "1 fiber waits for room in the pool or group made in start_waits()",
    "1 fiber waits for the tasks of the pool or group made in start_waits()",
    "1 fiber waits on the future made in start_waits()",
    "1 fiber waits for a cancellation",
    "1 fiber waits for a task in weft_run()",
};

enum { SEND, RECEIVE, SELECT, LOCK, READ, WRITE, SIGNAL, ACQUIRE, SUBMIT, DRAIN, RESULT, RUN, WAYS };

TASK(wait_one_way)
{
    switch (*(const int *)arg) {
    case SEND:
        return weft_chan_send(ctx, full, NULL);
    case RECEIVE:
        return weft_chan_recv(ctx, empty, NULL);
    case SELECT:
        return weft_select(ctx, (weft_case[]){weft_case_recv(empty, NULL), weft_case_send(full, NULL)}, 2);
    case LOCK:
        weft_mutex_lock(&held_mutex);
        weft_mutex_unlock(&held_mutex);
        return 0;
    case READ:
        weft_rwlock_read_lock(&held_rwlock);
        weft_rwlock_read_unlock(&held_rwlock);
        return 0;
    case WRITE:
        weft_rwlock_write_lock(&held_rwlock);
        weft_rwlock_write_unlock(&held_rwlock);
        return 0;
    case SIGNAL:
        weft_mutex_lock(&cond_mutex);
        weft_cond_wait(ctx, &quiet_cond, &cond_mutex);
        weft_mutex_unlock(&cond_mutex);
        return 0;
    case ACQUIRE:
        return weft_sem_acquire(ctx, sem, 1);
    case SUBMIT:
        return weft_pool_submit(ctx, pool, do_nothing, NULL);
    case DRAIN:
        return weft_pool_wait(ctx, pool);
    case RESULT:
        return weft_future_wait(ctx, future);
    default:
        return weft_run(ctx, wait_for_cancel, NULL);
    }
}

void start_waits(void)
{
    static int ways[WAYS];
    full = weft_chan_new(0, 1);
    empty = weft_chan_new(0, 0);
    sem = weft_sem_new(1);
    pool = weft_pool_new(&(weft_pool_options){.workers = 1});
    ending = weft_ctx_new(NULL);
    close_gate(&shut_gate);
    weft_mutex_lock(&held_mutex);
    weft_rwlock_write_lock(&held_rwlock);
    EXPECT_OK(weft_chan_send(NULL, full, NULL));
    EXPECT_OK(weft_sem_acquire(NULL, sem, 1));
    EXPECT_OK(weft_pool_submit_future(NULL, pool, wait_at_gate, &shut_gate, &future));
    for (int i = 0; i < WAYS; i++) {
        ways[i] = i;
        EXPECT_OK(weft_go(ending, wait_one_way, &ways[i]));
    }
}

const char *missing_wait(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(descriptions); i++)
        if (!strstr(text, descriptions[i]))
            return descriptions[i];
    return NULL;
}

void end_waits(void)
{
    weft_ctx_free(ending);
    weft_mutex_unlock(&held_mutex);
    weft_rwlock_write_unlock(&held_rwlock);
    weft_waitgroup_done(&shut_gate);
    EXPECT_EQ(weft_check_leaks(STDERR_FILENO, 20 * WEFT_SECOND), 0);
    weft_future_free(future);
    weft_pool_free(pool);
    weft_sem_free(sem);
    weft_chan_free(full);
    weft_chan_free(empty);
}
