#include "http/headers.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#define LONGEST_WAIT_SECONDS (10LL * 365 * 86400)

/* `scope` is a name, with or without a port; `host` has one. */
static bool is_in_scope(const char *host, strview scope)
{
    return strview_is(scope, host) ||
           (scope.length == (size_t)(strrchr(host, ':') - host) && strncasecmp(host, scope.data, scope.length) == 0);
}

static bool has_name_of(const struct curl_slist *list, const char *header)
{
    while (list && strncasecmp(list->data, header, strcspn(header, ":") + 1) != 0)
        list = list->next;
    return list != NULL;
}

struct curl_slist *headers_for(const settings *chosen, const char *host)
{
    struct curl_slist *own = NULL;
    for (size_t i = 0; i < chosen->host_headers.count; i++) {
        const char *scoped = chosen->host_headers.items[i];
        const char *header = strchr(scoped, '=') + 1;
        if (is_in_scope(host, (strview){scoped, (size_t)(header - 1 - scoped)}))
            own = allocated(curl_slist_append(own, header));
    }
    struct curl_slist *all = NULL;
    for (size_t i = 0; i < chosen->headers.count; i++)
        if (!has_name_of(own, chosen->headers.items[i]))
            all = allocated(curl_slist_append(all, chosen->headers.items[i]));

    struct curl_slist **end = &all;
    while (*end)
        end = &(*end)->next;
    *end = own;
    return all;
}

strview shared_credential(const settings *chosen)
{
    static const char *const signs[] = {"auth", "cookie", "key", "token", "secret", "password", "session", "signature"};
    for (size_t i = 0; i < chosen->headers.count; i++) {
        const char *header = chosen->headers.items[i];
        strview name = {header, strcspn(header, ":")};
        for (size_t sign = 0; sign < COUNT_OF(signs); sign++) {
            const char *found = strcasestr(header, signs[sign]);
            if (found && found < header + name.length)
                return name;
        }
    }
    return (strview){0};
}

bool header_value(strview line, const char *name, strview *value)
{
    size_t start = strlen(name);
    if (line.length < start || strncasecmp(line.data, name, start) != 0)
        return false;
    *value = strview_trim((strview){line.data + start, line.length - start});
    return true;
}

/* The same as a string, with room for any date or number. */
static bool value_of(strview line, const char *name, char value[static 64])
{
    strview text;
    if (!header_value(line, name, &text))
        return false;
    text = strview_cut(text, 63);
    memcpy(value, text.data, text.length);
    value[text.length] = '\0';
    return true;
}

static weft_duration as_duration(double seconds)
{
    return (weft_duration)((seconds < LONGEST_WAIT_SECONDS ? seconds : LONGEST_WAIT_SECONDS) * WEFT_SECOND);
}

void answer_headers_read(answer_headers *seen, strview line)
{
    char value[64];
    if (value_of(line, "Date:", value))
        seen->date = curl_getdate(value, NULL);
    else if (value_of(line, "Retry-After:", value) && !value[strspn(value, "0123456789.")])
        seen->retry_delay = as_duration(strtod(value, NULL));
    else if (value_of(line, "Retry-After:", value))
        seen->retry_date = curl_getdate(value, NULL);
}

weft_duration answer_headers_wait(const answer_headers *seen)
{
    if (seen->retry_date <= 0)
        return seen->retry_delay;
    /* The date is on the server's clock, which may not agree with ours. */
    time_t now = seen->date > 0 ? seen->date : time(NULL);
    return seen->retry_date > now ? as_duration(difftime(seen->retry_date, now)) : 0;
}
