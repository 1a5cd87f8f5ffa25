/* A response: its head, reading its body, and the end of its stream. */
#ifndef WEFT_HTTP_CLIENT_RESPONSE_H
#define WEFT_HTTP_CLIENT_RESPONSE_H

#include "client/client.h"

void weft__close_stream(weft_http_response *response);
/* Closes the stream after an error, and returns the error to report, which it describes. */
int weft__fail_stream(weft_http_response *response, int err);
/* Closes the stream after reading what is left of it, if that is quicker than a new connection. */
void weft__drain_stream(weft_ctx *ctx, weft_http_response *response);

#endif
