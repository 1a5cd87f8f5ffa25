#include "options/values.h"

#include "base/json.h"
#include "base/memory.h"
#include "options/pattern.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <weft/proxy.h>

#define DIGITS "0123456789"
#define TOKEN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS "!#$%&'*+-.^_`|~"

typedef struct {
    const char *name;
    double factor;
} unit;

/* Reads a decimal number and one of `units`, whose last has no name. Returns their product, or -1. */
static double quantity(const char *text, const unit *units)
{
    char *end;
    double number = strtod(text, &end);
    if (end == text || end != text + strspn(text, DIGITS "."))
        return -1;
    for (end += strspn(end, " "); units->name; units++)
        if (strcasecmp(end, units->name) == 0)
            return number * units->factor;
    return -1;
}

void text_list_add(text_list *list, const char *text)
{
    list->items = allocated(reallocarray(list->items, list->count + 1, sizeof *list->items));
    list->items[list->count++] = text;
}

const char *parse_nothing(void *field, strview value)
{
    (void)field, (void)value;
    return NULL;
}

const char *parse_flag(void *field, strview value)
{
    (void)value;
    *(bool *)field = true;
    return NULL;
}

const char *parse_yes(void *field, strview value)
{
    (void)value;
    *(preference *)field = PREFER_YES;
    return NULL;
}

const char *parse_no(void *field, strview value)
{
    (void)value;
    *(preference *)field = PREFER_NO;
    return NULL;
}

const char *parse_text(void *field, strview value)
{
    *(const char **)field = value.data;
    return value.length ? NULL : "a value that is not empty";
}

/* Whether it has no control characters other than tabs. */
static bool is_one_line(strview value)
{
    for (size_t i = 0; i < value.length; i++)
        if (iscntrl((unsigned char)value.data[i]) && value.data[i] != '\t')
            return false;
    return true;
}

const char *parse_line(void *field, strview value)
{
    return is_one_line(value) ? parse_text(field, value) : "one line of text";
}

const char *parse_method(void *field, strview value)
{
    static const char *const usual[] = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"};
    *(const char **)field = value.data;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (strcasecmp(value.data, usual[i]) == 0)
            *(const char **)field = usual[i];
    bool is_token = value.length && strspn(value.data, TOKEN) == value.length;
    return is_token && strcmp(value.data, "CONNECT") != 0 ? NULL : "a method such as POST";
}

const char *parse_proxy(void *field, strview value)
{
    weft_proxies *trial;
    int err = weft_proxies_new(value.data, "", NULL, &trial);
    weft_proxies_free(trial);
    *(const char **)field = value.data;
    return err ? "a URL such as http://proxy:3128 or socks5h://proxy:1080" : NULL;
}

const char *parse_bytes(void *field, strview value)
{
    *(strview *)field = value;
    return NULL;
}

static bool parse_whole(size_t *field, strview value, size_t least)
{
    *field = strtoul(value.data, NULL, 10);
    return value.length && strspn(value.data, DIGITS) == value.length && *field >= least && *field <= 1000000;
}

const char *parse_count(void *field, strview value)
{
    return parse_whole(field, value, 0) ? NULL : "a whole number from 0 to 1000000";
}

const char *parse_positive(void *field, strview value)
{
    return parse_whole(field, value, 1) ? NULL : "a whole number from 1 to 1000000";
}

const char *parse_rate(void *field, strview value)
{
    static const unit units[] = {{"", 1},
                                 {"/s", 1},
                                 {"/sec", 1},
                                 {"/second", 1},
                                 {"/m", 1.0 / 60},
                                 {"/min", 1.0 / 60},
                                 {"/minute", 1.0 / 60},
                                 {"/h", 1.0 / 3600},
                                 {"/hour", 1.0 / 3600},
                                 {"/d", 1.0 / 86400},
                                 {"/day", 1.0 / 86400},
                                 {NULL, 0}};
    double rate = *(double *)field = quantity(value.data, units);
    return rate >= 1e-6 && rate <= 1e9 ? NULL : "a rate above zero, such as 10/s, 600/m or 5000/h";
}

/* Zero stands for no limit. */
static bool parse_limit(int64_t *field, strview value, const unit *units)
{
    double amount = quantity(value.data, units);
    if (amount != 0 && (amount < 1 || amount > 1e18))
        return false;
    *field = amount == 0 ? INT64_MAX : (int64_t)amount;
    return true;
}

const char *parse_duration(void *field, strview value)
{
    static const unit units[] = {{"", 1e9},     {"ms", 1e6},   {"s", 1e9}, {"m", 60e9},
                                 {"min", 60e9}, {"h", 3600e9}, {NULL, 0}};
    return parse_limit(field, value, units) ? NULL : "a time such as 500ms, 30s, 5m or 1h";
}

const char *parse_size(void *field, strview value)
{
    static const unit units[] = {{"", 1},         {"B", 1},       {"K", 0x1p10},   {"KB", 0x1p10},
                                 {"KiB", 0x1p10}, {"M", 0x1p20},  {"MB", 0x1p20},  {"MiB", 0x1p20},
                                 {"G", 0x1p30},   {"GB", 0x1p30}, {"GiB", 0x1p30}, {NULL, 0}};
    return parse_limit(field, value, units) ? NULL : "a size such as 500K, 100M or 2G";
}

/* Reads "404", "500-504" or "5xx", and returns what follows; or NULL. */
static const char *read_status_range(const char *text, long *first, long *last)
{
    char *end;
    *first = *last = strtol(text, &end, 10);
    if (*first < 10 && strncasecmp(end, "xx", 2) == 0) {
        *first *= 100;
        *last = *first + 99;
        end += 2;
    } else if (*end == '-') {
        *last = strtol(end + 1, &end, 10);
    }
    return *first >= 100 && *first <= *last && *last <= 999 && (*end == ',' || !*end) ? end : NULL;
}

const char *parse_statuses(void *field, strview value)
{
    status_set *set = field;
    *set = (status_set){0};
    if (strcmp(value.data, "none") == 0)
        return NULL;
    for (const char *at = value.data;; at++) {
        long first;
        long last;
        at = read_status_range(at, &first, &last);
        if (!at)
            return "statuses such as 403,500-504,3xx, or none";
        while (first <= last)
            set->has[first++] = true;
        if (!*at)
            return NULL;
    }
}

const char *parse_format(void *field, strview value)
{
    static const char *const names[] = {[FORMAT_JSONL] = "jsonl", [FORMAT_CSV] = "csv", [FORMAT_HTML] = "html"};
    for (output_format each = FORMAT_JSONL; each < COUNT_OF(names); each++) {
        *(output_format *)field = each;
        if (strcasecmp(value.data, names[each]) == 0)
            return NULL;
    }
    return "jsonl, csv or html";
}

static bool is_header(const char *text)
{
    size_t name = strspn(text, TOKEN);
    return name > 0 && text[name] == ':';
}

const char *parse_header(void *field, strview value)
{
    text_list_add(field, value.data);
    return is_one_line(value) && is_header(value.data) ? NULL : "one line of the form 'Name: value'";
}

const char *parse_header_column(void *field, strview value)
{
    text_list_add(field, value.data);
    size_t name = strspn(value.data, TOKEN);
    bool is_valid = name > 0 && value.data[name] == '=' && value.data[name + 1];
    return is_valid ? NULL : "a header and a column, as in 'X-Tenant=tenant'";
}

const char *parse_header_names(void *field, strview value)
{
    text_list_add(field, value.data);
    return value.length && !value.data[strspn(value.data, TOKEN ", ")] ? NULL : "the names of headers, or *";
}

const char *parse_media_types(void *field, strview value)
{
    *(const char **)field = value.data;
    for (const char *at = value.data;; at++) {
        at += strspn(at, " ");
        size_t type = strspn(at, TOKEN);
        size_t subtype = type && at[type] == '/' ? strspn(at + type + 1, TOKEN) : 0;
        if (subtype)
            at += type + 1 + subtype + strspn(at + type + 1 + subtype, " ");
        if (!subtype || (*at && *at != ','))
            return "media types such as 'image/*,application/pdf'";
        if (!*at)
            return NULL;
    }
}

/* As in RFC 6901. */
static bool is_json_pointer(const char *text)
{
    for (const char *tilde = text; (tilde = strchr(tilde, '~')); tilde++)
        if (tilde[1] != '0' && tilde[1] != '1')
            return false;
    return text[0] == '/' && is_utf8(strview_of(text));
}

const char *parse_next(void *field, strview value)
{
    *(const char **)field = value.data;
    return strview_is(value, "link") || is_json_pointer(value.data) ? NULL
                                                                    : "link, or a JSON pointer such as /meta/next";
}

const char *parse_cursor(void *field, strview value)
{
    *(const char **)field = value.data;
    bool is_name = value.length && !value.data[strcspn(value.data, "/?&=# ")];
    return is_name || is_json_pointer(value.data)
               ? NULL
               : "the name of a query parameter, or a JSON pointer such as /variables/after";
}

const char *parse_host_header(void *field, strview value)
{
    text_list_add(field, value.data);
    size_t host = strcspn(value.data, "=/ ");
    if (!is_one_line(value) || host == 0 || value.data[host] != '=' || !is_header(value.data + host + 1))
        return "one line of the form 'host=Name: value' or 'host:port=Name: value'";
    bool is_wildcard = value.data[0] == '*' && strchr(".:=", value.data[1]) && !starts_with(value.data, "*.=");
    for (size_t i = is_wildcard; i < host; i++)
        if (!isalnum((unsigned char)value.data[i]) && !strchr("-_.:[]", value.data[i]))
            return "a host such as api.example.com, *.example.com or *, with an international name in its xn-- form";
    return value.data[0] == '.' ? "*.example.com for the hosts under a domain" : NULL;
}

static bool is_address(const char *text, size_t length)
{
    char *bare = allocated(strndup(text, length));
    bool valid = weft_ip_parse(bare, &(weft_ip){0}) == 0;
    free(bare);
    return valid;
}

const char *parse_resolve(void *field, strview value)
{
    static const char expected[] = "HOST:PORT:ADDRESS, such as example.com:443:192.0.2.1";
    text_list_add(field, value.data);
    const char *port = strchr(value.data, ':');
    const char *at = port ? port + 1 + strspn(port + 1, DIGITS) : NULL;
    if (!port || port == value.data || at == port + 1 || *at != ':')
        return expected;
    for (size_t length; *at; at += 1 + length) {
        length = strcspn(at + 1, ",");
        if (!is_address(at + 1, length))
            return expected;
    }
    return NULL;
}

const char *parse_ranges(void *field, strview value)
{
    address_ranges *ranges = field;
    for (const char *at = value.data;; at++) {
        strview word = strview_trim((strview){at, strcspn(at, ",")});
        char *text = allocated(strndup(word.data, word.length));
        address_range given = {.is_private = strview_is(word, "private")};
        bool valid = given.is_private || weft_ip_range_parse(text, &given.range) == 0;
        free(text);
        if (!valid)
            return "a range such as 10.0.0.0/8 or fc00::/7, an address, or private";
        ranges->items = allocated(reallocarray(ranges->items, ranges->count + 1, sizeof given));
        ranges->items[ranges->count++] = given;
        at += strcspn(at, ",");
        if (!*at)
            return NULL;
    }
}

const char *parse_number(void *field, strview value)
{
    *(int64_t *)field = strtoll(value.data, NULL, 10);
    return value.length && strspn(value.data, DIGITS) == value.length ? NULL : "a whole number";
}

const char *parse_list(void *field, strview value)
{
    text_list_add(field, value.data);
    return NULL;
}

const char *parse_pattern(void *field, strview value)
{
    const char *expected;
    pattern_free(pattern_new(value.data, &expected));
    return expected ? expected : parse_list(field, value);
}

const char *parse_host(void *field, strview value)
{
    clean_url url;
    bool is_host = url_clean(value.data, NULL, &url) && strcmp(strchr(url.text + strlen("https://"), '/'), "/") == 0;
    url_free(&url);
    return is_host ? parse_list(field, value) : "a host, such as www.example.com or localhost:8080";
}
