#include "client/trust.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

/* Returns the name of the variable that gave the file, or NULL. OpenSSL reads two of them by itself, but says nothing
 * if the file is missing. */
static const char *follow_environment(weft_tls_options *options)
{
    if (options->ca_file || options->ca_dir || options->insecure)
        return NULL;
    const char *name = variable("CURL_CA_BUNDLE") ? "CURL_CA_BUNDLE" : "SSL_CERT_FILE";
    options->ca_file = variable(name);
    if (!options->ca_file)
        return NULL;
    options->ca_dir = variable("SSL_CERT_DIR");
    return name;
}

int weft__trust_init(weft__trust *trust, const weft_tls_options *options, weft__tls_use first_use, char *error)
{
    weft_tls_options *own = &trust->options;
    if (options)
        *own = *options;
    own->handshake_timeout = WEFT_FOREVER; /* The limit on connecting covers it. */
    const char *source = follow_environment(own);

    const char **texts[] = {&own->ca_file, &own->ca_dir, &own->certificate_file, &own->key_file, &own->key_password};
    bool names_file = false;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        if (!*texts[i])
            continue;
        names_file = true;
        *texts[i] = trust->texts[i] = strdup(*texts[i]);
        if (!*texts[i])
            return -ENOMEM;
    }
    weft_tls *tls;
    char reason[WEFT_TLS_ERROR_SIZE];
    int err = names_file ? weft__trust_get(trust, first_use, &tls, reason) : 0;
    if (err)
        snprintf(error, WEFT_TLS_ERROR_SIZE, "%s%s%.230s", source ? source : "", source ? ": " : "", reason);
    return err;
}

int weft__trust_get(weft__trust *trust, weft__tls_use use, weft_tls **tls, char *error)
{
    static const char *const protocols[] = {"h2", "http/1.1", NULL};
    int err = 0;
    weft_mutex_lock(&trust->lock);
    if (!trust->made[use]) {
        weft_tls_options options = trust->options;
        options.protocols = use == WEFT__TLS_ANY_HTTP ? protocols : protocols + 1;
        options.error = error;
        if (use == WEFT__TLS_PROXY) /* The client's certificate is meant for origins. */
            options.certificate_file = options.key_file = NULL;
        err = weft_tls_new(&options, &trust->made[use]);
    }
    *tls = trust->made[use];
    weft_mutex_unlock(&trust->lock);
    return err;
}

void weft__trust_free(weft__trust *trust)
{
    for (size_t i = 0; i < WEFT__TLS_USES; i++)
        weft_tls_free(trust->made[i]);
    for (size_t i = 0; i < sizeof trust->texts / sizeof *trust->texts; i++)
        free(trust->texts[i]);
}
