/* The simulator is another scheduler for the same fibers: one thread with a private processor, which switches to the
 * scheduler stack after every turn. There it moves the run queue into `candidates`, and picks the next fiber or task
 * from those at random. */
#ifndef WEFT_SIM_RUN_H
#define WEFT_SIM_RUN_H

#include "sched/sched.h"
#include "simnet/simnet.h"

/* A fiber, or else a task. */
typedef struct weft__candidate {
    weft__fiber *fiber;
    weft__task task;
    uint32_t host; /* of the task */
} weft__candidate;

typedef struct weft__simulator {
    weft__thread thread;
    weft__proc proc;
    weft__simnet net;
    weft__task first_task;
    weft_sim_options options;
    weft__candidate *candidates;
    size_t count, capacity;
    size_t live; /* fibers that have started and not finished */
    bool first_has_ended;
    int result;
} weft__simulator;

/* The `main` of `first_task`. */
void weft__sim_first_task(const weft__task *task);

/* On the simulator's thread, on the scheduler stack. Sets `result`. */
void weft__sim_run_once(weft__simulator *sim, uint64_t seed);

#endif
