/* weft-http parses. The program adds the rules for lists, and refuses hosts and ports that nothing can be sent to. */
#include "model/url.h"

#include "base/memory.h"
#include "model/url_entry.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LABEL_LENGTH = 63 }; /* as in the DNS */

static const char too_long[] = "the URL is longer than 16384 bytes";

/* A host called "https" is a scheme that was written twice. */
static bool is_valid_name(const char *name)
{
    const char *label = name;
    const char *at = name;
    for (; *at; at++) {
        bool fits = (*at >= 'a' && *at <= 'z') || (*at >= '0' && *at <= '9') || *at == '-' || *at == '_';
        if (*at == '.' ? at == label : !fits || at - label >= MAX_LABEL_LENGTH)
            return false;
        if (*at == '.')
            label = at + 1;
    }
    return at - name <= MAX_HOST_LENGTH && strcmp(name, "http") != 0 && strcmp(name, "https") != 0;
}

static char *name_and_port(const weft_url *url)
{
    const char *start = url->authority.data;
    size_t length = strlen(url->host) + (*start == '[' ? 2 : 0);
    strview port = {start + length, url->authority.size - length};
    if (!port.length)
        port = strview_of(url->secure ? ":443" : ":80");
    length -= start[length - 1] == '.';
    char *key = allocated(malloc(length + port.length + 1));
    *(char *)mempcpy(mempcpy(key, start, length), port.data, port.length) = '\0';
    return key;
}

static bool parse(const char *text, const weft_url *base, clean_url *url)
{
    weft_url *parsed;
    *url = (clean_url){0};
    int error = weft_url_parse(text, base, WEFT_URL_DROP_LINE_BREAKS, &parsed, &url->problem);
    if (error == -ENOMEM)
        allocated(NULL);
    url->other_scheme = error == -EPROTONOSUPPORT;
    if (error)
        return false;

    size_t length = parsed->size - parsed->fragment.size;
    if (length > URL_MAX_LENGTH)
        url->problem = too_long;
    else if (!parsed->host_is_address && !is_valid_name(parsed->host))
        url->problem = "the host name is not valid";
    else if (!parsed->port)
        url->problem = BAD_PORT;
    else
        *url = (clean_url){.text = allocated(strndup(parsed->text, length)), .host = name_and_port(parsed)};
    weft_url_free(parsed);
    return url->text != NULL;
}

static bool clean(const char *given, bool is_entry, const weft_url *base, clean_url *url)
{
    strview trimmed = strview_trim(strview_of(given));
    strbuf text = {0};
    *url = (clean_url){0};
    if (trimmed.length > URL_MAX_LENGTH)
        url->problem = too_long;
    else if (is_entry)
        url->problem = entry_to_absolute(trimmed, &text);
    else if (trimmed.data[trimmed.length])
        strbuf_set(&text, trimmed);
    bool is_valid = !url->problem && parse(text.data ? text.data : trimmed.data, base, url);
    strbuf_free(&text);
    return is_valid;
}

bool url_clean(const char *given, const char *base, clean_url *url)
{
    weft_url *parsed_base = base ? url_parsed(base) : NULL;
    bool is_valid = clean(given, !base, parsed_base, url);
    weft_url_free(parsed_base);
    return is_valid;
}

bool url_resolve(const char *link, const weft_url *base, clean_url *url)
{
    return clean(link, false, base, url);
}

void url_free(clean_url *url)
{
    free(url->text);
    free(url->host);
    *url = (clean_url){0};
}

weft_url *url_parsed(const char *url)
{
    weft_url *parsed;
    if (weft_url_parse(url, NULL, 0, &parsed, NULL) == -ENOMEM)
        allocated(NULL);
    return parsed;
}

const char *url_path(const char *url)
{
    return strchrnul(strstr(url, "//") + 2, '/');
}

static strview authority_of(const char *url)
{
    const char *authority = strstr(url, "//") + 2;
    const char *end = url_path(url);
    const char *at_sign = memrchr(authority, '@', (size_t)(end - authority));
    const char *host = at_sign ? at_sign + 1 : authority;
    return (strview){host, (size_t)(end - host)};
}

char *url_origin(const char *url)
{
    strview host = authority_of(url);
    return formatted("%.*s://%.*s", (int)strcspn(url, ":"), url, (int)host.length, host.data);
}

char *url_authority(const char *url)
{
    strview host = authority_of(url);
    return allocated(strndup(host.data, host.length));
}

char *url_with_path(const char *url, const char *path)
{
    return formatted("%.*s%s", (int)(url_path(url) - url), url, path);
}

bool url_is_https(const char *url)
{
    return starts_with(url, "https");
}

bool url_has_userinfo(const char *url)
{
    return authority_of(url).data[-1] == '@';
}

bool url_name_ends_in_dot(const char *url)
{
    strview authority = authority_of(url);
    const char *colon = memchr(authority.data, ':', authority.length);
    return authority.data[0] != '[' && (colon ? colon : authority.data + authority.length)[-1] == '.';
}

strview host_name(const char *host)
{
    return (strview){host, (size_t)(host_port(host) - host)};
}

const char *host_port(const char *host)
{
    return strrchr(host, ':');
}
