#include "crawl/robots.h"

#include "base/memory.h"
#include "crawl/robots_line.h"
#include "markup/transcoder.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A rule is stored as one byte of these flags, and then its pattern as a string. In the pattern, * matches any bytes,
 * and a final $ has become IS_ANCHORED. */
enum { IS_RULE = 1, ALLOWS = 2, IS_ANCHORED = 4 };

struct robots {
    double delay;
    size_t length;
    char rules[];
};

typedef enum { KEEP_ESCAPES, DECODE_UNRESERVED } spelling;

static bool stays_in_pattern(unsigned char byte)
{
    return byte > ' ' && byte != 0x7F && !strchr("%\"<>$", byte);
}

/* A URL is encoded already, so bare bytes past ASCII match nothing. A pattern has to escape * and $ to mean them. */
static bool stays_in_url(unsigned char byte)
{
    return byte < 0x80 && byte != '*' && byte != '$' && byte != '%';
}

/* The URL Standard escapes these in one part of a URL and not in another, so both spellings are the same. */
static bool is_sometimes_escaped(unsigned char byte)
{
    return byte && strchr("'^`{}", byte);
}

/* Adds a pattern or a path in the form in which they are compared. Bytes past ASCII are not escaped, to save room. */
static void add_normal_form(strbuf *out, strview text, spelling how, bool (*stays)(unsigned char byte))
{
    for (const char *at = text.data, *end = at + text.length; at < end; at++) {
        unsigned char byte = (unsigned char)*at;
        bool plain = stays(byte);
        if (byte == '%' && end - at > 2 && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (unsigned char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            plain = byte >= 0x80 || is_sometimes_escaped(byte) ||
                    (how == DECODE_UNRESERVED && byte && (isalnum(byte) || strchr("-._~", byte)));
            at += 2;
        }
        if (plain)
            strbuf_add(out, (const char *)&byte, 1);
        else
            strbuf_add_percent_encoded(out, (char)byte);
    }
}

/* A Disallow matches every spelling of its path. An Allow with needless escapes matches only that spelling. */
static void add_rule(strbuf *rules, strview value, bool allows)
{
    if (value.length == 0)
        return;
    bool is_anchored = value.data[value.length - 1] == '$';
    value.length -= is_anchored;
    strbuf_add(rules, &(char){IS_RULE | (allows ? ALLOWS : 0) | (is_anchored ? IS_ANCHORED : 0)}, 1);
    add_normal_form(rules, value, allows ? KEEP_ESCAPES : DECODE_UNRESERVED, stays_in_pattern);
    strbuf_add(rules, "", 1);
}

static strview first_word(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '-' || text[length] == '_')
        length++;
    return (strview){text, length};
}

/* The rules for our name and those for everyone are gathered apart, since ours may come last. */
enum { OURS, EVERYONE, AGENT_KINDS };

/* The User-agent lines that the following lines belong to. */
typedef struct {
    bool names[AGENT_KINDS];
    bool is_complete; /* the next one starts a new group */
} agent_group;

typedef struct {
    char *name;
    strbuf rules[AGENT_KINDS];
    double delays[AGENT_KINDS];
    /* The RFC lets no other line end a group of rules. But one crawler's Crawl-delay is not meant for another. */
    agent_group of_rules, of_delay;
    bool was_named;
    references *sitemaps;
} parser;

static void take_agent(parser *in, agent_group *present, const char *value)
{
    if (present->is_complete)
        *present = (agent_group){0};
    present->names[EVERYONE] |= value[0] == '*' && (!value[1] || isblank((unsigned char)value[1]));
    present->names[OURS] |= *in->name && strview_is(first_word(value), in->name);
    in->was_named |= present->names[OURS];
}

static void take_line(parser *in, char *line)
{
    line[strcspn(line, "#")] = '\0';
    strview value;
    robots_key key = robots_read_line(line, &value);
    bool is_rule = key == KEY_ALLOW || key == KEY_DISALLOW;
    if (key == KEY_AGENT) {
        take_agent(in, &in->of_rules, value.data);
        take_agent(in, &in->of_delay, value.data);
    }
    if (key == KEY_SITEMAP && in->sitemaps && value.length)
        references_add(in->sitemaps, value);
    in->of_rules.is_complete |= is_rule;
    in->of_delay.is_complete |= is_rule || key == KEY_DELAY;
    for (int who = 0; who < AGENT_KINDS; who++) {
        if (in->of_rules.names[who] && is_rule)
            add_rule(&in->rules[who], value, key == KEY_ALLOW);
        if (in->of_delay.names[who] && key == KEY_DELAY && strtod(value.data, NULL) > in->delays[who])
            in->delays[who] = strtod(value.data, NULL);
    }
}

static void take_lines(parser *in, strview file)
{
    /* The byte after the limit counts if it ends a line. */
    bool is_cut = file.length > MAX_ROBOTS_SIZE;
    strbuf text = {0};
    transcode((strview){file.data, is_cut ? MAX_ROBOTS_SIZE + 1 : file.length}, "charset=utf-8", &text);
    char *line = text.data;
    if (!line)
        return;
    /* What is left of a damaged byte-order mark. */
    for (const char *mark = "\xef\xbb\xbf"; *mark && *line == *mark; mark++)
        line++;
    for (size_t length; line < text.data + text.length; line += length + 1) {
        length = strcspn(line, "\r\n");
        if (is_cut && !line[length])
            continue;
        line[length] = '\0';
        take_line(in, line);
    }
    strbuf_free(&text);
}

robots *robots_parse(strview text, const char *agent, references *sitemaps)
{
    strview name = first_word(agent);
    parser in = {.name = allocated(strndup(name.data, name.length)), .sitemaps = sitemaps};
    take_lines(&in, text);
    int who = in.was_named ? OURS : EVERYONE;
    robots *parsed = allocate(sizeof *parsed + in.rules[who].length);
    parsed->delay = in.delays[who];
    parsed->length = in.rules[who].length;
    memcpy(parsed->rules, strbuf_string(&in.rules[who]), parsed->length);
    strbuf_free(&in.rules[OURS]);
    strbuf_free(&in.rules[EVERYONE]);
    free(in.name);
    return parsed;
}

void robots_free(robots *rules)
{
    free(rules);
}

size_t robots_size(const robots *rules)
{
    return rules ? sizeof *rules + rules->length : 0;
}

/* Taking each part between stars at its first occurrence leaves the most for the rest, so nothing is tried twice. */
static bool matches(const char *rule, const char *path)
{
    bool is_anchored = *rule & IS_ANCHORED;
    const char *part = rule + 1;
    size_t length = strcspn(part, "*");
    if (strncmp(path, part, length) != 0)
        return false;
    const char *end = path + strlen(path);
    for (path += length; part[length]; path += length) {
        part += length + 1;
        length = strcspn(part, "*");
        if (is_anchored && !part[length])
            return (size_t)(end - path) >= length && strcmp(end - length, part) == 0;
        path = memmem(path, (size_t)(end - path), part, length);
        if (!path)
            return false;
    }
    return !is_anchored || path == end;
}

/* Of the rules that match, the one that is longest when encoded decides, and Allow wins a tie. */
static size_t rank_of(const char *rule)
{
    size_t length = (*rule & IS_ANCHORED) != 0;
    for (const char *at = rule + 1; *at; at++)
        length += *at & 0x80 ? strlen("%FF") : 1;
    return 2 * length + ((*rule & ALLOWS) != 0);
}

bool robots_allow(const robots *rules, const char *url)
{
    const char *authority = strstr(url, "//");
    const char *path = authority ? strchrnul(authority + 2, '/') : url;
    if (rules->length == 0 || strcmp(path, "/robots.txt") == 0)
        return true;
    strbuf decoded = {0};
    strbuf spelled = {0};
    add_normal_form(&decoded, strview_of(*path ? path : "/"), DECODE_UNRESERVED, stays_in_url);
    if (strchr(path, '%'))
        add_normal_form(&spelled, strview_of(path), KEEP_ESCAPES, stays_in_url);
    size_t best = 0;
    bool allowed = true;
    for (const char *rule = rules->rules; rule < rules->rules + rules->length; rule += strlen(rule) + 1) {
        bool allows = *rule & ALLOWS;
        if ((matches(rule, strbuf_string(&decoded)) || (spelled.data && allows && matches(rule, spelled.data))) &&
            rank_of(rule) > best) {
            best = rank_of(rule);
            allowed = allows;
        }
    }
    strbuf_free(&decoded);
    strbuf_free(&spelled);
    return allowed;
}

double robots_delay(const robots *rules)
{
    return rules->delay;
}
