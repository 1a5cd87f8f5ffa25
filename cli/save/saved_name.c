#include "save/saved_name.h"

#include "base/memory.h"

#include <ctype.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

/* Names stay far below the usual limit of 255 bytes. Jobs store them, so these must not change. */
enum { MAX_STEM = 64, MAX_EXTENSION = 10, NAME_HASH_BYTES = 12 };

/* Adds letters and digits, with one underscore for whatever lies between them. */
static void add_safe(strbuf *to, const char *text, const char *end)
{
    size_t start = to->length;
    for (bool gap = false; text < end && to->length - start < MAX_STEM; text++) {
        if (!isalnum((unsigned char)*text)) {
            gap = to->length > start;
            text += *text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]) ? 2 : 0;
            continue;
        }
        strbuf_add_string(to, gap ? "_" : "");
        strbuf_add(to, text, 1);
        gap = false;
    }
}

/* Where the last part of a name such as "a.jpg" or "a.tar.gz" starts; `end` if it has none. */
static const char *extension_of(const char *name, const char *end)
{
    const char *dot = end;
    while (dot > name && end - dot < MAX_EXTENSION && isalnum((unsigned char)dot[-1]))
        dot--;
    if (dot == end || dot == name || *--dot != '.')
        return end;
    return dot - name >= 4 && strncmp(dot - 4, ".tar", 4) == 0 ? dot - 4 : dot;
}

/* Requests for one URL that differ in their bodies or headers get files of their own. `more` tells still more apart. */
static void add_digest(strbuf *path, const char *url, const json_t *data, const char *more)
{
    const json_t *headers = json_object_get(data, "headers");
    const char *body = json_string_value(json_object_get(data, "body"));
    strbuf key = {0};
    strbuf_add_string(&key, url);
    for (size_t i = 0; i < json_array_size(headers); i++)
        strbuf_printf(&key, "?\n%s", json_string_value(json_array_get(headers, i)));
    if (body)
        strbuf_printf(&key, "?\n\n%s", body);
    strbuf_add_string(&key, more);
    unsigned char digest[SHA256_DIGEST_LENGTH];
    strbuf_add_hex(path, allocated(SHA256((const unsigned char *)key.data, key.length, digest)), NAME_HASH_BYTES);
    strbuf_free(&key);
}

void add_partial_stem(strbuf *path, const char *url, const json_t *data)
{
    const char *name = json_string_value(json_object_get(data, "name"));
    const char *checksum = json_string_value(json_object_get(data, "checksum"));
    char *more = formatted("\n%s\n%s", name ? name : "", checksum ? checksum : "");
    strbuf_add_string(path, ".weft-");
    add_digest(path, url, data, more);
    free(more);
}

void add_saved_name(strbuf *path, const char *url, const json_t *data)
{
    const char *chosen = json_string_value(json_object_get(data, "name"));
    if (chosen) {
        strbuf_add_string(path, chosen);
        return;
    }
    const char *end = url + strcspn(url, "?");
    const char *name = (const char *)memrchr(url, '/', (size_t)(end - url)) + 1;
    const char *extension = extension_of(name, end);
    size_t start = path->length;
    add_safe(path, name, extension);
    strbuf_add_string(path, path->length > start ? "-" : "index-");
    add_digest(path, url, data, "");
    strbuf_add(path, extension, (size_t)(end - extension));
}
