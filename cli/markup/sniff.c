#include "markup/sniff.h"

#include "base/memory.h"
#include "markup/charset.h"
#include "markup/tokenizer.h"

#include <string.h>

static bool take_prefix(strview *text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (text->length < length || memcmp(text->data, prefix, length) != 0)
        return false;
    *text = (strview){text->data + length, text->length - length};
    return true;
}

/* These documents start with ASCII, so UTF-16 shows even without its mark. */
static const char *shown_by_bytes(strview *start)
{
    if (take_prefix(start, "\xEF\xBB\xBF"))
        return "UTF-8";
    if (take_prefix(start, "\xFF\xFE"))
        return "UTF-16LE";
    if (take_prefix(start, "\xFE\xFF"))
        return "UTF-16BE";
    const char *bytes = start->data;
    if (start->length < BOM_SIZE || !bytes[0] == !bytes[1] || !bytes[0] != !bytes[2] || !bytes[1] != !bytes[3])
        return NULL;
    return bytes[0] ? "UTF-16LE" : "UTF-16BE";
}

typedef struct {
    tokenizer tokens;
    const char *charset;
} prescan;

static void look_at_tag(void *arg, const markup_tag *tag)
{
    prescan *scan = arg;
    const strview *values = tag->values;
    if (strview_is(tag->name, "meta") && !tag->closes) {
        if (values[ATTRIBUTE_CHARSET].data)
            scan->charset = charset_of_label(values[ATTRIBUTE_CHARSET]);
        else if (strview_is(values[ATTRIBUTE_HTTP_EQUIV], "content-type"))
            scan->charset = charset_of_type(values[ATTRIBUTE_CONTENT]);
    }
    scan->tokens.is_stopped = scan->charset != NULL;
}

static const char *named_by_meta(strview start)
{
    prescan scan = {.tokens = {.on_tag = look_at_tag, .arg = &scan}};
    tokenizer_push(&scan.tokens, start);
    tokenizer_end(&scan.tokens);
    return scan.charset;
}

/* <?xml version="1.0" encoding="latin1"?> or @charset "latin1"; */
static const char *named_by_declaration(strview start)
{
    start = strview_trim(start);
    if (start.length == 0)
        return NULL;
    const char *end = memchr(start.data, *start.data == '<' ? '>' : ';', start.length);
    start.length = end ? (size_t)(end - start.data) : 0;
    if (take_prefix(&start, "@charset"))
        return charset_of_label(start);
    const char *key = take_prefix(&start, "<?xml") ? memmem(start.data, start.length, "encoding", 8) : NULL;
    if (!key)
        return NULL;
    const char *label = key + strlen("encoding");
    const char *next_key = memmem(label, (size_t)(end - label), "standalone", 10);
    return charset_of_label((strview){label, (size_t)((next_key ? next_key : end) - label)});
}

const char *sniff_charset(strview *start, const char *given, bool is_html)
{
    const char *charset = shown_by_bytes(start);
    strview head = {start->data, start->length < SNIFF_SIZE ? start->length : SNIFF_SIZE};
    if (charset)
        return charset;
    charset = given;
    if (!charset && is_html)
        charset = named_by_meta(head);
    if (!charset)
        charset = named_by_declaration(head);
    /* The declaration was readable as ASCII, so the document is not UTF-16 whatever it declares. */
    return charset && charset_is_unicode(charset) ? "UTF-8" : charset;
}
