/* Sockets as cases of a select. A case's `item` is the socket, and its `sends` the events. */
#include "net/socket.h"

/* The whole select is one use of the socket, so that weft_socket_free() waits for it. */
static void hold_socket(weft_case *each)
{
    weft__watch *watch = weft__watch_of(each);
    each->err = weft__are_events(each->sends) ? weft__socket_begin(NULL, each->item) : -EINVAL;
    watch->holds = !each->err;
}

static void drop_socket(weft_case *each)
{
    if (weft__watch_of(each)->holds)
        weft__socket_end(each->item, 0);
}

static int attempt_probe(weft_socket *socket, void *each)
{
    weft__socket_refresh(socket);
    return weft__socket_ready(socket, ((weft_case *)each)->sends);
}

static int probe_socket(weft_case *each)
{
    weft_socket *socket = each->item;
    weft__watch *watch = weft__watch_of(each);
    if (!watch->holds)
        return each->err;
    watch->seen = weft__edges(socket->readiness, each->sends);
    return weft__socket_try(socket, attempt_probe, each);
}

static int queue_on_socket(weft_case *each, weft__waiter *waiter)
{
    weft__readiness *readiness = ((weft_socket *)each->item)->readiness;
    weft__spin_lock(&readiness->lock);
    bool changed = weft__edges(readiness, each->sends) != weft__watch_of(each)->seen;
    if (changed)
        weft__spin_unlock(&readiness->lock);
    else
        weft__readiness_queue_and_unlock(readiness, (unsigned)weft__poll_events(each->sends), weft__watch_of(each),
                                         waiter);
    return changed ? WEFT_EAGAIN : 0;
}

static void unqueue_from_socket(weft_case *each, const weft__waiter *waiter)
{
    weft__readiness_unqueue(((weft_socket *)each->item)->readiness, weft__watch_of(each), waiter);
}

static const weft__source sockets = {hold_socket, drop_socket, probe_socket, queue_on_socket, unqueue_from_socket};

weft_case weft_case_socket(weft_socket *socket, int events)
{
    return weft__source_case(&sockets, socket ? &weft__ready_source : NULL, socket, events);
}

weft_case weft__socket_edge_case(weft_socket *socket, int events)
{
    weft_case made = weft__source_case(&sockets, &weft__idle_source, socket, events);
    weft__watch_of(&made)->seen = weft__edges(socket->readiness, events);
    return made;
}
