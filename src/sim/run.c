/* One run of a simulation. */
#include "sim/run.h"
#include "inspect/hang_report.h"
#include "os/clock.h"
#include "os/report.h"
#include "sync/scope.h"
#include <stdlib.h>
#include <unistd.h>

#define FIRST_MOMENT (1000 * WEFT_SECOND) /* far from 0, which often stands for no time */

static void add_candidate(weft__simulator *sim, weft__candidate added)
{
    if (sim->count == sim->capacity) {
        sim->capacity = 2 * sim->capacity + 64;
        sim->candidates =
            realloc(sim->candidates, sim->capacity * sizeof added); /* NOLINT(bugprone-suspicious-realloc-usage) */
        if (!sim->candidates)
            weft__fatal("out of memory in a simulation");
    }
    sim->candidates[sim->count++] = added;
}

/* The new tasks belong to `host`. */
static void collect(weft__simulator *sim, uint32_t host)
{
    weft__run_queue *queue = &sim->proc.queue;
    for (weft__fiber *fiber; (fiber = weft__run_queue_pop_fiber(queue));) {
        if (fiber->simulation != &sim->net.simulation)
            weft__fatal("a simulated task woke a fiber outside its simulation; they must share no object");
        add_candidate(sim, (weft__candidate){.fiber = fiber});
    }
    while (weft__run_queue_task_is_next(queue)) {
        weft__candidate next = {.host = host};
        weft__run_queue_pop_task(queue, &next.task);
        add_candidate(sim, next);
    }
}

static void run_fiber(weft__simulator *sim, weft__fiber *fiber)
{
    weft__store_relaxed(&sim->proc.until_checks, 0);
    weft__run_fiber(&sim->thread, fiber);
    sim->live -= fiber->finished;
}

/* Returns the host whose turn it was. */
static uint32_t run_one(weft__simulator *sim)
{
    weft__candidate *drawn = &sim->candidates[weft__random_below((uint32_t)sim->count)];
    weft__fiber *fiber = drawn->fiber;
    if (!fiber) {
        fiber = weft__fiber_for(&sim->thread, &drawn->task);
        if (!fiber)
            weft__fatal("out of memory for a stack in a simulation");
        fiber->host = drawn->host;
        sim->live++;
    }
    *drawn = sim->candidates[--sim->count];
    run_fiber(sim, fiber);
    return fiber->host;
}

/* The earliest among these siblings and below that would change anything. A ticker that nobody reads would otherwise
 * keep a run alive for ever. The recursion is as deep as there are such tickers. */
static weft_time next_effective(weft__deadline *sibling) /* NOLINT(misc-no-recursion) */
{
    weft_time next = WEFT_FOREVER;
    for (; sibling; sibling = sibling->next) {
        weft__timer *timer = WEFT__CONTAINER_OF(sibling, weft__timer, in_heap);
        bool futile = timer->is_futile && timer->is_futile(timer);
        next = weft__earlier_of(next, futile ? next_effective(sibling->child) : sibling->when);
    }
    return next;
}

/* Returns true if it was the time limit that ended the run. */
static bool run_until_idle(weft__simulator *sim)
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
    weft__simulator *sim = arg;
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
static void abandon_the_rest(weft__simulator *sim)
{
    sim->net.simulation.switch_one_in = 0;
    weft__stacks_freeze();
    weft__stacks_each(give_up_on, sim);
    weft__stacks_unfreeze();
    for (weft__fiber *fiber; (fiber = weft__run_queue_pop_fiber(&sim->proc.queue));)
        run_fiber(sim, fiber);
}

static void run_first_task(void *arg)
{
    const weft__task *task = arg;
    weft__race_acquire(weft__simulated()); /* the caller, and the earlier runs */
    weft__scope scope;
    weft__landing landing;
    weft__scope_init(&scope, NULL, NULL);
    landing.quiet = false;
    weft__count_task(true);
    int result = weft__scope_catch(&scope, &landing, task->function, NULL, task->arg);
    weft__count_task(false);
    weft__simulator *sim = WEFT__CONTAINER_OF(weft__self(), weft__simulator, thread);
    sim->first_has_ended = true;
    if (!sim->net.failure)
        sim->net.failure = result;
}

void weft__sim_first_task(const weft__task *task)
{
    weft__race_run(task->site, run_first_task, (void *)task);
}

void weft__sim_run_once(weft__simulator *sim, uint64_t seed)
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

    add_candidate(sim, (weft__candidate){.task = sim->first_task});
    bool out_of_time = run_until_idle(sim);
    sim->result = sim->net.failure;
    if (sim->live && !(out_of_time && sim->first_has_ended)) {
        report_the_rest(out_of_time ? "time limit" : "deadlock");
        sim->result = sim->result ? sim->result : out_of_time ? WEFT_EDEADLINE : WEFT_EDEADLOCK;
    }
    bool discards = sim->live != 0;
    if (discards)
        abandon_the_rest(sim);
    weft__simnet_end(&sim->net, discards);
    collect(sim, 0); /* the hooks that this has set off, whose owners are gone */
    sim->count = 0;
    while (sim->proc.timers.pending.first)
        weft__timer_stop(WEFT__CONTAINER_OF(sim->proc.timers.pending.first, weft__timer, in_heap));
    weft__trim_fiber_cache(thread, 0);
}
