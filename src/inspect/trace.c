/* Which fiber ran on which processor, in the JSON of Chrome's trace events.
 *
 * Turns open and close under the lock of their processor's queue, and only closing one touches the record. So the one
 * who stops the trace has the record alone after forbidding new turns and closing the turn of each processor. Until
 * then `tracing` stays set, or a turn could end unnoticed. */
#include "inspect/wording.h"
#include "os/clock.h"
#include "os/memory.h"
#include "sched/observer.h"
#include "sched/runtime.h"
#include <stdlib.h>
#include <weft/debug.h>
#include <weft/error.h>

/* The record is mapped in advance, since turns are added inside the runtime. Only the part in use takes memory. */
enum { MAX_TURNS = 1 << 20, WRITE_SIZE = 1 << 16 };

typedef struct turn {
    weft_time began, ended;
    uint64_t fiber;
    uintptr_t function;
    size_t proc;
    char name[WEFT__NAME_SIZE];
} turn;

typedef struct record {
    weft_time began;
    _Atomic size_t count; /* also of those that did not fit */
    turn turns[MAX_TURNS];
} record;

enum { OFF, STARTING, ON, STOPPING };

static _Atomic int state;
static record *trace;
static weft_time open_since[WEFT__MAX_PROCS]; /* 0 without an open turn */

void weft__trace_turn_begins(weft__thread *thread)
{
    if (thread->simulation)
        return;
    weft__proc *proc = thread->proc;
    weft__spin_lock(&proc->queue.lock);
    /* In this order: a stop clears `tracing` before it changes the state. */
    if (state != STOPPING && weft__sched.tracing & WEFT__TRACE_TURNS && weft__has_proc(thread))
        open_since[proc - weft__procs] = weft__clock();
    weft__spin_unlock(&proc->queue.lock);
}

void weft__trace_turn_ends(weft__proc *proc)
{
    weft__thread *owner = proc->owner;
    if (owner && owner->simulation)
        return;
    size_t index = (size_t)(proc - weft__procs);
    weft_time began = open_since[index];
    open_since[index] = 0;
    const weft__fiber *fiber = began && owner ? weft__load_relaxed(&owner->fiber) : NULL;
    size_t position = fiber && trace ? atomic_fetch_add(&trace->count, 1) : MAX_TURNS;
    if (position >= MAX_TURNS)
        return;
    turn *added = &trace->turns[position];
    *added = (turn){began, weft__clock(), weft__racy_load((uintptr_t)&fiber->id),
                    weft__racy_load((uintptr_t)&fiber->function), .proc = index};
    weft__racy_copy(added->name, fiber->name, sizeof added->name);
    added->name[sizeof added->name - 1] = '\0';
}

/* Opens or closes the turn of whatever runs on each processor now. A thread that is on the scheduler stack gets a turn
 * too, since it may have decided already to run a fiber untraced. */
static void mark_all(bool opens)
{
    for (int i = 0; i < weft__sched.procs_used; i++) {
        weft__enter_and_lock(&weft__procs[i].queue.lock);
        if (!opens)
            weft__trace_turn_ends(&weft__procs[i]);
        else if (!open_since[i] && weft__procs[i].owner)
            open_since[i] = weft__clock();
        weft__unlock_and_leave(&weft__procs[i].queue.lock);
    }
}

int weft_trace_start(void)
{
    weft__start();
    int off = OFF;
    if (!atomic_compare_exchange_strong(&state, &off, STARTING))
        return -EBUSY;
    trace = weft__map_sparse(sizeof *trace);
    if (!trace) {
        state = OFF;
        return -ENOMEM;
    }
    trace->began = weft__clock();
    weft__runtime_users++;
    weft__sched.tracing |= WEFT__TRACE_TURNS;
    mark_all(true);
    state = ON;
    return 0;
}

static void print_microseconds(weft__text *text, const char *key, weft_duration value)
{
    weft__print(text, ",\"%s\":%lld.%03lld", key, (long long)(value / WEFT_US), (long long)(value % WEFT_US));
}

static void print_turn(weft__text *text, weft__code_map *map, const turn *each)
{
    weft__text name = {0};
    weft__print_function(&name, map, each->function);
    weft__print(text, ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%zu,\"name\":", each->proc + 1);
    weft__print_quoted(text, each->name[0] || !name.data ? each->name : name.data);
    free(name.data);
    print_microseconds(text, "ts", each->began - trace->began);
    print_microseconds(text, "dur", each->ended - each->began);
    weft__print(text, ",\"args\":{\"fiber\":%llu}}", (unsigned long long)each->fiber);
}

static int write_trace(int fd)
{
    weft__code_map *map = weft__code_map_open();
    int err = map ? 0 : -ENOMEM;
    size_t kept = trace->count < MAX_TURNS ? trace->count : MAX_TURNS;
    weft__text text = {0};
    weft__print(&text,
                "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"dropped_turns\":%zu},\"traceEvents\":[\n"
                "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"weft\"}}",
                trace->count - kept);
    for (int i = 0; i < weft__sched.procs_used; i++)
        weft__print(
            &text,
            ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%d,\"name\":\"thread_name\",\"args\":{\"name\":\"processor %d\"}}",
            i + 1, i);
    for (size_t i = 0; i < kept && !err; i++) {
        print_turn(&text, map, &trace->turns[i]);
        if (text.size >= WRITE_SIZE)
            err = weft__text_finish(&text, fd);
    }
    weft__code_map_close(map);
    if (err) {
        free(text.data);
        return err;
    }
    weft__print(&text, "\n]}\n");
    return weft__text_finish(&text, fd);
}

int weft_trace_stop(int fd)
{
    int on = ON;
    if (!atomic_compare_exchange_strong(&state, &on, STOPPING))
        return -EINVAL;
    mark_all(false);
    weft__sched.tracing &= (uint8_t)~WEFT__TRACE_TURNS;
    int err = write_trace(fd);
    weft__unmap(trace, sizeof *trace);
    weft__runtime_users--;
    state = OFF;
    return err;
}
