/* The Set-Cookie header, and those rules of the storage model that need no other cookie. */
#include "cookies/cookie.h"

#include <string.h>
#include <strings.h>
#include <weft/http.h>

enum { MAX_ATTRIBUTE_SIZE = 1024, MAX_AGE = 400 * 24 * 3600 }; /* both as in RFC 6265bis */

/* The last valid one of each name counts. */
typedef struct {
    span domain, path;
    int64_t expires, max_age; /* both as Unix times, or SESSION */
    bool secure;
} attributes;

static bool starts_with(span text, const char *prefix)
{
    return text.size >= strlen(prefix) && strncasecmp(text.data, prefix, strlen(prefix)) == 0;
}

static bool is(span text, const char *word)
{
    return text.size == strlen(word) && starts_with(text, word);
}

static void read_max_age(span value, int64_t now, int64_t *expiry)
{
    size_t sign = starts_with(value, "-");
    int64_t seconds = 0;
    for (size_t i = sign; i < value.size; i++) {
        if (value.data[i] < '0' || value.data[i] > '9')
            return;
        if (seconds < MAX_AGE)
            seconds = seconds * 10 + value.data[i] - '0';
    }
    if (value.size > sign)
        *expiry = sign ? now : now + seconds;
}

static void read_expires(span value, int64_t *expiry)
{
    char text[MAX_ATTRIBUTE_SIZE + 1];
    *(char *)mempcpy(text, value.data, value.size) = '\0';
    weft_http_parse_date(text, expiry);
}

static attributes read_attributes(span rest, int64_t now)
{
    attributes found = {.expires = SESSION, .max_age = SESSION};
    while (rest.size) {
        span value = weft__span_take(&rest, ';');
        span name = weft__span_trim(weft__span_take(&value, '='));
        value = weft__span_trim(value);
        size_t dot = starts_with(value, ".");
        if (value.size > MAX_ATTRIBUTE_SIZE)
            continue;
        if (is(name, "Domain") && value.size)
            found.domain = (span){value.data + dot, value.size - dot};
        else if (is(name, "Path"))
            found.path = value;
        else if (is(name, "Expires"))
            read_expires(value, &found.expires);
        else if (is(name, "Max-Age"))
            read_max_age(value, now, &found.max_age);
        else if (is(name, "Secure"))
            found.secure = true;
    }
    return found;
}

/* A host may widen a cookie to a domain above it, as far as its site. */
static bool set_domain(cookie *result, span host, span wanted)
{
    result->domain = host;
    result->host_only = !wanted.size;
    if (result->host_only)
        return true;
    if (wanted.size > host.size || wanted.size < weft__cookie_site(host).size)
        return false;
    result->domain = (span){host.data + host.size - wanted.size, wanted.size};
    return strncasecmp(result->domain.data, wanted.data, wanted.size) == 0 &&
           weft__cookie_domain_matches(host, result->domain);
}

static span folder_of(span path)
{
    const char *slash = memrchr(path.data, '/', path.size);
    return (span){path.data, slash == path.data ? 1 : (size_t)(slash - path.data)};
}

/* A cookie without a name is sent as its value alone, which must not pass for a name with a prefix. */
static bool keeps_promise_of_prefix(const cookie *result, const attributes *given)
{
    span name = result->name.size ? result->name : result->value;
    if (starts_with(name, "__Host-"))
        return result->name.size && result->secure && result->host_only && is(given->path, "/");
    return !starts_with(name, "__Secure-") || (result->name.size && result->secure);
}

bool weft__cookie_parse(const char *header, const weft_url *url, int64_t now, cookie *result)
{
    span rest = {header, strlen(header)};
    if (weft__span_has_control(rest))
        return false;
    span pair = weft__span_take(&rest, ';');
    span name = memchr(pair.data, '=', pair.size) ? weft__span_take(&pair, '=') : (span){pair.data, 0};
    attributes given = read_attributes(rest, now);
    int64_t expiry = given.max_age != SESSION ? given.max_age : given.expires;
    *result = (cookie){.name = weft__span_trim(name),
                       .value = weft__span_trim(pair),
                       .path = starts_with(given.path, "/") ? given.path : folder_of(url->path),
                       .expiry = expiry != SESSION && expiry > now + MAX_AGE ? now + MAX_AGE : expiry,
                       .secure = given.secure};
    return (result->name.size || result->value.size) && (url->secure || !result->secure) &&
           set_domain(result, (span){url->host, strlen(url->host)}, given.domain) &&
           keeps_promise_of_prefix(result, &given);
}
