#include "http/details.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/secret.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool answer_header_is_secret(const char *name)
{
    static const char *const cookies[] = {"Set-Cookie", "Set-Cookie2", "Cookie", NULL};
    strview view = strview_of(name);
    return strview_is_one_of(view, cookies) || name_is_secret(view) || strcasestr(name, "session");
}

char *joined_header(const weft_http_response *response, const char *name)
{
    strbuf joined = {0};
    const char *each;
    const char *value;
    for (size_t i = 0; weft_http_header_at(response, i, &each, &value); i++)
        if (strcasecmp(each, name) == 0)
            strbuf_printf(&joined, "%s%s", joined.data ? ", " : "", value);
    return joined.data;
}

/* Each value of the option is a list of names. */
static bool is_listed(const text_list *lists, const char *name)
{
    for (size_t i = 0; i < lists->count; i++)
        for (const char *at = lists->items[i]; *(at += strspn(at, ", ")); at += strcspn(at, ", "))
            if (strview_is((strview){at, strcspn(at, ", ")}, name))
                return true;
    return false;
}

/* A cookie's date has a comma in it, so cookies are joined by line breaks. */
static void keep_header(json_t *kept, const char *name, const char *value)
{
    char *key = copy_as_utf8(name);
    for (char *at = key; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    char *text = copy_as_utf8(value);
    const char *earlier = json_string_value(json_object_get(kept, key));
    if (earlier)
        replace(&text, formatted("%s%s%s", earlier, strcmp(key, "set-cookie") == 0 ? "\n" : ", ", text));
    json_object_set_new(kept, key, allocated(json_string(text)));
    free(text);
    free(key);
}

static void add_headers(strbuf *to, const text_list *wanted, const weft_http_response *response)
{
    json_t *kept = allocated(json_object());
    bool wants_all = is_listed(wanted, "*");
    const char *name;
    const char *value;
    for (size_t i = 0; response && weft_http_header_at(response, i, &name, &value); i++) {
        if (is_listed(wanted, name))
            keep_header(kept, name, value);
        else if (wants_all)
            keep_header(kept, name, answer_header_is_secret(name) ? "..." : value);
    }
    char *text = allocated(json_dumps(kept, JSON_COMPACT));
    add_json_name(to, "headers");
    strbuf_add_string(to, text);
    free(text);
    json_decref(kept);
}

/* Moves `*since` to the end of the phase, if it had one. */
static void add_phase(strbuf *to, const char *name, weft_time *since, weft_time ended)
{
    add_json_name(to, name);
    if (!ended) {
        strbuf_add_string(to, "null");
        return;
    }
    long long micros = ended > *since ? (ended - *since) / WEFT_US : 0;
    strbuf_printf(to, "%lld.%03lld", micros / 1000, micros % 1000);
    *since = ended > *since ? ended : *since;
}

static void add_timings(strbuf *to, const weft_http_info *info)
{
    weft_time since = info->started;
    add_json_name(to, "timings");
    strbuf_add_string(to, "{");
    add_phase(to, "connect_ms", &since, info->connected);
    add_phase(to, "tls_ms", &since, info->secured);
    add_phase(to, "send_ms", &since, info->sent);
    add_phase(to, "wait_ms", &since, info->answered);
    add_phase(to, "receive_ms", &since, info->answered ? weft_now() : 0);
    strbuf_add_string(to, "}");
}

char *details_of_hop(const settings *settings, const weft_http_response *response, const weft_http_info *info)
{
    if (!settings->kept_headers.count && !settings->keep_timings)
        return NULL;
    strbuf details = {0};
    strbuf_add_string(&details, "{");
    if (settings->kept_headers.count)
        add_headers(&details, &settings->kept_headers, response);
    if (settings->keep_timings)
        add_timings(&details, info);
    strbuf_add_string(&details, "}");
    return details.data;
}

void details_note_redirect(char **chain, const char *url, int status)
{
    strbuf longer = {0};
    strbuf_printf(&longer, "%s%s{", *chain ? *chain : "", *chain ? "," : "");
    add_json_text(&longer, "url", url);
    add_json_number(&longer, "status", status);
    strbuf_add_string(&longer, "}");
    replace(chain, longer.data);
}

void details_add_redirects(char **details, const char *chain)
{
    const char *others = *details ? *details : "{}";
    replace(details, formatted("%.*s%s\"redirects\":[%s]}", (int)strlen(others) - 1, others, *details ? "," : "",
                               chain ? chain : ""));
}
