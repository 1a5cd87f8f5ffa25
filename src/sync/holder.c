#include "sync/holder.h"
#include "sched/keeper.h"
#include <unistd.h>

/* The list is sharded by the waiter's address, so that the waiters of one lock do not contend a second time here. The
 * count is a prime, since those addresses are a power of two apart. */
enum { SHARDS = 61 };

typedef struct shard {
    _Alignas(WEFT__CACHE_LINE) weft__spinlock lock;
    weft__list waits;
} shard;

_Thread_local weft__identity weft__known_thread_identity;

static shard shards[SHARDS];
static pthread_key_t exit_key;
static bool has_exit_key;
static weft__identity identity_before_fork; /* of the thread that became the main one */

/* The keeper may be dormant, and this thread may leave a lock behind. */
static void at_thread_exit(void *unused)
{
    (void)unused;
    weft__keeper_note_activity();
}

static void forget_identity(void)
{
    if (weft__known_thread_identity)
        identity_before_fork = weft__known_thread_identity;
    weft__known_thread_identity = 0;
}

pid_t weft__thread_id_of(weft__identity thread)
{
    return thread == identity_before_fork ? getpid() : (pid_t)thread;
}

static void watch_threads(void)
{
    has_exit_key = pthread_key_create(&exit_key, at_thread_exit) == 0;
    pthread_atfork(NULL, NULL, forget_identity);
}

weft__identity weft__thread_identity(void)
{
    if (weft__unlikely(!weft__known_thread_identity)) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, watch_threads);
        if (has_exit_key)
            pthread_setspecific(exit_key, &weft__known_thread_identity);
        weft__known_thread_identity = (weft__identity)gettid();
    }
    return weft__known_thread_identity;
}

static shard *shard_of(const weft__lock_wait *wait)
{
    return &shards[(uintptr_t)wait / WEFT__CACHE_LINE % SHARDS];
}

void weft__lock_wait_begin(weft__lock_wait *wait, weft__purpose purpose, const weft__holder *holder)
{
    *wait = (weft__lock_wait){.purpose = purpose,
                              .holder = holder,
                              .waiter = weft__own_identity(weft__self()),
                              .simulation = weft__simulated()};
    weft__enter_and_lock(&shard_of(wait)->lock);
    weft__list_append(&shard_of(wait)->waits, &wait->link);
    weft__unlock_and_leave(&shard_of(wait)->lock);
}

void weft__lock_wait_end(weft__lock_wait *wait)
{
    weft__enter_and_lock(&shard_of(wait)->lock);
    weft__list_remove(&shard_of(wait)->waits, &wait->link);
    weft__unlock_and_leave(&shard_of(wait)->lock);
}

void weft__lock_waits_each(void (*visit)(weft__lock_wait *wait, void *arg), void *arg)
{
    const weft__simulation *simulation = weft__simulated();
    for (shard *each = shards; each < shards + SHARDS; each++) {
        weft__enter_and_lock(&each->lock);
        WEFT__EACH (link, &each->waits) {
            weft__lock_wait *wait = WEFT__CONTAINER_OF(link, weft__lock_wait, link);
            if (wait->simulation == simulation)
                visit(wait, arg);
        }
        weft__unlock_and_leave(&each->lock);
    }
}
