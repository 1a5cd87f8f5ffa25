/* The client's TLS settings. Loading the system's trust takes tens of milliseconds, so the weft_tls for each use is
 * made on first use. */
#ifndef WEFT_HTTP_CLIENT_TRUST_H
#define WEFT_HTTP_CLIENT_TRUST_H

#include <weft/lock.h>
#include <weft/tls.h>

typedef enum weft__tls_use { WEFT__TLS_ANY_HTTP, WEFT__TLS_HTTP1, WEFT__TLS_PROXY, WEFT__TLS_USES } weft__tls_use;

/* Zeroed can be freed. */
typedef struct weft__trust {
    weft_tls_options options;
    char *texts[5]; /* Copies, to which `options` points. */
    weft_mutex lock;
    weft_tls *made[WEFT__TLS_USES];
} weft__trust;

/* If the options name a file, this loads it for `first_use`, so that a bad one is reported at once.
 * Both return as weft_tls_new() does, with the reason in `error`. */
int weft__trust_init(weft__trust *trust, const weft_tls_options *options, weft__tls_use first_use, char *error);
int weft__trust_get(weft__trust *trust, weft__tls_use use, weft_tls **tls, char *error);

void weft__trust_free(weft__trust *trust);

#endif
