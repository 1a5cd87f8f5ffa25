/* A select never holds two locks. It looks at all channels without them, and tries one of those that seem ready.
 * With none, it queues on each in turn; if one turns out to be ready after all, it withdraws and starts again. */
#include "sync/select.h"
#include <limits.h>

/* The result of a wait that the select ended itself. */
#define LOOK_AGAIN WEFT_EAGAIN

/* Cases that do the same operation on one channel share one node in its queue, which one of them holds. */
typedef struct case_node {
    weft__wait_node node; /* its waiter is NULL if another case holds it */
    uint32_t sharers;
} case_node;

_Static_assert(sizeof(case_node) <= sizeof((weft_case *)0)->reserved, "a case has room for its node");

static case_node *case_node_of(weft_case *each)
{
    return (case_node *)each->reserved;
}

static weft__wait_node *node_of(weft_case *each)
{
    return &case_node_of(each)->node;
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

/* A try that fails has removed the stale nodes that misled it, or else someone else is making progress. */
WEFT__INLINE int try_cases(weft_case *cases, size_t n, bool waits)
{
    unsigned attempt = 0;
    for (weft_case *each; (each = choose(cases, n));) {
        weft_chan *chan = each->chan;
        if (weft__unlikely(chan == &weft__ready_source))
            return (int)(each - cases);
        weft__wait_node *partner = NULL;
        weft__enter_and_lock(&chan->lock);
        if (!waits && weft__chan_try_is_early(chan, each->sends)) {
            weft__unlock_and_leave(&chan->lock);
            weft__back_off(&attempt);
            continue;
        }
        int result =
            each->sends ? weft__chan_put(chan, each->item, &partner) : weft__chan_take(chan, each->item, &partner);
        weft__unlock_and_wake(&chan->lock, partner, 0);
        if (result != WEFT_EAGAIN) {
            each->err = result;
            return (int)(each - cases);
        }
    }
    return WEFT_EAGAIN;
}

/* Under the channel's lock. A partner takes the first node in the queue, so the draw among equal cases is made here.
 */
static void queue_case(weft_case *each, weft__waiter *waiter)
{
    weft__waitq *queue = own_side(each);
    case_node *own = case_node_of(each);
    *own = (case_node){{.waiter = waiter, .data = each->item}, 1};
    weft__link *last = queue->nodes.last;
    if (weft__unlikely(last && WEFT__CONTAINER_OF(last, weft__wait_node, link)->waiter == waiter)) {
        case_node *holder = WEFT__CONTAINER_OF(last, case_node, node.link);
        own->sharers = ++holder->sharers;
        if (weft__random_below(own->sharers)) {
            own->node.waiter = NULL;
            return;
        }
        weft__waitq_remove(queue, &holder->node);
        holder->node.waiter = NULL;
    }
    weft__waitq_add(queue, &own->node, false);
}

/* Returns how many cases it got through before one was ready. */
static size_t queue_on_each(weft_case *cases, size_t n, weft__waiter *waiter)
{
    for (size_t i = 0; i < n; i++) {
        weft_case *each = &cases[i];
        if (!each->chan)
            continue;
        if (weft__unlikely(each->chan == &weft__idle_source)) {
            if ((each->err = weft__source_of(each)->queue(each, waiter)))
                return i;
            continue;
        }
        weft__spin_lock(&each->chan->lock);
        bool ready = needs_no_partner(each) || weft__waitq_has_waiter(other_side(each), waiter);
        if (!ready)
            queue_case(each, waiter);
        weft__spin_unlock(&each->chan->lock);
        if (ready)
            return i;
    }
    return n;
}

static weft__purpose describe(const weft_case *cases, size_t n, weft__origins *origins)
{
    weft__purpose purpose = {WEFT__TO_SELECT, NULL, origins};
    for (size_t i = 0; i < n; i++)
        if (cases[i].chan == &weft__idle_source)
            purpose.object = cases[i].chan;
        else if (cases[i].chan && origins->count < sizeof origins->at / sizeof origins->at[0])
            origins->at[origins->count++] = cases[i].chan->site;
    return purpose;
}

/* Leaves the first `queued` cases, and returns the index of the one that fired, or else `result`. */
static int leave_each(weft_case *cases, size_t queued, const weft__waiter *waiter, int result)
{
    for (size_t i = 0; i < queued; i++) {
        weft_case *each = &cases[i];
        if (!each->chan || !node_of(each)->waiter)
            continue;
        bool chosen = waiter->chosen == node_of(each);
        if (weft__unlikely(each->chan == &weft__idle_source)) {
            weft__source_of(each)->unqueue(each, waiter);
            result = chosen ? LOOK_AGAIN : result;
        } else if (chosen) {
            each->err = result;
            result = (int)i;
        } else {
            weft__enter_and_lock(&each->chan->lock);
            weft__waitq_remove(own_side(each), node_of(each));
            weft__unlock_and_leave(&each->chan->lock);
        }
    }
    return result;
}

int weft__select_wait(weft_ctx *ctx, weft_case *cases, size_t n, weft__purpose purpose, weft_time deadline)
{
    weft__waiter waiter;
    weft__origins origins = {0};
    weft__waiter_init(&waiter, purpose.reason ? purpose : describe(cases, n, &origins));
    /* No case may fire until all are queued: whoever sees it fire may free the other channels. */
    weft__store_relaxed(&waiter.claimed, WEFT__PREPARING);
    weft__ctx_hold(ctx);
    weft__enter();
    size_t queued = queue_on_each(cases, n, &waiter);
    int result = LOOK_AGAIN;
    int preparing = WEFT__PREPARING;
    /* Whoever claims it from now on sees that all are queued. Pairs with weft__claim(). */
    if (queued == n && atomic_compare_exchange_strong(&waiter.claimed, &preparing, WEFT__UNCLAIMED)) {
        result = weft__wait(ctx, &waiter, deadline);
    } else {
        weft__store_relaxed(&waiter.claimed, WEFT__CLAIMED);
        weft__leave();
        weft__ctx_drop(ctx);
        if (queued < n && cases[queued].chan == &weft__idle_source && cases[queued].err != WEFT_EAGAIN)
            result = (int)queued;
    }
    return weft__unless_abandoned(leave_each(cases, queued, &waiter, result));
}

int weft__select_try(weft_case *cases, size_t n, bool waits)
{
    return try_cases(cases, n, waits);
}

WEFT__INLINE int finish(weft_ctx *ctx, weft_case *cases, size_t n, int chosen, bool waits)
{
    bool is_source = chosen >= 0 && cases[chosen].chan == &weft__ready_source;
    return weft__unlikely(is_source) ? weft__select_with_sources(ctx, cases, n, chosen, waits) : chosen;
}

WEFT__INLINE int try_select(weft_case *cases, size_t n)
{
    return n > INT_MAX ? -EINVAL : finish(NULL, cases, n, try_cases(cases, n, false), false);
}

WEFT__INLINE int select_waiting(weft_ctx *ctx, weft_case *cases, size_t n)
{
    if (n > INT_MAX)
        return -EINVAL;
    for (;;) {
        int result = weft__ctx_err(ctx);
        if (!result && (result = try_cases(cases, n, true)) == WEFT_EAGAIN)
            result = weft__select_wait(ctx, cases, n, (weft__purpose){0}, WEFT_FOREVER);
        if (result != LOOK_AGAIN)
            return finish(ctx, cases, n, result, true);
    }
}

static WEFT__COLD int end_tsan(const weft_case *cases, int chosen)
{
    bool is_channel = chosen >= 0 && cases[chosen].chan != &weft__ready_source;
    weft__chan_end_tsan(is_channel ? cases[chosen].chan : NULL, is_channel ? cases[chosen].err : WEFT_EAGAIN);
    return chosen;
}

int weft_try_select(weft_case *cases, size_t n)
{
    WEFT__IF_TSAN(weft__race_release_token());
    int chosen = try_select(cases, n);
    return weft__tsan_active() ? end_tsan(cases, chosen) : chosen;
}

int weft_select(weft_ctx *ctx, weft_case *cases, size_t n)
{
    WEFT__IF_TSAN(weft__race_release_token());
    int chosen = select_waiting(ctx, cases, n);
    return weft__tsan_active() ? end_tsan(cases, chosen) : chosen;
}
