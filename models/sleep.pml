/* Threads going to sleep against new work: src/sched/idle.c, sleep.c and wake.c, and the rules at the top of idle.h.
 *
 * A plain thread queues jobs and may set a timer. A job may queue another or set the timer, and may then keep its
 * processor for ever, so that nobody can count on an owner to come back.
 *
 * Left out: the start of new threads, blocking calls, resizing, and a thread that takes over a deferred search.
 *
 * Holds: when nothing can move any more, either no processor is idle, or no job and no timer is left. */

#define THREADS 2 /* and as many processors */
#define EVENTS 2  /* jobs queued and timers set */
#define GLOBAL THREADS
#define NONE 9

mtype = { AWAKE, SPARE, POLLING, NO_WORK, OWNED_WORK, UNOWNED_WORK, NOBODY, FOREVER, SOON, TIMER };

byte owner[THREADS] = NONE, handed[THREADS] = NONE, queued[THREADS + 1];
bool locked[THREADS + 1], listed[THREADS + 1], event[THREADS];
mtype state[THREADS] = AWAKE;
byte idle_procs = THREADS, searching, polling_thread = NONE;
mtype polling_until = NOBODY;
bool watching, interrupted;
bool timer_pending; /* weft__timers_due() is not WEFT_FOREVER; timers.pml shows that this covers every timer */
byte events_left = EVENTS;

/* Each d_step that changes `state`, `owner` or `polling_thread` is one section under the scheduler's lock. */

inline take_idle_proc(who, into) { into = (owner[0] == NONE -> 0 : 1); owner[into] = who; idle_procs-- }

inline count_as_awake(who) {
    if
    :: state[who] == POLLING -> polling_until = NOBODY
    :: else
    fi;
    state[who] = AWAKE
}

/* assign_searcher(), for a claimed search. It moves `share` jobs from the caller's queue. */
inline assign_searcher(share, from) {
    d_step {
        other = (state[0] == SPARE || (state[0] == POLLING && state[1] != SPARE) -> 0 : 1);
        if
        :: idle_procs ->
            assert(state[other] != AWAKE);
            flag = state[other] == POLLING;
            count_as_awake(other); take_idle_proc(other, handed[other]);
            if
            :: share && queued[from] -> queued[from]--; queued[handed[other]]++; listed[handed[other]] = true
            :: else
            fi
        :: else ->
#ifndef WITHOUT_GIVING_UP_THE_CLAIM
            searching--;
#endif
            other = NONE; flag = false
        fi
    }
    d_step {
        if
        :: flag -> interrupted = true
        :: !flag && other != NONE -> event[other] = true
        :: else
        fi;
        other = 0; flag = false
    }
}

/* Any time may pass between the claim and the call. So this also covers a search that deferral.c puts off, and that
 * the monitor then calls. */
inline wake_searcher() {
    if
    :: d_step { !searching -> searching = 1; flag = false }; assign_searcher(0, 0)
    :: d_step { searching -> flag = false }
    fi
}

#define unattended (idle_procs && !searching)

/* weft__needs_searcher(), for a short queue. */
#define needs_searcher (unattended && (!watching || idle_procs == THREADS))

/* weft__spawn(). No fence follows the push, so it may become visible after the reads of weft__notify_work(). */
inline push(which) {
    d_step { !locked[which] -> locked[which] = true }
#ifdef WITHOUT_LISTING_FIRST
    flag = needs_searcher;
    listed[which] = which != GLOBAL;
#else
    listed[which] = which != GLOBAL;
    flag = needs_searcher;
#endif
    d_step { queued[which]++; locked[which] = false }
    if
    :: flag -> wake_searcher()
    :: else
    fi
}

/* bring_forward() and weft__wake_by() */
inline set_timer() {
    timer_pending = true;
    if
#ifdef WITHOUT_INTERRUPTING_THE_POLLER
    :: polling_until == FOREVER
#else
    :: polling_until == FOREVER -> interrupted = true
#endif
    :: polling_until == NOBODY && unattended -> wake_searcher()
    :: else
    fi
}

#ifdef WITHOUT_READING_THE_LOCK
#define may_have_work(which) (queued[which])
#else
#define may_have_work(which) (locked[which] || queued[which])
#endif

inline look_at(which, except) {
    d_step {
        if
        :: listed[which] && may_have_work(which) && owner[which] == NONE -> work = UNOWNED_WORK
        :: listed[which] && may_have_work(which) && owner[which] != NONE && work == NO_WORK &&
           (owner[which] != except || queued[which] > 1) -> work = OWNED_WORK
        :: else
        fi
    }
}

inline look_for_work(except) {
    work = (may_have_work(GLOBAL) -> UNOWNED_WORK : NO_WORK);
    look_at(0, except);
    look_at(1, except)
}

/* weft__run_queue_unlist(), as part of one step */
#ifdef WITHOUT_LOCKING_TO_UNLIST
#define unlist(which) listed[which] = listed[which] && queued[which]
#else
#define unlist(which) listed[which] = listed[which] && (locked[which] || queued[which])
#endif

#define needs_polling_thread (polling_until == NOBODY && timer_pending)
#define must_wake (work == UNOWNED_WORK || (work == OWNED_WORK && !watching) || needs_polling_thread)

inline stop_searching() {
    if
    :: searches ->
        d_step { searches = false; searching-- }
#ifndef WITHOUT_PASSING_THE_SEARCH_ON
        if
        :: unattended ->
            look_for_work(me);
            if
            :: d_step { must_wake -> work = NO_WORK }; wake_searcher()
            :: d_step { !must_wake -> work = NO_WORK }
            fi
        :: else
        fi
#endif
    :: else
    fi
}

inline add_sleeper() {
    if
    :: polling_thread == NONE && idle_procs -> as = POLLING; polling_thread = me; polling_until = FOREVER
    :: else -> as = SPARE
    fi;
    state[me] = as; handed[me] = NONE; searching = searching - searches; searches = false
}

/* The part of sleep_once() without the lock. */
inline sleep_once() {
#ifndef WITHOUT_LAST_LOOK
    if
    :: unattended -> look_for_work(NONE)
    :: else
    fi;
#endif
    d_step {
        stay_up = work == UNOWNED_WORK || (unattended && needs_polling_thread);
#ifndef WITHOUT_WATCHER
        watches = (watch || work == OWNED_WORK) && !watching;
#endif
        watching = watching || watches; watch = false; work = NO_WORK
    }
end_asleep:
    if
    :: d_step { stay_up -> stay_up = false }
    :: d_step { !stay_up && as == POLLING -> flag = timer_pending }
        if
        :: d_step { polling_until == FOREVER -> polling_until = (flag -> TIMER : (watches -> SOON : FOREVER)) }
end_poll:   d_step { interrupted || flag || watches -> interrupted = false; flag = false }
        :: else -> flag = false
        fi
    :: d_step { !stay_up && as == SPARE && (event[me] || watches) -> heard = event[me]; event[me] = false }
    fi
}

/* weft__go_idle() and sleep_until_needed() */
inline idle() {
    d_step { unlist(proc); owner[proc] = NONE; proc = NONE; idle_procs++; add_sleeper() }
    do
    ::  sleep_once();
        d_step {
            flag = state[me] == AWAKE && as == SPARE && !heard;
            count_as_awake(me);
            polling_thread = (as == POLLING -> NONE : polling_thread);
            watching = watching && !watches; watches = false; heard = false;
            if
            :: handed[me] != NONE -> proc = handed[me]; handed[me] = NONE; searches = true
            :: handed[me] == NONE && idle_procs -> take_idle_proc(me, proc); searches = true; searching++
            :: else -> add_sleeper()
            fi
        }
        d_step { !flag || event[me] -> event[me] = event[me] && !flag; flag = false }
        if
        :: d_step { proc != NONE -> as = AWAKE }; break
        :: proc == NONE
        fi
    od
}

inline steal(victim) { d_step { !locked[victim] && queued[victim] -> queued[victim]--; queued[proc]++; listed[proc] = true } }

proctype thread(byte me) {
    byte proc = me, other;
    bool flag, searches, watch, watches, stay_up, heard;
    mtype as = AWAKE, work = NO_WORK;
    do
    ::  /* find_work(). A thread that is awake may take any time over it. */
        if
        :: d_step { timer_pending -> timer_pending = false }; push(proc);
            if
            :: d_step { idle_procs -> searching++ }; assign_searcher(1, proc) /* weft__spread_fibers() */
            :: true
            fi
        :: !timer_pending
        fi;
        if
        :: d_step { !searches && !locked[GLOBAL] && queued[GLOBAL] -> queued[GLOBAL]-- }; push(proc) /* adopts it */
        :: searches || !queued[GLOBAL]
        fi;
        if
        :: !queued[proc] && (searches || 2 * searching < THREADS - idle_procs) ->
            d_step { searching = searching + !searches; searches = true; unlist(1 - proc) }
            if
            :: steal(GLOBAL)
            :: steal(1 - proc)
            :: owner[1 - proc] != NONE -> watch = true /* it left work there, or others_are_moving() */
            :: !queued[GLOBAL] && !queued[1 - proc]
            fi
        :: else
        fi;
        if
        :: queued[proc] ->
            stop_searching();
            if
            :: d_step { queued[proc] -> queued[proc]-- }
                if
                :: d_step { events_left -> events_left-- }; push(proc)
                :: d_step { events_left -> events_left-- }; set_timer()
                :: true
                fi;
                if
                :: break /* the job never ends */
                :: true
                fi
            :: else
            fi
        :: else -> idle()
        fi
    od
}

proctype plain_thread() {
    byte other;
    bool flag;
    do
    :: d_step { events_left -> events_left-- }; push(GLOBAL)
    :: d_step { events_left -> events_left-- }; set_timer()
    :: break
    od
}

init {
    atomic {
        owner[0] = 0; owner[1] = 1; idle_procs = 0;
        run thread(0); run thread(1); run plain_thread()
    }
    timeout;
    assert(!idle_procs || !(queued[0] || queued[1] || queued[GLOBAL] || timer_pending))
}
