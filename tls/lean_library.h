/* Before 3.2, OpenSSL compares every decoder with every kind of key for each certificate that it reads, which is a
 * third of a client's handshake. The lean library context has the default provider's own code, but lists only the
 * decoders, the kinds of key and the ciphers that a client meets. */
#ifndef WEFT_TLS_LEAN_LIBRARY_H
#define WEFT_TLS_LEAN_LIBRARY_H

#include <openssl/types.h>

/* It is made once and kept, and cannot read a private key. Returns NULL, which is OpenSSL's usual context, if that is
 * as fast, or if the system or the program has chosen other providers. */
OSSL_LIB_CTX *weft__tls_lean_library(void);

#endif
