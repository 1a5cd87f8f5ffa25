/* In most of HTML, what a tag means for links does not depend on the elements around it. So text, comments, tags
 * without links and repeated links can go. Wherever the surroundings might matter, the sieve gives up: each function
 * here that returns a bool returns false for that. */
#include "crawl/html_sieve.h"

#include "base/hash.h"
#include "crawl/html_tag.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { RECENT_LINKS = 512 };

enum {
    LINKS = 1,    /* html.c reads attributes of it other than style */
    ANYWHERE = 2, /* the parser takes it in any surroundings, as it does those with LINKS */
    RAW = 4,      /* its content is not markup */
    ISLAND = 8,   /* other rules hold within it */
    HARD = 16,
};

static const unsigned char traits[GUMBO_TAG_LAST] = {
    [GUMBO_TAG_A] = LINKS,           [GUMBO_TAG_AREA] = LINKS,         [GUMBO_TAG_AUDIO] = LINKS,
    [GUMBO_TAG_BASE] = LINKS,        [GUMBO_TAG_EMBED] = LINKS,        [GUMBO_TAG_IMAGE] = LINKS,
    [GUMBO_TAG_IMG] = LINKS,         [GUMBO_TAG_LINK] = LINKS,         [GUMBO_TAG_META] = LINKS,
    [GUMBO_TAG_OBJECT] = LINKS,      [GUMBO_TAG_SOURCE] = LINKS,       [GUMBO_TAG_TRACK] = LINKS,
    [GUMBO_TAG_VIDEO] = LINKS,       [GUMBO_TAG_IFRAME] = LINKS | RAW, [GUMBO_TAG_SCRIPT] = LINKS | RAW,
    [GUMBO_TAG_STYLE] = LINKS | RAW, [GUMBO_TAG_NOEMBED] = RAW,        [GUMBO_TAG_NOFRAMES] = RAW,
    [GUMBO_TAG_TEXTAREA] = RAW,      [GUMBO_TAG_TITLE] = RAW,          [GUMBO_TAG_XMP] = RAW,
    [GUMBO_TAG_DIV] = ANYWHERE,      [GUMBO_TAG_HEADER] = ANYWHERE,    [GUMBO_TAG_LI] = ANYWHERE,
    [GUMBO_TAG_P] = ANYWHERE,        [GUMBO_TAG_SECTION] = ANYWHERE,   [GUMBO_TAG_SPAN] = ANYWHERE,
    [GUMBO_TAG_SELECT] = ISLAND,     [GUMBO_TAG_SVG] = ISLAND,         [GUMBO_TAG_FRAMESET] = HARD,
    [GUMBO_TAG_MATH] = HARD,         [GUMBO_TAG_PLAINTEXT] = HARD,
};

typedef struct {
    const char *at, *end;
    strbuf *kept;
    bool has_base, has_template;
    size_t recent[RECENT_LINKS]; /* by hash: one more than the offset of an anchor in `kept`, or 0 */
} sieve;

static strview rest_of(const sieve *self)
{
    return (strview){self->at, (size_t)(self->end - self->at)};
}

static bool begins(strview text, const char *start)
{
    return text.length >= strlen(start) && strncasecmp(text.data, start, strlen(start)) == 0;
}

static bool contains(strview text, const char *part)
{
    return text.length && memmem(text.data, text.length, part, strlen(part));
}

/* Stops at the end if there is none. */
static bool go_to(sieve *self, char byte)
{
    const char *found = memchr(self->at, byte, rest_of(self).length);
    self->at = found ? found : self->end;
    return found != NULL;
}

static void skip_comment(sieve *self)
{
    const char *dashes = self->at + strlen("<!");
    for (; go_to(self, '>'); self->at++)
        if (memcmp(self->at - 2, "--", 2) == 0 || (self->at - dashes >= 5 && memcmp(self->at - 3, "--!", 3) == 0))
            return;
}

/* Goes past text, comments and declarations. At the end of the page, the tag is empty. */
static bool next_tag(sieve *self, html_tag *tag)
{
    while (go_to(self, '<') && rest_of(self).length > 2) {
        const char *after = self->at + 1;
        if (isalpha((unsigned char)after[*after == '/'])) {
            bool is_whole = html_tag_read(rest_of(self), tag);
            self->at += tag->whole.length;
            return is_whole;
        }
        /* Gumbo takes "</>" for a part of the next tag. */
        if (begins(rest_of(self), "<![CDATA[") || begins(rest_of(self), "</>"))
            return false;
        if (begins(rest_of(self), "<!--"))
            skip_comment(self);
        else if (*after == '!' || *after == '?' || *after == '/')
            go_to(self, '>');
        else
            self->at++;
    }
    *tag = (html_tag){0};
    return true;
}

/* A character reference may stand for any part of "url(" or "@import". */
static bool style_may_link(const html_tag *tag)
{
    strview style = tag->style;
    return style.length &&
           (contains(style, "l(") || contains(style, "L(") || contains(style, "@") || contains(style, "&"));
}

static bool is_at_end_tag(const sieve *self, strview name)
{
    const char *at = self->at;
    return rest_of(self).length > name.length + 2 && at[1] == '/' && strncasecmp(at + 2, name.data, name.length) == 0 &&
           html_ends_name(at[name.length + 2]);
}

/* In a script, "<!--" and then "<script" hide the next end tag. */
static bool skip_raw_text(sieve *self, const html_tag *opening)
{
    bool is_escaped = false;
    for (; go_to(self, '<'); self->at++) {
        if (is_at_end_tag(self, opening->name))
            return true;
        is_escaped |= begins(rest_of(self), "<!--");
        if (is_escaped && begins(rest_of(self), "<script"))
            return false;
    }
    return false;
}

/* Only a list of options, or a drawing with no HTML in it, is sure to have no links and to end at its end tag. */
static bool skip_island(sieve *self, const html_tag *opening)
{
    for (html_tag tag; next_tag(self, &tag) && tag.whole.length && !style_may_link(&tag);) {
        if (tag.kind == opening->kind)
            return tag.closes && tag.whole.length == tag.name.length + strlen("</>");
        if (tag.kind == GUMBO_TAG_TITLE || tag.kind == GUMBO_TAG_DESC) {
            if (tag.closes || !go_to(self, '<') || !is_at_end_tag(self, tag.name) ||
                self->at[tag.name.length + 2] != '>')
                return false;
            go_to(self, '>');
        } else if (tag.kind != GUMBO_TAG_UNKNOWN && tag.kind != GUMBO_TAG_OPTION && tag.kind != GUMBO_TAG_OPTGROUP) {
            return false;
        }
    }
    return false;
}

/* Most links of a page differ from an earlier one in their fragment at most. */
static void keep_anchor(sieve *self, strview href)
{
    size_t quotes = href.data[0] == '"' || href.data[0] == '\'';
    href.length -= quotes;
    const char *mark = memchr(href.data, '#', href.length);
    if (mark && mark[-1] != '&')
        href.length = (size_t)(mark - href.data) + 1;
    strbuf *kept = self->kept;
    size_t start = kept->length;
    strbuf_add_string(kept, "<a href=");
    strbuf_add(kept, href.data, href.length);
    strbuf_add(kept, href.data, quotes);
    strbuf_add_string(kept, "></a>");
    size_t *recent = &self->recent[hash_text(HASH_START, kept->data + start) % RECENT_LINKS];
    if (*recent && memcmp(kept->data + *recent - 1, kept->data + start, kept->length - start) == 0)
        strbuf_resize(kept, start);
    else
        *recent = start + 1;
}

/* The sieve is at the end of the element's raw text, if it has any. */
static void keep_element(sieve *self, const html_tag *tag)
{
    const char *end = tag->kind == GUMBO_TAG_STYLE ? self->at : tag->whole.data + tag->whole.length;
    strbuf_add(self->kept, tag->whole.data, (size_t)(end - tag->whole.data));
    strbuf_add_string(self->kept, "</");
    strbuf_add(self->kept, tag->name.data, tag->name.length);
    strbuf_add_string(self->kept, ">");
}

/* A table can move a second base before the first, and a template of columns ignores all other tags. */
static bool stands_alone(sieve *self, GumboTag kind)
{
    if ((kind == GUMBO_TAG_BASE && self->has_base) || (kind == GUMBO_TAG_COL && self->has_template))
        return false;
    self->has_base |= kind == GUMBO_TAG_BASE;
    self->has_template |= kind == GUMBO_TAG_TEMPLATE;
    return !(traits[kind] & HARD);
}

static bool sift_element(sieve *self, const html_tag *tag)
{
    int trait = traits[tag->kind];
    bool is_styled = style_may_link(tag);
    if (!stands_alone(self, tag->kind) || (is_styled && !(trait & (LINKS | ANYWHERE))))
        return false;
    if (trait & ISLAND)
        return skip_island(self, tag);
    if (trait & RAW && !skip_raw_text(self, tag))
        return false;
    if (is_styled || (trait & LINKS && tag->kind != GUMBO_TAG_A))
        keep_element(self, tag);
    else if (tag->kind == GUMBO_TAG_A && tag->href.length)
        keep_anchor(self, tag->href);
    return true;
}

bool html_sieve(strview page, strbuf *kept)
{
    sieve self = {.at = page.data, .end = page.data + page.length, .kept = kept};
    for (html_tag tag; next_tag(&self, &tag);) {
        if (!tag.whole.length)
            return true;
        if (!tag.closes && !sift_element(&self, &tag))
            return false;
    }
    return false;
}
