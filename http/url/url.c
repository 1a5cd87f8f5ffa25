/* A URL is one allocation: the struct, then its text, then its host. */
#include "url/url.h"

#include "ascii.h"

#include <stdlib.h>
#include <string.h>

weft_url *weft__url_new(const weft_url *draft, weft_url_part host)
{
    weft_url *url = malloc(sizeof *url + draft->size + 1 + host.size + 1);
    if (!url)
        return NULL;
    *url = *draft;
    char *text = (char *)(url + 1);
    char *name = text + draft->size + 1;
    *(char *)mempcpy(text, draft->text, draft->size) = '\0';
    *(char *)mempcpy(name, host.data, host.size) = '\0';
    url->text = text;
    url->host = name;
    weft_url_part *parts[] = {&url->username, &url->password, &url->authority, &url->target,
                              &url->path,     &url->query,    &url->fragment};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        parts[i]->data = text + (parts[i]->data - draft->text);
    return url;
}

weft_url *weft_url_copy(const weft_url *url)
{
    return weft__url_new(url, (weft_url_part){url->host, strlen(url->host)});
}

void weft_url_free(weft_url *url)
{
    free(url);
}

bool weft_url_same_origin(const weft_url *a, const weft_url *b)
{
    return a->secure == b->secure && a->port == b->port && strcmp(a->host, b->host) == 0;
}

size_t weft_url_decode(weft_url_part part, char *out)
{
    size_t size = 0;
    for (const char *at = part.data, *end = at + part.size; at < end; at++) {
        if (*at == '%' && end - at > 2 && hex_value(at[1]) < 16 && hex_value(at[2]) < 16) {
            out[size++] = (char)(hex_value(at[1]) << 4 | hex_value(at[2]));
            at += 2;
        } else {
            out[size++] = *at;
        }
    }
    out[size] = '\0';
    return size;
}
