#include "base/json.h"

#include "base/memory.h"

#include <jansson.h>
#include <string.h>

bool is_utf8(strview text)
{
    json_t *string = json_stringn(text.data, text.length);
    bool valid = string != NULL;
    json_decref(string);
    return valid;
}

char *copy_as_utf8(const char *bytes)
{
    if (is_utf8(strview_of(bytes)))
        return copy_of(bytes);
    strbuf encoded = {0};
    for (; *bytes; bytes++) {
        if (*bytes & 0x80)
            strbuf_add_percent_encoded(&encoded, *bytes);
        else
            strbuf_add(&encoded, bytes, 1);
    }
    return encoded.data;
}

static int add_piece(const char *data, size_t size, void *to)
{
    strbuf_add(to, data, size);
    return 0;
}

bool add_json(strbuf *to, const json_t *value, size_t flags)
{
    return json_dump_callback(value, add_piece, to, flags) == 0;
}

static bool needs_no_escape(strview text)
{
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            return false;
    }
    return true;
}

bool add_json_string(strbuf *to, strview text)
{
    if (needs_no_escape(text)) { /* nearly every field, and several times faster */
        strbuf_add(to, "\"", 1);
        strbuf_add(to, text.data, text.length);
        strbuf_add(to, "\"", 1);
        return true;
    }
    json_t *string = json_stringn(text.data, text.length);
    if (!string)
        return false;
    add_json(to, string, JSON_ENCODE_ANY);
    json_decref(string);
    return true;
}

void add_json_text_value(strbuf *to, const char *text)
{
    if (!text) {
        strbuf_add_string(to, "null");
    } else if (!add_json_string(to, strview_of(text))) {
        char *encoded = copy_as_utf8(text);
        add_json_string(to, strview_of(encoded));
        free(encoded);
    }
}

/* By hand, since printf() would take longer than the rest of a record. */
void add_json_number_value(strbuf *to, int64_t number)
{
    char digits[sizeof "-9223372036854775808"];
    size_t start = sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (number < 0)
        digits[--start] = '-';
    strbuf_add(to, digits + start, sizeof digits - start);
}

void add_json_flag(strbuf *to, const char *name, bool flag)
{
    add_json_name(to, name);
    strbuf_add_string(to, flag ? "true" : "false");
}

strview next_json_string(const char **rest)
{
    const char *quote = strchr(*rest, '"');
    if (!quote)
        return (strview){0};
    const char *end = quote + 1;
    while (*end && *end != '"')
        end += end[0] == '\\' && end[1] ? 2 : 1;
    *rest = *end ? end + 1 : end;
    return (strview){quote + 1, (size_t)(end - quote - 1)};
}
