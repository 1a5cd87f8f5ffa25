#include "markup/tag.h"

#include <limits.h>
#include <string.h>

enum { SPACE = 1, SLASH = 2, BRACKET = 4, EQUALS = 8, ENDS_NAME = SPACE | SLASH | BRACKET };

static const unsigned char classes[UCHAR_MAX + 1] = {[' '] = SPACE,  ['\t'] = SPACE, ['\n'] = SPACE,  ['\f'] = SPACE,
                                                     ['\r'] = SPACE, ['/'] = SLASH,  ['>'] = BRACKET, ['='] = EQUALS};

static const strview attribute_names[ATTRIBUTE_COUNT] = {
    [ATTRIBUTE_HREF] = NAME("href"),       [ATTRIBUTE_STYLE] = NAME("style"),
    [ATTRIBUTE_SRC] = NAME("src"),         [ATTRIBUTE_SRCSET] = NAME("srcset"),
    [ATTRIBUTE_POSTER] = NAME("poster"),   [ATTRIBUTE_DATA] = NAME("data"),
    [ATTRIBUTE_REL] = NAME("rel"),         [ATTRIBUTE_HTTP_EQUIV] = NAME("http-equiv"),
    [ATTRIBUTE_CONTENT] = NAME("content"), [ATTRIBUTE_XLINK_HREF] = NAME("xlink:href"),
    [ATTRIBUTE_CHARSET] = NAME("charset"),
};

bool tag_name_ends_at(char byte)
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

/* Returns what follows it. */
static inline const char *read_value(const char *at, const char *end, strview *value)
{
    if (at == end || (*at != '"' && *at != '\'')) {
        *value = between(at, up_to(SPACE | BRACKET, at, end));
        return at + value->length;
    }
    const char *quote = memchr(at + 1, *at, (size_t)(end - at) - 1);
    *value = between(at + 1, quote ? quote : end);
    return quote ? quote + 1 : end;
}

/* Returns what follows it. */
__attribute__((always_inline)) static inline const char *split_attribute(const char *at, const char *end, strview *name,
                                                                         strview *value)
{
    *name = between(at, up_to(ENDS_NAME | EQUALS, at + 1, end));
    at = past(SPACE, at + name->length, end);
    *value = between(at, at);
    return at < end && *at == '=' ? read_value(past(SPACE, at + 1, end), end, value) : at;
}

/* Returns what follows it. Of two attributes with one name, the first counts. */
static const char *read_attribute(const char *at, const char *end, markup_tag *tag)
{
    strview name, value;
    at = split_attribute(at, end, &name, &value);
#pragma GCC unroll 16
    for (int which = 0; which < ATTRIBUTE_COUNT; which++) {
        if (name_is(name, attribute_names[which]) && !tag->values[which].data) {
            tag->values[which] = value;
            tag->has_values = true;
        }
    }
    return at;
}

size_t tag_read(strview text, markup_tag *tag)
{
    const char *end = text.data + text.length;
    if (tag->has_values) /* clearing them takes as long as reading a short tag */
        memset(tag->values, 0, sizeof tag->values);
    tag->has_values = tag->closes_itself = false;
    tag->closes = text.data[1] == '/';
    const char *name = text.data + 1 + tag->closes;
    const char *at = up_to(ENDS_NAME, name, end);
    tag->name = between(name, at);
    for (const char *next; (next = past(SPACE | SLASH, at, end)) < end; at = read_attribute(next, end, tag)) {
        if (*next == '>') {
            tag->end = next;
            tag->closes_itself = next > at && next[-1] == '/';
            return between(text.data, next + 1).length;
        }
    }
    return 0;
}

strview tag_value(const markup_tag *tag, strview name)
{
    const char *at = tag->name.data + tag->name.length;
    while ((at = past(SPACE | SLASH, at, tag->end)) < tag->end) {
        strview found, value;
        at = split_attribute(at, tag->end, &found, &value);
        if (name_is(found, name))
            return value;
    }
    return (strview){0};
}
