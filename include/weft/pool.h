/* A pool is a lasting limit on how many independent tasks run at once. Workers take them in the order accepted,
 * and their results are dropped unless they have a future. */
#ifndef WEFT_POOL_H
#define WEFT_POOL_H

#include <weft/time.h>

typedef struct weft_pool weft_pool;

/** Zero means the default, as does a negative duration. The callbacks run on a worker, and may wait. */
typedef struct weft_pool_options {
    size_t workers;               /**< Tasks that run at once. Default: weft_procs(). */
    size_t queue;                 /**< Accepted tasks that may wait for a worker. Default none; SIZE_MAX: any. */
    size_t max_blocked;           /**< Submitters that may wait; one more gets WEFT_EFULL. Default: any. */
    weft_duration submit_timeout; /**< A submit that has waited this long gets WEFT_EFULL. Default: none. */
    weft_duration task_timeout;   /**< A deadline on each task's context, counted from its start. Default: none. */
    weft_duration idle_timeout;   /**< How long an idle worker keeps its state. Default 10 s; or WEFT_FOREVER. */
    size_t stack_size;            /**< Of each worker, as in weft_task_options. */
    const char *name;             /**< Of each task, for diagnostics. Copied, and cut to 63 bytes. */

    /** Gets a panic's message and the task's `arg`, after its clean-ups. Default: a line on standard error. */
    void (*on_panic)(const char *message, void *arg, void *user);
    /** Makes a worker's state, such as a connection, before its first task. Tasks run even if it returns NULL. */
    void *(*worker_init)(void *user);
    /** Destroys that state when the worker expires, or when the pool shrinks or closes. */
    void (*worker_destroy)(void *state, void *user);
    void *user; /**< Passed to the callbacks. */
    uint64_t reserved[8];
} weft_pool_options;

typedef struct weft_pool_counters {
    size_t limit;       /**< The current `workers` setting. */
    size_t workers;     /**< Workers that exist now, idle ones included. */
    size_t running;     /**< Tasks that have started and not ended. */
    size_t queued;      /**< Tasks that are accepted and have not started. */
    size_t blocked;     /**< Submitters that are waiting. */
    uint64_t accepted;  /**< Tasks accepted so far. */
    uint64_t refused;   /**< Submissions that failed, for any reason. */
    uint64_t completed; /**< Tasks that have ended, in any way. */
    uint64_t failed;    /**< Of those, the ones whose result was not 0, panics included. */
    uint64_t panicked;  /**< Of those, the ones that panicked. */
    uint64_t reserved[6];
} weft_pool_counters;

/** An open pool; workers are made as tasks need them. Returns NULL without memory, or if `stack_size` is too large. */
WEFT_API weft_pool *weft_pool_new(const weft_pool_options *options);

/** Hands over `task(ctx, arg)`, waiting for a worker or a place in the queue. The task keeps `ctx` alive. One of the
 *  pool's own tasks never waits here, nor does a task of a group that it made: theirs is queued past the bound.
 *  Returns 0, or a refusal: the context's error, WEFT_ECLOSED, WEFT_EFULL or -ENOMEM. */
WEFT_API int weft_pool_submit(weft_ctx *ctx, weft_pool *pool, weft_task *task, void *arg);

/** The same without waiting: WEFT_EAGAIN if the pool is full. */
WEFT_API int weft_pool_try_submit(weft_ctx *ctx, weft_pool *pool, weft_task *task, void *arg);

/** Changes the limit. Never waits: growing admits blocked submitters, and shrinking lets running tasks finish.
 *  Returns 0, or -EINVAL for no workers. */
WEFT_API int weft_pool_resize(weft_pool *pool, size_t workers);

/** Refuses new tasks, and fails blocked submitters with WEFT_ECLOSED. Accepted tasks still run. Never waits. */
WEFT_API void weft_pool_close(weft_pool *pool);

/** Accepts tasks again after weft_pool_close(). Never waits. */
WEFT_API void weft_pool_reopen(weft_pool *pool);

/** Waits until no accepted task is unfinished; the pool may be open or closed.
 *  Returns 0, the context's error, or WEFT_EDEADLOCK to one of the pool's own tasks. */
WEFT_API int weft_pool_wait(weft_ctx *ctx, weft_pool *pool);

/** Closes the pool, waits for its tasks and workers, and frees it. Aborts if one of its tasks is the caller. */
WEFT_API void weft_pool_free(weft_pool *pool);

/** What `worker_init` returned for the worker that runs the calling task; NULL outside a pool's task. Borrowed. */
WEFT_API void *weft_pool_worker_state(void);

/** Fills `*counters`. Never waits. */
WEFT_API void weft_pool_get_counters(weft_pool *pool, weft_pool_counters *counters);

#endif
