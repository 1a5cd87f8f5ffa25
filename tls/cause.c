#include "cause.h"
#include <openssl/err.h>
#include <stdarg.h>

void weft__tls_format(char text[WEFT_TLS_ERROR_SIZE], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, WEFT_TLS_ERROR_SIZE, format, arguments);
    va_end(arguments);
}

/* The first error is the cause, and the later ones are its callers'. */
const char *weft__tls_reason(void)
{
    unsigned long error = ERR_peek_error();
    if (ERR_SYSTEM_ERROR(error))
        return weft_strerror(-ERR_GET_REASON(error));
    if (ERR_GET_LIB(error) == ERR_LIB_PEM && ERR_GET_REASON(error) == PEM_R_NO_START_LINE)
        return "it is not PEM, or holds something else";
    if (ERR_GET_LIB(error) == ERR_LIB_OSSL_DECODER)
        return "none was found";
    const char *reason = ERR_reason_error_string(error);
    return reason ? reason : "OpenSSL gives no reason";
}

bool weft__tls_lacked_memory(void)
{
    return ERR_GET_REASON(ERR_peek_error()) == ERR_R_MALLOC_FAILURE;
}

static int certificate_cause(long result, const char *name, char text[WEFT_TLS_ERROR_SIZE])
{
    const char *reason = X509_verify_cert_error_string(result);
    switch (result) {
    case X509_V_ERR_OUT_OF_MEM:
        weft__tls_format(text, "%s", reason);
        return -ENOMEM;
    case X509_V_ERR_HOSTNAME_MISMATCH:
    case X509_V_ERR_IP_ADDRESS_MISMATCH:
        weft__tls_format(text, "%s: the peer's certificate is not for %s", reason, name);
        return WEFT_EWRONGNAME;
    case X509_V_ERR_CERT_HAS_EXPIRED:
    case X509_V_ERR_CERT_NOT_YET_VALID:
        weft__tls_format(text, "the peer's certificate chain is not valid now: %s", reason);
        return WEFT_EEXPIRED;
    default:
        weft__tls_format(text, "the peer's certificate is not trusted: %s", reason);
        return WEFT_EUNTRUSTED;
    }
}

int weft__tls_cause(const SSL *ssl, const char *name, char text[WEFT_TLS_ERROR_SIZE])
{
    /* An insecure client has a result too, which is not why it failed. */
    if (SSL_get_verify_mode(ssl) != SSL_VERIFY_NONE && SSL_get_verify_result(ssl) != X509_V_OK)
        return certificate_cause(SSL_get_verify_result(ssl), name, text);
    int reason = ERR_GET_LIB(ERR_peek_error()) == ERR_LIB_SSL ? ERR_GET_REASON(ERR_peek_error()) : 0;
    const char *summary = "TLS failed";
    if (reason >= SSL_AD_REASON_OFFSET && reason < SSL_AD_REASON_OFFSET + 256)
        summary = "the peer refused";
    else if (reason == SSL_R_HTTP_REQUEST || (reason == SSL_R_WRONG_VERSION_NUMBER && !SSL_get_current_cipher(ssl)))
        summary = "the peer does not speak TLS";
    weft__tls_format(text, "%s: %s", summary, weft__tls_reason());
    return weft__tls_lacked_memory() ? -ENOMEM : WEFT_ETLS;
}
