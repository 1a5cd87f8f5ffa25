/* What the fuzzers of pages and of sitemaps share. */
#ifndef WEFT_TESTS_FUZZ_MARKUP_H
#define WEFT_TESTS_FUZZ_MARKUP_H

#include "base/hash.h"
#include "base/json.h"
#include "fuzz.h"
#include "markup/link.h"

static inline void check_text(const markup_link *link)
{
    assert(link->url.length || link->kind == LINK_BASE);
    assert(is_utf8(link->url) && !memchr(link->url.data, '\0', link->url.length));
}

static inline void add_to_digest(void *arg, const markup_link *link)
{
    check_text(link);
    strbuf text = {0};
    strbuf_printf(&text, "%d %d %.*s", link->kind, (int)link->line, (int)link->url.length, link->url.data);
    *(uint64_t *)arg = hash_text(*(uint64_t *)arg, text.data);
    strbuf_free(&text);
}

static inline strview next_piece(strview *rest, size_t size)
{
    strview piece = {rest->data, size < rest->length ? size : rest->length};
    *rest = (strview){rest->data + piece.length, rest->length - piece.length};
    return piece;
}

#endif
