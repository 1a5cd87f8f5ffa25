/* libcurl checks the host and port and resolves dot segments. What it would guess at or re-encode is settled
 * first: the URL is made absolute, and the bytes that need it are escaped. */
#include "input/url.h"

#include "base/memory.h"
#include "input/url_absolute.h"

#include <ctype.h>
#include <curl/curl.h>
#include <idn2.h>
#include <stdlib.h>
#include <string.h>

static const char too_long[] = "the URL is longer than 16384 bytes";
static const char bad_host[] = "the host name is not valid";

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
    /* Only the transitional rules allow the symbols that browsers do, such as emoji. */
    if (!ascii && idn2_to_ascii_8z(name, &punycode, IDN2_NFC_INPUT | IDN2_NONTRANSITIONAL) != IDN2_OK &&
        idn2_to_ascii_8z(name, &punycode, IDN2_NFC_INPUT | IDN2_TRANSITIONAL) != IDN2_OK)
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
        return url_bad_port;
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
    strbuf absolute = {0};
    strbuf text = {0};
    strbuf key = {0};
    const char *problem = NULL;
    if (trimmed.length > URL_MAX_LENGTH)
        problem = too_long;
    else if (base)
        problem = link_to_absolute(trimmed, base, &absolute);
    else
        problem = entry_to_absolute(trimmed, &absolute);
    if (!problem)
        problem = normalize(strbuf_string(&absolute), &text, &key);
    strbuf_free(&absolute);
    if (problem) {
        strbuf_free(&text);
        strbuf_free(&key);
    }
    *url = (clean_url){text.data, key.data, problem, problem == url_other_scheme};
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
