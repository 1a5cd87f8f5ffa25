/* A page, which is read whole and in pieces. Its links are then resolved. */
#include "markup/html.h"
#include "markup.h"
#include "model/url.h"

static void check_link(const char *written, const clean_url *base)
{
    clean_url url;
    clean_url again;
    if (!url_clean(written, base->text, &url))
        return;
    assert(url_resolve(url.text, NULL, &again) && strcmp(url.text, again.text) == 0);
    url_free(&url);
    url_free(&again);
}

static void resolve(void *base, const markup_link *link)
{
    check_text(link);
    strbuf written = {0};
    strbuf_set(&written, link->url);
    clean_url other;
    if (link->kind == LINK_BASE && url_clean(written.data, ((clean_url *)base)->text, &other)) {
        url_free(base);
        *(clean_url *)base = other;
    }
    check_link(written.data, base);
    strbuf_free(&written);
}

/* Without a charset, the reader would gather the pieces to look for one. */
static uint64_t digest_in_pieces(strview page, size_t size)
{
    uint64_t digest = HASH_START;
    html_reader *reader =
        html_open(page.length % 2 ? "charset=utf-8" : "charset=sjis", (link_sink){add_to_digest, &digest});
    html_yield_anchors(reader);
    while (page.length)
        html_push(reader, next_piece(&page, size));
    html_close(reader);
    return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    strview page = {(const char *)data, size};
    clean_url base;
    url_clean("http://localhost/a/b?c", NULL, &base);
    html_reader *reader = html_open(NULL, (link_sink){resolve, &base});
    html_push(reader, page);
    html_close(reader);
    url_free(&base);
    assert(digest_in_pieces(page, size) == digest_in_pieces(page, 1 + size % 23));
    return 0;
}
