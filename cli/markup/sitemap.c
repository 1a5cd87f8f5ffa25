#include "markup/sitemap.h"

#include "base/hash.h"
#include "base/memory.h"
#include "markup/charset.h"
#include "markup/entity.h"
#include "markup/tokenizer.h"
#include "markup/transcoder.h"

#include <stdlib.h>
#include <string.h>

static const char malformed[] = "malformed sitemap";
static const char declares_entities[] = "sitemap that declares entities";

enum {
    MAX_DEPTH = 64,        /* the elements below this are counted, but their names are not compared */
    MAX_ENTRY = 128 << 10, /* an entry is cut here, and is then still too long for a URL */
};

/* An entry's URL is in its child `field`. Extensions put the <loc> of an image one level deeper. */
static const struct dialect {
    const char *root, *entry, *field;
    sitemap_form form;
} dialects[] = {
    {"urlset", "url", "loc", SITEMAP_XML},   {"sitemapindex", "sitemap", "loc", SITEMAP_INDEX},
    {"rss", "item", "link", SITEMAP_FEED},   {"rdf", "item", "link", SITEMAP_FEED},
    {"feed", "entry", "link", SITEMAP_FEED},
};

struct sitemap_reader {
    transcoder bytes;
    tokenizer tokens; /* stopped when nothing more is to be read, in text too */
    link_sink sink;
    sitemap_result parsed;
    enum { UNSEEN, LINES, TAGS } syntax;
    strbuf entry, repaired, decoded;
    int64_t line; /* of the entry */

    const struct dialect *dialect;
    size_t depth, entry_depth; /* the latter is 0 outside an entry */
    bool in_field, has_url;
    uint64_t open[MAX_DEPTH]; /* hashes of names */
};

static void fail(sitemap_reader *self, const char *problem)
{
    self->parsed.problem = self->parsed.problem ? self->parsed.problem : problem;
}

static void add_to_entry(sitemap_reader *self, strview text)
{
    size_t room = MAX_ENTRY - self->entry.length;
    strbuf_add(&self->entry, text.data, text.length < room ? text.length : room);
}

static void yield(sitemap_reader *self, strview text)
{
    strview url = charset_repair(self->bytes.charset, text, &self->repaired);
    url = strview_trim(self->syntax == TAGS ? entities_decode(url, true, &self->decoded) : url);
    link_kind kind = self->parsed.form == SITEMAP_INDEX ? LINK_SITEMAP : LINK_PAGE;
    self->has_url |= url.length > 0;
    if (url.length)
        self->sink.take(self->sink.arg, &(markup_link){url, kind, self->line});
}

/* The first line decides whether text is a sitemap. */
static void end_line(sitemap_reader *self)
{
    strview line = strview_trim((strview){strbuf_string(&self->entry), self->entry.length});
    if (starts_with(line.data, "http://") || starts_with(line.data, "https://")) {
        self->parsed.form = SITEMAP_TEXT;
        yield(self, line);
    } else if (line.length && line.data[0] != '#') {
        fail(self, "sitemap with a line that is no URL");
        self->tokens.is_stopped = self->parsed.form == SITEMAP_NONE;
    }
    strbuf_resize(&self->entry, 0);
}

static void read_lines(sitemap_reader *self, strview text)
{
    const char *start = text.data;
    for (const char *at = start; at < text.data + text.length && !self->tokens.is_stopped; at++) {
        if (*at == '\n' || *at == '\r') {
            add_to_entry(self, (strview){start, (size_t)(at - start)});
            end_line(self);
            self->line += *at == '\n';
            start = at + 1;
        }
    }
    if (!self->tokens.is_stopped)
        add_to_entry(self, (strview){start, (size_t)(text.data + text.length - start)});
}

static void open_root(sitemap_reader *self, strview name)
{
    self->dialect = NULL;
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (strview_is(name, dialects[i].root))
            self->dialect = &dialects[i];
    if (self->dialect)
        self->parsed.form = self->dialect->form;
    else
        fail(self, malformed);
    self->tokens.is_stopped = !self->dialect || self->parsed.problem == declares_entities;
    self->tokens.wants_text = false;
}

static void open_element(sitemap_reader *self, const markup_tag *tag, strview name)
{
    if (++self->depth == 1) {
        open_root(self, name);
    } else if (!self->entry_depth && strview_is(name, self->dialect->entry)) {
        self->entry_depth = self->depth;
        self->has_url = false;
    } else if (self->in_field || (!self->entry_depth && self->depth == 2 && strview_is(name, "loc"))) {
        fail(self, malformed);
    } else if (self->entry_depth && self->depth == self->entry_depth + 1 && strview_is(name, self->dialect->field)) {
        strview href = tag->values[ATTRIBUTE_HREF];
        strview rel = tag->values[ATTRIBUTE_REL];
        self->line = tokenizer_line(&self->tokens);
        self->in_field = self->tokens.wants_text = !href.data;
        if (href.data && (!rel.data || strview_is(rel, "alternate")))
            yield(self, href);
    }
}

static void close_element(sitemap_reader *self)
{
    if (self->in_field)
        yield(self, (strview){self->entry.data, self->entry.length});
    strbuf_resize(&self->entry, 0);
    self->in_field = self->tokens.wants_text = false;
    if (self->depth-- != self->entry_depth)
        return;
    self->entry_depth = 0;
    if (!self->has_url && self->parsed.form != SITEMAP_FEED)
        fail(self, "sitemap with an entry that has no URL");
}

/* Closes the element of that name, and those that were left open in it. */
static void close_named(sitemap_reader *self, uint64_t hash)
{
    size_t depth = self->depth;
    while (depth && depth <= MAX_DEPTH && self->open[depth - 1] != hash)
        depth--;
    if (!depth || depth != self->depth)
        fail(self, malformed);
    while (depth && self->depth >= depth)
        close_element(self);
}

static void on_tag(void *arg, const markup_tag *tag)
{
    sitemap_reader *self = arg;
    const char *colon = memrchr(tag->name.data, ':', tag->name.length);
    size_t prefix = colon ? (size_t)(colon + 1 - tag->name.data) : 0;
    uint64_t hash = hash_text(HASH_START, strbuf_set(&self->decoded, tag->name));
    if (!tag->closes) {
        if (self->depth < MAX_DEPTH)
            self->open[self->depth] = hash;
        open_element(self, tag, (strview){tag->name.data + prefix, tag->name.length - prefix});
    }
    if (tag->closes || tag->closes_itself)
        close_named(self, hash);
}

static void on_text(void *arg, strview text)
{
    sitemap_reader *self = arg;
    /* Before the root, a "]" ends the declarations of a document type. Their entities are never expanded. */
    if (!self->in_field) {
        if (memchr(text.data, ']', text.length))
            fail(self, declares_entities);
        return;
    }
    if (self->tokens.state != IN_CDATA) {
        add_to_entry(self, text);
        return;
    }
    for (size_t i = 0; i < text.length; i++)
        add_to_entry(self, text.data[i] == '&' ? strview_of("&amp;") : (strview){text.data + i, 1});
}

static void on_utf8(void *arg, strview text)
{
    sitemap_reader *self = arg;
    strview seen = self->syntax == UNSEEN ? strview_trim(text) : (strview){0};
    if (seen.length)
        self->syntax = seen.data[0] == '<' ? TAGS : LINES;
    if (self->syntax != LINES)
        tokenizer_push(&self->tokens, text);
    if (self->syntax != TAGS)
        read_lines(self, text);
}

sitemap_reader *sitemap_open(const char *content_type, link_sink sink)
{
    sitemap_reader *self = allocate(sizeof *self);
    const char *charset = content_type ? charset_of_type(strview_of(content_type)) : NULL;
    self->bytes = (transcoder){.on_text = on_utf8, .arg = self, .charset = charset};
    self->tokens = (tokenizer){.on_tag = on_tag, .on_text = on_text, .arg = self, .is_xml = true, .wants_text = true};
    self->sink = sink;
    self->line = 1;
    return self;
}

bool sitemap_push(sitemap_reader *self, strview bytes)
{
    transcoder_push(&self->bytes, bytes);
    return !self->tokens.is_stopped;
}

sitemap_result sitemap_close(sitemap_reader *self)
{
    transcoder_end(&self->bytes);
    tokenizer_end(&self->tokens);
    if (self->syntax == LINES && !self->tokens.is_stopped)
        end_line(self);
    if (self->depth)
        fail(self, malformed);
    sitemap_result parsed = self->parsed;
    if (parsed.form == SITEMAP_NONE)
        parsed.problem = "not a sitemap";
    strbuf_free(&self->entry);
    strbuf_free(&self->repaired);
    strbuf_free(&self->decoded);
    free(self);
    return parsed;
}
