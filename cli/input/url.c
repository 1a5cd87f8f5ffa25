/* libcurl checks the host and port and resolves dot segments. What it would guess at or re-encode is settled here
 * first: a missing scheme, a relative reference, and the bytes that need escaping. */
#include "input/url.h"

#include "base/memory.h"
#include "base/strbuf.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <curl/curl.h>
#include <idn2.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define MAX_HOST_LENGTH 253

static const char too_long[] = "the URL is longer than 16384 bytes";
static const char other_scheme[] = "the scheme is not http or https";
static const char bad_host[] = "the host name is not valid";
static const char bad_port[] = "the port is not a number from 1 to 65535";
static const char not_a_url[] = "not a URL: it has no scheme and does not start with a host name";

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

/* Browsers take a backslash before the query for a slash. */
static void straighten_slashes(strbuf *text)
{
    for (char *at = text->data; at && *(at += strcspn(at, "\\?")) == '\\';)
        *at = '/';
}

/* Browsers drop tabs and line breaks from a link. */
static void copy_link(strview link, strbuf *out)
{
    strbuf_room(out, link.length);
    for (size_t i = 0; i < link.length; i++)
        if (link.data[i] != '\t' && link.data[i] != '\r' && link.data[i] != '\n')
            strbuf_add(out, link.data + i, 1);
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
    for (; *text; text++) {
        if (iscntrl((unsigned char)*text))
            return "the URL has a tab, a line break or another control character in it";
        if (*text == ' ' && (starts_with(text + 1, "http://") || starts_with(text + 1, "https://")))
            return "there is other text, or another URL, before a URL";
    }
    return NULL;
}

/* RFC 3986, section 5.2.2, but for the dot segments. */
static void resolve(const char *reference, const char *base, strbuf *out)
{
    size_t authority = scheme_length(base) + strlen("://");
    size_t kept = strcspn(base, "?#");
    if (reference[0] == '/' && reference[1] == '/')
        kept = authority - 2;
    else if (reference[0] == '/')
        kept = authority + strcspn(base + authority, "/?#");
    else if (reference[0] == '\0' || reference[0] == '#')
        kept = strcspn(base, "#");
    else if (reference[0] != '?')
        while (kept > authority && base[kept - 1] != '/')
            kept--;
    strbuf_add(out, base, kept);
    strbuf_add_string(out, reference);
}

static bool is_ipv4(const char *name)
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

static const char *make_absolute(const char *text, const char *base, strbuf *out)
{
    size_t scheme = scheme_length(text);
    if (scheme > 0 && (base || !is_host_and_port(text, scheme))) {
        strview name = {text, scheme};
        if (!strview_is(name, "http") && !strview_is(name, "https"))
            return !base && memchr(text, '.', scheme) ? bad_port : other_scheme;
        if (!starts_with(text + scheme, "://"))
            return "the scheme is not followed by \"://\"";
        strbuf_add_string(out, text);
    } else if (base) {
        resolve(text, base, out);
    } else {
        text += starts_with(text, "//") ? 2 : 0;
        if (!starts_with_host(text))
            return not_a_url;
        strbuf_add_string(out, "https://");
        strbuf_add_string(out, text);
    }
    return NULL;
}

/* What is already escaped stays as it is, so cleaning twice changes nothing. */
static void add_encoded(strbuf *out, const char *from, const char *end, char also)
{
    const char *plain = from;
    for (; from < end; from++) {
        unsigned char byte = (unsigned char)*from;
        bool lone_percent = byte == '%' && !(isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2]));
        if (byte <= ' ' || byte >= 0x7F || byte == '"' || byte == '<' || byte == '>' || *from == also || lone_percent) {
            strbuf_add(out, plain, (size_t)(from - plain));
            strbuf_add_percent_encoded(out, *from);
            plain = from + 1;
        }
    }
    strbuf_add(out, plain, (size_t)(end - plain));
}

static bool is_valid_name(const char *name)
{
    static const char *const repeated_schemes[] = {"http", "https", NULL};
    const char *label = name;
    for (const char *at = name; *at; at++) {
        if (*at == '.' ? at == label : at - label >= 63 || !(isalnum((unsigned char)*at) || strchr("-_", *at)))
            return false;
        if (*at == '.' && at[1])
            label = at + 1;
    }
    if (label[strspn(label, DIGITS ".")] == '\0')
        return is_ipv4(name);
    return strlen(name) <= MAX_HOST_LENGTH && !strview_is_one_of(strview_of(name), repeated_schemes);
}

/* Sets `out` to the name in lower-case ASCII. */
static const char *normalize_host(char *name, strbuf *out)
{
    bool ascii = true;
    for (char *at = name; *at; at++) {
        ascii &= (unsigned char)*at < 0x80;
        *at = (char)tolower((unsigned char)*at);
    }
    char *punycode = NULL;
    if (!ascii && idn2_to_ascii_8z(name, &punycode, IDN2_NFC_INPUT | IDN2_NONTRANSITIONAL) != IDN2_OK)
        return bad_host;
    strbuf_add_string(out, ascii ? name : punycode);
    idn2_free(punycode);
    return name[0] == '[' || is_valid_name(out->data) ? NULL : bad_host;
}

typedef struct {
    char *host, *port, *path; /* libcurl's; the port is NULL if it is the default */
} url_parts;

static const char *parse(const char *text, url_parts *parts)
{
    CURLU *parser = allocated(curl_url());
    CURLUcode code = curl_url_set(parser, CURLUPART_URL, text, 0);
    if (code == CURLUE_OK) {
        curl_url_get(parser, CURLUPART_HOST, &parts->host, 0);
        curl_url_get(parser, CURLUPART_PORT, &parts->port, CURLU_NO_DEFAULT_PORT);
        curl_url_get(parser, CURLUPART_PATH, &parts->path, 0);
    }
    curl_url_cleanup(parser);
    if (code == CURLUE_BAD_PORT_NUMBER || (parts->port && strcmp(parts->port, "0") == 0))
        return bad_port;
    return parts->host && parts->path ? NULL : bad_host;
}

static const char *normalize(const char *absolute, strbuf *text, strbuf *key)
{
    bool secure = starts_with(absolute, "https");
    const char *scheme = secure ? "https://" : "http://";
    const char *authority = absolute + strlen(scheme);
    const char *path = authority + strcspn(authority, "/?#");
    const char *query = path + strcspn(path, "?#");
    const char *at_sign = memrchr(authority, '@', (size_t)(path - authority));
    const char *host = at_sign ? at_sign + 1 : authority;
    if (host == path)
        return "the URL has no host";
    if (*host == '[' && memchr(host, '%', (size_t)(path - host)))
        return bad_host;

    strbuf_add_string(text, scheme);
    strbuf_add(text, host, (size_t)(path - host));
    add_encoded(text, path, query, '\0');
    url_parts parts = {0};
    const char *problem = parse(text->data, &parts);
    if (!problem)
        problem = normalize_host(parts.host, key);
    if (!problem) {
        strbuf_resize(text, strlen(scheme));
        if (at_sign) {
            add_encoded(text, authority, at_sign, '@');
            strbuf_add_string(text, "@");
        }
        strbuf_add_string(text, key->data);
        strbuf_add_string(text, parts.port ? ":" : "");
        strbuf_add_string(text, parts.port ? parts.port : "");
        strbuf_add_string(text, parts.path);
        add_encoded(text, query, query + strcspn(query, "#"), '\0');

        const char *default_port = secure ? "443" : "80";
        strbuf_resize(key, key->length - (key->data[key->length - 1] == '.'));
        strbuf_add_string(key, ":");
        strbuf_add_string(key, parts.port ? parts.port : default_port);
    }
    curl_free(parts.host);
    curl_free(parts.port);
    curl_free(parts.path);
    return !problem && text->length > URL_MAX_LENGTH ? too_long : problem;
}

bool url_clean(const char *given, const char *base, clean_url *url)
{
    strview trimmed = strview_trim(strview_of(given));
    strbuf written = {0};
    strbuf absolute = {0};
    strbuf text = {0};
    strbuf key = {0};
    const char *problem = NULL;
    if (trimmed.length > URL_MAX_LENGTH)
        problem = too_long;
    else if (base)
        copy_link(trimmed, &written);
    else
        problem = copy_entry(trimmed, &written);
    straighten_slashes(&written);
    if (!problem)
        problem = make_absolute(strbuf_string(&written), base, &absolute);
    if (!problem)
        problem = normalize(strbuf_string(&absolute), &text, &key);
    strbuf_free(&written);
    strbuf_free(&absolute);
    if (problem) {
        strbuf_free(&text);
        strbuf_free(&key);
    }
    *url = (clean_url){text.data, key.data, problem, problem == other_scheme};
    return !problem;
}

const char *url_path(const char *url)
{
    return strchr(strstr(url, "//") + 2, '/');
}

void url_free(clean_url *url)
{
    free(url->text);
    free(url->host);
    *url = (clean_url){0};
}
