#include "client/http1_format.h"
#include <string.h>

typedef struct output {
    char *text;
    size_t size, capacity;
} output;

static void put(output *out, weft__bytes bytes)
{
    if (bytes.size && out->size + bytes.size <= out->capacity)
        memcpy(out->text + out->size, bytes.data, bytes.size);
    out->size += bytes.size;
}

static void put_text(output *out, const char *text)
{
    put(out, (weft__bytes){text, strlen(text)});
}

size_t weft__http1_format(const weft__message *message, const char *version, char *text, size_t capacity)
{
    output out = {text, 0, capacity};
    put_text(&out, message->method);
    put_text(&out, " ");
    put(&out, message->origin);
    put(&out, message->target);
    put_text(&out, " ");
    put_text(&out, version);
    if (message->authority.size) {
        put_text(&out, "\r\nHost: ");
        put(&out, message->authority);
    }
    for (size_t i = 0; i < message->header_count; i++) {
        put_text(&out, "\r\n");
        put(&out, message->headers[i].name);
        put_text(&out, ": ");
        put(&out, message->headers[i].value);
    }
    if (message->unsized && strcmp(version, "HTTP/1.1") == 0)
        put_text(&out, "\r\nTransfer-Encoding: chunked");
    put_text(&out, "\r\n\r\n");
    return out.size;
}
