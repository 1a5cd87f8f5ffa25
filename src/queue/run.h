/* A work queue is a state machine (state.h) behind a mutex. Whoever unlocks it while an entry may start also starts a
 * worker fiber, which runs entries while there are any and then ends. A dispatcher fiber does the same when time or a
 * cancellation makes an entry ready. */
#ifndef WEFT_QUEUE_RUN_H
#define WEFT_QUEUE_RUN_H

#include "queue/state.h"
#include "sched/fiber.h"
#include <weft/lock.h>
#include <weft/task.h>
#include <weft/waitgroup.h>

struct weft_queue {
    weft_ctx *ctx;
    const void *site; /* the code that made it */
    int stack_order;
    char name[WEFT__NAME_SIZE];
    weft_waitgroup fibers;

    weft_mutex mutex; /* guards the rest */
    weft__queue_state state;
    bool closed;
    bool starting;              /* a worker is on its way, and will start the next if need be */
    weft_time dispatcher_wakes; /* when it will next wake by itself; 0 if it is about to */
    weft_cond due, room, empty;
    size_t waiters; /* on the last two */

    weft__race_slots order; /* see call_tsan() */
    weft__race_names keys, groups;
};

/* Unlocks, and does nothing else. The mutex promises users no order, so callers hide from ThreadSanitizer while they
 * hold it (os/race.h), and this ends that. */
void weft__queue_unlock_only(weft_queue *queue);

/* Unlocks after a change to the state, and sees to it that what is due gets done. */
void weft__queue_unlock(weft_queue *queue);

/* Starts the dispatcher. Returns 0, -ENOMEM or -EINVAL. */
int weft__queue_start(weft_queue *queue);

/* Whether the caller is one of the queue's callbacks. */
bool weft__queue_is_caller(const weft_queue *queue);

#endif
