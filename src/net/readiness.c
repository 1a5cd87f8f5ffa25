#include "net/readiness.h"
#include "sched/poller.h"

enum { ALWAYS = POLLERR | POLLHUP, OUTPUT = POLLOUT | POLLWRNORM | POLLWRBAND };

static unsigned awaited_at(const weft__link *link)
{
    return (unsigned)(uintptr_t)WEFT__CONTAINER_OF(link, weft__wait_node, link)->data | ALWAYS;
}

unsigned weft__readiness_awaited(const weft__readiness *readiness)
{
    unsigned events = 0;
    WEFT__EACH (link, &readiness->waiters.nodes)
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
    if (happened & ~(unsigned)OUTPUT)
        count_edge(&readiness->edges[0]);
    if (happened & (POLLOUT | ALWAYS))
        count_edge(&readiness->edges[1]);
    for (weft__link *link = readiness->waiters.nodes.first, *next; link; link = next) {
        next = link->next;
        if (!(awaited_at(link) & happened))
            continue;
        /* A queue gives out only its first node. */
        weft__list_remove(&readiness->waiters.nodes, link);
        weft__list_prepend(&readiness->waiters.nodes, link);
        if (weft__waitq_claim_first(&readiness->waiters))
            weft__list_append(chosen, link);
    }
}

void weft__readiness_signal(weft__readiness *readiness, int events)
{
    weft__list chosen = {0};
    weft__enter_and_lock(&readiness->lock);
    weft__readiness_claim(readiness, (unsigned)weft__poll_events(events), &chosen);
    weft__unlock_and_wake_all(&readiness->lock, &chosen, 0);
}

/* The poller runs only while it has waiters. It has no part in a simulation. */
static unsigned add_waiter(void)
{
    return weft__simulated() ? 0 : weft__poller_add_waiter();
}

static void remove_waiter(unsigned shard)
{
    if (!weft__simulated())
        weft__poller_remove_waiter(shard);
}

static void *as_data(unsigned events)
{
    return (void *)(uintptr_t)events; /* NOLINT(performance-no-int-to-ptr) */
}

int weft__readiness_wait(weft_ctx *ctx, weft__readiness *readiness, int events, unsigned seen)
{
    weft__enter_and_lock(&readiness->lock);
    if (weft__edges(readiness, events) != seen) {
        weft__unlock_and_leave(&readiness->lock);
        return 0;
    }
    unsigned shard = add_waiter();
    int err = weft__unlock_and_wait(ctx, (weft__wait_request){weft__purpose_for(readiness->number, events),
                                                              &readiness->lock, .queue = &readiness->waiters,
                                                              .data = as_data((unsigned)weft__poll_events(events))});
    remove_waiter(shard);
    return err;
}

void weft__readiness_queue_and_unlock(weft__readiness *readiness, unsigned events, weft__watch *watch,
                                      weft__waiter *waiter)
{
    watch->node = (weft__wait_node){.waiter = waiter, .data = as_data(events)};
    weft__waitq_add(&readiness->waiters, &watch->node, false);
    weft__spin_unlock(&readiness->lock);
    watch->shard = (uint16_t)add_waiter();
}

void weft__readiness_unqueue(weft__readiness *readiness, weft__watch *watch, const weft__waiter *waiter)
{
    if (waiter->chosen != &watch->node) {
        weft__enter_and_lock(&readiness->lock);
        weft__waitq_remove(&readiness->waiters, &watch->node);
        weft__unlock_and_leave(&readiness->lock);
    }
    remove_waiter(watch->shard);
}
