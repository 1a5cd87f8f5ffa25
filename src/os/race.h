/* What a program's ThreadSanitizer is told when the library was built without it. Otherwise all of this does nothing.
 *
 * Each task runs as a *sanitizer thread*: the sanitizer takes it for a thread of its own. One task *follows* another if
 * the other released an address that the first acquired later. This is the sanitizer's "happens before", and nothing
 * else orders tasks. It cannot see the library's atomics, so the code that keeps each promise of order states it
 * through this header. It does see the library's calls to libc, so those are *hidden* where they would order tasks or
 * cause reports. All that a thread of the runtime does outside a task is hidden. */
#ifndef WEFT_OS_RACE_H
#define WEFT_OS_RACE_H

#include "os/cpu.h"
#include "os/unseen.h"
#include <stdbool.h>
#include <stdint.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __tsan_acquire(void *address) __attribute__((weak));
void __tsan_release(void *address) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */

#define WEFT__IF_TSAN(call) (weft__tsan_active() ? (call) : (void)0)

/* What came before a release comes before what follows a later acquire. Freeing the address forgets its releases. */
#define weft__race_release(address) WEFT__IF_TSAN(__tsan_release((void *)(address)))
#define weft__race_acquire(address) WEFT__IF_TSAN(__tsan_acquire((void *)(address)))

/* Between these, which nest and may span a wait, the caller's accesses are not checked and its calls order nothing. */
#define weft__race_hide() WEFT__IF_TSAN(weft__race_change_hiding(1))
#define weft__race_show() WEFT__IF_TSAN(weft__race_change_hiding(-1))
void weft__race_change_hiding(int change) WEFT__COLD;

/* The same for a signal handler, which the sanitizer starts with nothing hidden. */
#define weft__race_hide_handler() WEFT__IF_TSAN(weft__race_set_ignoring(true))
#define weft__race_show_handler() WEFT__IF_TSAN(weft__race_set_ignoring(false))
void weft__race_set_ignoring(bool ignores) WEFT__COLD;

/* The sanitizer delays a signal until the interrupted code next calls libc or does an atomic operation. This call has
 * the same effect. Make it before a task stops, and after a system call that the sanitizer cannot see. */
void weft__race_take_signals(void) WEFT__COLD;

/* A release that counts while the caller is hidden. */
void weft__race_release_while_hidden(const void *address) WEFT__COLD;

/* free() for an object that a woken caller has yet to acquire. */
#define weft__race_free(object) (weft__tsan_active() ? weft__race_free_later(object) : free(object))
void weft__race_free_later(void *object) WEFT__COLD;

/* A limit of N orders its users as a channel of that capacity would: taking number K + N follows return number K.
 * Zeroed is ready for use. */
typedef struct weft__race_slots {
    uint64_t taken, returned, acquired;
    char addresses[16]; /* one for each return, in turn */
} weft__race_slots;

void weft__race_take_slots(weft__race_slots *slots, size_t count, size_t limit) WEFT__COLD;
void weft__race_return_slots(weft__race_slots *slots, size_t count) WEFT__COLD;

/* Addresses for things that have a name but come and go. Names may share one. */
typedef struct weft__race_names {
    char addresses[127];
} weft__race_names;

const void *weft__race_address_for(const weft__race_names *names, const char *name) WEFT__COLD;

/* A token is an address that was released once, to be acquired by whoever ends up with it. It lets a third party put
 * two tasks in order, as a channel does. The first function gives the caller a token. The second frees the token that
 * the caller has by then, and first acquires it if asked to. The third returns where the caller's token is kept; NULL
 * there is no token. */
void weft__race_release_token(void) WEFT__COLD;
void weft__race_acquire_token(bool acquires) WEFT__COLD;
void **weft__race_own_token(void) WEFT__COLD;

/* On a fiber: calls `body`, which must return, as a new sanitizer thread that follows nothing. Reports name `site` as
 * its start.
 */
void weft__race_run_tsan(const void *site, void (*body)(void *arg), void *arg) WEFT__COLD;

WEFT__INLINE void weft__race_run(const void *site, void (*body)(void *arg), void *arg)
{
    if (weft__tsan_active())
        weft__race_run_tsan(site, body, arg);
    else
        body(arg);
}

/* Around the life of a thread of the runtime. Each sanitizer thread that ends on it releases `ends`. */
void weft__race_thread_begins(const void *ends) WEFT__COLD;
void weft__race_thread_ends(void) WEFT__COLD;

/* Hides the rest of the thread's life, in which destructors free what tasks have left in its variables. */
void weft__race_hide_exit(void) WEFT__COLD;

/* Drops the sanitizer threads that were kept for reuse, which the sanitizer would count as threads at a fork. */
void weft__race_drop_retired(void) WEFT__COLD;

/* For switch.c: before each switch, and for a coroutine that will not run again. */
struct weft__coroutine;
void weft__race_switch_to(struct weft__coroutine *coroutine);
void weft__race_abandon(struct weft__coroutine *coroutine);

#endif
