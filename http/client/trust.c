#include "client/trust.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

/* OpenSSL reads two of these variables by itself, but says nothing if the file is missing. It is not loaded yet, since
 * it is often the system's whole bundle, and set for programs that need no TLS. */
static int follow_environment(weft_tls_options *options, char *error)
{
    const char *name = variable("CURL_CA_BUNDLE") ? "CURL_CA_BUNDLE" : "SSL_CERT_FILE";
    options->ca_file = variable(name);
    if (!options->ca_file)
        return 0;
    const char *folder = variable("SSL_CERT_DIR");
    options->ca_dir = folder && access(folder, R_OK) == 0 ? folder : NULL;
    int err = access(options->ca_file, R_OK) == 0 ? 0 : -errno;
    if (err)
        snprintf(error, WEFT_TLS_ERROR_SIZE, "cannot read %s: %s: %s", name, weft_strerror(err), options->ca_file);
    return err;
}

int weft__trust_init(weft__trust *trust, const weft_tls_options *options, weft__tls_use first_use, char *error)
{
    weft_tls_options *own = &trust->options;
    if (options)
        *own = *options;
    own->handshake_timeout = WEFT_FOREVER; /* The limit on connecting covers it. */
    bool names_trust = own->ca_file || own->ca_dir;
    int err = names_trust || own->insecure ? 0 : follow_environment(own, error);

    const char **texts[] = {&own->ca_file, &own->ca_dir, &own->certificate_file, &own->key_file, &own->key_password};
    for (size_t i = 0; !err && i < sizeof texts / sizeof *texts; i++)
        if (*texts[i] && !(*texts[i] = trust->texts[i] = strdup(*texts[i])))
            err = -ENOMEM;
    weft_tls *tls;
    bool names_file = names_trust || own->certificate_file || own->key_file;
    return err || !names_file ? err : weft__trust_get(trust, first_use, &tls, error);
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
