/* The server's handshake: the name that the client asks for, its certificate, ALPN and tickets. */
#ifndef WEFT_TLS_SERVER_H
#define WEFT_TLS_SERVER_H

#include "config.h"

/* Sets the server's callbacks in OpenSSL. */
void weft__tls_prepare_server(weft_tls *tls);

#endif
