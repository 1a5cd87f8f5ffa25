#include "http/headers.h"

#include "base/memory.h"
#include "http/credential.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* `scope` is a name, "*.name" or "*", with or without a port; `host` has one. */
static bool is_in_scope(const char *host, strview scope)
{
    const char *port = strrchr(host, ':');
    size_t port_length = strlen(port);
    if (scope.length > port_length && memcmp(scope.data + scope.length - port_length, port, port_length) == 0)
        scope.length -= port_length;
    scope.length -= scope.data[scope.length - 1] == '.';
    size_t length = (size_t)(port - host);
    if (scope.data[0] != '*')
        return length == scope.length && strncasecmp(host, scope.data, length) == 0;
    size_t suffix = scope.length - 1;
    return length > suffix && strncasecmp(port - suffix, scope.data + 1, suffix) == 0;
}

/* The header of a --host-header. */
static const char *header_of(const char *scoped)
{
    return strchr(scoped, '=') + 1;
}

/* How closely a --host-header fits `host`: 0 if it is not for that host, and most if it names it. */
static size_t closeness(const char *scoped, const char *host)
{
    strview scope = {scoped, strcspn(scoped, "=")};
    if (!is_in_scope(host, scope))
        return 0;
    return scoped[0] == '*' ? scope.length : SIZE_MAX;
}

/* Whether a --host-header of the same name fits `host` more closely than `fit`. */
static bool is_overridden(const settings *chosen, const char *header, size_t fit, const char *host)
{
    for (size_t i = 0; i < chosen->host_headers.count; i++) {
        const char *scoped = chosen->host_headers.items[i];
        if (strncasecmp(header_of(scoped), header, strcspn(header, ":") + 1) == 0 && closeness(scoped, host) > fit)
            return true;
    }
    return false;
}

struct curl_slist *headers_for(const settings *chosen, const char *url, const char *host)
{
    struct curl_slist *all = NULL;
    for (size_t i = 0; i < chosen->headers.count; i++) {
        const char *header = chosen->headers.items[i];
        if (!is_overridden(chosen, header, 0, host) && credential_may_go(chosen->credential, header, url, host))
            all = allocated(curl_slist_append(all, header));
    }
    for (size_t i = 0; i < chosen->host_headers.count; i++) {
        const char *scoped = chosen->host_headers.items[i];
        size_t fit = closeness(scoped, host);
        if (fit && !is_overridden(chosen, header_of(scoped), fit, host))
            all = allocated(curl_slist_append(all, header_of(scoped)));
    }
    return all;
}

static bool starts_with_any(const char *header, const char *const *starts)
{
    while (*starts && !starts_with(header, *starts))
        starts++;
    return *starts;
}

struct curl_slist *headers_for_other_origin(const settings *chosen)
{
    static const char *const about_the_content[] = {
        "Accept:", "Accept-Language:", "Content-Type:", "Range:", "User-Agent:", NULL};
    struct curl_slist *kept = NULL;
    for (size_t i = 0; i < chosen->headers.count; i++) {
        const char *header = chosen->headers.items[i];
        if (starts_with_any(header, about_the_content) && !header_is_credential(header))
            kept = allocated(curl_slist_append(kept, header));
    }
    return kept;
}

struct curl_slist *headers_for_robots(struct curl_slist *all)
{
    static const char *const about_the_rows[] = {
        "Accept",    "If-",     "Range:",         "A-IM:",         "Prefer:",   "Content-",
        "Transfer-", "Expect:", "Cache-Control:", "X-HTTP-Method", "X-Method-", NULL};
    struct curl_slist *kept = NULL;
    for (const struct curl_slist *each = all; each; each = each->next)
        if (!starts_with_any(each->data, about_the_rows))
            kept = allocated(curl_slist_append(kept, each->data));
    curl_slist_free_all(all);
    return kept;
}

bool headers_include(const settings *chosen, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < chosen->headers.count; i++)
        found |= starts_with(chosen->headers.items[i], name);
    for (size_t i = 0; i < chosen->host_headers.count; i++)
        found |= starts_with(header_of(chosen->host_headers.items[i]), name);
    return found;
}

bool credential_is_in_play(const settings *chosen, const char *url, const char *host)
{
    const char *authority = strstr(url, "://") + strlen("://");
    bool found = authority[strcspn(authority, "@/")] == '@';
    struct curl_slist *headers = headers_for(chosen, url, host);
    for (const struct curl_slist *each = headers; each && !found; each = each->next)
        found = header_is_credential(each->data);
    curl_slist_free_all(headers);
    return found;
}

bool header_value(strview line, const char *name, strview *value)
{
    size_t start = strlen(name);
    if (line.length < start || strncasecmp(line.data, name, start) != 0)
        return false;
    *value = strview_trim((strview){line.data + start, line.length - start});
    return true;
}
