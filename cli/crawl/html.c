#include "crawl/html.h"

#include "base/arena.h"
#include "base/memory.h"
#include "crawl/css.h"
#include "crawl/html_sieve.h"

#include <errno.h>
#include <gumbo.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\n\f\r"

enum { CHARSET_WITHIN = 1024 };

/* html_sieve.c must keep each tag and attribute that is read here. */
static const struct {
    GumboTag tag;
    const char *attribute;
} places[] = {
    {GUMBO_TAG_A, "href"},      {GUMBO_TAG_AREA, "href"},    {GUMBO_TAG_LINK, "href"},  {GUMBO_TAG_IMG, "src"},
    {GUMBO_TAG_SCRIPT, "src"},  {GUMBO_TAG_IFRAME, "src"},   {GUMBO_TAG_SOURCE, "src"}, {GUMBO_TAG_VIDEO, "src"},
    {GUMBO_TAG_AUDIO, "src"},   {GUMBO_TAG_VIDEO, "poster"}, {GUMBO_TAG_TRACK, "src"},  {GUMBO_TAG_EMBED, "src"},
    {GUMBO_TAG_OBJECT, "data"},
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

/* NOLINTNEXTLINE(misc-no-recursion): the sieve leaves nothing nested */
static void add_tree(references *found, const GumboNode *node)
{
    if (node->type == GUMBO_NODE_ELEMENT) {
        const GumboElement *element = &node->v.element;
        add_element(found, element);
        for (size_t i = 0; i < element->children.length; i++)
            add_tree(found, element->children.data[i]);
    } else if (node->type == GUMBO_NODE_TEXT && node->parent->v.element.tag == GUMBO_TAG_STYLE) {
        css_find_links(node->v.text.text, found);
    }
}

static void *take(void *memory, size_t size)
{
    return arena_take(memory, size);
}

static void leave(void *memory, void *taken)
{
    (void)memory, (void)taken;
}

void html_parse_links(strview page, references *found)
{
    arena memory = {0};
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = take;
    options.deallocator = leave;
    options.userdata = &memory;
    options.max_errors = 0;
    add_tree(found, gumbo_parse_with_options(&options, page.data, page.length)->root);
    arena_free(&memory);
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

void html_find_links(strview page, const char *content_type, references *found)
{
    strbuf converted = {0};
    strbuf kept = {0};
    for (strview rest = in_utf8(page, content_type, &converted); rest.length;) {
        rest = html_sieve(rest, &kept);
        html_parse_links((strview){strbuf_string(&kept), kept.length}, found);
    }
    strbuf_free(&kept);
    strbuf_free(&converted);
}
