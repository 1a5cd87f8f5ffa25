/* What the runtime is doing, and what its container allows. */
#ifndef WEFT_STATS_H
#define WEFT_STATS_H

#include <weft/time.h>

/** The CPU limits of this process, as the kernel reports them at the time of the call. */
typedef struct weft_cpu_stats {
    int cpus;                     /**< In the affinity mask. */
    int allowed_procs;            /**< The processor count that follows from `cpus` and the quota. */
    weft_duration quota, period;  /**< The tightest quota of the cgroup and its ancestors; both 0 without one. */
    uint64_t periods;             /**< nr_periods of the group with that quota. */
    uint64_t throttled_periods;   /**< Its nr_throttled. */
    weft_duration throttled_time; /**< How long it has been throttled in all. */
    char quota_file[512];         /**< Where the quota came from, cut to fit; "" without one. */
    uint64_t reserved[8];
} weft_cpu_stats;

/** What work can be waiting for, apart from a processor. */
typedef enum weft_limit {
    WEFT_LIMIT_NONE,
    WEFT_LIMIT_THROTTLE,     /**< Tasks start slowly, because very many fibers are blocked or preempted. */
    WEFT_LIMIT_SYSTEM,       /**< The system refuses another thread. */
    WEFT_LIMIT_MAX_THREADS,  /**< weft_config's `max_threads`. */
    WEFT_LIMIT_MAX_PREEMPTED /**< weft_config's `max_preempted`. */
} weft_limit;

/** Approximate while tasks run. Totals count from the runtime's start. */
typedef struct weft_stats {
    int procs;                /**< As weft_procs(). */
    bool procs_fixed;         /**< Set by WEFT_PROCS or a call, and so not following the container. */
    size_t idle_procs;        /**< Processors that no thread holds. */
    size_t threads;           /**< Threads that run fibers. They include the next four. */
    size_t idle_threads;      /**< Asleep for lack of work. */
    size_t searching_threads; /**< Looking for work. */
    size_t blocked_threads;   /**< With a fiber and no processor: in a blocking call, or pinned and waiting. */
    size_t held_threads;      /**< Keeping a preempted fiber. */
    size_t fibers;            /**< As weft_fiber_count(). */
    size_t global_queue;      /**< Fibers and tasks that wait in the global queue. */
    size_t local_queues;      /**< And in the processors' own. */
    size_t stacks;            /**< In use, or cached by a thread. */
    size_t unguarded_stacks;  /**< Of those, the ones that have only a canary, on kernels before 6.13. */
    uint64_t steals;          /**< Times that a processor took work from another. */
    uint64_t preemptions;     /**< Times that a running fiber was stopped. */
    uint64_t handoffs;        /**< Times that a blocked thread gave up or lost its processor. */
    weft_cpu_stats cpu;
    weft_limit limit;         /**< The one that work is waiting for now. */
    uint64_t limit_hits;      /**< Times that work ran into a limit of the system's or of weft_config. */
    uint64_t thread_refusals; /**< Times that the system refused a thread. */
    uint64_t reserved[13];
} weft_stats;

/** Fills `*stats`. It reads a few small files, so call it now and then rather than for every request. */
WEFT_API void weft_get_stats(weft_stats *stats);

/** Stores the lengths of up to `n` processors' queues. Never waits. Returns the number of processors. */
WEFT_API size_t weft_get_queue_lengths(size_t *lengths, size_t n);

/** The same numbers in Prometheus's text format, for the caller to free(); NULL without memory. */
WEFT_API char *weft_metrics_text(void);

#endif
