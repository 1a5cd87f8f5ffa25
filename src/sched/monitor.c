#include "sched/monitor.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/report.h"
#include "sched/blocking.h"
#include "sched/limits.h"
#include "sched/poller.h"
#include "sched/preempt.h"
#include "sched/procs.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include "sched/wake.h"
#include <string.h>
#include <sys/prctl.h>
#include <sys/timerfd.h>
#include <unistd.h>
#include <weft/error.h>

/* Blocking calls come in bursts, so the ticks are short after one. The longest tick bounds how late timers and
 * descriptors are while all processors are busy. */
#define SHORTEST_TICK (20 * WEFT_US)
#define LONGEST_TICK WEFT_MS
/* How long a fiber may run while others wait; the kernel's next tick comes on top. FIRST_SLICE is long enough that
 * ordinary requests are never preempted. A fiber that was preempted before gets HURRIED_SLICE if a woken fiber or work
 * from outside waits, and otherwise LONG_SLICE, which saves switches of threads. */
#define FIRST_SLICE (5 * WEFT_MS)
#define HURRIED_SLICE WEFT_MS
#define LONG_SLICE (10 * WEFT_MS)
enum { IDLE_TICKS = 4 }; /* before it sleeps, so that a load that comes and goes need not wake it each time */

/* What a processor's thread was doing at earlier ticks. */
typedef struct proc_sample {
    weft__thread *owner;
    unsigned turn;
    weft_time turn_began;
    weft_time sampled_at; /* 0 without a sample */
    weft_duration cpu_time;
} proc_sample;

static proc_sample samples[WEFT__MAX_PROCS];
static int timer;
static _Atomic bool asleep;

void weft__monitor_start(void)
{
    timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (timer < 0)
        weft__fatal("cannot start: the monitor needs a descriptor: %s", weft_strerror(-errno));
}

void weft__monitor_stop(void)
{
    close(timer);
}

static _Noreturn void report_closed_timer(void)
{
    weft__fatal("the program closed the monitor's descriptor (%d)", timer);
}

static void set_timer(weft_duration delay)
{
    if (timerfd_settime(timer, 0, &(struct itimerspec){.it_value = weft__timespec(delay)}, NULL) != 0)
        report_closed_timer();
}

static void wait_for_timer(void)
{
    uint64_t expiries;
    if (read(timer, &expiries, sizeof expiries) < 0 && errno != EINTR)
        report_closed_timer();
}

void weft__monitor_wake(void)
{
    if (asleep && atomic_exchange(&asleep, false))
        set_timer(1);
}

void weft__monitor_wake_after(weft_duration delay)
{
    set_timer(delay);
    /* This may have overwritten the timer that weft__monitor_wake() set. That call clears `asleep` first. */
    if (!asleep)
        set_timer(1);
}

bool weft__monitor_sleeps(void)
{
    return asleep;
}

/* Whether the kernel has the thread waiting for a CPU, as under a quota. Another thread would only wait beside it. */
static bool is_runnable(pid_t id)
{
    char path[40] = "/proc/self/task/";
    char *end = path + strlen(path);
    for (pid_t rest = id; rest; rest /= 10)
        end++;
    memcpy(end, "/stat", sizeof "/stat");
    for (pid_t rest = id; rest; rest /= 10)
        *--end = (char)('0' + rest % 10);

    char text[64];
    weft__read_file(path, text, sizeof text);
    const char *name_end = strrchr(text, ')');
    return name_end && strncmp(name_end, ") R", 3) == 0;
}

/* Whether the thread spent most of the time since the last sample asleep in the user's code, and still is. */
static bool is_blocked(proc_sample *seen, weft_time now)
{
    weft__thread *thread = seen->owner;
    weft_duration cpu_time = weft__clock_read(thread->cpu_clock);
    bool mostly_off_cpu = seen->sampled_at && cpu_time - seen->cpu_time < (now - seen->sampled_at) / 2;
    seen->cpu_time = cpu_time;
    seen->sampled_at = now;
    return mostly_off_cpu && !weft__is_inside(thread) && !is_runnable(thread->id);
}

typedef struct demand {
    bool shared; /* something waits that any processor should take up */
    bool local;  /* something waits behind another processor's fiber */
} demand;

static demand survey(void)
{
    demand found = {.shared = weft__runnable(&weft__sched.global) || weft__sched.returning_count};
    for (int i = 0, count = weft__sched.procs_used; i < count; i++)
        if (weft__runnable(&weft__procs[i].queue))
            *(weft__procs[i].owner ? &found.local : &found.shared) = true;
    return found;
}

/* True if it took the processor from a blocked thread. */
static bool check_proc(weft__proc *proc, proc_sample *seen, demand waiting, weft_time now)
{
    weft__thread *owner = proc->owner;
    unsigned turn = owner ? weft__load_relaxed(&owner->turns) : 0;
    if (owner != seen->owner)
        *seen = (proc_sample){.owner = owner, .turn = turn, .turn_began = now};
    if (!owner)
        return false;
    if (turn != seen->turn) {
        seen->turn = turn;
        seen->turn_began = now;
    }
    weft__store_relaxed(&proc->until_checks, 0);

    bool has_held = weft__sched.held_count != 0;
    if (!waiting.shared && !waiting.local && !has_held) {
        seen->sampled_at = 0;
        return false;
    }
    if (is_blocked(seen, now) && weft__hand_off(proc, owner)) {
        weft__note_blocking(proc);
        weft__arm_preempt_timer(owner);
        return true;
    }
    bool urgent = waiting.shared || weft__load_relaxed(&proc->queue.fiber_count);
    weft_duration slice = turn != owner->resumed_turn ? FIRST_SLICE : urgent ? HURRIED_SLICE : LONG_SLICE;
    if ((urgent || has_held || weft__runnable(&proc->queue)) && now - seen->turn_began >= slice) {
        owner->overdue_turn = turn;
        /* A thread that the system has refused a preemption timer cannot be stopped, so it runs on without a processor.
         */
        if (!weft__arm_preempt_timer(owner) && !weft__config.no_preemption)
            weft__hand_off(proc, owner);
    }
    return false;
}

/* True if it found a blocked thread. */
static bool tick(void)
{
    weft_time now = weft__clock();
    weft__limits_tick(now);
    if (weft__sched.held_count || weft__sched.returning_count)
        weft__resume_waiting_thread(now);
    /* An idle processor takes up whatever waits, unless it is itself waiting for a thread. */
    if (weft__idle_procs() && !weft__thread_is_wanted())
        return false;
    weft__all_timers_fire(now);
    weft__poll_if_stale(now, LONGEST_TICK / 2);
    demand waiting = survey();
    bool found_blocked = false;
    for (int i = 0, count = weft__sched.procs; i < count; i++)
        found_blocked |= check_proc(&weft__procs[i], &samples[i], waiting, now);
    return found_blocked;
}

static bool is_needed(void)
{
    return weft__all_procs_busy() || weft__thread_is_wanted() || weft__sched.held_count ||
           weft__sched.returning_count || weft__sched.tasks_paused;
}

void *weft__monitor_main(void *unused)
{
    weft__race_hide();
    pthread_setname_np(pthread_self(), "weft-monitor");
    prctl(PR_SET_TIMERSLACK, SHORTEST_TICK / 4);
    weft_duration pause = LONGEST_TICK;
    for (int idle_ticks = IDLE_TICKS; !weft__sched.stopping;) {
        idle_ticks = is_needed() ? 0 : idle_ticks + 1;
        if (idle_ticks > IDLE_TICKS) {
            /* Sequentially consistent: either this sees the change, or weft__monitor_wake() after it sees the flag. */
            asleep = true;
            if (!is_needed() && !weft__sched.stopping)
                wait_for_timer();
            asleep = false;
            idle_ticks = IDLE_TICKS; /* tick once, and sleep again unless it is still needed then */
            pause = LONGEST_TICK;
        }
        weft__wake_deferred_searcher();
        weft__thread_sleep(pause);
        pause = tick() ? SHORTEST_TICK : weft__earlier_of(pause + pause / 4, LONGEST_TICK);
    }
    memset(samples, 0, sizeof samples);
    weft__race_show();
    return unused;
}
