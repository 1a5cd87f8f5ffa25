#include "config.h"

#include <stdlib.h>

void weft_tls_free(weft_tls *tls)
{
    if (!tls || --tls->references)
        return;
    weft__tls_sessions_free(tls->sessions);
    WEFT__UNSEEN((SSL_CTX_free(tls->openssl), OPENSSL_free(tls->protocols), 0));
    free(tls);
}
