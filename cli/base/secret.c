#include "base/secret.h"

#include "base/json.h"

#include <string.h>
#include <strings.h>

#define MASK "..."
#define END_OF_AUTHORITY "/\\?#"
#define END_OF_WORD " \t\r\n\"<>"

/* The password in a well-formed authority, which ends at one of `ends`. */
static strview password_in(const char *authority, const char *ends)
{
    const char *at_sign = memrchr(authority, '@', strcspn(authority, ends));
    const char *colon = at_sign ? memchr(authority, ':', (size_t)(at_sign - authority)) : NULL;
    return colon ? (strview){colon + 1, (size_t)(at_sign - colon - 1)} : (strview){0};
}

static bool may_be_port(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    if (digits)
        return strchr(END_OF_AUTHORITY END_OF_WORD "',.;:)", text[digits]);
    return *text == ' ' || starts_with(text, "//");
}

/* A password that holds a character such as / or # ends the authority early, and then looks like a bad port. */
static strview unescaped_password_in(const char *authority)
{
    const char *colon = authority + strcspn(authority, ":@[" END_OF_AUTHORITY END_OF_WORD);
    const char *at_sign = *colon == ':' && !may_be_port(colon + 1) ? strchr(colon, '@') : NULL;
    if (!at_sign)
        return (strview){0};
    at_sign = memrchr(at_sign, '@', strcspn(at_sign, END_OF_AUTHORITY END_OF_WORD));
    return (strview){colon + 1, (size_t)(at_sign - colon - 1)};
}

/* The password in "ann:secret@example.com" or "//ann:secret@example.com". */
static strview password_without_scheme(const char *text)
{
    static const char *const addresses[] = {"mailto", "sip", "sips", "xmpp", "acct", NULL};
    text += strspn(text, "/<\"'");
    if (strview_is_one_of((strview){text, strcspn(text, ":")}, addresses))
        return (strview){0};
    return password_in(text, END_OF_AUTHORITY END_OF_WORD);
}

/* Finds the first password at or after `from`. A URL that starts the text, if `is_url`, may have spaces in it. */
static strview next_password(const char *text, const char *from, const char *last_at_sign, bool is_url)
{
    strview found = is_url && from == text ? password_without_scheme(text) : (strview){0};
    const char *first_space = is_url && from == text ? text + strcspn(text, " ") : text;
    while (!found.length && (from = strchr(from, ':')) && from < last_at_sign) {
        size_t slashes = strspn(++from, "/\\");
        if (!slashes)
            continue;
        from += slashes;
        found = password_in(from, from <= first_space ? END_OF_AUTHORITY : END_OF_AUTHORITY END_OF_WORD);
        found = found.data ? found : unescaped_password_in(from);
    }
    return found;
}

static void add_masked(strbuf *to, const char *text, bool is_url)
{
    const char *last_at_sign = strrchr(text, '@');
    const char *rest = text;
    for (strview found; last_at_sign && (found = next_password(text, rest, last_at_sign, is_url)).length;) {
        strbuf_add(to, rest, (size_t)(found.data - rest));
        strbuf_add_string(to, MASK);
        rest = found.data + found.length;
    }
    strbuf_add_string(to, rest);
}

const char *mask_passwords(const char *text, strbuf *scratch)
{
    if (!text || !strchr(text, '@'))
        return text;
    strbuf_resize(scratch, 0);
    add_masked(scratch, text, true);
    return scratch->data;
}

bool header_name_is_credential(strview name)
{
    static const char *const markers[] = {"auth", "cookie",  "key",       "token", "secret", "pass",       "pwd",
                                          "jwt",  "session", "signature", "csrf",  "xsrf",   "credential", NULL};
    static const char *const harmless[] = {"Idempotency-Key", "X-Idempotency-Key", "Sec-WebSocket-Key", NULL};
    for (const char *const *marker = markers; *marker; marker++)
        for (size_t at = 0; at + strlen(*marker) <= name.length; at++)
            if (strncasecmp(name.data + at, *marker, strlen(*marker)) == 0)
                return !strview_is_one_of(name, harmless);
    return false;
}

static bool ends_with_any(strview name, const char *const *endings)
{
    for (; *endings; endings++)
        if (name.length >= strlen(*endings) &&
            strview_is((strview){name.data + name.length - strlen(*endings), strlen(*endings)}, *endings))
            return true;
    return false;
}

bool name_is_secret(strview name)
{
    static const char *const endings[] = {"password",   "passwd",    "pwd",        "secret",        "token",
                                          "jwt",        "apikey",    "api_key",    "api-key",       "secret_key",
                                          "access_key", "signature", "credential", "authorization", NULL};
    static const char *const cursors[] = {"pagetoken",  "page_token", "page-token", "nexttoken",
                                          "next_token", "next-token", NULL};
    return ends_with_any(name, endings) && !ends_with_any(name, cursors);
}

/* The key may be that of JSON within a string of JSON, and so end in an escaped quote. */
bool text_names_secret(strview text)
{
    for (size_t at = 0; at < text.length; at++) {
        char mark = text.data[at];
        if (mark != ':' && mark != '=' && mark != '}')
            continue;
        size_t end = at;
        while (end && text.data[end - 1] && strchr(" \t\"'\\", text.data[end - 1]))
            end--;
        bool is_name = mark == ':' ? end < at : mark == '=' || end == at;
        if (is_name && name_is_secret((strview){text.data, end}))
            return true;
    }
    return false;
}

/* A password lies between a colon and an at sign, and neither can be part of an escape. */
const char *mask_passwords_in_json(const char *json, strbuf *scratch)
{
    if (!json || !strchr(json, '@'))
        return json;
    strbuf_resize(scratch, 0);
    strbuf copy = {0};
    const char *done = json;
    for (strview text; (text = next_json_string(&json)).data; done = text.data + text.length) {
        strbuf_add(scratch, done, (size_t)(text.data - done));
        add_masked(scratch, strbuf_set(&copy, text), false);
    }
    strbuf_add_string(scratch, done);
    strbuf_free(&copy);
    return scratch->data;
}
