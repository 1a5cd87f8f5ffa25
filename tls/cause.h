/* Turning OpenSSL's errors into a code and a line of text. These read the thread's error queue, so nothing may have
 * waited since the call that failed. */
#ifndef WEFT_TLS_CAUSE_H
#define WEFT_TLS_CAUSE_H

#include <openssl/ssl.h>
#include <weft/tls.h>

/* snprintf() for an error's text. */
__attribute__((format(printf, 2, 3))) void weft__tls_format(char text[WEFT_TLS_ERROR_SIZE], const char *format, ...);

const char *weft__tls_reason(void);
bool weft__tls_lacked_memory(void);

/* Says why a call on `ssl` failed, and returns the code. `name` is what the peer's certificate had to be for. */
int weft__tls_cause(const SSL *ssl, const char *name, char text[WEFT_TLS_ERROR_SIZE]);

#endif
