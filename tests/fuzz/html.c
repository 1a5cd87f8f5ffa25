/* A page, whose links are then resolved. */
#include "crawl/html.h"
#include "fuzz.h"
#include "input/url.h"

static void check_link(const char *written, const clean_url *base)
{
    clean_url quick;
    clean_url thorough;
    bool is_valid = url_clean_link(written, base, &quick);
    assert(is_valid == url_clean(written, base->text, &thorough));
    assert(!is_valid || strcmp(quick.text, thorough.text) == 0);
    url_free(&quick);
    url_free(&thorough);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    references found = {0};
    html_find_links((strview){(const char *)data, size}, NULL, &found);
    clean_url base;
    if (!url_clean(found.base ? found.base : "", "http://localhost/a/b?c", &base))
        url_clean("localhost", NULL, &base);
    for (size_t i = 0; i < found.count; i++)
        check_link(found.items[i], &base);
    url_free(&base);
    references_free(&found);
    return 0;
}
