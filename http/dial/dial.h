/* Making a stream that leads to an origin: the look-up, the race of its addresses, and a proxy's handshake. TLS with
 * the origin is the caller's next step. */
#ifndef WEFT_HTTP_DIAL_DIAL_H
#define WEFT_HTTP_DIAL_DIAL_H

#include "dial/plan.h"

/** Waits for the stream. Returns 0 with a socket that the caller owns, or with NULL:
 *  - the context's error, -EMFILE or -ENOMEM;
 *  - an error of weft_resolver_look_up() or weft_socket_dial() for the origin. What a proxy says of the origin comes as
 *    -ECONNREFUSED, -EHOSTUNREACH, -ENETUNREACH, -EAFNOSUPPORT or -ETIMEDOUT, or as -EACCES if its rules forbid it;
 *  - WEFT_EDENIED if `allows` refused every address;
 *  - WEFT_EPROXY if the proxy itself cannot be found, reached, trusted or understood, or refuses the password. */
int weft__dial(weft_ctx *ctx, const weft__dial_plan *plan, weft__dial_report *report, weft_socket **socket);

#endif
