/* Run queues, stealing, and the hand-over of a fiber between threads: src/sched/fiber.c, steal.c and schedule.c.
 *
 * Each fiber waits a few times. It is woken by the other fiber or a plain thread, perhaps before it has switched away,
 * and the monitor takes processors from their threads at any moment.
 *
 * Holds: a fiber runs only from saved registers, so never on two threads; it is never lost; only a
 * processor's owner takes turns from its queue or steals into it; and no threads deadlock. */

#define THREADS 2 /* and as many processors and fibers */
#define WAITS 2
#define EVICTIONS 1
#define GLOBAL THREADS
#define NONE 9

chan queue[THREADS + 1] = [THREADS] of { byte };
bool locked[THREADS + 1];
byte owner[THREADS];
bool on_cpu[THREADS], saved[THREADS], waiting[THREADS];
byte waits[THREADS];
byte finished;

#define has_proc (owner[proc] == me)
#define all_finished (finished == THREADS)

#ifdef WITHOUT_ON_CPU
#define is_free(fiber) true
#else
#define is_free(fiber) (!on_cpu[fiber])
#endif

inline lock(which) { d_step { !locked[which] -> locked[which] = true } }
inline unlock(which) { locked[which] = false }

inline push_and_unlock(which, fiber) { d_step { queue[which] ! fiber; unlock(which) } }

/* weft__resume() and weft__resume_and_leave() */
inline resume(fiber) {
    lock(proc);
    if
    :: has_proc -> push_and_unlock(proc, fiber)
    :: else -> unlock(proc); lock(GLOBAL); push_and_unlock(GLOBAL, fiber)
    fi
}

/* pick(), in both files */
inline pick() {
#ifdef WITHOUT_OWNER_CHECK_UNDER_LOCK
    mine = has_proc; lock(proc);
#else
    lock(proc); mine = has_proc;
#endif
    d_step {
        if
        :: mine && len(queue[proc]) > 0 -> assert(has_proc); queue[proc] ? next
        :: else -> next = NONE
        fi;
        mine = false;
        unlock(proc)
    }
}

/* take_from() */
inline take_from(victim) {
#ifdef WITHOUT_LOCK_ORDER
    lock(proc); lock(victim);
#else
    if
    :: proc < victim -> lock(proc); lock(victim)
    :: else -> lock(victim); lock(proc)
    fi;
#endif
    d_step {
        if
        :: has_proc && len(queue[victim]) > 0 -> queue[victim] ? next; queue[proc] ! next; next = NONE
        :: else
        fi;
        unlock(victim)
    }
    unlock(proc)
}

/* switch_away() and weft__swap_stacks(). `fiber` may be NONE, for the scheduler stack. */
inline switch_to(fiber) {
    d_step {
        if
        :: fiber != NONE -> assert(saved[fiber]); saved[fiber] = false; on_cpu[fiber] = true
        :: else
        fi
    }
    if
#ifdef WITHOUT_SAVING_FIRST
    :: current != NONE -> on_cpu[current] = false; saved[current] = true
#else
    :: current != NONE -> saved[current] = true; on_cpu[current] = false
#endif
    :: else
    fi;
    current = fiber
}

/* stop() and weft__suspend() */
inline suspend() {
    if
    :: pick()
    :: next = NONE /* time for the periodic checks */
    fi;
    if
    :: next == current -> next = NONE
    :: next != current ->
        if
        :: next != NONE && is_free(next) -> switch_to(next); next = NONE
        :: else -> switch_to(NONE) /* `next` is now the thread's `picked` */
        fi
    fi
}

proctype thread(byte me) {
    byte proc = me, current = NONE, next = NONE;
    bool mine;
    do
    /* On a fiber. */
    :: atomic { current != NONE && waiting[1 - current] -> waiting[1 - current] = false }; resume(1 - current)
    :: d_step { current != NONE && waits[current] < WAITS -> waits[current]++; waiting[current] = true }; suspend()
    :: d_step { current != NONE && waits[current] == WAITS -> waits[current]++; finished++ }; suspend()
    /* On the scheduler stack. */
    :: current == NONE && next != NONE -> is_free(next); switch_to(next); next = NONE
    :: current == NONE && next == NONE ->
        if
        :: all_finished -> break
        :: has_proc && len(queue[proc]) > 0 -> pick()
        :: has_proc && len(queue[GLOBAL]) > 0 -> take_from(GLOBAL)
        :: has_proc && len(queue[1 - proc]) > 0 -> take_from(1 - proc)
        :: d_step { !has_proc && owner[0] == NONE && !locked[0] -> owner[0] = me; proc = 0 }
        :: d_step { !has_proc && owner[1] == NONE && !locked[1] -> owner[1] = me; proc = 1 }
        fi
    od
}

proctype plain_thread() {
end:
    do
    :: d_step { waiting[0] && !locked[GLOBAL] -> waiting[0] = false; queue[GLOBAL] ! 0 }
    :: d_step { waiting[1] && !locked[GLOBAL] -> waiting[1] = false; queue[GLOBAL] ! 1 }
    od
}

/* weft__set_owner() */
proctype monitor() {
    byte evictions;
end:
    do
    :: d_step { evictions < EVICTIONS && !locked[0] -> evictions++; owner[0] = NONE }
    :: d_step { evictions < EVICTIONS && !locked[1] -> evictions++; owner[1] = NONE }
    od
}

init {
    atomic {
        owner[1] = 1; saved[0] = true; saved[1] = true; queue[0] ! 0; queue[0] ! 1;
        run thread(0); run thread(1); run plain_thread(); run monitor()
    }
}
