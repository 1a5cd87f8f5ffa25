#include "http/headers.h"

#include "base/memory.h"
#include "http/credential.h"
#include "model/url.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const about_the_body[] = {"Content-Type:", "Content-Encoding:", "Content-Language:", NULL};
static const char *const about_the_content[] = {"Accept:", "Accept-Language:", "Range:", "User-Agent:", NULL};

/* `scope` is a name, "*.name" or "*", with or without a port; `host` has one. */
static bool is_in_scope(const char *host, strview scope)
{
    const char *port = host_port(host);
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
static bool is_overridden(const settings *settings, const char *header, size_t fit, const char *host)
{
    for (size_t i = 0; i < settings->host_headers.count; i++) {
        const char *scoped = settings->host_headers.items[i];
        if (strncasecmp(header_of(scoped), header, strcspn(header, ":") + 1) == 0 && closeness(scoped, host) > fit)
            return true;
    }
    return false;
}

/* The user's headers, for an origin that the user named. */
static header_list headers_for(const settings *settings, const char *url, const char *host)
{
    header_list all = {0};
    for (size_t i = 0; i < settings->headers.count; i++) {
        const char *header = settings->headers.items[i];
        if (!is_overridden(settings, header, 0, host) && credential_may_go(settings->credential, header, url, host))
            APPEND(all) = header;
    }
    for (size_t i = 0; i < settings->host_headers.count; i++) {
        const char *scoped = settings->host_headers.items[i];
        size_t fit = closeness(scoped, host);
        if (fit && !is_overridden(settings, header_of(scoped), fit, host))
            APPEND(all) = header_of(scoped);
    }
    return all;
}

static bool starts_with_any(const char *header, const char *const *starts)
{
    while (*starts && !starts_with(header, *starts))
        starts++;
    return *starts;
}

static void remove_any(header_list *list, const char *const *starts)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (!starts_with_any(list->items[i], starts))
            list->items[kept++] = list->items[i];
    list->count = kept;
}

/* Adds `header`, unless the list has one of its name. */
static void add_default(header_list *list, const char *header)
{
    for (size_t i = 0; i < list->count; i++)
        if (strncasecmp(list->items[i], header, strcspn(header, ":") + 1) == 0)
            return;
    APPEND(*list) = header;
}

/* A body is useless without the headers that say what it is, whichever option gave them. */
static void add_body_headers(header_list *list, const settings *settings, const char *first_url)
{
    clean_url first;
    if (!url_resolve(first_url, NULL, &first))
        return;
    header_list all = headers_for(settings, first.text, first.host);
    for (size_t i = 0; i < all.count; i++)
        if (starts_with_any(all.items[i], about_the_body))
            APPEND(*list) = all.items[i];
    free(all.items);
    url_free(&first);
}

/* For any other origin, only the headers that say which content is wanted, and hold no secret. */
static header_list headers_for_other_origin(const settings *settings, const hop *hop, bool has_body)
{
    header_list kept = {0};
    for (size_t i = 0; i < settings->headers.count; i++) {
        const char *header = settings->headers.items[i];
        bool follows =
            starts_with_any(header, about_the_content) || (!has_body && starts_with(header, "Content-Type:"));
        if (follows && !header_is_credential(header))
            APPEND(kept) = header;
    }
    if (has_body)
        add_body_headers(&kept, settings, hop->first_url);
    return kept;
}

/* Puts the headers of a JSON array in the place of any with their names. */
static void override(header_list *list, const json_t *headers, bool left_origin)
{
    size_t earlier = list->count;
    for (size_t i = 0; i < json_array_size(headers); i++) {
        const char *header = json_string_value(json_array_get(headers, i));
        if (!left_origin || starts_with_any(header, about_the_content) || starts_with_any(header, about_the_body))
            APPEND(*list) = header;
    }
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        bool is_replaced = false;
        for (size_t later = earlier; i < earlier && later < list->count; later++)
            is_replaced |= strncasecmp(list->items[i], list->items[later], strcspn(list->items[i], ":") + 1) == 0;
        if (!is_replaced)
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

strview body_for_hop(const settings *settings, const hop *hop)
{
    const json_t *own = hop->data ? json_object_get(hop->data, "body") : NULL;
    if (hop->turned_to_get)
        return (strview){0};
    return own ? (strview){json_string_value(own), json_string_length(own)} : settings->data;
}

header_list headers_for_hop(const settings *settings, const hop *hop)
{
    /* These could bring part of a robots.txt, or something else in its place. */
    static const char *const about_the_rows[] = {
        "Accept",    "If-",     "Range:",         "A-IM:",         "Prefer:",   "Content-",
        "Transfer-", "Expect:", "Cache-Control:", "X-HTTP-Method", "X-Method-", NULL};
    bool has_body = body_for_hop(settings, hop).data;
    header_list all = hop->left_origin ? headers_for_other_origin(settings, hop, has_body)
                                       : headers_for(settings, hop->url, hop->host);
    if (hop->token.headers &&
        (settings_is_crawl(settings) || credential_admits(settings->credential, hop->url, hop->host)))
        override(&all, hop->token.headers, false);
    if (hop->data)
        override(&all, json_object_get(hop->data, "headers"), hop->left_origin);
    if (hop->is_robots)
        remove_any(&all, about_the_rows);
    else if (has_body && json_object_get(hop->data, "type"))
        add_default(&all, "Content-Type: application/json");
    else if (has_body)
        add_default(&all, "Content-Type: application/x-www-form-urlencoded");
    else if (settings_has_body(settings))
        remove_any(&all, (const char *const[]){"Content-", NULL});
    /* Links are for browsers, and some sites show their pages only to a client that names HTML. */
    if (!hop->is_robots && !settings_has_body(settings) && (settings->skip_body || settings_is_crawl(settings)))
        add_default(&all, "Accept: text/html, */*;q=0.8");
    if (all.items)
        APPEND(all) = NULL;
    return all;
}

bool headers_include(const settings *settings, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < settings->headers.count; i++)
        found |= starts_with(settings->headers.items[i], name);
    for (size_t i = 0; i < settings->host_headers.count; i++)
        found |= starts_with(header_of(settings->host_headers.items[i]), name);
    for (size_t i = 0; i < settings->input.header_columns.count; i++) {
        const char *given = settings->input.header_columns.items[i];
        found |= strncasecmp(given, name, strlen(name) - 1) == 0 && given[strlen(name) - 1] == '=';
    }
    return found;
}

bool carries_credential(const settings *settings, const char *url, const char *host)
{
    bool found = settings->header_command || url_has_userinfo(url);
    header_list headers = headers_for(settings, url, host);
    for (size_t i = 0; i < headers.count && !found; i++)
        found = header_is_credential(headers.items[i]);
    free(headers.items);
    return found;
}
