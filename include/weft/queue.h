/* A work queue runs a handler on items that may fail, be throttled, and lead to more items. Each item has a key, such
 * as a host. Keys take turns, each within limits of its own, so a slow or throttled key holds up no other.
 *
 * Every accepted item gets exactly one final callback. Keys are strings, which are copied; NULL stands for "".
 * A key without items is forgotten, once its pause and rate no longer bind and, if it has slowed down, a minute has
 * passed. That never delays the queue's end. */
#ifndef WEFT_QUEUE_H
#define WEFT_QUEUE_H

#include <weft/time.h>

typedef struct weft_queue weft_queue;

/** An item as the callbacks see it. It belongs to the queue, and is valid until the callback returns. */
typedef struct weft_item {
    weft_queue *queue;
    const char *key;
    void *arg;         /**< As given to weft_queue_add(). */
    unsigned attempts; /**< Used so far, the running one included. 0 in a final callback if it ended before one. */
    uint64_t reserved[4];
} weft_item;

/** Zero means the default. Both callbacks run on the queue's fibers, up to `concurrency` at once, and may wait. */
typedef struct weft_queue_options {
    /** Required. Its result ends the item (0 is done, anything else failed, a panic is WEFT_EPANIC), unless it has
     *  given one of the verdicts below. `ctx` ends with the queue's. */
    int (*handle)(weft_ctx *ctx, weft_item *item, void *user);
    /** The final callback, and the place to free `item->arg`. After a cancellation, items that are left get the
     *  context's error without being handled. */
    void (*finish)(const weft_item *item, int result, void *user);
    void *user; /**< Passed to the callbacks. */

    size_t concurrency;     /**< Items that run at once. Default 64. */
    size_t key_concurrency; /**< The same for each key. Default: `concurrency`. */
    double rate;            /**< Calls of `handle` a second, retries included, evenly spaced. Default: any. */
    double key_rate;        /**< The same for each key. */
    size_t capacity;        /**< With this many items unfinished, an add from outside waits. Default: any. */

    unsigned attempts;         /**< For each item, the first included. Default 4. */
    weft_duration backoff;     /**< Before the first retry, and doubling; jitter takes off up to half. Default 0.5 s. */
    weft_duration max_backoff; /**< Where the doubling stops. Default 30 s. */
    weft_duration patience;    /**< How long a key may throttle without serving an item. Default 10 minutes. */

    size_t stack_size; /**< Of the callbacks, as in weft_task_options. */
    const char *name;  /**< Of the queue's fibers, for diagnostics. Copied, and cut to 63 bytes. */

    size_t group_concurrency; /**< Items that run at once in each group of keys. Default: `concurrency`. */
    /** For keys that may hang. If not 0, keys get equal time in slots, not equal turns. A key earns its concurrency by
     *  items that succeed, and runs more only while half of the slots are free. The same holds within each group. */
    uint64_t share_by_time;
    uint64_t reserved[6];
} weft_queue_options;

typedef struct weft_queue_counters {
    size_t pending;        /**< Items that wait for their turn, or for their final callback. */
    size_t delayed;        /**< Items that wait out a backoff. */
    size_t running;        /**< Items that are in a callback. */
    size_t keys;           /**< Keys in memory. */
    size_t throttled_keys; /**< Of those, the ones that are paused or have slowed down. */
    uint64_t accepted;     /**< Items accepted so far. */
    uint64_t completed;    /**< Items whose final callback has returned. */
    uint64_t failed;       /**< Of those, the ones whose result was not 0. */
    uint64_t retries;      /**< Times that an item used an attempt and got another. */
    uint64_t throttles;    /**< Times that a handler reported throttling. */
    uint64_t reserved[6];
} weft_queue_counters;

typedef struct weft_key_state {
    size_t waiting;      /**< Items that are pending or delayed. */
    size_t running;      /**< Items that are being handled. */
    size_t concurrency;  /**< The limit that holds now. */
    double rate;         /**< The same; 0 if there is none. */
    weft_duration pause; /**< What is left of a pause. */
    uint64_t reserved[4];
} weft_key_state;

/** An open queue, which is cancelled with `parent`. Returns NULL without memory or `handle`, or if a rate or a
 *  duration is negative or `stack_size` too large. */
WEFT_API weft_queue *weft_queue_new(weft_ctx *parent, const weft_queue_options *options);

/** Adds an item behind the others of `key`, waiting while the queue is at its capacity. `ctx` bounds only that wait.
 *  The queue's own callbacks never wait here, and may also add to a closed queue; so may their helper tasks, by
 *  passing the handler's context or one below it.
 *  Returns 0, or a refusal (`arg` stays the caller's): the error of either context, WEFT_ECLOSED or -ENOMEM. */
WEFT_API int weft_queue_add(weft_ctx *ctx, weft_queue *queue, const char *key, void *arg);

/** The same without waiting: WEFT_EAGAIN if the queue is at its capacity. */
WEFT_API int weft_queue_try_add(weft_queue *queue, const char *key, void *arg);

/** As weft_queue_try_add(), but ahead of the other items of `key`. */
WEFT_API int weft_queue_add_ahead(weft_queue *queue, const char *key, void *arg);

/** Changes the queue's `rate`; 0 lifts it. What is left of the present interval shrinks or grows in proportion, so
 *  changing it often gains no start. Never waits. Returns 0, or -EINVAL for a negative rate. */
WEFT_API int weft_queue_set_rate(weft_queue *queue, double rate);

/** Refuses adds from outside, also those that are waiting. Accepted items go on. Never waits. */
WEFT_API void weft_queue_close(weft_queue *queue);

/** Waits until every accepted item has had its final callback; if the queue is closed, that is its end.
 *  Returns 0, the error of `ctx`, the error of the queue's context if that is cancelled (all items have ended then
 *  too), or WEFT_EDEADLOCK to one of the queue's own callbacks. */
WEFT_API int weft_queue_wait(weft_ctx *ctx, weft_queue *queue);

/** Cancels the queue, waits for the final callbacks, and frees it. Aborts if one of its callbacks is the caller. */
WEFT_API void weft_queue_free(weft_queue *queue);

/* Verdicts, for a handler to end with: `return weft_item_retry(item, error);`. None waits, and the last one holds. */

/** Uses an attempt, and asks for another after a backoff. If none is left, the item ends with `error`.
 *  Returns `error`. */
WEFT_API int weft_item_retry(weft_item *item, int error);

/** Reports that the key refused this item for the item's own sake. It is weft_item_retry() with `delay` before the
 *  backoff. The key does not slow down, but its group does if many of its keys refuse. Returns `error`. */
WEFT_API int weft_item_defer(weft_item *item, int error, weft_duration delay);

/** Reports that the key refused the item because it gets too many. The key pauses for `pause`, which is 0 if it named
 *  no time; its limits settle near what it allows, and recover later. The item runs again and uses no attempt, but:
 *  - if it keeps being refused while the key's other items are served, this counts as weft_item_retry();
 *  - if the key will have served nothing for longer than `patience`, this counts as weft_queue_drop_key(),
 *    also for items that are added while more than `patience` is left of the pause.
 *  Returns `error`. */
WEFT_API int weft_item_throttled(weft_item *item, int error, weft_duration pause);

/** Continues the same attempt under `key`, which may be the same, ahead of its other items and within its limits:
 *  for a redirect. Ending loops is up to the handler. Returns 0, or -ENOMEM, which is no verdict. */
WEFT_API int weft_item_move(weft_item *item, const char *key);

/* Steering one key, from a callback or from outside. None of these waits. */

/** Ends the key's present items with `error`: those that wait, and those that are running if they ask to run again.
 *  Their final callbacks follow on the queue's fibers, whatever the key's limits. Later adds are not affected. */
WEFT_API void weft_queue_drop_key(weft_queue *queue, const char *key, int error);

/** Starts no item of `key` for `pause` from now; a longer pause stands. Returns 0 or -ENOMEM. */
WEFT_API int weft_queue_pause_key(weft_queue *queue, const char *key, weft_duration pause);

/** Gives `key` a rate in place of `key_rate`, counted from its latest start. The key stays in memory until a rate of
 *  0 undoes this. Returns 0, -ENOMEM, or -EINVAL for a negative rate. */
WEFT_API int weft_queue_set_key_rate(weft_queue *queue, const char *key, double rate);

/** Lets at most `concurrency` items of `key` run at once, within `key_concurrency`. The key stays in memory until a
 *  concurrency of 0 undoes this. Returns 0 or -ENOMEM. */
WEFT_API int weft_queue_set_key_concurrency(weft_queue *queue, const char *key, size_t concurrency);

/** Puts `key` in a group, such as the address that several hosts share. The keys of a group take turns within
 *  `group_concurrency`, and slow down together when many of them refuse. The key stays in memory until a NULL group
 *  undoes this. Returns 0 or -ENOMEM. */
WEFT_API int weft_queue_set_key_group(weft_queue *queue, const char *key, const char *group);

/* Looking on. None of these waits. */

/** Fills `*counters`. */
WEFT_API void weft_queue_get_counters(weft_queue *queue, weft_queue_counters *counters);

/** Fills `*state`. A key that is not in memory has the state of a new one. */
WEFT_API void weft_queue_get_key(weft_queue *queue, const char *key, weft_key_state *state);

/** Calls `visit` for each key that is paused or has slowed down, the earliest first, until it returns false. The queue
 *  stands still meanwhile, so `visit` must be quick and must not call it. */
WEFT_API void weft_queue_each_throttled(weft_queue *queue,
                                        bool (*visit)(const char *key, const weft_key_state *state, void *arg),
                                        void *arg);

#endif
