/* Sends one hop, and decides whether to send it again after a failure. */
#ifndef WEFT_HTTP_CLIENT_EXCHANGE_H
#define WEFT_HTTP_CLIENT_EXCHANGE_H

#include "client/client.h"

/* Sends the hop, again if that is safe and useful, and waits for its head. */
int weft__send_hop(weft_ctx *ctx, weft__call *call);
/* Whether the request's body can be sent from its start. The second call rewinds it if necessary. */
bool weft__can_send_body(const weft__call *call);
int weft__rewind_body(weft__call *call);

#endif
