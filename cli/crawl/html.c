#include "crawl/html.h"

#include "base/memory.h"
#include "crawl/css.h"
#include "crawl/html_sieve.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\n\f\r"

enum { PIECE_SIZE = 4096, CHARSET_WITHIN = 1024 };

/* html_sieve.c must keep each tag that is read here. */
static const struct {
    GumboTag tag;
    const char *attribute;
} places[] = {
    {GUMBO_TAG_A, "href"},     {GUMBO_TAG_AREA, "href"},   {GUMBO_TAG_LINK, "href"},    {GUMBO_TAG_IMG, "src"},
    {GUMBO_TAG_SCRIPT, "src"}, {GUMBO_TAG_IFRAME, "src"},  {GUMBO_TAG_FRAME, "src"},    {GUMBO_TAG_SOURCE, "src"},
    {GUMBO_TAG_VIDEO, "src"},  {GUMBO_TAG_AUDIO, "src"},   {GUMBO_TAG_VIDEO, "poster"}, {GUMBO_TAG_TRACK, "src"},
    {GUMBO_TAG_EMBED, "src"},  {GUMBO_TAG_OBJECT, "data"},
};

/* "" if the element lacks it. */
static const char *value_of(const GumboElement *element, const char *name)
{
    const GumboAttribute *attribute = gumbo_get_attribute(&element->attributes, name);
    return attribute ? attribute->value : "";
}

/* "a.png 1x, b,c.png 2x": a URL ends at a space, and may have commas in it. */
static void add_srcset(references *found, const char *text)
{
    while (*(text += strspn(text, SPACES ","))) {
        strview url = {text, strcspn(text, SPACES)};
        text += url.length;
        if (text[-1] != ',')
            text += strcspn(text, ",");
        while (url.data[url.length - 1] == ',')
            url.length--;
        references_add(found, url);
    }
}

/* "5; url='next.html'" */
static void add_refresh(references *found, const char *text)
{
    text += strspn(text, SPACES "0123456789.");
    text += strspn(text, SPACES ";,");
    const char *after_name = text + strspn(text, "URLurl" SPACES);
    if (starts_with(text, "url") && *after_name == '=')
        text = after_name + 1 + strspn(after_name + 1, SPACES);
    bool quoted = *text == '"' || *text == '\'';
    const char *end = strchrnul(text + quoted, quoted ? *text : '\0');
    if (*text)
        references_add(found, (strview){text + quoted, (size_t)(end - text) - quoted});
}

static void add_element(references *found, const GumboElement *element)
{
    static const char *const only_hosts[] = {"preconnect", "dns-prefetch", NULL};
    GumboTag tag = element->tag;
    if (tag == GUMBO_TAG_LINK && strview_is_one_of(strview_of(value_of(element, "rel")), only_hosts))
        return;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *value = places[i].tag == tag ? value_of(element, places[i].attribute) : "";
        if (*value)
            references_add(found, strview_of(value));
    }
    if (tag == GUMBO_TAG_IMG || tag == GUMBO_TAG_SOURCE)
        add_srcset(found, value_of(element, "srcset"));
    if (tag == GUMBO_TAG_META && strview_is(strview_of(value_of(element, "http-equiv")), "refresh"))
        add_refresh(found, value_of(element, "content"));
    css_find_links(value_of(element, "style"), found);
    if (tag == GUMBO_TAG_BASE && !found->base && gumbo_get_attribute(&element->attributes, "href"))
        found->base = copy_of(value_of(element, "href"));
}

/* Returns false if there is no tree. */
static bool add_tree(references *found, const GumboNode *node)
{
    strbuf later = {0}; /* a stack of nodes */
    bool exists = node != NULL;
    while (node) {
        if (node->type == GUMBO_NODE_ELEMENT || node->type == GUMBO_NODE_TEMPLATE) {
            const GumboElement *element = &node->v.element;
            if (element->attributes.length)
                add_element(found, element);
            for (size_t i = element->children.length; i > 0; i--)
                strbuf_add(&later, (const char *)&element->children.data[i - 1], sizeof(void *));
        } else if (node->type == GUMBO_NODE_TEXT && node->parent->v.element.tag == GUMBO_TAG_STYLE) {
            css_find_links(node->v.text.text, found);
        }
        node = NULL;
        if (later.length) {
            memcpy(&node, later.data + later.length - sizeof(void *), sizeof(void *));
            strbuf_resize(&later, later.length - sizeof(void *));
        }
    }
    strbuf_free(&later);
    return exists;
}

/* For a page that defeats the parser as a whole. Each piece starts at a tag, and is too short to nest deeply. */
static void add_pieces(html_arena *arena, strview page, references *found)
{
    const char *end = page.data + page.length;
    for (const char *at = page.data, *next; at < end; at = next) {
        next = end - at > PIECE_SIZE ? memchr(at + PIECE_SIZE, '<', (size_t)(end - at) - PIECE_SIZE) : NULL;
        next = next ? next : end;
        if (!add_tree(found, html_tree(arena, (strview){at, (size_t)(next - at)})))
            references_fall_short(found, "HTML that cannot be parsed");
    }
}

void html_parse_links(html_arena *arena, strview page, references *found)
{
    if (!add_tree(found, html_tree(arena, page)))
        add_pieces(arena, page, found);
}

/* The name after "charset=" at the start of `text`, which the caller frees; or NULL. */
static char *charset_in(strview text)
{
    char *start = allocated(strndup(text.data, text.length < CHARSET_WITHIN ? text.length : CHARSET_WITHIN));
    const char *name = strcasestr(start, "charset=");
    name = name ? name + strlen("charset=") : "";
    name += strspn(name, "\"' ");
    replace(&start, *name ? allocated(strndup(name, strcspn(name, SPACES "\"';/>"))) : NULL);
    return start;
}

/* Returns `page` itself if it is UTF-8, as it is taken to be without the name of a charset that iconv knows. */
static strview in_utf8(strview page, const char *content_type, strbuf *converted)
{
    char *charset = charset_in(strview_of(content_type ? content_type : ""));
    charset = charset ? charset : charset_in(page);
    bool differs = charset && *charset && !strview_is(strview_of(charset), "utf-8");
    iconv_t converter = differs ? iconv_open("UTF-8", charset) : NULL;
    free(charset);
    if (!differs || (intptr_t)converter == -1)
        return page;
    char *in = (char *)page.data;
    size_t room = 4 * page.length;
    char *out = strbuf_room(converted, room);
    while (iconv(converter, &in, &page.length, &out, &room) == (size_t)-1 && errno == EILSEQ && page.length)
        in++, page.length--;
    iconv_close(converter);
    return (strview){converted->data, (size_t)(out - converted->data)};
}

void html_find_links(html_arena *arena, strview page, const char *content_type, references *found)
{
    strbuf converted = {0};
    page = in_utf8(page, content_type, &converted);
    strbuf kept = {0};
    html_parse_links(arena, html_sieve(page, &kept) ? (strview){strbuf_string(&kept), kept.length} : page, found);
    strbuf_free(&kept);
    strbuf_free(&converted);
}
