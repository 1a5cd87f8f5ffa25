/* The parts that weft-posix is built from, for making other blocking calls and locks behave as well on fibers. */
#ifndef WEFT_BLOCKING_H
#define WEFT_BLOCKING_H

#include <weft/fd.h>

/** What a system call that blocks would hold up. */
typedef enum weft_caller {
    WEFT_CALLER_FIBER,  /**< A fiber and its processor: announce the call with weft_blocking_begin(). */
    WEFT_CALLER_THREAD, /**< Only a plain thread, or a fiber that has announced it already. */
    WEFT_CALLER_RUNTIME /**< The scheduler, a simulation or weft_interruptible(): make the call, and nothing else. */
} weft_caller;

/** Says which of them is calling. Never waits, keeps errno, and is safe in a signal handler. */
WEFT_API weft_caller weft_get_caller(void);

/** What dumps say that the call waits for. Zero means the default: "in a system call". */
typedef struct weft_interruptible_options {
    int fd;      /**< The descriptor, if `events` is set. */
    int events;  /**< WEFT_READABLE, WEFT_WRITABLE or both. */
    bool sleeps; /**< It waits only for time to pass, so it is never reported as stuck. */
    uint64_t reserved[4];
} weft_interruptible_options;

/** Runs `call(ctx, arg)` on the caller's thread, even if `ctx` has ended, and returns its result with its errno. From
 *  the end of `ctx` until `call` returns, the thread gets weft_interrupt_signal() every millisecond, so that a system
 *  call such as flock() or waitpid() fails with EINTR. `call` must then return. It must not wait in weft, panic, throw
 *  or jump out. This does not announce the call, and in a simulation it interrupts nothing. */
WEFT_API int weft_interruptible(weft_ctx *ctx, weft_task *call, void *arg, const weft_interruptible_options *options);

/** The signal for that: the highest real-time one up to SIGRTMAX - 3 that had no handler when it was first needed.
 *  If the program takes it later, weft moves to another. weft_interruptible() unblocks it for the time of the call. */
WEFT_API int weft_interrupt_signal(void);

/** Tell weft that the caller has taken or released a lock that belongs to its thread. While a task holds any, it keeps
 *  its thread as if it were pinned. They cost a few instructions, never wait, keep errno, and do nothing on a plain
 *  thread or for a release that has no match. */
WEFT_API void weft_thread_lock_taken(void);
WEFT_API void weft_thread_lock_released(void);

#endif
