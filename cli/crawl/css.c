#include "crawl/css.h"

#include <string.h>

#define SPACES " \t\n\f\r"

/* Reads a quoted string, or else up to a bracket, and returns what follows. */
static const char *read_value(const char *at, strbuf *value)
{
    bool quoted = *at == '"' || *at == '\'';
    const char *end = quoted ? at++ : ")";
    strbuf_resize(value, 0);
    for (; *at && *at != *end && *at != '\n'; at++) {
        at += at[0] == '\\' && at[1];
        strbuf_add(value, at, 1);
    }
    return *at ? at + 1 : at;
}

static const char *after(const char *at, const char *word)
{
    return starts_with(at, word) ? at + strlen(word) + strspn(at + strlen(word), SPACES) : NULL;
}

void css_find_links(const char *text, references *found)
{
    strbuf value = {0};
    while (*(text += strcspn(text, "/\"'\\@uU"))) {
        const char *import = after(text, "@import");
        const char *link = import && (*import == '"' || *import == '\'') ? import : after(text, "url(");
        if (link) {
            text = read_value(link, &value);
            if (value.length && value.data[0] != '#')
                references_add(found, (strview){value.data, value.length});
        } else if (starts_with(text, "/*")) {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : "";
        } else if (*text == '"' || *text == '\'') {
            text = read_value(text, &value);
        } else if (starts_with(text, "@namespace")) { /* its url() is only a name */
            text += strcspn(text, ";");
        } else {
            text += text[0] == '\\' && text[1] ? 2 : 1;
        }
    }
    strbuf_free(&value);
}
