#include "model/url_entry.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"
#define AFTER_HOST "/\\?#"

static strview without_quotes(strview entry)
{
    if (entry.length < 2)
        return entry;
    char first = entry.data[0];
    char last = entry.data[entry.length - 1];
    bool is_quoted = (first == '<' && last == '>') || (first == last && (first == '"' || first == '\''));
    return is_quoted ? strview_trim((strview){entry.data + 1, entry.length - 2}) : entry;
}

static const char *check_text(const char *text)
{
    if (!*text)
        return "the URL is empty";
    if (*text == '#')
        return "not a URL (a comment starts with \"# \")";
    for (const char *query = text + strcspn(text, "?#"); *text; text++) {
        if (*text > ';' && *text < '|') /* most are letters */
            continue;
        if ((unsigned char)*text < ' ' || *text == 0x7F)
            return "the URL has a tab, a line break or another control character in it";
        bool separates = *text == ' ' || ((*text == ',' || *text == ';' || *text == '|') && text < query);
        if (separates && (starts_with(text + 1, "http://") || starts_with(text + 1, "https://")))
            return "there is other text, or another URL, before a URL";
    }
    return NULL;
}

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
    if (digits > 0 && strchr(AFTER_HOST, text[colon + 1 + digits]))
        return !strview_is_one_of((strview){text, colon}, numeric_schemes);
    return false;
}

/* Without a scheme, words, numbers, dates and e-mail addresses must not pass for hosts. */
static bool starts_with_host(const char *text)
{
    size_t authority = strcspn(text, AFTER_HOST);
    size_t length = strcspn(text, ":" AFTER_HOST);
    if (text[0] == '[')
        return text[1 + strspn(text + 1, DIGITS "abcdefABCDEF:.")] == ']' && length < authority;
    if (length == 0 || length > MAX_HOST_LENGTH || memchr(text, '@', authority) || memchr(text, ' ', authority))
        return false;
    char name[MAX_HOST_LENGTH + 1] = {0};
    memcpy(name, text, length - (text[length - 1] == '.'));
    const char *dot = strrchr(name, '.');
    if (!dot)
        return strview_is(strview_of(name), "localhost") || (length < authority && isalpha((unsigned char)name[0]));
    struct in_addr address;
    return inet_pton(AF_INET, name, &address) == 1 || (strlen(dot + 1) >= 2 && !isdigit((unsigned char)dot[1]));
}

/* The standard takes any number of slashes before a host, but in "https:///users/7" the host has gone missing. */
static const char *check_slashes(const char *after_scheme)
{
    size_t slashes = strspn(after_scheme, "/\\");
    if (slashes == 2)
        return NULL;
    const char *authority = after_scheme + slashes;
    const char *at_sign = memrchr(authority, '@', strcspn(authority, AFTER_HOST));
    if (starts_with_host(at_sign ? at_sign + 1 : authority))
        return NULL;
    return slashes > 2 ? "the URL has no host" : "the scheme is not followed by \"://\"";
}

const char *entry_to_absolute(strview entry, strbuf *out)
{
    entry = without_quotes(entry);
    const char *text = strbuf_set(out, entry);
    const char *problem = check_text(text);
    if (problem)
        return problem;

    strview scheme = {text, scheme_length(text)};
    if (strview_is(scheme, "https") || strview_is(scheme, "http"))
        return check_slashes(text + scheme.length + 1);
    if (scheme.length && !is_host_and_port(text, scheme.length))
        return memchr(text, '.', scheme.length) ? BAD_PORT : NULL; /* the parser names another scheme */
    if (!starts_with_host(text + (strspn(text, "/\\") == 2 ? 2 : 0)))
        return "not a URL: it has no scheme and does not start with a host name";
    strbuf_set(out, strview_of("https://"));
    strbuf_add(out, entry.data, entry.length);
    return NULL;
}
