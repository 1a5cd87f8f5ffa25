#include "markup/css.h"

#include "markup/charset.h"
#include "markup/transcoder.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\n\f\r"

/* Starts after the backslash of "\)" or "\20 ", and returns what follows. */
static const char *read_escape(const char *at, strbuf *value)
{
    char digits[7] = "";
    for (size_t count = 0; count < 6 && isxdigit((unsigned char)*at);)
        digits[count++] = *at++;
    if (*digits)
        add_code_point(value, (uint32_t)strtoul(digits, NULL, 16));
    else if (*at && !strchr("\r\n", *at))
        strbuf_add(value, at, 1);
    if (starts_with(at, "\r\n"))
        return at + 2;
    return at + (*at && (!*digits || strchr(SPACES, *at)));
}

/* Reads a quoted string, or else up to a bracket, and returns what follows. */
static const char *read_value(const char *at, strbuf *value)
{
    const char *stops = ")\\\n";
    if (*at == '"' || *at == '\'')
        stops = *at++ == '"' ? "\"\\\n" : "'\\\n";
    strbuf_resize(value, 0);
    for (;;) {
        size_t length = strcspn(at, stops);
        strbuf_add(value, at, length);
        at += length;
        if (*at != '\\')
            return at + (*at == *stops && *at != ')');
        at = read_escape(at + 1, value);
    }
}

static const char *after(const char *at, const char *word)
{
    return starts_with(at, word) ? at + strlen(word) + strspn(at + strlen(word), SPACES) : NULL;
}

void css_find_links(const char *text, const char *charset, int64_t line, link_sink sink)
{
    strbuf value = {0};
    strbuf scratch = {0};
    size_t set_depth = 0; /* of brackets in an image-set(). At 1 a string is a URL; at 2 it is a type(). */
    while (*(text += strcspn(text, set_depth ? "/\"'\\@uU();}" : "/\"'\\@uUiI"))) {
        bool is_string = *text == '"' || *text == '\'';
        const char *import = after(text, "@import");
        const char *url = after(text, "url(");
        const char *link = import && (*import == '"' || *import == '\'') ? import : url;
        if (link || (is_string && set_depth == 1)) {
            text = read_value(link ? link : text, &value);
            set_depth += set_depth && url;
            strview found = charset_repair(charset, (strview){value.data, value.length}, &scratch);
            if (found.length && found.data[0] != '#')
                sink.take(sink.arg, &(markup_link){found, LINK_RESOURCE, line});
        } else if (is_string) {
            text = read_value(text, &value);
        } else if (starts_with(text, "/*")) {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : "";
        } else if (starts_with(text, "@namespace")) { /* its url() is only a name */
            text += strcspn(text, ";");
        } else if (starts_with(text, "image-set(")) {
            text += strlen("image-set(");
            set_depth = 1;
        } else {
            set_depth = strchr(";}", *text) ? 0 : set_depth + (*text == '(') - (*text == ')');
            text += text[0] == '\\' && text[1] ? 2 : 1;
        }
    }
    strbuf_free(&value);
    strbuf_free(&scratch);
}

void css_read(strview bytes, const char *content_type, link_sink sink)
{
    strbuf text = {0};
    const char *charset = transcode(bytes, content_type, &text);
    css_find_links(strbuf_string(&text), charset, 0, sink);
    strbuf_free(&text);
}
