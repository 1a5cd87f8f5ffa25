#include "sched/preempt.h"
#include "os/clock.h"
#include "os/report.h"
#include "os/signals.h"
#include "sched/procs.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include <weft/error.h>

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

/* Relative, and long enough not to have passed when the call returns: that would send the signal from outside. */
#define TIMER_DELAY (100 * WEFT_US)

static weft__shared_signal preemption;

static void set_timer(weft__thread *thread, weft_duration delay)
{
    int saved = errno;
    /* It repeats, because the first signal may find the thread inside the runtime. */
    struct itimerspec setting = {.it_value = weft__timespec(delay), .it_interval = weft__timespec(delay)};
    timer_settime(thread->preempt_timer, 0, &setting, NULL);
    errno = saved;
}

bool weft__arm_preempt_timer(weft__thread *thread)
{
    weft__spin_lock(&thread->timer_lock);
    if (thread->has_timer && !thread->timer_armed)
        set_timer(thread, TIMER_DELAY);
    bool is_set = thread->timer_armed = thread->has_timer;
    weft__spin_unlock(&thread->timer_lock);
    return is_set;
}

static void disarm_timer(weft__thread *thread)
{
    weft__spin_lock(&thread->timer_lock);
    set_timer(thread, 0);
    thread->timer_armed = false;
    weft__spin_unlock(&thread->timer_lock);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)number;
    if (info->si_code != SI_TIMER || info->si_value.sival_ptr != &preemption) {
        weft__signal_pass_on(&preemption, info, context);
        return;
    }
    weft__thread *thread = weft__self();
    if (!thread || weft__is_inside(thread))
        return;
    int saved = errno;
    weft__race_hide_handler();
    weft__enter();
    /* Clear first: whoever changes what is tested below sets the preemption timer afterwards. */
    disarm_timer(thread);
    thread->paused_at = weft__registers_at_signal(context);
    thread->paused = true;
    while (thread->pause_requested)
        weft__thread_sleep(TIMER_DELAY);
    if (weft__has_proc(thread)) {
        if (weft__load_relaxed(&thread->turns) == thread->overdue_turn)
            weft__wait_for_proc(thread, WEFT__HELD);
    } else if (!weft__load_relaxed(&thread->fiber)->blocking) {
        weft__wait_for_proc(thread, WEFT__RETURNING);
    }
    thread->paused = false;
    weft__leave();
    weft__race_show_handler();
    errno = saved;
}

void weft__preempt_timer_create(weft__thread *thread)
{
    if (weft__config.no_preemption)
        return;
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID,
        .sigev_signo = weft__config.preempt_signal,
        .sigev_value.sival_ptr = &preemption,
    };
    event.sigev_notify_thread_id = thread->id;
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &thread->preempt_timer) != 0) {
        static _Atomic bool warned;
        if (!atomic_exchange(&warned, true))
            weft__warn("cannot make a thread's preemption timer: %s; fibers that keep such a thread busy will run "
                       "beside the others, so raise ulimit -i",
                       weft_strerror(-errno));
        return;
    }
    weft__spin_lock(&thread->timer_lock);
    thread->has_timer = true;
    weft__spin_unlock(&thread->timer_lock);
}

void weft__preempt_timer_destroy(weft__thread *thread)
{
    weft__spin_lock(&thread->timer_lock);
    if (thread->has_timer)
        timer_delete(thread->preempt_timer);
    thread->has_timer = thread->timer_armed = false;
    weft__spin_unlock(&thread->timer_lock);
}

void weft__preemption_start(void)
{
    if (!weft__config.no_preemption)
        weft__signal_install(&preemption, weft__config.preempt_signal, on_signal);
}

void weft__preemption_stop(void)
{
    weft__signal_restore(&preemption);
}
