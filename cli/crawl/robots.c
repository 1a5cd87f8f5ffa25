#include "crawl/robots.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *pattern; /* in which * stands for any bytes; it has no $ */
    size_t length; /* with its $: the longest rule that matches decides */
    bool allows, is_anchored;
} rule;

struct robots {
    rule *rules;
    size_t count, capacity;
    double delay;
};

typedef enum { KEEP_ESCAPES, DECODE_UNRESERVED } spelling;

static bool stays_in_pattern(unsigned char byte)
{
    return byte > ' ' && byte < 0x7F && !strchr("%\"<>$", byte);
}

/* A URL is encoded already. A pattern has to escape these two to mean them. */
static bool stays_in_url(unsigned char byte)
{
    return byte != '*' && byte != '$';
}

/* Brings a pattern or a path to the form in which they are compared. */
static char *normal_form(strview text, spelling how, bool (*stays)(unsigned char byte))
{
    strbuf out = {0};
    strbuf_room(&out, text.length);
    for (const char *at = text.data, *end = at + text.length; at < end; at++) {
        unsigned char byte = (unsigned char)*at;
        bool plain = stays(byte);
        if (byte == '%' && end - at > 2 && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (unsigned char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            plain = how == DECODE_UNRESERVED && byte && (isalnum(byte) || strchr("-._~", byte));
            at += 2;
        }
        if (plain)
            strbuf_add(&out, (const char *)&byte, 1);
        else
            strbuf_add_percent_encoded(&out, (char)byte);
    }
    strbuf_resize(&out, out.length);
    return out.data;
}

/* A Disallow closes every spelling of its path. An Allow with needless escapes opens only that spelling. */
static void add_rule(robots *group, strview value, bool allows)
{
    if (value.length == 0)
        return;
    if (group->count == group->capacity) {
        group->capacity = 2 * group->capacity + 4;
        group->rules = allocated(reallocarray(group->rules, group->capacity, sizeof *group->rules));
    }
    bool is_anchored = value.data[value.length - 1] == '$';
    value.length -= is_anchored;
    char *pattern = normal_form(value, allows ? KEEP_ESCAPES : DECODE_UNRESERVED, stays_in_pattern);
    group->rules[group->count++] = (rule){pattern, strlen(pattern) + is_anchored, allows, is_anchored};
}

static strview first_word(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '-' || text[length] == '_')
        length++;
    return (strview){text, length};
}

/* The rules for our name and those for everyone are gathered apart, since ours may come last. */
enum { OURS, EVERYONE, AUDIENCES };

/* The User-agent lines that the following lines belong to. */
typedef struct {
    bool names[AUDIENCES];
    bool is_complete; /* the next one starts a new group */
} heading;

typedef struct {
    char *name;
    robots *gathered[AUDIENCES];
    /* The RFC lets no other line end a group of rules. But one crawler's Crawl-delay is not meant for another. */
    heading of_rules, of_delay;
    bool was_named;
    references *sitemaps;
} parser;

static void take_agent(parser *in, heading *present, const char *value)
{
    if (present->is_complete)
        *present = (heading){0};
    present->names[EVERYONE] |= value[0] == '*' && (!value[1] || isblank((unsigned char)value[1]));
    present->names[OURS] |= *in->name && strview_is(first_word(value), in->name);
    in->was_named |= present->names[OURS];
}

static void take_line(parser *in, char *line)
{
    line[strcspn(line, "#")] = '\0';
    line += strspn(line, " \t");
    strview key = {line, strcspn(line, ": \t")};
    char *rest = line + key.length + strspn(line + key.length, " \t");
    rest += *rest == ':';
    strview value = strview_trim(strview_of(rest));

    bool allows = strview_is(key, "allow");
    bool is_rule = allows || strview_is(key, "disallow");
    bool is_delay = strview_is(key, "crawl-delay");
    if (strview_is(key, "user-agent")) {
        take_agent(in, &in->of_rules, value.data);
        take_agent(in, &in->of_delay, value.data);
    }
    if (strview_is(key, "sitemap") && in->sitemaps && value.length)
        references_add(in->sitemaps, value);
    in->of_rules.is_complete |= is_rule;
    in->of_delay.is_complete |= is_rule || is_delay;
    for (int who = 0; who < AUDIENCES; who++) {
        robots *group = in->gathered[who];
        if (in->of_rules.names[who] && is_rule)
            add_rule(group, value, allows);
        if (in->of_delay.names[who] && is_delay && strtod(value.data, NULL) > group->delay)
            group->delay = strtod(value.data, NULL);
    }
}

robots *robots_parse(strview text, const char *agent, references *sitemaps)
{
    strview name = first_word(agent);
    parser in = {.name = allocated(strndup(name.data, name.length)),
                 .gathered = {allocate(sizeof(robots)), allocate(sizeof(robots))},
                 .sitemaps = sitemaps};
    if (text.length > MAX_ROBOTS_SIZE)
        for (text.length = MAX_ROBOTS_SIZE; text.length && !strchr("\r\n", text.data[text.length]);)
            text.length--;
    strbuf copy = {0};
    strbuf_set(&copy, text);
    char *line = copy.data;
    for (const char *mark = "\xef\xbb\xbf"; *mark && *line == *mark; mark++)
        line++;
    for (size_t length; line < copy.data + copy.length; line += length + 1) {
        length = strcspn(line, "\r\n");
        line[length] = '\0';
        take_line(&in, line);
    }
    strbuf_free(&copy);
    free(in.name);
    robots_free(in.gathered[in.was_named ? EVERYONE : OURS]);
    return in.gathered[in.was_named ? OURS : EVERYONE];
}

void robots_free(robots *rules)
{
    if (!rules)
        return;
    for (size_t i = 0; i < rules->count; i++)
        free(rules->rules[i].pattern);
    free(rules->rules);
    free(rules);
}

/* Taking each part between stars at its first occurrence leaves the most for the rest, so nothing is tried twice. */
static bool matches(const rule *tried, const char *path)
{
    const char *part = tried->pattern;
    size_t length = strcspn(part, "*");
    if (strncmp(path, part, length) != 0)
        return false;
    const char *end = path + strlen(path);
    for (path += length; part[length]; path += length) {
        part += length + 1;
        length = strcspn(part, "*");
        if (tried->is_anchored && !part[length])
            return (size_t)(end - path) >= length && strcmp(end - length, part) == 0;
        path = memmem(path, (size_t)(end - path), part, length);
        if (!path)
            return false;
    }
    return !tried->is_anchored || path == end;
}

bool robots_allow(const robots *rules, const char *url)
{
    const char *authority = strstr(url, "//");
    const char *path = authority ? strchrnul(authority + 2, '/') : url;
    if (rules->count == 0 || strcmp(path, "/robots.txt") == 0)
        return true;
    char *decoded = normal_form(strview_of(*path ? path : "/"), DECODE_UNRESERVED, stays_in_url);
    char *spelled = strchr(path, '%') ? normal_form(strview_of(path), KEEP_ESCAPES, stays_in_url) : NULL;
    const rule *best = &(rule){.allows = true};
    for (const rule *each = rules->rules; each < rules->rules + rules->count; each++) {
        bool would_win = each->length > best->length || (each->length == best->length && each->allows);
        if (would_win && (matches(each, decoded) || (spelled && each->allows && matches(each, spelled))))
            best = each;
    }
    free(decoded);
    free(spelled);
    return best->allows;
}

double robots_delay(const robots *rules)
{
    return rules->delay;
}
