#include "net/readiness.h"
#include "sched/poller.h"

enum { ALWAYS = POLLERR | POLLHUP };

static unsigned awaited_at(const weft__link *link)
{
    return (unsigned)(uintptr_t)WEFT__OWNER(link, weft__place, link)->data | ALWAYS;
}

unsigned weft__readiness_awaited(const weft__readiness *readiness)
{
    unsigned events = 0;
    WEFT__EACH (link, &readiness->waiters.places)
        events |= awaited_at(link);
    return events;
}

static void count_edge(_Atomic unsigned *edges)
{
    /* Release: whoever sees the edge sees its cause. Pairs with weft__edges(). */
    atomic_store_explicit(edges, weft__load_relaxed(edges) + 1, memory_order_release);
}

void weft__readiness_claim(weft__readiness *readiness, unsigned happened, weft__list *chosen)
{
    if (happened & ~(unsigned)POLLOUT)
        count_edge(&readiness->edges[0]);
    if (happened & (POLLOUT | ALWAYS))
        count_edge(&readiness->edges[1]);
    for (weft__link *link = readiness->waiters.places.first, *next; link; link = next) {
        next = link->next;
        if (!(awaited_at(link) & happened))
            continue;
        /* A queue gives out only its first place. */
        weft__list_remove(&readiness->waiters.places, link);
        weft__list_prepend(&readiness->waiters.places, link);
        if (weft__waitq_claim_first(&readiness->waiters))
            weft__list_append(chosen, link);
    }
}

void weft__readiness_signal(weft__readiness *readiness, int events)
{
    weft__list chosen = {0};
    weft__acquire(&readiness->lock);
    weft__readiness_claim(readiness, (unsigned)weft__poll_events(events), &chosen);
    weft__release_and_wake_all(&readiness->lock, &chosen, 0);
}

int weft__readiness_release_and_wait(weft_ctx *ctx, weft__readiness *readiness, int events)
{
    /* NOLINTBEGIN(performance-no-int-to-ptr) */
    weft__wait_request request = {{WEFT__FOR_READABLE + events - 1, (void *)(intptr_t)readiness->number, NULL},
                                  &readiness->lock,
                                  .queue = &readiness->waiters,
                                  .data = (void *)(intptr_t)weft__poll_events(events)};
    /* NOLINTEND(performance-no-int-to-ptr) */
    if (weft__simulated())
        return weft__release_and_wait(ctx, request);
    weft__poller_add_waiter();
    int err = weft__release_and_wait(ctx, request);
    weft__poller_remove_waiter();
    return err;
}

int weft__readiness_wait(weft_ctx *ctx, weft__readiness *readiness, int events, unsigned seen)
{
    weft__acquire(&readiness->lock);
    if (weft__edges(readiness, events) == seen)
        return weft__readiness_release_and_wait(ctx, readiness, events);
    weft__release(&readiness->lock);
    return 0;
}
