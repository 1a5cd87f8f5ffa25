/* Gets a snapshot or a recording from the core. */
#ifndef WEFT_HTTP_DEBUG_CAPTURE_H
#define WEFT_HTTP_DEBUG_CAPTURE_H

#include <weft/http_debug.h>

/* Without `start` it is a snapshot, which `write` takes. Otherwise it is a recording, which `write` stops. */
typedef struct weft__debug_source {
    int (*start)(void);
    int (*write)(int fd);
} weft__debug_source;

/* Waits for its turn, and for `duration` of a recording. Returns 0 with the output in the file `fd`, -EBUSY if another
 * recording from that source goes on, or another error. */
int weft__debug_capture(weft_http_exchange *exchange, weft__debug_source source, weft_duration duration, int fd);

#endif
