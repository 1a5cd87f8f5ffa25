/* Scenes for ThreadSanitizer. Those named racy_* have one race, in touch(), and the others have none.
 * Usage: races [SCENE [simulated]]. Without a scene, it lists them. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <weft/weft.h>

#define TASK(name) static int name(weft_ctx *ctx __attribute__((unused)), void *arg __attribute__((unused)))

static volatile long shared;
static atomic_int step; /* relaxed: it makes one task wait for another, and orders nothing */
static weft_chan *chan;
static weft_sem *sem;
static weft_ctx *cancelled;
static weft_socket *near, *far, *other_near, *other_far;
static int plain_end;
static weft_mutex mutex;
static weft_rwlock rwlock;
static weft_waitgroup waitgroup;
static weft_once once;
static char item[24];

static __attribute__((noinline)) void touch(void)
{
    shared++;
}

static void advance(void)
{
    atomic_fetch_add_explicit(&step, 1, memory_order_relaxed);
}

static void await(int wanted)
{
    while (atomic_load_explicit(&step, memory_order_relaxed) < wanted)
        weft_sleep(NULL, 100 * WEFT_US);
}

/* A scene for two: the first touches and then gives, and once that has begun the second takes and then touches. */
typedef struct pair {
    void (*give)(void), (*take)(void);
    size_t capacity;
} pair;

TASK(first)
{
    touch();
    advance();
    ((pair *)arg)->give();
    advance();
    return 0;
}

TASK(second)
{
    await(1);
    ((pair *)arg)->take();
    touch();
    return 0;
}

TASK(both)
{
    chan = weft_chan_new(sizeof item, ((pair *)arg)->capacity);
    sem = weft_sem_new(((pair *)arg)->capacity);
    cancelled = weft_ctx_new(NULL);
    weft_waitgroup_add(&waitgroup, 1);
    weft_group *group = weft_group_new(NULL, 0);
    weft_group_go(group, first, arg);
    weft_group_go(group, second, arg);
    int err = weft_group_wait(group);
    touch();
    weft_group_free(group);
    weft_ctx_free(cancelled);
    weft_sem_free(sem);
    weft_chan_free(chan);
    return err;
}

static void do_nothing(void *arg)
{
    (void)arg;
}

#define STEP(name, ...)    \
    static void name(void) \
    {                      \
        __VA_ARGS__;       \
    }
#define LATE(name, ...) STEP(name, await(2); __VA_ARGS__)
#define BUFFER ((char[sizeof item]){0})

STEP(nothing, (void)0)
STEP(yield, weft_yield())
STEP(allocate, weft_ctx_free(weft_ctx_with_timeout(cancelled, WEFT_SECOND)))
STEP(put, weft_chan_send(NULL, chan, item))
STEP(get, weft_chan_recv(NULL, chan, BUFFER))
STEP(put_and_get, put(), get())
STEP(put_by_select, weft_select(NULL, (weft_case[]){weft_case_send(chan, item)}, 1))
STEP(get_by_select, weft_select(NULL, (weft_case[]){weft_case_recv(chan, BUFFER)}, 1))
STEP(shut, weft_chan_close(chan))
STEP(lock, weft_mutex_lock(&mutex), weft_mutex_unlock(&mutex))
STEP(read_lock, weft_rwlock_read_lock(&rwlock), weft_rwlock_read_unlock(&rwlock))
STEP(write_lock, weft_rwlock_write_lock(&rwlock), weft_rwlock_write_unlock(&rwlock))
STEP(use_slot, weft_sem_acquire(NULL, sem, 1), weft_sem_release(sem, 1))
STEP(done, weft_waitgroup_done(&waitgroup))
STEP(wait_for_done, weft_waitgroup_wait(NULL, &waitgroup))
STEP(call_once, weft_once_call(&once, do_nothing, NULL))
STEP(cancel, weft_ctx_cancel(cancelled, 0))
STEP(wait_for_cancel, weft_ctx_wait(cancelled))
STEP(write_byte, weft_socket_write(NULL, near, "x", 1, NULL))
STEP(read_byte, weft_socket_read(NULL, far, BUFFER, sizeof item, &(size_t){0}))
STEP(hang_up, weft_socket_close(near))
STEP(use_other_connection, weft_socket_write(NULL, other_near, "x", 1, NULL),
     weft_socket_read(NULL, other_far, BUFFER, sizeof item, &(size_t){0}))
STEP(read_by_libc, weft_fd_wait(NULL, plain_end, WEFT_READABLE), recv(plain_end, BUFFER, sizeof item, 0))
STEP(write_to_libc, weft_socket_write(NULL, far, "x", 1, NULL))
STEP(write_by_libc, send(plain_end, "x", 1, 0))
STEP(lock_own, weft_mutex own = {0}; weft_mutex_lock(&own); weft_mutex_unlock(&own))
LATE(late_nothing, (void)0)
LATE(late_allocate, allocate())
LATE(late_put, put())
LATE(late_lock, lock())
LATE(late_read_lock, read_lock())
LATE(late_write_lock, write_lock())
LATE(late_use_slot, use_slot())
LATE(late_call_once, call_once())
LATE(late_use_other_connection, use_other_connection())

TASK(through_socket)
{
    weft_socket *listener;
    char address[WEFT_ADDRESS_SIZE];
    if (weft_socket_listen(NULL, "127.0.0.1:0", &listener) || weft_socket_local_address(listener, address) ||
        weft_socket_dial(NULL, address, &near) || weft_socket_accept(NULL, listener, &far) ||
        weft_socket_dial(NULL, address, &other_near) || weft_socket_accept(NULL, listener, &other_far))
        return 1;
    int err = both(NULL, arg);
    weft_socket_free(other_near);
    weft_socket_free(other_far);
    weft_socket_free(near);
    weft_socket_free(far);
    weft_socket_free(listener);
    return err;
}

/* A simulation has no descriptors. */
TASK(through_libc)
{
    int ends[2];
    int err = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) ? -errno : weft_socket_adopt(ends[0], &far);
    if (err)
        return err != -ENOTSUP;
    plain_end = ends[1];
    err = both(NULL, arg);
    weft_socket_free(far);
    close(plain_end);
    return err;
}

/* The sanitizer can miss two accesses at the very same moment, so these take turns. */
static void touch_in_turn(void)
{
    static atomic_int tickets;
    await(atomic_fetch_add_explicit(&tickets, 1, memory_order_relaxed));
    touch();
    advance();
}

TASK(toucher)
{
    touch_in_turn();
    return 0;
}

TASK(locks_own_mutex)
{
    lock_own();
    touch_in_turn();
    lock_own();
    return 0;
}

static __attribute__((noinline)) void fill(volatile char *bytes, size_t size)
{
    while (size--)
        bytes[size] = 1;
}

TASK(uses_own_things)
{
    static _Thread_local volatile int of_thread;
    char local[5000];
    fill(local, sizeof local);
    of_thread++;
    errno = 0;
    weft_yield();
    if (arg)
        weft_panic("as planned");
    return 0;
}

/* As OpenSSL does. The thread frees it when it ends. */
TASK(leaves_memory_to_thread)
{
    pthread_key_t key;
    return pthread_key_create(&key, free) || pthread_setspecific(key, malloc(1));
}

TASK(idles)
{
    if (arg)
        advance();
    return arg ? weft_waitgroup_wait(NULL, arg) : 0;
}

typedef struct crowd {
    weft_task *task;
    size_t count, limit;
} crowd;

TASK(in_group)
{
    const crowd *all = arg;
    weft_group *group = weft_group_new(NULL, all->limit);
    for (size_t i = 0; i < all->count; i++)
        weft_group_go(group, all->task, NULL);
    int err = weft_group_wait(group);
    weft_group_free(group);
    return err;
}

TASK(detached)
{
    for (int i = 0; i < 2; i++) {
        weft_go(NULL, ((crowd *)arg)->task, NULL);
        await(i + 1);
        weft_sleep(NULL, WEFT_MS);
    }
    return 0;
}

TASK(after_start)
{
    weft_group *group = weft_group_new(NULL, 0);
    weft_group_go(group, toucher, NULL);
    touch_in_turn();
    weft_group_go(group, idles, NULL);
    weft_group_free(group);
    return 0;
}

static void *make_state(void *user)
{
    (void)user;
    return calloc(1, sizeof(long));
}

static void free_state(void *state, void *user)
{
    (void)user;
    free(state);
}

static void ignore_panic(const char *message, void *arg, void *user)
{
    (void)message, (void)arg, (void)user;
}

TASK(uses_state)
{
    ++*(long *)weft_pool_worker_state();
    return uses_own_things(NULL, &once);
}

TASK(in_pool)
{
    const crowd *all = arg;
    weft_pool *pool = weft_pool_new(&(weft_pool_options){.workers = all->limit,
                                                         .worker_init = all->task == uses_state ? make_state : NULL,
                                                         .worker_destroy = free_state,
                                                         .on_panic = ignore_panic});
    for (size_t i = 0; i < all->count; i++)
        weft_pool_submit(NULL, pool, all->task, NULL);
    weft_pool_free(pool);
    return 0;
}

TASK(through_future)
{
    weft_pool *pool = weft_pool_new(NULL);
    weft_future *future;
    touch();
    int err = weft_run(NULL, toucher, NULL) || weft_pool_submit_future(NULL, pool, toucher, NULL, &future) ||
              weft_future_wait(NULL, future);
    touch();
    if (!err)
        weft_future_free(future);
    weft_pool_free(pool);
    return err;
}

static int touch_index(weft_ctx *ctx, size_t index, void *arg)
{
    (void)index;
    return toucher(ctx, arg);
}

TASK(in_loop)
{
    int err = weft_parallel_for(NULL, 2, ((crowd *)arg)->limit, touch_index, NULL);
    touch();
    return err;
}

static int touch_item(weft_ctx *ctx, weft_item *handled, void *user)
{
    (void)handled;
    return toucher(ctx, user);
}

TASK(in_queue)
{
    weft_queue_options options = {.handle = touch_item, .key_concurrency = ((crowd *)arg)->limit};
    weft_queue *queue = weft_queue_new(NULL, &options);
    touch();
    int err = weft_queue_add(NULL, queue, "key", NULL);
    err = err || weft_queue_add(NULL, queue, "key", NULL) || weft_queue_wait(NULL, queue);
    touch();
    weft_queue_free(queue);
    return err;
}

TASK(many_wait)
{
    weft_group *group = weft_group_new(NULL, 0);
    weft_waitgroup_add(&waitgroup, 1);
    for (size_t i = 0; i < ((crowd *)arg)->count; i++)
        weft_group_go(group, idles, &waitgroup);
    await((int)((crowd *)arg)->count);
    weft_waitgroup_done(&waitgroup);
    weft_group_free(group);
    return 0;
}

#define PAIR(give, take, capacity) \
    both, &(pair)                  \
    {                              \
        give, take, capacity       \
    }
#define CROWD(run, task, count, limit) \
    run, &(crowd)                      \
    {                                  \
        task, count, limit             \
    }

static const struct {
    const char *name;
    weft_task *task;
    void *arg;
} scenes[] = {
    {"racy_group", CROWD(in_group, toucher, 2, 0)},
    {"racy_group_with_room", CROWD(in_group, toucher, 2, 2)},
    {"racy_detached", CROWD(detached, toucher, 2, 0)},
    {"racy_reused_stack", CROWD(detached, locks_own_mutex, 2, 0)},
    {"racy_after_start", after_start, NULL},
    {"racy_pool", CROWD(in_pool, toucher, 2, 2)},
    {"racy_loop", CROWD(in_loop, NULL, 2, 0)},
    {"racy_queue", CROWD(in_queue, NULL, 2, 0)},
    {"racy_yield", PAIR(yield, yield, 0)},
    {"racy_sleep", PAIR(nothing, late_nothing, 0)},
    {"racy_contexts", PAIR(allocate, late_allocate, 0)},
    {"racy_two_senders", PAIR(put, late_put, 2)},
    {"racy_receive_before_buffered_send", PAIR(get, put, 1)},
    {"racy_readers", PAIR(read_lock, late_read_lock, 0)},
    {"racy_semaphore_with_room", PAIR(use_slot, late_use_slot, 2)},
    {"racy_two_connections", through_socket, &(pair){write_byte, late_use_other_connection, 0}},
    {"channel", PAIR(put, get, 0)},
    {"channel_backwards", PAIR(get, put, 0)},
    {"channel_with_buffer", PAIR(put, get, 3)},
    {"channel_as_lock", PAIR(put_and_get, late_put, 1)},
    {"channel_closed", PAIR(shut, get, 1)},
    {"select", PAIR(put_by_select, get_by_select, 1)},
    {"select_backwards", PAIR(get_by_select, put_by_select, 0)},
    {"mutex", PAIR(lock, late_lock, 0)},
    {"writer_after_reader", PAIR(read_lock, late_write_lock, 0)},
    {"reader_after_writer", PAIR(write_lock, late_read_lock, 0)},
    {"semaphore", PAIR(use_slot, late_use_slot, 1)},
    {"waitgroup", PAIR(done, wait_for_done, 0)},
    {"once", PAIR(call_once, late_call_once, 0)},
    {"cancellation", PAIR(cancel, wait_for_cancel, 0)},
    {"socket", through_socket, &(pair){write_byte, read_byte, 0}},
    {"socket_closed", through_socket, &(pair){hang_up, read_byte, 0}},
    {"socket_to_libc", through_libc, &(pair){write_to_libc, read_by_libc, 0}},
    {"socket_from_libc", through_libc, &(pair){write_by_libc, read_byte, 0}},
    {"future", through_future, NULL},
    {"group_of_one", CROWD(in_group, toucher, 20, 1)},
    {"pool_of_one", CROWD(in_pool, toucher, 20, 1)},
    {"loop_of_one", CROWD(in_loop, NULL, 2, 1)},
    {"key_of_one", CROWD(in_queue, NULL, 2, 1)},
    {"own_stacks_and_thread_locals", CROWD(in_group, uses_own_things, 20, 4)},
    {"worker_state_and_panics", CROWD(in_pool, uses_state, 20, 3)},
    {"thread_specific_data", leaves_memory_to_thread, NULL},
    {"long_million_tasks", CROWD(in_group, idles, 1000000, 0)},
    {"long_thousands_wait", CROWD(many_wait, NULL, 5000, 0)},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; i < sizeof scenes / sizeof scenes[0]; i++) {
        if (argc == 1)
            puts(scenes[i].name);
        else if (strcmp(argv[1], scenes[i].name) == 0)
            return argc > 2 ? weft_sim(scenes[i].task, scenes[i].arg, NULL) != 0
                            : weft_run(NULL, scenes[i].task, scenes[i].arg) || weft_shutdown(NULL);
    }
    return argc != 1;
}
