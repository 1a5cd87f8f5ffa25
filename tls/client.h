/* The client's handshake: the name that it verifies, and the sessions that it resumes. */
#ifndef WEFT_TLS_CLIENT_H
#define WEFT_TLS_CLIENT_H

#include "config.h"

/* Sets the client's callbacks in OpenSSL. */
void weft__tls_prepare_client(weft_tls *tls);

#endif
