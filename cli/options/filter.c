#include "options/filter.h"

#include "base/console.h"
#include "base/memory.h"
#include "model/url.h"

#include <stdlib.h>
#include <string.h>

/* Takes the next word of a comma-separated list. `*rest` is NULL after the last. */
static strview next_word(const char **rest)
{
    strview word = {*rest, strcspn(*rest, ",")};
    *rest = word.data[word.length] ? word.data + word.length + 1 : NULL;
    return strview_trim(word);
}

const char *parse_outcomes(void *field, strview value)
{
    for (const char *rest = value.data; rest;) {
        strview word = next_word(&rest);
        unsigned which = 0;
        while (which < OUTCOME_COUNT && !strview_is(word, outcome_name((outcome)which)))
            which++;
        if (which == OUTCOME_COUNT)
            return "some of ok, broken, unverified, skipped, invalid and pending";
        *(unsigned *)field |= 1U << which;
    }
    return NULL;
}

/* A bare name matches all its ports, and a URL matches only its own. */
static bool read_host(strview word, host_pattern *wanted)
{
    wanted->is_wildcard = word.length > 2 && starts_with(word.data, "*.");
    size_t skipped = wanted->is_wildcard ? 2 : 0;
    char *text = allocated(strndup(word.data + skipped, word.length - skipped));
    const char *colon = strrchr(text, ':');
    wanted->has_port = colon && !strchr(colon, ']');
    clean_url url;
    bool is_valid =
        url_clean(text, NULL, &url) && strcmp(url_path(url.text), "/") == 0 && strlen(url.host) < sizeof wanted->name;
    if (is_valid)
        memcpy(wanted->name, url.host, wanted->has_port ? strlen(url.host) : host_name(url.host).length);
    url_free(&url);
    free(text);
    return is_valid;
}

const char *parse_host_filter(void *field, strview value)
{
    host_patterns *hosts = field;
    for (const char *rest = value.data; rest;) {
        host_pattern wanted = {0};
        if (!read_host(next_word(&rest), &wanted))
            return "hosts such as example.com, localhost:8080 or *.example.com";
        hosts->items = allocated(reallocarray(hosts->items, hosts->count + 1, sizeof wanted));
        hosts->items[hosts->count++] = wanted;
    }
    return NULL;
}

static bool is_on_host(const char *host, const host_pattern *wanted)
{
    size_t length = wanted->has_port ? strlen(host) : host_name(host).length;
    size_t suffix = strlen(wanted->name);
    if (length < suffix || memcmp(host + length - suffix, wanted->name, suffix) != 0)
        return false;
    return wanted->is_wildcard ? length > suffix && host[length - suffix - 1] == '.' : length == suffix;
}

static bool has_host(const host_patterns *hosts, const char *url)
{
    clean_url parts;
    bool found = false;
    if (url_clean(url, NULL, &parts))
        for (size_t i = 0; i < hosts->count; i++)
            found |= is_on_host(parts.host, &hosts->items[i]);
    url_free(&parts);
    return found;
}

/* "404" and "4xx" are short for "HTTP 404". */
static bool is_cause(strview word, const char *cause)
{
    if (strview_is(word, cause))
        return true;
    if (word.length != 3 || !starts_with(cause, "HTTP ") || strlen(cause) != strlen("HTTP 404"))
        return false;
    const char *status = cause + strlen("HTTP ");
    return strview_is(word, status) || (word.data[0] == status[0] && starts_with(word.data + 1, "xx"));
}

/* Some causes have commas of their own. */
static bool has_cause(const text_list *causes, const char *cause)
{
    for (size_t i = 0; cause && i < causes->count; i++) {
        if (strview_is(strview_of(causes->items[i]), cause))
            return true;
        for (const char *rest = causes->items[i]; rest;)
            if (is_cause(next_word(&rest), cause))
                return true;
    }
    return false;
}

bool filter_is_given(const settings *settings)
{
    return settings->filter.outcomes || settings->filter.hosts.count || settings->filter.causes.count;
}

bool filter_takes(const settings *settings, const char *url, const result *result)
{
    const row_filter *wanted = &settings->filter;
    return (!wanted->outcomes || wanted->outcomes & 1U << result->outcome) &&
           (!wanted->causes.count || has_cause(&wanted->causes, result->cause)) &&
           (!wanted->hosts.count || has_host(&wanted->hosts, url));
}

void filter_say_no_match(const char *rows)
{
    say("no %s matches the filter; weft status shows the job's outcomes, causes and hosts", rows);
}
