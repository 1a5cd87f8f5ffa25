/* Sends a request's body from a fiber of its own, so that an early answer is seen, and both bodies can flow at once. */
#ifndef WEFT_HTTP_CLIENT_UPLOAD_H
#define WEFT_HTTP_CLIENT_UPLOAD_H

#include "client/connection.h"
#include <weft/http_client.h>

typedef struct weft__upload weft__upload;

/* Starts on a stream that is open. It also enforces the time-out for the answer's head, which begins when the body has
 * been sent. Only the values of `ctx` are used. Returns 0 or -ENOMEM. */
int weft__upload_start(weft_ctx *ctx, const weft_http_request *request, weft_duration timeout,
                       weft__connection *connection, weft__stream *stream, weft__upload **upload);

/* Tells the upload that the answer's head has arrived. Returns the time when the last byte was sent, or 0. */
weft_time weft__upload_answered(weft__upload *upload);

/* 0, or the error for which it has cancelled the stream. */
int weft__upload_error(const weft__upload *upload);

/* After the head: waits until it has sent all that the server takes. Returns as above, or the context's error. */
int weft__upload_wait(weft_ctx *ctx, weft__upload *upload);

/* Stops it, and waits for its fiber. */
void weft__upload_free(weft__upload *upload);

#endif
