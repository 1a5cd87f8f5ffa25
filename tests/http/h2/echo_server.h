#ifndef TESTS_HTTP_H2_ECHO_SERVER_H
#define TESTS_HTTP_H2_ECHO_SERVER_H

#include <weft/weft.h>

enum { ECHO_STREAMS = 16 };

/** Serves the weft_socket at `arg` with nghttp2 until the client hangs up, and sends each request's body back as it
 *  arrives. It takes ECHO_STREAMS at once. Any breach of the protocol by the client fails the case. */
int serve_echoes(weft_ctx *ctx, void *arg);

#endif
