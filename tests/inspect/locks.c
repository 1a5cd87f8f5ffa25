/* What reports and dumps say about locks. The default report takes seconds, so each case packs in as much as it can. */
#include "output.h"
#include <dirent.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>

#define REPORT "weft: likely deadlock: "

/* Long enough for a report to come, or to come again. */
#define REPORT_TIME (4500 * WEFT_MS)

static weft_mutex left, right, inner, of_task, of_thread, slow, baton, of_workers[2];
static weft_rwlock table, upgraded, of_reader;
static weft_waitgroup all_hold, gate;

static void await_the_others(void)
{
    weft_waitgroup_done(&all_hold);
    EXPECT_OK(weft_waitgroup_wait(NULL, &all_hold));
}

TASK(lock_crosswise)
{
    weft_mutex_lock(arg);
    await_the_others();
    weft_mutex_lock(arg == &left ? &right : &left);
    return 0;
}

TASK(read_then_lock)
{
    weft_rwlock_read_lock(&table);
    await_the_others();
    weft_mutex_lock(&inner);
    return 0;
}

TASK(lock_then_write)
{
    weft_mutex_lock(&inner);
    await_the_others();
    weft_rwlock_write_lock(&table);
    return 0;
}

TASK(upgrade)
{
    weft_rwlock_read_lock(&upgraded);
    weft_rwlock_write_lock(&upgraded);
    return 0;
}

TASK(forget_to_unlock)
{
    weft_mutex_lock(arg);
    return 0;
}

TASK(forget_to_read_unlock)
{
    weft_rwlock_read_lock(arg);
    return 0;
}

TASK(pass_through)
{
    weft_mutex_lock(arg);
    weft_mutex_unlock(arg);
    return 0;
}

TASK(write_once)
{
    weft_rwlock_write_lock(arg);
    weft_rwlock_write_unlock(arg);
    return 0;
}

TASK(hold_until_the_gate_opens)
{
    weft_mutex_lock(arg);
    await_the_others();
    wait_at_gate(NULL, &gate);
    weft_mutex_unlock(arg);
    return 0;
}

TASK(keep_busy)
{
    while (weft_sleep(ctx, 20 * WEFT_MS) == 0)
        continue;
    return 0;
}

static void *lock_for_worker(void *mutex)
{
    weft_mutex_lock(mutex);
    return mutex;
}

static void unlock_for_worker(void *mutex, void *unused)
{
    (void)unused;
    weft_mutex_unlock(mutex);
}

/* Its one worker holds `mutex` for as long as it lives, and has done a job. */
static weft_pool *pool_that_holds(weft_mutex *mutex)
{
    weft_pool *pool = weft_pool_new(&(weft_pool_options){.workers = 1,
                                                         .idle_timeout = WEFT_FOREVER,
                                                         .worker_init = lock_for_worker,
                                                         .worker_destroy = unlock_for_worker,
                                                         .user = mutex});
    EXPECT_OK(weft_pool_submit(NULL, pool, do_nothing, NULL));
    EXPECT_OK(weft_pool_wait(NULL, pool));
    return pool;
}

SINGLE_TEST(cycles_are_reported_once_while_the_rest_runs_on)
{
    catch_errors();
    weft_time start = weft_now();
    weft_ctx *ctx = weft_ctx_new(NULL);
    EXPECT_OK(weft_go(ctx, keep_busy, NULL));
    weft_waitgroup_add(&all_hold, 4);
    start_named("Ann", lock_crosswise, &left);
    actor *thread = on_thread(NULL, lock_crosswise, &right);
    start_named("reader", read_then_lock, NULL);
    start_named("writer", lock_then_write, NULL);
    start_named("climber", upgrade, NULL);
    weft_pool *pool = pool_that_holds(&of_workers[0]);
    EXPECT_OK(weft_pool_submit(NULL, pool, forget_to_unlock, &of_workers[0]));
    EVENTUALLY(occurrences(errors(), REPORT));
    EXPECT_GE(weft_now() - start, 3 * WEFT_SECOND);
    EVENTUALLY(occurrences(errors(), REPORT) >= 4);
    EXPECT_OK(weft_sleep(NULL, REPORT_TIME));

    const char *text = release_errors();
    EXPECT_EQ(occurrences(text, REPORT "a cycle of mutexes: "), 2);
    EXPECT_EQ(occurrences(text, REPORT "a cycle of locks: "), 2);
    EXPECT_CONTAINS(text, "waits for the mutex right, held by thread ");
    EXPECT_CONTAINS(text, "waits for the read-write lock table, held by fiber ");
    expect_in_order(text, "\"climber\" waits for the read-write lock upgraded, held by fiber ", "\"climber\"\n", NULL);
    expect_in_order(text, "the mutex left is held by fiber ", "\"Ann\", which locked it in lock_crosswise()\n", NULL);
    EXPECT_LACKS(text, "keep_busy");

    weft_mutex_unlock(&left);
    weft_mutex_unlock(&right);
    weft_mutex_unlock(&inner);
    weft_rwlock_read_unlock(&table);
    weft_rwlock_read_unlock(&upgraded);
    weft_mutex_unlock(&of_workers[0]);
    weft_pool_free(pool);
    EXPECT_OK(join(thread));
    weft_ctx_free(ctx);
}

SINGLE_TEST(a_lock_whose_holder_has_ended_is_reported_once)
{
    catch_errors();
    close_gate(&gate);
    EXPECT_OK(weft_run(NULL, forget_to_unlock, &of_task));
    EXPECT_OK(join(on_thread(NULL, forget_to_unlock, &of_thread)));
    /* The reader that stays is not the one that the lock noted. */
    weft_rwlock_read_lock(&of_reader);
    EXPECT_OK(weft_run(NULL, forget_to_read_unlock, &of_reader));
    weft_rwlock_read_unlock(&of_reader);
    /* These take over the fibers of those that have ended. */
    for (int i = 0; i < 8; i++)
        EXPECT_OK(weft_go(NULL, wait_at_gate, &gate));
    for (int i = 0; i < 3; i++)
        EXPECT_OK(weft_go(NULL, pass_through, &of_task));
    EXPECT_OK(weft_go(NULL, pass_through, &of_thread));
    EXPECT_OK(weft_go(NULL, write_once, &of_reader));
    EVENTUALLY(occurrences(errors(), REPORT) >= 3);
    EXPECT_OK(weft_go(NULL, pass_through, &of_task));
    EXPECT_OK(weft_sleep(NULL, REPORT_TIME));

    const char *text = release_errors();
    EXPECT_EQ(occurrences(text, REPORT), 3);
    EXPECT_CONTAINS(text,
                    REPORT "the mutex of_task is held by a task that has ended, which locked it in forget_to_unlock()");
    EXPECT_CONTAINS(text, REPORT "the mutex of_thread is held by a thread that has ended");
    EXPECT_CONTAINS(text, REPORT "the read-write lock of_reader is held by a task that has ended");
    weft_mutex_unlock(&of_task);
    weft_mutex_unlock(&of_thread);
    weft_rwlock_read_unlock(&of_reader);
    weft_waitgroup_done(&gate);
}

TASK(read_unlock)
{
    weft_rwlock_read_unlock(arg);
    return 0;
}

/* `baton` serves as a semaphore: each task takes it and ends, and the main thread gives it back. `table` has a reader
 * that has ended, but another task has unlocked for it. Two workers outlive a job: one is idle, and one has another. */
SINGLE_TEST(long_waits_that_will_end_are_not_reported)
{
    enum { RUNNERS = 45, OTHERS = 6 };
    catch_errors();
    close_gate(&gate);
    weft_waitgroup_add(&all_hold, 2);
    EXPECT_OK(weft_go(NULL, hold_until_the_gate_opens, &slow));
    await_the_others();
    EXPECT_OK(weft_go(NULL, pass_through, &slow));
    EXPECT_OK(weft_run(NULL, forget_to_read_unlock, &table));
    weft_rwlock_read_lock(&table);
    EXPECT_OK(weft_run(NULL, read_unlock, &table));
    EXPECT_OK(weft_go(NULL, write_once, &table));
    weft_pool *pools[] = {pool_that_holds(&of_workers[0]), pool_that_holds(&of_workers[1])};
    EXPECT_OK(weft_pool_submit(NULL, pools[1], wait_at_gate, &gate));
    for (int i = 0; i < 2; i++)
        EXPECT_OK(weft_go(NULL, pass_through, &of_workers[i]));
    for (int i = 0; i < RUNNERS; i++)
        EXPECT_OK(weft_go(NULL, forget_to_unlock, &baton));
    for (size_t waiting = RUNNERS; waiting-- > 0;) {
        EVENTUALLY(weft_fiber_count() == waiting + OTHERS);
        EXPECT_OK(weft_sleep(NULL, REPORT_TIME / RUNNERS));
        weft_mutex_unlock(&baton);
    }
    EXPECT_STR(release_errors(), "");
    weft_rwlock_read_unlock(&table);
    weft_waitgroup_done(&gate);
    weft_pool_free(pools[0]);
    weft_pool_free(pools[1]);
}

/* The thread that forks has another id in the child. */
SINGLE_TEST(a_lock_that_is_held_over_a_fork_keeps_its_holder)
{
    catch_errors();
    weft_mutex_lock(&slow);
    pid_t child = fork();
    if (child == 0) {
        int err = weft_go(NULL, pass_through, &slow);
        _exit(err || weft_sleep(NULL, REPORT_TIME));
    }
    int status = -1;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
    EXPECT_STR(release_errors(), "");
    weft_mutex_unlock(&slow);
}

SINGLE_TEST(the_report_can_be_turned_off)
{
    EXPECT_OK(setenv("WEFT_DEBUG", "locks=off", 1));
    catch_errors();
    EXPECT_OK(weft_run(NULL, forget_to_unlock, &of_task));
    EXPECT_OK(weft_go(NULL, pass_through, &of_task));
    EXPECT_OK(weft_sleep(NULL, REPORT_TIME));
    EXPECT_STR(release_errors(), "");
    weft_mutex_unlock(&of_task);
}

/* How often the keeper has gone to sleep. */
static long keepers_naps(void)
{
    long naps = -1;
    DIR *threads = opendir("/proc/self/task");
    for (const struct dirent *entry; threads && (entry = readdir(threads));) {
        char line[300];
        (void)snprintf(line, sizeof line, "/proc/self/task/%s/status", entry->d_name);
        FILE *status = fopen(line, "r");
        bool is_keeper = status && fgets(line, sizeof line, status) && strstr(line, "weft-keeper");
        while (is_keeper && fgets(line, sizeof line, status))
            if (strncmp(line, "voluntary_ctxt_switches:", strlen("voluntary_ctxt_switches:")) == 0)
                naps = strtol(strchr(line, ':') + 1, NULL, 10);
        if (status)
            (void)fclose(status);
    }
    EXPECT(threads && closedir(threads) == 0);
    return naps;
}

static void *hold_until_the_keeper_is_dormant(void *unused)
{
    weft_mutex_lock(&of_thread);
    EXPECT_OK(weft_go(NULL, pass_through, &of_thread));
    long before, after = keepers_naps();
    for (int looks = 0; before = after, usleep(1500000), (after = keepers_naps()) != before || after < 0; looks++)
        EXPECT_LT(looks, 12);
    return unused;
}

SINGLE_TEST(a_wait_keeps_nobody_awake_until_its_holder_ends)
{
    catch_errors();
    pthread_t holder;
    EXPECT_OK(pthread_create(&holder, NULL, hold_until_the_keeper_is_dormant, NULL));
    EXPECT_OK(pthread_join(holder, NULL));
    /* Not with weft_sleep(), which might itself wake the keeper. */
    for (int looks = 0; !occurrences(errors(), REPORT); looks++)
        EXPECT(looks < 300 && usleep(100000) == 0);
    EXPECT_CONTAINS(release_errors(), "the mutex of_thread is held by a thread that has ended");
    weft_mutex_unlock(&of_thread);
}

TASK(write_until_the_gate_opens)
{
    weft_rwlock_write_lock(arg);
    await_the_others();
    wait_at_gate(NULL, &gate);
    weft_rwlock_write_unlock(arg);
    return 0;
}

THREAD_TEST(a_dump_names_the_holder_of_each_lock)
{
    close_gate(&gate);
    weft_waitgroup_add(&all_hold, 4);
    start_named("Ann", hold_until_the_gate_opens, &left);
    start_named("Bob", hold_until_the_gate_opens, &right);
    start_named("Cy", write_until_the_gate_opens, &table);
    await_the_others();
    start_named("", pass_through, &left);
    start_named("", pass_through, &right);
    start_named("", write_once, &table);
    dump_with("2 fibers wait to lock 2 mutexes");
    const char *text = dump_with("\"Cy\", which locked it in write_until_the_gate_opens()\n");
    EXPECT_CONTAINS(text, "  the read-write lock table is held by fiber ");
    EXPECT_CONTAINS(text, "  the mutex left is held by fiber ");
    EXPECT_CONTAINS(text, "    weft_mutex_lock (");
    EXPECT_CONTAINS(text, "    weft_rwlock_write_lock (");
    EXPECT_CONTAINS(text, "\"Ann\", which locked it in hold_until_the_gate_opens()\n");
    EXPECT_CONTAINS(text, "\"Bob\", which locked it in hold_until_the_gate_opens()\n");
    weft_waitgroup_done(&gate);
}
