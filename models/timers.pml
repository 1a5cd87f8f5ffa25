/* The due time that stands for all timers: src/sched/timers.c.
 *
 * Threads start and cancel timers in two heaps, while others fire what is due and work the due time out anew.
 * The flag and the shards of src/sched/poller.c follow the same pattern: reset first, and then read.
 *
 * Holds: when all calls have returned, no pending timer is earlier than the due time. sleep.pml goes on from there. */

#define HEAPS 2
#define FOREVER 9
#define NOW 1 /* timers are set for now, or for a moment later */

byte first[HEAPS] = FOREVER, due = FOREVER;
bool locked[HEAPS], listed[HEAPS];

inline lock(heap) { d_step { !locked[heap] -> locked[heap] = true } }
inline bring_forward(when) { d_step { due = (when < due -> when : due) } }

/* weft__timer_start() and weft__timer_cancel(), for the first timer of a heap */
proctype user(byte heap) {
    byte when, round;
    for (round : 1 .. 2) {
        select(when : NOW .. NOW + 1);
#ifdef WITHOUT_INSERTING_FIRST
        bring_forward(when);
#endif
        lock(heap);
        first[heap] = when;
        listed[heap] = true;
        locked[heap] = false;
#ifndef WITHOUT_INSERTING_FIRST
        bring_forward(when);
#endif
        if
        :: d_step { !locked[heap] -> first[heap] = FOREVER }
        :: break
        fi
    }
}

inline fire_and_unlist(heap) {
    if
    :: listed[heap] ->
        d_step { !locked[heap] -> first[heap] = (first[heap] <= NOW -> FOREVER : first[heap]) }
#ifdef WITHOUT_LOOKING_UNDER_THE_LOCK
        if
        :: first[heap] == FOREVER -> d_step { !locked[heap] -> listed[heap] = false }
        :: else
        fi
#else
        d_step { !locked[heap] -> listed[heap] = listed[heap] && first[heap] != FOREVER }
#endif
    :: else
    fi
}

inline read_heap(heap) {
    if
    :: listed[heap] -> next = (first[heap] < next -> first[heap] : next)
    :: else
    fi
}

/* weft__all_timers_fire() */
proctype searcher() {
    byte seen, next = FOREVER;
    seen = due;
    if
    :: seen <= NOW ->
        fire_and_unlist(0); fire_and_unlist(1);
#ifdef WITHOUT_RESETTING_FIRST
        read_heap(0); read_heap(1);
        d_step { due = (due == seen -> next : due) }
#else
        if
        :: d_step { due == seen -> due = FOREVER }; read_heap(0); read_heap(1); bring_forward(next)
        :: due != seen
        fi
#endif
    :: else
    fi
}

init {
    atomic { run user(0); run user(1); run searcher(); run searcher() }
    timeout;
    assert(due <= first[0] && due <= first[1])
}
