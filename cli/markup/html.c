/* A tag counts wherever it stands outside comments and raw text, also where a browser would ignore it. */
#include "markup/html.h"

#include "base/memory.h"
#include "markup/charset.h"
#include "markup/css.h"
#include "markup/entity.h"
#include "markup/tokenizer.h"
#include "markup/transcoder.h"

#include <stdlib.h>
#include <string.h>

#define SPACES " \t\n\f\r"

struct html_reader {
    transcoder bytes;
    tokenizer tokens;
    link_sink sink;
    bool has_base, has_long_style, yields_anchors;
    size_t open_templates;
    strbuf style; /* the text of the style element that is open */
    int64_t style_line;
    strbuf repaired, decoded, copy, encoded; /* for the steps from an attribute to a link */
};

static strview decoded(html_reader *self, strview value)
{
    return entities_decode(charset_repair(self->bytes.charset, value, &self->repaired), false, &self->decoded);
}

static const char *as_string(html_reader *self, strview value)
{
    return strbuf_set(&self->copy, decoded(self, value));
}

static void yield(html_reader *self, strview url, link_kind kind)
{
    url = charset_encode_query(self->bytes.charset, url, &self->encoded);
    self->sink.take(self->sink.arg, &(markup_link){url, kind, tokenizer_line(&self->tokens)});
}

static void read_page(html_reader *self, const markup_tag *tag, strview value)
{
    (void)tag;
    yield(self, decoded(self, value), LINK_PAGE);
}

static void read_resource(html_reader *self, const markup_tag *tag, strview value)
{
    static const char *const only_hosts[] = {"preconnect", "dns-prefetch", "preconnect dns-prefetch",
                                             "dns-prefetch preconnect", NULL};
    if (!strview_is_one_of(tag->values[ATTRIBUTE_REL], only_hosts))
        yield(self, decoded(self, value), LINK_RESOURCE);
}

/* "a.png 1x, b,c.png 2x": a URL ends at a space, and may have commas in it. */
static void read_srcset(html_reader *self, const markup_tag *tag, strview value)
{
    (void)tag;
    const char *text = as_string(self, value);
    while (*(text += strspn(text, SPACES ","))) {
        strview url = {text, strcspn(text, SPACES)};
        text += url.length;
        if (text[-1] != ',')
            text += strcspn(text, ",");
        while (url.data[url.length - 1] == ',')
            url.length--;
        yield(self, url, LINK_RESOURCE);
    }
}

/* "5; url='next.html'" */
static void read_refresh(html_reader *self, const markup_tag *tag, strview value)
{
    if (!strview_is(tag->values[ATTRIBUTE_HTTP_EQUIV], "refresh"))
        return;
    const char *text = as_string(self, value);
    text += strspn(text, SPACES "0123456789.");
    text += strspn(text, SPACES ";,");
    const char *after_name = text + strspn(text, "URLurl" SPACES);
    if (starts_with(text, "url") && *after_name == '=')
        text = after_name + 1 + strspn(after_name + 1, SPACES);
    bool quoted = *text == '"' || *text == '\'';
    const char *end = strchrnul(text + quoted, quoted ? *text : '\0');
    if (end > text + quoted)
        yield(self, (strview){text + quoted, (size_t)(end - text) - quoted}, LINK_REFRESH);
}

static const struct {
    strview tag;
    attribute attribute;
    void (*read)(html_reader *self, const markup_tag *tag, strview value);
} link_attributes[] = {
    {NAME("a"), ATTRIBUTE_HREF, read_page},          {NAME("a"), ATTRIBUTE_XLINK_HREF, read_page},
    {NAME("area"), ATTRIBUTE_HREF, read_page},       {NAME("link"), ATTRIBUTE_HREF, read_resource},
    {NAME("img"), ATTRIBUTE_SRC, read_resource},     {NAME("img"), ATTRIBUTE_SRCSET, read_srcset},
    {NAME("image"), ATTRIBUTE_SRC, read_resource},   {NAME("script"), ATTRIBUTE_SRC, read_resource},
    {NAME("iframe"), ATTRIBUTE_SRC, read_resource},  {NAME("frame"), ATTRIBUTE_SRC, read_resource},
    {NAME("source"), ATTRIBUTE_SRC, read_resource},  {NAME("source"), ATTRIBUTE_SRCSET, read_srcset},
    {NAME("video"), ATTRIBUTE_SRC, read_resource},   {NAME("video"), ATTRIBUTE_POSTER, read_resource},
    {NAME("audio"), ATTRIBUTE_SRC, read_resource},   {NAME("track"), ATTRIBUTE_SRC, read_resource},
    {NAME("embed"), ATTRIBUTE_SRC, read_resource},   {NAME("object"), ATTRIBUTE_DATA, read_resource},
    {NAME("meta"), ATTRIBUTE_CONTENT, read_refresh},
};

static void end_style(html_reader *self)
{
    if (self->style.length)
        css_find_links(self->style.data, self->bytes.charset, self->style_line, self->sink);
    strbuf_resize(&self->style, 0);
    self->tokens.wants_text = false;
}

static void read_attributes(html_reader *self, const markup_tag *tag)
{
    const strview *values = tag->values;
#pragma GCC unroll 32
    for (size_t i = 0; i < COUNT_OF(link_attributes); i++)
        if (values[link_attributes[i].attribute].length && name_is(tag->name, link_attributes[i].tag))
            link_attributes[i].read(self, tag, values[link_attributes[i].attribute]);
    if (values[ATTRIBUTE_STYLE].length)
        css_find_links(as_string(self, values[ATTRIBUTE_STYLE]), "UTF-8", tokenizer_line(&self->tokens), self->sink);
    if (values[ATTRIBUTE_HREF].data && !self->has_base && name_is(tag->name, (strview)NAME("base"))) {
        self->has_base = true;
        yield(self, decoded(self, values[ATTRIBUTE_HREF]), LINK_BASE);
    }
}

static void yield_anchor(html_reader *self, strview name)
{
    if (name.length)
        self->sink.take(self->sink.arg,
                        &(markup_link){decoded(self, name), LINK_ANCHOR, tokenizer_line(&self->tokens)});
}

/* What a template holds is not in the document, so a browser finds no anchor there. */
static void read_anchors(html_reader *self, const markup_tag *tag)
{
    if (!tag->closes && !self->open_templates) {
        yield_anchor(self, tag_value(tag, (strview)NAME("id")));
        if (name_is(tag->name, (strview)NAME("a")))
            yield_anchor(self, tag_value(tag, (strview)NAME("name")));
    }
    if (!name_is(tag->name, (strview)NAME("template")))
        return;
    if (!tag->closes)
        self->open_templates++;
    else if (self->open_templates)
        self->open_templates--;
}

static void on_tag(void *arg, const markup_tag *tag)
{
    html_reader *self = arg;
    if (self->yields_anchors)
        read_anchors(self, tag);
    if (tag->closes) {
        end_style(self);
        return;
    }
    if (tag->has_values)
        read_attributes(self, tag);
    if (self->tokens.state == IN_RAW_TEXT && strview_is(tag->name, "style")) {
        self->tokens.wants_text = true;
        self->style_line = tokenizer_line(&self->tokens);
    }
}

static void on_style_text(void *arg, strview text)
{
    html_reader *self = arg;
    self->has_long_style |= self->style.length + text.length > MAX_TAG_SIZE;
    if (self->style.length + text.length <= MAX_TAG_SIZE)
        strbuf_add(&self->style, text.data, text.length);
    else
        self->tokens.wants_text = false;
}

static void on_utf8(void *tokens, strview text)
{
    tokenizer_push(tokens, text);
}

html_reader *html_open(const char *content_type, link_sink sink)
{
    html_reader *self = allocate(sizeof *self);
    const char *charset = content_type ? charset_of_type(strview_of(content_type)) : NULL;
    self->bytes = (transcoder){.on_text = on_utf8, .arg = &self->tokens, .charset = charset, .is_html = true};
    self->tokens = (tokenizer){.on_tag = on_tag, .on_text = on_style_text, .arg = self};
    self->sink = sink;
    return self;
}

void html_yield_anchors(html_reader *self)
{
    self->yields_anchors = true;
}

void html_push(html_reader *self, strview bytes)
{
    transcoder_push(&self->bytes, bytes);
}

const char *html_close(html_reader *self)
{
    transcoder_end(&self->bytes);
    tokenizer_end(&self->tokens);
    end_style(self);
    const char *problem = self->tokens.has_long_tag || self->has_long_style ? "tag or style over 16 MiB" : NULL;
    strbuf *buffers[] = {&self->style, &self->repaired, &self->decoded, &self->copy, &self->encoded};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        strbuf_free(buffers[i]);
    free(self);
    return problem;
}
