/* The simulator is another scheduler for the same fibers: a thread with a private processor, to which every turn
 * comes home. There it empties the run queue into a bag, and draws the next fiber or task from that. */
#include "inspect/hang_report.h"
#include "inspect/leak_sanitizer.h"
#include "os/clock.h"
#include "os/report.h"
#include "os/signals.h"
#include "sched/overflow.h"
#include "sched/runtime.h"
#include "sched/sched.h"
#include "simnet/simnet.h"
#include "sync/scope.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/error.h>
#include <weft/runtime.h>
#include <weft/sim.h>

#define FIRST_MOMENT (1000 * WEFT_SECOND)
enum { DEFAULT_PROCS = 4 };

/* A fiber, or else a task. */
typedef struct candidate {
    weft__fiber *fiber;
    weft__task task;
    uint32_t host; /* of the task */
} candidate;

typedef struct simulator {
    weft__thread thread;
    weft__proc proc;
    weft__simnet net;
    weft__task first_task;
    weft_sim_options options;
    candidate *bag;
    size_t count, capacity;
    size_t live; /* fibers that have started and not finished */
    bool first_has_ended;
    int result;
} simulator;

static void add_candidate(simulator *sim, candidate added)
{
    if (sim->count == sim->capacity) {
        sim->capacity = 2 * sim->capacity + 64;
        sim->bag = realloc(sim->bag, sim->capacity * sizeof added); /* NOLINT(bugprone-suspicious-realloc-usage) */
        if (!sim->bag)
            weft__fatal("out of memory in a simulation");
    }
    sim->bag[sim->count++] = added;
}

/* The new tasks belong to `host`. */
static void collect(simulator *sim, uint32_t host)
{
    weft__run_queue *queue = &sim->proc.queue;
    for (weft__fiber *fiber; (fiber = weft__run_queue_pop_fiber(queue));) {
        if (fiber->simulation != &sim->net.simulation)
            weft__fatal("a simulated task woke a fiber outside its simulation; they must share no object");
        add_candidate(sim, (candidate){.fiber = fiber});
    }
    while (weft__run_queue_task_is_next(queue)) {
        candidate next = {.host = host};
        weft__run_queue_pop_task(queue, &next.task);
        add_candidate(sim, next);
    }
}

static void run_fiber(simulator *sim, weft__fiber *fiber)
{
    weft__store_relaxed(&sim->proc.until_chores, 0);
    weft__run_from_home(&sim->thread, fiber);
    sim->live -= fiber->finished;
}

/* Returns the host whose turn it was. */
static uint32_t run_one(simulator *sim)
{
    candidate *drawn = &sim->bag[weft__random_below((uint32_t)sim->count)];
    weft__fiber *fiber = drawn->fiber;
    if (!fiber) {
        fiber = weft__fiber_for(&sim->thread, &drawn->task);
        if (!fiber)
            weft__fatal("out of memory for a stack in a simulation");
        fiber->host = drawn->host;
        sim->live++;
    }
    *drawn = sim->bag[--sim->count];
    run_fiber(sim, fiber);
    return fiber->host;
}

/* The earliest among these siblings and below that would change anything. A ticker that nobody reads would otherwise
 * keep a run alive for ever. The recursion is as deep as there are such tickers. */
static weft_time next_effective(weft__deadline *sibling) /* NOLINT(misc-no-recursion) */
{
    weft_time next = WEFT_FOREVER;
    for (; sibling; sibling = sibling->next) {
        weft__timer *timer = WEFT__OWNER(sibling, weft__timer, in_heap);
        bool futile = timer->is_futile && timer->is_futile(timer);
        next = weft__earlier_of(next, futile ? next_effective(sibling->child) : sibling->when);
    }
    return next;
}

/* Returns true if it was the time limit that ended the run. */
static bool run_until_still(simulator *sim)
{
    weft_time end = sim->options.time_limit ? weft__later(FIRST_MOMENT, sim->options.time_limit) : WEFT_FOREVER;
    for (uint32_t host = 0;;) {
        weft__timers_fire(&sim->proc.timers, sim->net.simulation.now);
        collect(sim, host);
        if (sim->count) {
            host = run_one(sim);
            continue;
        }
        host = 0;
        weft_time next = next_effective(sim->proc.timers.pending.first);
        if (next == WEFT_FOREVER)
            return false;
        sim->net.simulation.now = weft__earlier_of(next, end);
        if (next > end)
            return true;
    }
}

static void give_up_on(const weft__stack *stack, void *arg)
{
    simulator *sim = arg;
    weft__fiber *fiber = weft__fiber_on(stack);
    if (weft__racy_load((uintptr_t)&fiber->simulation) == (uintptr_t)&sim->net.simulation && !fiber->finished &&
        weft__claim(fiber->waiter))
        weft__wake(fiber->waiter, WEFT__ABANDONED);
}

static void report_the_rest(const char *heading)
{
    weft__text text = {0};
    weft__print_all_waits(&text, heading);
    weft__print(&text, "\n");
    weft__text_finish(&text, STDERR_FILENO);
}

/* Has each fiber that still waits leave its queues, so that the objects stay usable. */
static void abandon_the_rest(simulator *sim)
{
    sim->net.simulation.switch_one_in = 0;
    weft__stacks_freeze();
    weft__stacks_each(give_up_on, sim);
    weft__stacks_unfreeze();
    for (weft__fiber *fiber; (fiber = weft__run_queue_pop_fiber(&sim->proc.queue));)
        run_fiber(sim, fiber);
}

static void first_task_main(const weft__task *task)
{
    weft__scope scope;
    weft__landing landing;
    weft__scope_init(&scope, NULL, NULL);
    landing.quiet = false;
    weft__count_task(true);
    int result = weft__scope_catch(&scope, &landing, task->function, NULL, task->arg);
    weft__count_task(false);
    simulator *sim = WEFT__OWNER(weft__self(), simulator, thread);
    sim->first_has_ended = true;
    if (!sim->net.failure)
        sim->net.failure = result;
}

static void run_once(simulator *sim, uint64_t seed)
{
    /* Some races need a switch at every step, and others a long undisturbed stretch. */
    static const uint32_t switch_odds[] = {1, 1, 2, 4, 16, 64};
    weft__thread *thread = &sim->thread;
    thread->random = seed * UINT64_C(0xd6e8feb86659fd93);
    thread->accepted = thread->ended = 0;
    sim->first_has_ended = false;
    weft__simnet_begin(&sim->net, &sim->options);
    sim->net.simulation.now = FIRST_MOMENT;
    sim->net.simulation.seed = seed;
    sim->net.simulation.procs = sim->options.procs;
    sim->net.simulation.switch_one_in = switch_odds[weft__random_below(sizeof switch_odds / sizeof switch_odds[0])];
    sim->proc.queue.order.until_choice = WEFT__OLDEST_TASK_EVERY;

    add_candidate(sim, (candidate){.task = sim->first_task});
    bool out_of_time = run_until_still(sim);
    sim->result = sim->net.failure;
    if (sim->live && !(out_of_time && sim->first_has_ended)) {
        report_the_rest(out_of_time ? "time limit" : "deadlock");
        sim->result = sim->result ? sim->result : out_of_time ? WEFT_EDEADLINE : WEFT_EDEADLOCK;
    }
    if (sim->live)
        abandon_the_rest(sim);
    weft__simnet_end(&sim->net);
    collect(sim, 0); /* the hooks that this has set off, whose owners are gone */
    sim->count = 0;
    while (sim->proc.timers.pending.first)
        weft__timer_stop(WEFT__OWNER(sim->proc.timers.pending.first, weft__timer, in_heap));
    weft__trim_fiber_cache(thread, 0);
}

static void run_all(weft__thread *thread)
{
    simulator *sim = WEFT__OWNER(thread, simulator, thread);
    for (size_t run = 0; run < sim->options.runs && !sim->result; run++)
        run_once(sim, sim->options.seed + run);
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

static weft__shared_signal abortion;

static void on_abort(int number, siginfo_t *info, void *context)
{
    weft__name_failed_seed();
    if (!weft__signal_pass_on(&abortion, info, context)) {
        weft__signal_restore(&abortion);
        (void)raise(number);
    }
}

/* While any simulation runs, a failed assertion or a fault says which seed it was. */
static void count_simulations(int change)
{
    static weft__lock lock;
    static int running;
    weft__acquire(&lock);
    running += change;
    if (running) {
        weft__signal_install(&abortion, SIGABRT, on_abort);
        weft__overflow_reports_start();
    } else {
        weft__signal_restore(&abortion);
    }
    weft__release(&lock);
}

static int run_on_new_thread(simulator *sim)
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
    simulator *sim = aligned_alloc(_Alignof(simulator), sizeof *sim);
    if (!sim)
        return -ENOMEM;
    memset(sim, 0, sizeof *sim);
    if (options)
        sim->options = *options;
    sim->options.runs += !sim->options.runs;
    if (!sim->options.procs)
        sim->options.procs = DEFAULT_PROCS;
    sim->first_task = (weft__task){
        first_task_main, task, NULL, arg, __builtin_return_address(0), .stack_order = weft__default_stack_order};
    sim->thread.proc = &sim->proc;
    sim->thread.simulation = &sim->net.simulation;
    sim->proc.owner = &sim->thread;

    int result = run_on_new_thread(sim);
    weft__run_queue_shrink(&sim->proc.queue, 0);
    free(sim->bag);
    free(sim);
    return result;
}
