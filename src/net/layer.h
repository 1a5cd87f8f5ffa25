/* The state of a socket that has a layer on top. */
#ifndef WEFT_NET_LAYER_H
#define WEFT_NET_LAYER_H

#include "net/socket.h"
#include <weft/layer.h>

typedef struct weft__layered {
    const weft_layer *layer;
    void *state;
    weft_socket *below;
    _Atomic bool ended, closed;
    _Atomic bool flushing;     /* a task sends what a write left */
    _Atomic bool write_failed; /* the last write failed, and some of its bytes are still held back */
    _Atomic int users;         /* of the socket below: the open socket, and the tasks */
    _Atomic int references;    /* to this: the socket, and the tasks */
} weft__layered;

/* Operations of the table that layer.c and layer_end.c share. */
int weft__layer_flush(void *state);
int weft__layer_flush_later(void *state, bool failed);
int weft__layer_close_write(void *state);
void weft__layer_close(void *state);
void weft__layer_free(void *state);

#endif
