#include "input/url_absolute.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <string.h>

const char url_other_scheme[] = "the scheme is not http or https";
const char url_bad_port[] = "the port is not a number from 1 to 65535";

/* The length of the scheme before a colon, or 0. */
static size_t scheme_length(const char *text)
{
    if (!isalpha((unsigned char)text[0]))
        return 0;
    size_t length = 1;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("+-.", text[length])))
        length++;
    return text[length] == ':' ? length : 0;
}

/* Tells "example.com:8080/a" from "tel:911". */
static bool is_host_and_port(const char *text, size_t colon)
{
    static const char *const numeric_schemes[] = {"http", "https", "tel", "sms", "fax", "callto", NULL};
    size_t digits = strspn(text + colon + 1, DIGITS);
    if (digits > 0 && strchr("/?#", text[colon + 1 + digits]))
        return !strview_is_one_of((strview){text, colon}, numeric_schemes);
    return false;
}

static const char *copy_entry(strview entry, strbuf *out)
{
    if (entry.length >= 2) {
        char first = entry.data[0];
        char last = entry.data[entry.length - 1];
        if ((first == '<' && last == '>') || (first == last && (first == '"' || first == '\'')))
            entry = strview_trim((strview){entry.data + 1, entry.length - 2});
    }
    const char *text = strbuf_set(out, entry);
    if (!*text)
        return "the URL is empty";
    if (*text == '#')
        return "not a URL (a comment starts with \"# \")";
    for (const char *query = text + strcspn(text, "?#"); *text; text++) {
        if (iscntrl((unsigned char)*text))
            return "the URL has a tab, a line break or another control character in it";
        bool separates = *text == ' ' || (text < query && strchr(",;|", *text));
        if (separates && (starts_with(text + 1, "http://") || starts_with(text + 1, "https://")))
            return "there is other text, or another URL, before a URL";
    }
    return NULL;
}

bool is_ipv4(const char *name)
{
    struct in_addr address;
    return inet_pton(AF_INET, name, &address) == 1;
}

/* Without a scheme, words, numbers, dates and e-mail addresses must not pass for hosts. */
static bool starts_with_host(const char *text)
{
    size_t authority = strcspn(text, "/?#");
    size_t length = strcspn(text, ":/?#");
    if (text[0] == '[')
        return text[1 + strspn(text + 1, DIGITS "abcdefABCDEF:.")] == ']' && length < authority;
    if (length == 0 || length > MAX_HOST_LENGTH || memchr(text, '@', authority) || memchr(text, ' ', authority))
        return false;
    char name[MAX_HOST_LENGTH + 1] = {0};
    memcpy(name, text, length - (text[length - 1] == '.'));
    const char *dot = strrchr(name, '.');
    if (!dot)
        return strview_is(strview_of(name), "localhost") || (length < authority && isalpha((unsigned char)name[0]));
    return is_ipv4(name) || (strlen(dot + 1) >= 2 && !isdigit((unsigned char)dot[1]));
}

static bool is_http(strview scheme)
{
    return strview_is(scheme, "http") || strview_is(scheme, "https");
}

static const char *add_scheme(const char *text, strbuf *out)
{
    size_t scheme = scheme_length(text);
    if (scheme > 0 && !is_host_and_port(text, scheme)) {
        if (!is_http((strview){text, scheme}))
            return memchr(text, '.', scheme) ? url_bad_port : url_other_scheme;
        if (!starts_with(text + scheme, "://"))
            return "the scheme is not followed by \"://\"";
    } else {
        text += starts_with(text, "//") ? 2 : 0;
        if (!starts_with_host(text))
            return "not a URL: it has no scheme and does not start with a host name";
        strbuf_add_string(out, "https://");
    }
    strbuf_add_string(out, text);
    return NULL;
}

/* Browsers take a backslash before the query for a slash. */
static char *straighten_slashes(strbuf *text)
{
    for (char *at = text->data; *(at += strcspn(at, "\\?")) == '\\';)
        *at = '/';
    return text->data;
}

const char *entry_to_absolute(strview entry, strbuf *out)
{
    strbuf text = {0};
    const char *problem = copy_entry(entry, &text);
    problem = problem ? problem : add_scheme(straighten_slashes(&text), out);
    strbuf_free(&text);
    return problem;
}

/* The length of a "." or ".." segment, in which a dot may be written %2e, or 0. `*dots` gets their number. */
static size_t dot_segment_length(const char *text, size_t *dots)
{
    const char *at = text;
    for (*dots = 0; *dots < 2 && (*at == '.' || starts_with(at, "%2e")); ++*dots)
        at += *at == '.' ? 1 : 3;
    return strchr("/?#", *at) ? (size_t)(at - text) : 0;
}

/* Adds a path and what follows it, as browsers spell it. */
static void add_path(const char *path, strbuf *out)
{
    const char *at = path;
    while (!strchr("?#", *at)) {
        size_t dots = 0;
        size_t length = at == path || at[-1] == '/' ? dot_segment_length(at, &dots) : 0;
        if (length)
            strbuf_add(out, "..", dots);
        else if (strchr("{}`", *at))
            strbuf_add_percent_encoded(out, *at);
        else
            strbuf_add(out, at, 1);
        at += length ? length : 1;
    }
    strbuf_add_string(out, at);
}

/* How much of `base` a reference without a host keeps: RFC 3986, section 5.2.2. */
static size_t length_kept(const char *reference, const char *base)
{
    size_t authority = scheme_length(base) + strlen("://");
    if (reference[0] == '/')
        return authority + strcspn(base + authority, "/?#");
    if (reference[0] == '\0' || reference[0] == '#')
        return strcspn(base, "#");
    size_t kept = strcspn(base, "?#");
    while (reference[0] != '?' && kept > authority && base[kept - 1] != '/')
        kept--;
    return kept;
}

/* By the URL Standard, "http:a" is relative on an http page, and any number of slashes may come before a host. */
static const char *resolve(const char *link, const char *base, strbuf *out)
{
    strview own = {base, scheme_length(base)};
    strview scheme = scheme_length(link) ? (strview){link, scheme_length(link)} : own;
    if (!is_http(scheme))
        return url_other_scheme;
    link += scheme.data == link ? scheme.length + 1 : 0;
    if (scheme.length != own.length || starts_with(link, "//")) {
        link += strspn(link, "/");
        size_t authority = strcspn(link, "/?#");
        strbuf_add(out, scheme.data, scheme.length);
        strbuf_add_string(out, "://");
        strbuf_add(out, link, authority);
        link += authority;
    } else {
        strbuf_add(out, base, length_kept(link, base));
    }
    add_path(link, out);
    return NULL;
}

const char *link_to_absolute(strview link, const char *base, strbuf *out)
{
    strbuf text = {0};
    strbuf_set(&text, strview_of(""));
    for (size_t i = 0; i < link.length; i++) /* browsers drop tabs and line breaks */
        if (link.data[i] != '\t' && link.data[i] != '\r' && link.data[i] != '\n')
            strbuf_add(&text, link.data + i, 1);
    const char *problem = resolve(straighten_slashes(&text), base, out);
    strbuf_free(&text);
    return problem;
}
