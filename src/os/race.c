#include "os/race.h"
#include "os/coroutine.h"
#include "os/report.h"
#include <alloca.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__tsan_get_current_fiber(void) __attribute__((weak));
void __tsan_destroy_fiber(void *fiber) __attribute__((weak));
void __tsan_switch_to_fiber(void *fiber, unsigned flags) __attribute__((weak));
void __tsan_set_fiber_name(void *fiber, const char *name) __attribute__((weak));
void __tsan_func_entry(void *caller) __attribute__((weak));
void __tsan_func_exit(void) __attribute__((weak));
unsigned char __tsan_atomic8_load(const volatile void *address, int order) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */
void AnnotateBenignRaceSized(const char *file, int line, const volatile void *address, size_t size, const char *why)
    __attribute__((weak));

enum { WITHOUT_ORDER = 1 /* the flag of a switch */ };

/* A sanitizer thread is costly to make, so they are reused. But a task that gets a used one follows the task that had
 * it, which would hide a race between the two. So one is reused only after REUSE_DISTANCE others have ended. LATE_FREES
 * is how many later objects are freed before one whose free was delayed. */
enum { REUSE_DISTANCE = 128, MOST_RETIRED = 192, LATE_FREES = 1024 };

typedef struct weft__tsan_thread {
    void *fiber; /* the sanitizer's */
    const void *site;
    struct weft__tsan_thread *outer; /* in which it was called, on the same coroutine */
    int hidden;
    void *token;
} tsan_thread;

typedef struct thread_state {
    tsan_thread own;            /* stands in where there is no other */
    weft__coroutine *coroutine; /* the running one; NULL on a plain thread */
    const void *ends;           /* NULL on a plain thread */
} thread_state;

/* For all below, and for slots. The sanitizer holds signals back until a call to libc, so no holder is preempted. */
static atomic_flag busy = ATOMIC_FLAG_INIT;
static tsan_thread *retired[MOST_RETIRED]; /* the oldest first */
static size_t retired_count;
static void *unfreed[LATE_FREES];
static size_t late_frees;

static void lock(void)
{
    while (atomic_flag_test_and_set(&busy))
        sched_yield();
}

static void unlock(void)
{
    atomic_flag_clear(&busy);
}

/* The assembly keeps callers from reusing the result after a switch. */
static WEFT__NOINLINE thread_state *this_thread(void)
{
    static _Thread_local thread_state state __attribute__((tls_model("initial-exec")));
    __asm__ volatile("");
    return &state;
}

static tsan_thread *current(void)
{
    thread_state *thread = this_thread();
    return thread->coroutine && thread->coroutine->tsan_thread ? thread->coroutine->tsan_thread : &thread->own;
}

/* Fibers share that sanitizer thread, so it stays hidden whatever they ask. */
static bool is_outside_tasks(void)
{
    return this_thread()->ends && current() == &this_thread()->own;
}

void weft__race_set_ignoring(bool ignores)
{
    if (ignores) {
        AnnotateIgnoreReadsBegin(NULL, 0);
        AnnotateIgnoreSyncBegin(NULL, 0);
    } else {
        AnnotateIgnoreSyncEnd(NULL, 0);
        AnnotateIgnoreReadsEnd(NULL, 0);
    }
}

static void set_hiding(tsan_thread *self, int depth)
{
    if (!depth != !self->hidden)
        weft__race_set_ignoring(depth);
    self->hidden = depth;
}

void weft__race_change_hiding(int change)
{
    if (!is_outside_tasks())
        set_hiding(current(), current()->hidden + change);
}

void weft__race_take_signals(void)
{
    static const char unchanging;
    __tsan_atomic8_load(&unchanging, memory_order_relaxed);
}

void weft__race_release_while_hidden(const void *address)
{
    int depth = current()->hidden;
    weft__race_change_hiding(-depth);
    weft__race_release(address);
    weft__race_change_hiding(depth);
}

void weft__race_free_later(void *object)
{
    lock();
    void **place = &unfreed[late_frees++ % LATE_FREES];
    void *oldest = *place;
    *place = object;
    unlock();
    free(oldest);
}

void weft__race_take_slots(weft__race_slots *slots, size_t count, size_t limit)
{
    lock();
    slots->taken += count;
    uint64_t needed = slots->taken - slots->acquired > limit ? slots->taken - limit : slots->acquired;
    if (needed - slots->acquired > slots->returned - slots->acquired) /* the limit was waived */
        needed = slots->returned;
    for (size_t i = 0; i < needed - slots->acquired && i < sizeof slots->addresses; i++)
        weft__race_acquire(&slots->addresses[(slots->acquired + i) % sizeof slots->addresses]);
    slots->acquired = needed;
    unlock();
}

void weft__race_return_slots(weft__race_slots *slots, size_t count)
{
    lock();
    for (size_t i = 0; i < count && i < sizeof slots->addresses; i++)
        weft__race_release(&slots->addresses[(slots->returned + i) % sizeof slots->addresses]);
    slots->returned += count;
    unlock();
}

const void *weft__race_address_for(const weft__race_names *names, const char *name)
{
    size_t hash = 0;
    for (; *name; name++)
        hash = 31 * hash + (unsigned char)*name;
    return &names->addresses[hash % sizeof names->addresses];
}

void **weft__race_own_token(void)
{
    return &current()->token;
}

void weft__race_release_token(void)
{
    void *token = current()->hidden ? NULL : malloc(1);
    if (token)
        weft__race_release(token);
    current()->token = token;
}

void weft__race_acquire_token(bool acquires)
{
    void *token = current()->token;
    current()->token = NULL;
    if (token && acquires)
        weft__race_acquire(token);
    free(token);
}

static void destroy(tsan_thread *gone)
{
    if (gone)
        __tsan_destroy_fiber(gone->fiber);
    free(gone);
}

/* Under the lock. The loop is volatile, or it would become a call to libc. */
static tsan_thread *take_retired(size_t index)
{
    tsan_thread *taken = retired[index];
    for (tsan_thread *volatile *each = &retired[index]; each + 1 < &retired[retired_count]; each++)
        each[0] = each[1];
    retired_count--;
    return taken;
}

/* A used one must be from the same site, since the sanitizer remembers where it was made. */
static tsan_thread *tsan_thread_for(const void *site)
{
    tsan_thread *found = NULL;
    lock();
    for (size_t i = 0; !found && i + REUSE_DISTANCE < retired_count; i++)
        if (retired[i]->site == site)
            found = take_retired(i);
    unlock();
    if (found)
        return found;
    if (!(found = calloc(1, sizeof *found)))
        weft__fatal("out of memory for ThreadSanitizer");
    found->site = site;
    weft__race_hide(); /* or it would follow its maker */
    __tsan_func_entry((void *)site);
    found->fiber = __tsan_create_fiber(0); /* NOLINT(clang-analyzer-core.CallAndMessage): the caller has tested it */
    __tsan_func_exit();
    weft__race_show();
    __tsan_set_fiber_name(found->fiber, "task");
    return found;
}

static void retire(tsan_thread *ended)
{
    lock();
    tsan_thread *oldest = retired_count == MOST_RETIRED ? take_retired(0) : NULL;
    retired[retired_count++] = ended;
    unlock();
    destroy(oldest);
}

void weft__race_drop_retired(void)
{
    for (;;) {
        lock();
        tsan_thread *last = retired_count ? retired[--retired_count] : NULL;
        unlock();
        if (!last)
            return;
        destroy(last);
    }
}

/* Makes the sanitizer forget a stack's accesses and releases, between two page boundaries, for the next task's sake.
 * It has no call for that, but does it ahead of an munmap(), even one that must fail for its odd address. */
static void forget_stack(char *low, char *end)
{
    int saved = errno;
    size_t page = (size_t)getpagesize();
    unsigned char resident[64];
    /* It costs by the page, and most were never touched. */
    for (size_t count = 0, unused = 0; unused == count && low < end; low += unused * page) {
        count = (size_t)(end - low) / page < sizeof resident ? (size_t)(end - low) / page : sizeof resident;
        if (mincore(low, count * page, resident) != 0)
            break;
        for (unused = 0; unused < count && !(resident[unused] & 1);)
            unused++;
    }
    if (low < end)
        munmap(low - sizeof(void *), (size_t)(end - low) + sizeof(void *));
    errno = saved;
}

static char *page_start(const void *address)
{
    return (char *)address - (uintptr_t)address % (size_t)getpagesize();
}

void weft__race_switch_to(weft__coroutine *coroutine)
{
    weft__race_take_signals();
    this_thread()->coroutine = coroutine;
    __tsan_switch_to_fiber(current()->fiber, WITHOUT_ORDER);
}

void weft__race_run_tsan(const void *site, void (*body)(void *arg), void *arg)
{
    weft__coroutine *coroutine = this_thread()->coroutine;
    /* The body gets pages of its own, which can be forgotten whole. */
    char *frame = __builtin_frame_address(0);
    char *end = page_start(frame);
    char *gap = alloca((size_t)(frame - end) + 1);
    __asm__ volatile("" : : "r"(gap) : "memory");

    tsan_thread *self = tsan_thread_for(site);
    self->outer = coroutine->tsan_thread;
    coroutine->tsan_thread = self;
    weft__race_switch_to(coroutine);
    __tsan_func_entry((void *)site);
    body(arg);
    __tsan_func_exit();
    set_hiding(self, 0); /* a panic may have jumped over a show */
    weft__race_release(this_thread()->ends);
    coroutine->tsan_thread = self->outer;
    weft__race_switch_to(coroutine);
    retire(self);
    forget_stack(coroutine->low, end);
}

void weft__race_abandon(weft__coroutine *coroutine)
{
    if (!coroutine->tsan_thread)
        return;
    for (tsan_thread *each; (each = coroutine->tsan_thread);) {
        coroutine->tsan_thread = each->outer;
        __tsan_switch_to_fiber(each->fiber, WITHOUT_ORDER);
        set_hiding(each, 0);
        weft__race_release(this_thread()->ends);
        __tsan_switch_to_fiber(current()->fiber, WITHOUT_ORDER);
        free(each->token);
        destroy(each);
    }
    forget_stack(coroutine->low, page_start(coroutine->low + coroutine->size));
}

static int exempt_thread_locals(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (int i = 0; i < module->dlpi_phnum; i++)
        if (module->dlpi_phdr[i].p_type == PT_TLS && module->dlpi_tls_data)
            AnnotateBenignRaceSized(__FILE__, __LINE__, module->dlpi_tls_data, module->dlpi_phdr[i].p_memsz,
                                    "the tasks on a thread take turns with its variables");
    return 0;
}

void weft__race_thread_begins(const void *ends)
{
    thread_state *thread = this_thread();
    thread->own.fiber = __tsan_get_current_fiber();
    thread->ends = ends;
    set_hiding(&thread->own, 1);
    dl_iterate_phdr(exempt_thread_locals, NULL);
}

void weft__race_thread_ends(void)
{
    set_hiding(&this_thread()->own, 0);
    *this_thread() = (thread_state){0};
}

static pthread_key_t exit_key;
static bool has_exit_key;
static const char rounds[PTHREAD_DESTRUCTOR_ITERATIONS - 1]; /* the last is the sanitizer's */

/* Asks for each further round of destructors. The sanitizer would not let the thread end hidden. */
static void show_late(void *round)
{
    const char *next = (const char *)round + 1;
    if (next == rounds + sizeof rounds || pthread_setspecific(exit_key, next) != 0)
        weft__race_set_ignoring(false);
}

static void make_exit_key(void)
{
    has_exit_key = pthread_key_create(&exit_key, show_late) == 0;
}

void weft__race_hide_exit(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    weft__race_set_ignoring(true);
    pthread_once(&once, make_exit_key);
    if (!has_exit_key || pthread_setspecific(exit_key, rounds) != 0)
        weft__race_set_ignoring(false);
}
