#include "crawl/html_tag.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

enum { SPACE = 1, SLASH = 2, BRACKET = 4, EQUALS = 8, ENDS_NAME = SPACE | SLASH | BRACKET };

static const unsigned char classes[UCHAR_MAX + 1] = {[' '] = SPACE,  ['\t'] = SPACE, ['\n'] = SPACE,  ['\f'] = SPACE,
                                                     ['\r'] = SPACE, ['/'] = SLASH,  ['>'] = BRACKET, ['='] = EQUALS};

#define NAME(text)             \
    {                          \
        text, sizeof(text) - 1 \
    }

const strview html_attribute_names[HTML_ATTRIBUTE_COUNT] = {
    [HTML_HREF] = NAME("href"),       [HTML_STYLE] = NAME("style"),
    [HTML_SRC] = NAME("src"),         [HTML_SRCSET] = NAME("srcset"),
    [HTML_POSTER] = NAME("poster"),   [HTML_DATA] = NAME("data"),
    [HTML_REL] = NAME("rel"),         [HTML_HTTP_EQUIV] = NAME("http-equiv"),
    [HTML_CONTENT] = NAME("content"), [HTML_XLINK_HREF] = NAME("xlink:href"),
};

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
static void note(html_tag *tag, strview name, strview value)
{
    for (int which = 0; which < HTML_ATTRIBUTE_COUNT; which++) {
        strview wanted = html_attribute_names[which];
        if (name.length == wanted.length && !tag->values[which].data &&
            strncasecmp(name.data, wanted.data, name.length) == 0)
            tag->values[which] = value;
    }
}

/* Returns what follows it. */
static const char *read_attribute(const char *at, const char *end, html_tag *tag)
{
    strview name = between(at, up_to(ENDS_NAME | EQUALS, at + 1, end));
    at = past(SPACE, at + name.length, end);
    strview value = at < end && *at == '=' ? value_at(past(SPACE, at + 1, end), end) : between(at, at);
    note(tag, name, value);
    return value.data + value.length;
}

size_t html_tag_read(strview text, html_tag *tag)
{
    const char *end = text.data + text.length;
    *tag = (html_tag){.closes = text.data[1] == '/'};
    const char *name = text.data + 1 + tag->closes;
    const char *at = up_to(ENDS_NAME, name, end);
    tag->name = between(name, at);
    tag->kind = tag->closes ? GUMBO_TAG_UNKNOWN : gumbo_tagn_enum(name, (unsigned)tag->name.length);
    for (const char *next; (next = past(SPACE | SLASH, at, end)) < end; at = read_attribute(next, end, tag)) {
        if (*next == '>') {
            tag->closes_itself = next > at && next[-1] == '/';
            return between(text.data, next + 1).length;
        }
    }
    return 0;
}
