#include "http/credential.h"

#include "base/console.h"
#include "base/memory.h"
#include "base/secret.h"
#include "model/url.h"

#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

typedef struct {
    char *name;
    bool secure;
} destination;

struct credential {
    char *header; /* the name of the first one, for messages; NULL for those of --header-command */
    bool is_crawl;
    weft_mutex lock; /* for the rest */
    destination *destinations;
    size_t count;
    bool has_advised;
};

bool header_is_credential(const char *header)
{
    strview name = {header, strcspn(header, ":")};
    strview value = strview_trim(strview_of(header + name.length + 1));
    return value.length &&
           (header_name_is_credential(name) || starts_with(value.data, "Bearer ") || starts_with(value.data, "Basic "));
}

credential *credential_new(const settings *settings)
{
    const char *header = NULL;
    for (size_t i = 0; !header && i < settings->headers.count; i++)
        header = header_is_credential(settings->headers.items[i]) ? settings->headers.items[i] : NULL;
    if (!header && !settings->header_command)
        return NULL;
    credential *credential = allocate(sizeof *credential);
    credential->header = header ? allocated(strndup(header, strcspn(header, ":"))) : NULL;
    credential->is_crawl = settings_is_crawl(settings);
    return credential;
}

void credential_free(credential *credential)
{
    if (!credential)
        return;
    for (size_t i = 0; i < credential->count; i++)
        free(credential->destinations[i].name);
    free(credential->destinations);
    free(credential->header);
    free(credential);
}

/* Returns the earlier destination that this one conflicts with, or NULL once it is among them. */
static const destination *add_destination(credential *credential, strview name, bool secure)
{
    for (size_t i = 0; i < credential->count; i++) {
        const destination *earlier = &credential->destinations[i];
        if (strview_is(name, earlier->name))
            return earlier->secure == secure ? NULL : earlier;
        if (!credential->is_crawl)
            return earlier;
    }
    credential->destinations =
        allocated(reallocarray(credential->destinations, credential->count + 1, sizeof(destination)));
    credential->destinations[credential->count++] = (destination){allocated(strndup(name.data, name.length)), secure};
    return NULL;
}

static void advise(const char *header, const destination *earlier, strview name)
{
    if (!header && strview_is(name, earlier->name))
        say("--header-command gives a credential, and %s is given with both http and https, so it would travel "
            "unencrypted. Correct the http URLs",
            earlier->name);
    else if (!header)
        say("--header-command gives a credential, which goes to one host name only, and the job has both %s and %.*s. "
            "Make a job of each",
            earlier->name, (int)name.length, name.data);
    else if (strview_is(name, earlier->name))
        say("-H '%s: ...' is a credential, and %s is given with both http and https, so it would travel unencrypted. "
            "Correct the http URLs, or name the port that may get it: --host-header '%s:443=%s: ...'",
            header, earlier->name, earlier->name, header);
    else
        say("-H '%s: ...' is a credential, which goes to one host name only, and the job has both %s and %.*s. "
            "Say who may get it with --host-header '%s=%s: ...', which also takes *.example.com and *",
            header, earlier->name, (int)name.length, name.data, earlier->name, header);
}

bool credential_admits(credential *credential, const char *url, const char *host)
{
    if (!credential)
        return true;
    strview name = host_name(host);
    weft_mutex_lock(&credential->lock);
    const destination *conflict = add_destination(credential, name, url_is_https(url));
    if (conflict && !credential->has_advised)
        advise(credential->header, conflict, name);
    credential->has_advised |= conflict != NULL;
    weft_mutex_unlock(&credential->lock);
    return !conflict;
}

bool credential_may_go(credential *credential, const char *header, const char *url, const char *host)
{
    return !credential || credential->is_crawl || !header_is_credential(header) ||
           credential_admits(credential, url, host);
}
