/* A select never holds two locks. It looks at all channels without them, and tries one of those that seem ready.
 * With none, it queues on each in turn; if one turns out to be ready after all, it withdraws and starts again. */
#include "sync/chan.h"
#include <limits.h>
#include <weft/select.h>

/* The result of a wait that the select ended itself. */
#define LOOK_AGAIN WEFT_EAGAIN

/* Cases that do the same on one channel share a place, which one of them holds. */
typedef struct seat {
    weft__place place; /* its waiter is NULL if another case holds it */
    uint32_t sharers;
} seat;

_Static_assert(sizeof(seat) <= sizeof((weft_case *)0)->reserved, "a case has room for its seat");

static seat *seat_of(weft_case *each)
{
    return (seat *)each->reserved;
}

static weft__place *place_of(weft_case *each)
{
    return &seat_of(each)->place;
}

static weft__waitq *own_side(const weft_case *each)
{
    return each->sends ? &each->chan->senders : &each->chan->receivers;
}

static weft__waitq *other_side(const weft_case *each)
{
    return each->sends ? &each->chan->receivers : &each->chan->senders;
}

WEFT__INLINE bool needs_no_partner(const weft_case *each)
{
    size_t count = weft__load_relaxed(&each->chan->count);
    return (each->sends ? count < each->chan->capacity : count > 0) || weft__load_relaxed(&each->chan->closed);
}

WEFT__INLINE bool seems_ready(const weft_case *each)
{
    return each->chan && (needs_no_partner(each) || weft__load_relaxed(&other_side(each)->length));
}

/* One of the cases that seem ready, each with the same chance; or NULL. */
WEFT__INLINE weft_case *choose(weft_case *cases, size_t n)
{
    weft_case *chosen = NULL;
    uint32_t seen = 0;
    /* A batch at a time, so that there is one random number for many cases. */
    for (size_t start = 0; start < n; start += 64) {
        unsigned char ready[64];
        uint32_t count = 0;
        for (size_t i = start; i < n && i < start + 64; i++) {
            ready[count] = (unsigned char)(i - start);
            count += seems_ready(&cases[i]);
        }
        seen += count;
        uint32_t pick = count && seen > 1 ? weft__random_below(seen) : 0;
        if (pick < count)
            chosen = &cases[start + ready[pick]];
    }
    return chosen;
}

/* A try that fails has removed the stale places that misled it, or else someone else is making progress. */
WEFT__INLINE int try_cases(weft_case *cases, size_t n, bool waits)
{
    unsigned attempt = 0;
    for (weft_case *each; (each = choose(cases, n));) {
        weft_chan *chan = each->chan;
        weft__place *partner = NULL;
        weft__acquire(&chan->lock);
        if (!waits && weft__chan_try_is_early(chan, each->sends)) {
            weft__release(&chan->lock);
            weft__back_off(&attempt);
            continue;
        }
        int result =
            each->sends ? weft__chan_put(chan, each->item, &partner) : weft__chan_take(chan, each->item, &partner);
        weft__release_and_wake(&chan->lock, partner, 0);
        if (result != WEFT_EAGAIN) {
            each->err = result;
            return (int)(each - cases);
        }
    }
    return WEFT_EAGAIN;
}

/* Under the channel's lock. A partner takes the first place in the queue, so the draw among equal cases is made here.
 */
static void take_seat(weft_case *each, weft__waiter *waiter)
{
    weft__waitq *queue = own_side(each);
    seat *own = seat_of(each);
    *own = (seat){{.waiter = waiter, .data = each->item}, 1};
    weft__link *last = queue->places.last;
    if (weft__unlikely(last && WEFT__OWNER(last, weft__place, link)->waiter == waiter)) {
        seat *holder = WEFT__OWNER(last, seat, place.link);
        own->sharers = ++holder->sharers;
        if (weft__random_below(own->sharers)) {
            own->place.waiter = NULL;
            return;
        }
        weft__waitq_remove(queue, &holder->place);
        holder->place.waiter = NULL;
    }
    weft__waitq_add(queue, &own->place, false);
}

/* Returns how many cases it got through before one was ready. */
static size_t queue_on_each(weft_case *cases, size_t n, weft__waiter *waiter)
{
    for (size_t i = 0; i < n; i++) {
        weft_case *each = &cases[i];
        if (!each->chan)
            continue;
        weft__spin_lock(&each->chan->lock);
        bool ready = needs_no_partner(each) || weft__waitq_has_waiter(other_side(each), waiter);
        if (!ready)
            take_seat(each, waiter);
        weft__spin_unlock(&each->chan->lock);
        if (ready)
            return i;
    }
    return n;
}

static int wait_for_case(weft_ctx *ctx, weft_case *cases, size_t n)
{
    weft__waiter waiter;
    weft__origins origins = {0};
    for (size_t i = 0; i < n && origins.count < sizeof origins.at / sizeof origins.at[0]; i++)
        if (cases[i].chan)
            origins.at[origins.count++] = cases[i].chan->site;
    weft__waiter_init(&waiter, (weft__purpose){WEFT__TO_SELECT, NULL, &origins});
    /* No case may fire until all are queued: whoever sees it fire may free the other channels. */
    weft__store_relaxed(&waiter.claimed, WEFT__PREPARING);
    weft__ctx_hold(ctx);
    weft__enter();
    size_t queued = queue_on_each(cases, n, &waiter);
    int result = LOOK_AGAIN;
    int preparing = WEFT__PREPARING;
    /* Whoever claims it from now on sees that all are queued. Pairs with weft__claim(). */
    if (queued == n && atomic_compare_exchange_strong(&waiter.claimed, &preparing, WEFT__UNCLAIMED)) {
        result = weft__wait(ctx, &waiter, WEFT_FOREVER);
    } else {
        weft__store_relaxed(&waiter.claimed, WEFT__CLAIMED);
        weft__leave();
        weft__ctx_drop(ctx);
    }

    for (size_t i = 0; i < queued; i++) {
        weft_case *each = &cases[i];
        if (!each->chan || !place_of(each)->waiter)
            continue;
        if (waiter.chosen == place_of(each)) {
            each->err = result;
            result = (int)i;
        } else {
            weft__acquire(&each->chan->lock);
            weft__waitq_remove(own_side(each), place_of(each));
            weft__release(&each->chan->lock);
        }
    }
    return weft__unless_abandoned(result);
}

int weft_try_select(weft_case *cases, size_t n)
{
    return n > INT_MAX ? -EINVAL : try_cases(cases, n, false);
}

int weft_select(weft_ctx *ctx, weft_case *cases, size_t n)
{
    if (n > INT_MAX)
        return -EINVAL;
    for (;;) {
        int result = weft__ctx_err(ctx);
        if (!result && (result = try_cases(cases, n, true)) == WEFT_EAGAIN)
            result = wait_for_case(ctx, cases, n);
        if (result != LOOK_AGAIN)
            return result;
    }
}
