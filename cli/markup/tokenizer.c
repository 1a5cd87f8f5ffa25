#include "markup/tokenizer.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>

/* Enough to tell what any marker starts: the longest is "</plaintext>". */
enum { LOOKAHEAD = 16 };

static const strview script = NAME("script");

static bool has_prefix(strview text, const char *prefix)
{
    return text.length >= strlen(prefix) && memcmp(text.data, prefix, strlen(prefix)) == 0;
}

/* `opener` is "<" or "</". */
static bool has_tag(strview text, const char *opener, strview name)
{
    size_t length = strlen(opener) + name.length;
    return text.length > length && has_prefix(text, opener) &&
           name_is((strview){text.data + strlen(opener), name.length}, name) && tag_name_ends_at(text.data[length]);
}

/* The length of what comes before the next byte that could change the state. */
static size_t span_to_marker(tokenizer_state state, strview text)
{
    static const char markers[] = {
        [IN_TEXT] = '<', [IN_COMMENT] = '-', [IN_DECLARATION] = '>', [IN_CDATA] = ']', [IN_RAW_TEXT] = '<'};
    if (state < IN_SCRIPT_COMMENT) {
        const char *marker = memchr(text.data, markers[state], text.length);
        return marker ? (size_t)(marker - text.data) : text.length;
    }
    size_t length = 0;
    while (length < text.length && text.data[length] != '<' && text.data[length] != '-')
        length++;
    return length;
}

static size_t pass_text(tokenizer *self, size_t length)
{
    if (self->wants_text && length && self->state != IN_COMMENT && self->state != IN_DECLARATION)
        self->on_text(self->arg, (strview){self->at, length});
    return length;
}

static size_t enter(tokenizer *self, tokenizer_state state, const char *marker)
{
    self->state = state;
    return strlen(marker);
}

/* Each of the following starts at a marker, and returns how much it has read. */

/* Returns 0 if the tag is unfinished. */
static size_t read_tag(tokenizer *self, strview text)
{
    static const strview raw_names[] = {NAME("script"),  NAME("style"),    NAME("title"),
                                        NAME("iframe"),  NAME("textarea"), NAME("xmp"),
                                        NAME("noembed"), NAME("noframes"), NAME("plaintext")};
    const markup_tag *tag = &self->tag;
    size_t length = tag_read(text, &self->tag);
    if (!length)
        return 0;
    /* In SVG and XHTML, <title/> is a whole element. */
    if (!self->is_xml && !tag->closes && !tag->closes_itself) {
#pragma GCC unroll 16
        for (size_t i = 0; i < COUNT_OF(raw_names); i++) {
            if (name_is(tag->name, raw_names[i])) {
                self->state = IN_RAW_TEXT;
                self->raw_name = raw_names[i];
            }
        }
    }
    self->on_tag(self->arg, tag);
    return length;
}

static size_t read_markup(tokenizer *self, strview text)
{
    if (text.length < strlen("<a>"))
        return pass_text(self, 1);
    char next = text.data[1];
    if (isalpha((unsigned char)text.data[1 + (next == '/')]))
        return read_tag(self, text);
    if (has_prefix(text, "<!--") && !has_prefix(text, "<!-->") && !has_prefix(text, "<!--->"))
        return enter(self, IN_COMMENT, "<!--");
    if (self->is_xml && has_prefix(text, "<![CDATA["))
        return enter(self, IN_CDATA, "<![CDATA[");
    return next == '!' || next == '?' || next == '/' ? enter(self, IN_DECLARATION, "<") : pass_text(self, 1);
}

static size_t read_raw_text(tokenizer *self, strview text)
{
    if (has_tag(text, "</", self->raw_name)) {
        if (self->state == IN_NESTED_SCRIPT)
            return enter(self, IN_SCRIPT_COMMENT, "<");
        self->state = IN_TEXT;
        return read_tag(self, text);
    }
    if (self->state == IN_RAW_TEXT && has_prefix(text, "<!--") && name_is(self->raw_name, script))
        self->state = IN_SCRIPT_COMMENT;
    else if (self->state == IN_SCRIPT_COMMENT && has_tag(text, "<", script))
        self->state = IN_NESTED_SCRIPT;
    else if (has_prefix(text, "-->"))
        self->state = IN_RAW_TEXT;
    return pass_text(self, 1);
}

static size_t read_marker(tokenizer *self, strview text)
{
    switch (self->state) {
    case IN_TEXT:
        return read_markup(self, text);
    case IN_COMMENT:
        if (has_prefix(text, "-->") || has_prefix(text, "--!>"))
            self->state = IN_DECLARATION;
        return 1;
    case IN_DECLARATION:
        return enter(self, IN_TEXT, ">");
    case IN_CDATA:
        return has_prefix(text, "]]>") ? enter(self, IN_TEXT, "]]>") : pass_text(self, 1);
    default:
        return read_raw_text(self, text);
    }
}

int64_t tokenizer_line(tokenizer *self)
{
    for (const char *found; (found = memchr(self->counted, '\n', (size_t)(self->at - self->counted)));) {
        self->counted = found + 1;
        self->line_breaks++;
    }
    self->counted = self->at;
    return self->line_breaks + 1;
}

/* Returns how much it has read. */
static size_t scan(tokenizer *self, strview text, bool is_last)
{
    const char *end = text.data + text.length;
    self->at = self->counted = text.data;
    for (size_t length = 1; length && !self->is_stopped; self->at += length) {
        self->at += pass_text(self, span_to_marker(self->state, (strview){self->at, (size_t)(end - self->at)}));
        strview rest = {self->at, (size_t)(end - self->at)};
        length = rest.length >= (is_last ? 1 : LOOKAHEAD) && !self->is_stopped ? read_marker(self, rest) : 0;
    }
    tokenizer_line(self);
    return (size_t)(self->at - text.data);
}

void tokenizer_push(tokenizer *self, strview text)
{
    strbuf *unread = &self->unread;
    if (self->is_stopped || !text.length)
        return;
    if (unread->length == 0) {
        size_t length = scan(self, text, false);
        strbuf_add(unread, text.data + length, self->is_stopped ? 0 : text.length - length);
    } else {
        strbuf_add(unread, text.data, text.length);
        if (unread->length < self->wait_for)
            return;
        strbuf_drop_front(unread, scan(self, (strview){unread->data, unread->length}, false));
    }
    /* An unfinished tag is read again from its start. Doubling keeps the time for that linear. */
    self->wait_for = 2 * unread->length;
    if (unread->length > MAX_TAG_SIZE && !self->is_stopped)
        self->is_stopped = self->has_long_tag = true;
}

void tokenizer_end(tokenizer *self)
{
    if (self->unread.length)
        scan(self, (strview){self->unread.data, self->unread.length}, true);
    strbuf_free(&self->unread);
}
