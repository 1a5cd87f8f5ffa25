/* The network's events in time, and its random choices. */
#ifndef WEFT_SIMNET_EVENTS_H
#define WEFT_SIMNET_EVENTS_H

#include "simnet/world.h"

typedef struct weft__net_event {
    weft__deadline in_heap;
    void (*run)(struct weft__net_event *event); /* may free it */
} weft__net_event;

/* Sets or moves the event's time. WEFT_FOREVER takes it back. */
void weft__net_event_set(weft__net_event *event, weft_time when);

/* The seed's choices: a packet's time on its way, which is never 0; the room in a socket's buffer; how many of `size`
 * bytes go together, at least 1; and whether something of that probability happens. */
weft_duration weft__draw_delay(void);
size_t weft__draw_buffer(void);
size_t weft__draw_piece(size_t size);
bool weft__draw_chance(double probability);

#endif
