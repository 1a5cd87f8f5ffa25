/* A tag counts wherever it stands outside comments and raw text, also where a browser would ignore it. */
#include "crawl/html_sieve.h"

#include "base/hash.h"
#include "crawl/html_tag.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    ENOUGH = 64 << 10, /* for one tree, which takes some 30 times as much */
    RECENT_LINKS = 512,
};

enum {
    LINKS = 1, /* html.c reads more of it than its style */
    RAW = 2,   /* its content is not markup */
};

static const unsigned char traits[GUMBO_TAG_LAST] = {
    [GUMBO_TAG_AREA] = LINKS,        [GUMBO_TAG_AUDIO] = LINKS,        [GUMBO_TAG_BASE] = LINKS,
    [GUMBO_TAG_EMBED] = LINKS,       [GUMBO_TAG_FRAME] = LINKS,        [GUMBO_TAG_IMAGE] = LINKS,
    [GUMBO_TAG_IMG] = LINKS,         [GUMBO_TAG_LINK] = LINKS,         [GUMBO_TAG_META] = LINKS,
    [GUMBO_TAG_OBJECT] = LINKS,      [GUMBO_TAG_SOURCE] = LINKS,       [GUMBO_TAG_TRACK] = LINKS,
    [GUMBO_TAG_VIDEO] = LINKS,       [GUMBO_TAG_IFRAME] = LINKS | RAW, [GUMBO_TAG_SCRIPT] = LINKS | RAW,
    [GUMBO_TAG_STYLE] = LINKS | RAW, [GUMBO_TAG_NOEMBED] = RAW,        [GUMBO_TAG_NOFRAMES] = RAW,
    [GUMBO_TAG_PLAINTEXT] = RAW,     [GUMBO_TAG_TEXTAREA] = RAW,       [GUMBO_TAG_TITLE] = RAW,
    [GUMBO_TAG_XMP] = RAW,
};

typedef struct {
    const char *at, *end;
    strbuf *kept;
    size_t recent[RECENT_LINKS]; /* by hash: one more than the offset of an anchor in `kept`, or 0 */
} sieve;

static strview rest_of(const sieve *self)
{
    return (strview){self->at, (size_t)(self->end - self->at)};
}

static bool is_at(const sieve *self, const char *text)
{
    return rest_of(self).length >= strlen(text) && memcmp(self->at, text, strlen(text)) == 0;
}

/* `opener` is "<" or "</". */
static bool is_at_tag(const sieve *self, const char *opener, strview name)
{
    size_t length = strlen(opener) + name.length;
    return rest_of(self).length > length && is_at(self, opener) &&
           strncasecmp(self->at + strlen(opener), name.data, name.length) == 0 && html_ends_name(self->at[length]);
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

/* Goes past text, comments, declarations and then one tag. Returns false at the end of the page. */
static bool next_tag(sieve *self, html_tag *tag)
{
    while (go_to(self, '<') && rest_of(self).length > 2) {
        const char *after = self->at + 1;
        if (isalpha((unsigned char)after[*after == '/'])) {
            size_t length = html_tag_read(rest_of(self), tag);
            self->at = length ? self->at + length : self->end;
            return length > 0;
        }
        if (is_at(self, "<!--"))
            skip_comment(self);
        else if (*after == '!' || *after == '?' || *after == '/')
            go_to(self, '>');
        else
            self->at++;
    }
    self->at = self->end;
    return false;
}

/* In a script, a "<script" within a comment hides the next end tag of that comment. */
static strview take_raw_text(sieve *self, const html_tag *opening)
{
    const char *start = self->at;
    const char *comment_end = start;
    for (bool is_hidden = false; go_to(self, '<'); self->at++) {
        bool in_comment = self->at < comment_end;
        is_hidden = in_comment && (is_hidden || is_at_tag(self, "<", opening->name));
        if (is_at_tag(self, "</", opening->name)) {
            if (!is_hidden)
                break;
            is_hidden = false;
        } else if (!in_comment && opening->kind == GUMBO_TAG_SCRIPT && is_at(self, "<!--")) {
            comment_end = memmem(self->at, rest_of(self).length, "-->", strlen("-->"));
            comment_end = comment_end ? comment_end : self->end;
        }
    }
    return (strview){start, (size_t)(self->at - start)};
}

static bool contains(strview text, const char *part)
{
    return memmem(text.data, text.length, part, strlen(part)) != NULL;
}

/* A character reference may stand for any part of "url(" or "@import". */
static bool may_link(strview style)
{
    return style.length &&
           (contains(style, "l(") || contains(style, "L(") || contains(style, "@") || contains(style, "&"));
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

/* A name that the parser takes anywhere, and html.c reads as it would the tag's own. */
static const char *stand_in_for(GumboTag kind)
{
    if (kind == GUMBO_TAG_FRAME)
        return "iframe";
    return traits[kind] & LINKS ? gumbo_normalized_tagname(kind) : "span";
}

static void keep_element(strbuf *kept, const html_tag *tag, strview content)
{
    strbuf_add_string(kept, "<");
    strbuf_add_string(kept, stand_in_for(tag->kind));
    for (int which = 0; which < HTML_ATTRIBUTE_COUNT; which++) {
        strview value = tag->values[which];
        if (!value.data)
            continue;
        strbuf_add_string(kept, " ");
        strbuf_add_string(kept, html_attribute_names[which].data);
        strbuf_add_string(kept, value.length ? "=" : "");
        strbuf_add(kept, value.data, value.length);
    }
    strbuf_add_string(kept, ">");
    strbuf_add(kept, content.data, content.length);
    strbuf_add_string(kept, "</");
    strbuf_add_string(kept, stand_in_for(tag->kind));
    strbuf_add_string(kept, ">");
}

static void sift_element(sieve *self, const html_tag *tag)
{
    /* In SVG and XHTML, <title/> is a whole element. */
    strview text = traits[tag->kind] & RAW && !tag->closes_itself ? take_raw_text(self, tag) : (strview){0};
    strview href = tag->values[tag->values[HTML_HREF].data ? HTML_HREF : HTML_XLINK_HREF];
    if (tag->kind == GUMBO_TAG_A && href.length)
        keep_anchor(self, href);
    if (traits[tag->kind] & LINKS || may_link(tag->values[HTML_STYLE]))
        keep_element(self->kept, tag, tag->kind == GUMBO_TAG_STYLE ? text : (strview){0});
}

strview html_sieve(strview rest, strbuf *kept)
{
    sieve self = {.at = rest.data, .end = rest.data + rest.length, .kept = kept};
    strbuf_resize(kept, 0);
    for (html_tag tag; kept->length < ENOUGH && next_tag(&self, &tag);)
        if (!tag.closes)
            sift_element(&self, &tag);
    return rest_of(&self);
}
