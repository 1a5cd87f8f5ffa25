#include "base/json.h"

#include <jansson.h>

bool is_utf8(strview text)
{
    json_t *string = json_stringn(text.data, text.length);
    bool valid = string != NULL;
    json_decref(string);
    return valid;
}

static int add_piece(const char *data, size_t size, void *to)
{
    strbuf_add(to, data, size);
    return 0;
}

static bool needs_no_escape(strview text)
{
    bool plain = true;
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        plain &= byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    }
    return plain;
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
    json_dump_callback(string, add_piece, to, JSON_ENCODE_ANY);
    json_decref(string);
    return true;
}
