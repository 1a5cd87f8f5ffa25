/* The scheduler as a whole. It starts on first use. A child that is forked while it runs may only call exec. */
#ifndef WEFT_RUNTIME_H
#define WEFT_RUNTIME_H

#include <weft/error.h>

/** Zero means the default. Work that waits for one of the two limits is reported on standard error. Without them, tasks
 *  start ever more slowly once 2,048 fibers are blocked or 256 preempted, but they always start. */
typedef struct weft_config {
    size_t stack_size;  /**< Of a task that names none; rounded as in weft_task_options. Default 256 KiB. */
    int procs;          /**< As weft_set_procs(). Default: WEFT_PROCS, or else what the container allows. */
    int max_threads;    /**< Threads beyond one a processor, for blocked and preempted fibers. Default: no limit. */
    int max_preempted;  /**< With this many fibers preempted, queued tasks wait until one ends. Default: no limit. */
    int preempt_signal; /**< Default SIGURG. Signals that weft did not ask for go to the earlier handler. */
    bool no_preemption; /**< A fiber then keeps its processor until it waits, yields or blocks. */
    uint64_t reserved[12];
} weft_config;

/** Sets the configuration for the next start. Call it first: even weft_procs() starts the runtime.
 *  Returns 0, -EINVAL, or -EBUSY if the runtime is running. */
WEFT_API int weft_configure(const weft_config *config);

/** How many fibers can run at the same moment. */
WEFT_API int weft_procs(void);

/** Sets that number, also under load; 0 returns to following the container. Never waits.
 *  Returns 0, or -EINVAL unless 0 <= n <= 1024. */
WEFT_API int weft_set_procs(int n);

/** Waits until every task has ended, then joins the runtime's threads and frees its memory. No other thread may use
 *  weft meanwhile; a later call starts it again. Exiting without it is fine.
 *  Returns 0, the context's error, WEFT_EDEADLOCK from a fiber, or -EBUSY while a connection, a hook, a trace, a
 *  running timer, or a context with a pending deadline or signals exists. A deadline that `ctx` was made with does not
 *  count, and a success cancels such a `ctx`. Listeners stay usable, also in a child that is forked afterwards. Free
 *  pools first: idle workers count as tasks. */
WEFT_API int weft_shutdown(weft_ctx *ctx);

/** Announces a call that may block: the fiber's processor goes to other work at once, rather than when the runtime
 *  notices. Never waits. Pairs nest. The fiber keeps its thread in both calls and between them. They keep errno too,
 *  and do nothing on a plain thread. */
WEFT_API void weft_blocking_begin(void);

/** Ends that section, and waits for a processor. */
WEFT_API void weft_blocking_end(void);

/** Gives the calling fiber its thread to itself until weft_unpin() or the end of the task, for libraries that keep
 *  thread-local state. Its waits then cost a thread switch. Never waits. Pairs nest, and do nothing on a plain
 *  thread. */
WEFT_API void weft_pin(void);
WEFT_API void weft_unpin(void);

#endif
