/* Sockets that outlive their run. All that is behind one goes with the run, but somebody may still have the pointer,
 * in a static variable perhaps. So the weft_socket itself stays, closed, until it is freed. */
#include "simnet/leftovers.h"
#include "net/layer.h"
#include "simnet/world.h"
#include <stdlib.h>

/* Those whose owners may have been discarded, and are then not to blame for a leak. */
static weft__spinlock lock;
static weft__list orphans;

static void forget(void *orphan)
{
    if (!orphan)
        return;
    weft__enter_and_lock(&lock);
    weft__list_remove(&orphans, &((weft_socket *)orphan)->link);
    weft__unlock_and_leave(&lock);
}

static void leave_closed(weft_socket *socket, bool is_orphan)
{
    static const weft__socket_ops closed = {.free = forget};
    *socket = (weft_socket){.ops = &closed, .state = is_orphan ? socket : NULL, .kind = socket->kind};
    if (!is_orphan)
        return;
    weft__enter_and_lock(&lock);
    weft__list_append(&orphans, &socket->link);
    weft__unlock_and_leave(&lock);
}

/* Without the usual close, which would wait for discarded calls. The newest layer of a socket is its topmost. */
void weft__leftovers_close(weft__list *sockets, bool has_discarded)
{
    for (weft__link *link = sockets->last; link; link = link->prev) {
        const weft__layered *above = WEFT__CONTAINER_OF(link, weft_socket, link)->above;
        if (above && above->layer->free)
            (above->layer->free)(above->state);
    }
    for (weft__link *link; (link = weft__list_pop(sockets));) {
        weft_socket *socket = WEFT__CONTAINER_OF(link, weft_socket, link);
        if (socket->above) {
            free(socket->above);
            free(socket);
        } else {
            leave_closed(socket, has_discarded);
        }
    }
}
