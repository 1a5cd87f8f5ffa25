#include "crawl/html_tag.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

enum { SPACE = 1, SLASH = 2, BRACKET = 4, EQUALS = 8, ENDS_NAME = SPACE | SLASH | BRACKET };

static const unsigned char classes[UCHAR_MAX + 1] = {[' '] = SPACE,  ['\t'] = SPACE, ['\n'] = SPACE,  ['\f'] = SPACE,
                                                     ['\r'] = SPACE, ['/'] = SLASH,  ['>'] = BRACKET, ['='] = EQUALS};

bool html_ends_name(char byte)
{
    return classes[(unsigned char)byte] & ENDS_NAME;
}

static const char *up_to(int class, const char *at, const char *end)
{
    while (at < end && !(classes[(unsigned char)*at] & class))
        at++;
    return at;
}

static const char *past(int class, const char *at, const char *end)
{
    while (at < end && classes[(unsigned char)*at] & class)
        at++;
    return at;
}

static strview between(const char *start, const char *end)
{
    return (strview){start, (size_t)(end - start)};
}

static strview value_at(const char *at, const char *end)
{
    if (at == end || (*at != '"' && *at != '\''))
        return between(at, up_to(SPACE | BRACKET, at, end));
    const char *quote = memchr(at + 1, *at, (size_t)(end - at) - 1);
    return between(at, quote ? quote + 1 : end);
}

/* Of two attributes with one name, the first counts. */
static void note(strview *noted, const char *wanted, strview name, strview value)
{
    if (!noted->data && name.length == strlen(wanted) && strncasecmp(name.data, wanted, name.length) == 0)
        *noted = value;
}

/* Returns what follows it. */
static const char *read_attribute(const char *at, const char *end, html_tag *tag)
{
    strview name = between(at, up_to(ENDS_NAME | EQUALS, at + 1, end));
    at = past(SPACE, at + name.length, end);
    strview value = at < end && *at == '=' ? value_at(past(SPACE, at + 1, end), end) : between(at, at);
    note(&tag->href, "href", name, value);
    note(&tag->style, "style", name, value);
    return value.data + value.length;
}

bool html_tag_read(strview text, html_tag *tag)
{
    const char *end = text.data + text.length;
    *tag = (html_tag){.closes = text.data[1] == '/'};
    const char *name = text.data + 1 + tag->closes;
    const char *at = up_to(ENDS_NAME, name, end);
    tag->name = between(name, at);
    tag->kind = gumbo_tagn_enum(name, (unsigned)tag->name.length);
    while ((at = past(SPACE | SLASH, at, end)) < end && *at != '>')
        at = read_attribute(at, end, tag);
    tag->whole = between(text.data, at + (at < end));
    return at < end;
}
