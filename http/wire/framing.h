/* Works out from the fields of a complete head where its body ends, and whether the connection lasts (RFC 9112, 6.3).
 */
#ifndef WEFT_WIRE_FRAMING_H
#define WEFT_WIRE_FRAMING_H

#include "wire/head_state.h"

/* Each sets `framing`, `length` and `keep_alive`, and returns NULL or what is wrong. */
const char *weft__frame_request(weft__head *head);
const char *weft__frame_response(weft__head *head);

#endif
