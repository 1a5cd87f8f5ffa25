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

credential *credential_new(const settings *chosen)
{
    const char *header = NULL;
    for (size_t i = 0; !header && i < chosen->headers.count; i++)
        header = header_is_credential(chosen->headers.items[i]) ? chosen->headers.items[i] : NULL;
    if (!header && !chosen->header_command)
        return NULL;
    credential *guarded = allocate(sizeof *guarded);
    guarded->header = header ? allocated(strndup(header, strcspn(header, ":"))) : NULL;
    guarded->is_crawl = settings_is_crawl(chosen);
    return guarded;
}

void credential_free(credential *guarded)
{
    if (!guarded)
        return;
    for (size_t i = 0; i < guarded->count; i++)
        free(guarded->destinations[i].name);
    free(guarded->destinations);
    free(guarded->header);
    free(guarded);
}

/* Returns the earlier destination that this one conflicts with, or NULL once it is among them. */
static const destination *add_destination(credential *guarded, strview name, bool secure)
{
    for (size_t i = 0; i < guarded->count; i++) {
        const destination *earlier = &guarded->destinations[i];
        if (strview_is(name, earlier->name))
            return earlier->secure == secure ? NULL : earlier;
        if (!guarded->is_crawl)
            return earlier;
    }
    guarded->destinations = allocated(reallocarray(guarded->destinations, guarded->count + 1, sizeof(destination)));
    guarded->destinations[guarded->count++] = (destination){allocated(strndup(name.data, name.length)), secure};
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

bool credential_admits(credential *guarded, const char *url, const char *host)
{
    if (!guarded)
        return true;
    strview name = host_name(host);
    weft_mutex_lock(&guarded->lock);
    const destination *conflict = add_destination(guarded, name, url_is_https(url));
    if (conflict && !guarded->has_advised)
        advise(guarded->header, conflict, name);
    guarded->has_advised |= conflict != NULL;
    weft_mutex_unlock(&guarded->lock);
    return !conflict;
}

bool credential_may_go(credential *guarded, const char *header, const char *url, const char *host)
{
    return !guarded || guarded->is_crawl || !header_is_credential(header) || credential_admits(guarded, url, host);
}
