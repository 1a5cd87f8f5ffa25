/* weft_sim(): its options, its thread, and naming the seed that failed. */
#include "inspect/leak_sanitizer.h"
#include "os/report.h"
#include "os/signals.h"
#include "sched/overflow.h"
#include "sched/runtime.h"
#include "sim/run.h"
#include <stdlib.h>
#include <string.h>
#include <weft/runtime.h>

enum { DEFAULT_PROCS = 4 }; /* fixed, so that a seed replays on any machine */

static void run_all(weft__thread *thread)
{
    weft__simulator *sim = WEFT__CONTAINER_OF(thread, weft__simulator, thread);
    for (size_t run = 0; run < sim->options.runs && !sim->result; run++)
        weft__sim_run_once(sim, sim->options.seed + run);
    if (sim->result)
        weft__warn("the simulation failed with seed %llu: %s (%d)", (unsigned long long)sim->net.simulation.seed,
                   weft_strerror(sim->result), sim->result);
}

static void *thread_main(void *thread)
{
    weft__thread_run(thread, run_all);
    /* Twice, as the keeper would in two rounds: there may be no keeper. */
    weft__stacks_trim();
    weft__stacks_trim();
    return NULL;
}

static weft__shared_signal abort_signal;

static void on_abort(int number, siginfo_t *info, void *context)
{
    weft__name_failed_seed();
    if (!weft__signal_pass_on(&abort_signal, info, context)) {
        weft__signal_restore(&abort_signal);
        (void)raise(number);
    }
}

/* While any simulation runs, a failed assertion or a fault says which seed it was. */
static void count_simulations(int change)
{
    static weft__spinlock lock;
    static int running;
    weft__enter_and_lock(&lock);
    running += change;
    if (running) {
        weft__signal_install(&abort_signal, SIGABRT, on_abort);
        weft__overflow_reports_start();
    } else {
        weft__signal_restore(&abort_signal);
    }
    weft__unlock_and_leave(&lock);
}

static int run_on_new_thread(weft__simulator *sim)
{
    pthread_t handle;
    weft__show_roots_at_exit();
    weft__look_for_cxx();
    count_simulations(1);
    weft_blocking_begin();
    int error = pthread_create(&handle, NULL, thread_main, &sim->thread);
    if (!error)
        pthread_join(handle, NULL);
    weft_blocking_end();
    count_simulations(-1);
    return error ? -error : sim->result;
}

static bool is_share(double share)
{
    return share >= 0 && share <= 1;
}

static bool are_valid(const weft_sim_options *options)
{
    return options->procs >= 0 && options->procs <= WEFT__MAX_PROCS && options->time_limit >= 0 &&
           options->max_delay >= 0 && is_share(options->datagram_loss) && is_share(options->datagram_reorder);
}

int weft_sim(weft_task *task, void *arg, const weft_sim_options *options)
{
    weft__refuse_after_fork();
    if (options && !are_valid(options))
        return -EINVAL;
    weft__simulator *sim = aligned_alloc(_Alignof(weft__simulator), sizeof *sim);
    if (!sim)
        return -ENOMEM;
    memset(sim, 0, sizeof *sim);
    if (options)
        sim->options = *options;
    sim->options.runs += !sim->options.runs;
    if (!sim->options.procs)
        sim->options.procs = DEFAULT_PROCS;
    sim->first_task = (weft__task){
        weft__sim_first_task, task, NULL, arg, __builtin_return_address(0), .stack_order = weft__default_stack_order};
    sim->thread.proc = &sim->proc;
    sim->thread.simulation = &sim->net.simulation;
    sim->proc.owner = &sim->thread;

    int result = run_on_new_thread(sim);
    weft__run_queue_shrink(&sim->proc.queue, 0);
    free(sim->candidates);
    free(sim);
    return result;
}
