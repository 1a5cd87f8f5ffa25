/* Wake against cancel against deadline: src/sched/park.[ch] and timers.c, src/sync/wait.[ch] and cancel.c.
 *
 * A fiber waits in an object's queue, with or without a context and a deadline. A waker, a cancellation and the
 * deadline each come at any moment or never. The waker then frees the object and gives up the context, as soon as the
 * rules allow.
 *
 * Holds: the wait ends if any of the three came; it is woken at most once; it succeeds exactly if it got the item; and
 * nobody touches its stack, the object or the context after they are gone. */

mtype = { NOTHING, SUCCESS, CANCELLED, TIMED_OUT, STOPPED, PENDING, FIRING };

bool on_stack = true, claimed, chosen, woken, has_item; /* the waiter, its place, listener and timer */
mtype result = NOTHING, timer = STOPPED;
bool object_exists = true, object_locked, queued, passed_over;
bool ctx_locked, ctx_cancelled, listening, in_list;
byte ctx_references = 1;
bool has_ctx, has_deadline, called, should_end, ended;

inline lock_object() { d_step { !object_locked -> assert(object_exists); object_locked = true } }
inline lock_ctx() { d_step { !ctx_locked -> assert(ctx_references); ctx_locked = true } }
inline hold_ctx() { d_step { assert(ctx_references || !has_ctx); ctx_references = ctx_references + has_ctx } }

#if defined(WITHOUT_CONTEXT_AS_RIVAL)
#define uncontested (!has_deadline)
#elif defined(WITHOUT_DEADLINE_AS_RIVAL)
#define uncontested (!has_ctx)
#else
#define uncontested (!has_ctx && !has_deadline)
#endif

inline claim_alone() { d_step { assert(on_stack); won = !claimed }; claimed = true }

inline claim() {
#ifdef WITHOUT_ATOMIC_CLAIM
    claim_alone()
#else
    d_step { assert(on_stack); won = !claimed; claimed = true }
#endif
}

inline wake(with) { d_step { assert(on_stack && !woken); result = with }; woken = true }

/* weft__unlock_and_wait() or _park(), weft__wait_cancellably() and park_fiber() */
active proctype waiter() {
    bool won, too_late;
    atomic { if :: has_ctx = true :: true fi; if :: has_deadline = true :: true fi }
    lock_object();
    queued = true;
#ifdef WITHOUT_EARLY_HOLD
    called = true; object_locked = false; hold_ctx();
#else
    hold_ctx(); called = true; object_locked = false;
#endif

    if
    :: has_ctx ->
        lock_ctx();
#ifndef WITHOUT_CHECK_WHEN_LISTENING
        too_late = ctx_cancelled;
#endif
        d_step { in_list = !too_late; listening = !too_late }
        ctx_locked = false
    :: else
    fi;
    if
    :: too_late -> claim()
    :: else
    fi;
    if
    :: won -> result = CANCELLED
    :: else ->
        timer = (has_deadline -> PENDING : STOPPED);
end:    woken;
        d_step { timer = (timer == PENDING -> STOPPED : timer) }
#ifndef WITHOUT_WAITING_FOR_THE_FIRING
        timer == STOPPED
#endif
    fi;

    if
    :: listening ->
#ifdef WITHOUT_LOCK_TO_UNLISTEN
        d_step { in_list = false; listening = false }
#else
        lock_ctx(); d_step { in_list = false; listening = false }; ctx_locked = false
#endif
    :: else
    fi;
    ctx_references = ctx_references - has_ctx;

    if
    :: !chosen -> lock_object(); d_step { queued = false; passed_over = false }; object_locked = false
    :: else
    fi;
    d_step { assert(result != NOTHING && has_item == (result == SUCCESS)); on_stack = false; ended = true }
}

/* weft__ctx_cancel() */
inline cancel() {
    lock_ctx();
    ctx_cancelled = true;
    if
    :: d_step { in_list -> in_list = false }
        claim();
        if
        :: won -> wake(CANCELLED)
        :: else
        fi;
        d_step { assert(on_stack); listening = false }
    :: else
    fi;
    ctx_locked = false
}

/* It has a reference of its own. */
active proctype canceller() {
    bool won;
    if
    :: d_step { ctx_references && !called -> ctx_references++ }; cancel(); ctx_references--
    :: true
    fi
}

/* weft__waitq_claim() and weft__unlock_and_wake(), then weft_ctx_free() and weft__waitq_drain() */
active proctype waker() {
    bool won;
    if
    :: true -> goto done
    :: true -> called
    fi;
    lock_object();
    should_end = true;
    if
    :: queued ->
        queued = false;
        if
        :: uncontested -> claim_alone()
        :: else -> claim()
        fi;
        d_step { assert(on_stack); chosen = won; has_item = won; passed_over = !won }
    :: else
    fi;
    object_locked = false;
    if
    :: won -> wake(SUCCESS)
    :: else
    fi;
    cancel();
    ctx_references--;
#ifndef WITHOUT_DRAIN
    !object_locked && !queued && !passed_over;
#endif
    object_exists = false;
done:
    skip
}

/* weft__timers_fire() and time_out() */
active proctype deadline() {
    bool won;
    if
    :: true
    :: true ->
end:    d_step { timer == PENDING -> timer = FIRING; should_end = true }
        claim();
        if
        :: won -> wake(TIMED_OUT)
        :: else
        fi;
        d_step { assert(on_stack); timer = STOPPED }
    fi
}

init {
    timeout;
    assert(ended || !(should_end || (has_ctx && ctx_cancelled)))
}
