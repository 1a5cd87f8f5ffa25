/* The layer's operations: plain text in and out, after the handshake. None waits for the peer. */
#ifndef WEFT_TLS_STREAM_H
#define WEFT_TLS_STREAM_H

#include <weft/layer.h>

extern const weft_layer weft__tls_layer;

#endif
