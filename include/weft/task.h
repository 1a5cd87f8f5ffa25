/* Running tasks on fibers. An accepted task runs exactly once, even if its context is cancelled before it starts;
 * a refused one never runs. */
#ifndef WEFT_TASK_H
#define WEFT_TASK_H

#include <weft/error.h>

/** Zero means the default. */
typedef struct weft_task_options {
    const char *name;  /**< For diagnostics. Copied, and cut to 63 bytes. */
    size_t stack_size; /**< Rounded up to a power of two, from 16 KiB or a page to 1 GiB. Default: weft_config's. */
    uint64_t reserved[6];
} weft_task_options;

/** Runs `task(ctx, arg)` on a new fiber, and waits until it has ended, whatever happens to `ctx` meanwhile.
 *  Called from a fiber, it starts the task ahead of other waiting work.
 *  Returns the task's result, WEFT_EPANIC, or a refusal: the context's error or -ENOMEM. */
WEFT_API int weft_run(weft_ctx *ctx, weft_task *task, void *arg);

/** Starts `task(ctx, arg)` on a new fiber, and drops its result. Never waits. The task keeps `ctx` alive.
 *  Returns 0, or a refusal: the context's error or -ENOMEM. */
WEFT_API int weft_go(weft_ctx *ctx, weft_task *task, void *arg);

/** weft_run() and weft_go() with options. They also refuse a stack size past the limit, with -EINVAL. */
WEFT_API int weft_run_with(weft_ctx *ctx, weft_task *task, void *arg, const weft_task_options *options);
WEFT_API int weft_go_with(weft_ctx *ctx, weft_task *task, void *arg, const weft_task_options *options);

/** Lets others run first. The caller may continue on another thread. */
WEFT_API void weft_yield(void);

/** How many of your tasks are accepted and unfinished, those of groups and pools included. */
WEFT_API size_t weft_fiber_count(void);

/** The running task's name, valid until it ends, or "" if it has none. */
WEFT_API const char *weft_task_name(void);

/** Arranges for `cleanup(arg)` to run when the calling task returns or panics, the latest first. Outside a task it
 *  runs when the thread ends, but not at exit() or the return from main(). After a return the task's local variables
 *  are gone, so `arg` must not point to one. Returns 0, or -ENOMEM (the clean-up will not run). */
WEFT_API int weft_defer(void (*cleanup)(void *arg), void *arg);

/** Runs the calling task's clean-ups, and then leaves it as longjmp() would: no C++ destructor runs and no lock is
 *  released. weft_run(), groups, pools and queues report WEFT_EPANIC; anywhere else the process aborts. The message
 *  goes to standard error, or to a pool's `on_panic`. */
WEFT_API void weft_panic(const char *format, ...) __attribute__((__noreturn__, __format__(__printf__, 1, 2)));

/** Names a variable of which each task, and each thread outside a task, has its own. Its address is the key,
 *  so define it statically. */
typedef struct weft_local {
    void (*destroy)(void *value); /**< Optional: gets a value other than NULL when its task or thread ends. */
    uint64_t reserved[3];
} weft_local;

/** The caller's value, which is NULL until it is set. */
WEFT_API void *weft_local_get(const weft_local *local);

/** Replaces the caller's value, without destroying the old one. Returns 0 or -ENOMEM. */
WEFT_API int weft_local_set(const weft_local *local, void *value);

#endif
