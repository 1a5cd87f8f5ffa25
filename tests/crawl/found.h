/* What the tests of links and of sitemaps share. */
#ifndef WEFT_TESTS_CRAWL_FOUND_H
#define WEFT_TESTS_CRAWL_FOUND_H

#include "support/test.h"

#include "crawl/document.h"

/** A literal that may have NULs in it. */
#define BYTES(literal) ((strview){(const char *)(literal), sizeof(literal) - sizeof *(literal)})

/** `expected` has "base=" first if there is one, and the shortfall last, after "!". */
static inline void expect_found(strview body, const char *type, sitemap_chance chance, const char *expected)
{
    references found = {0};
    document_find_links(body, type, chance, &found);
    strbuf all = {0};
    if (found.base)
        strbuf_printf(&all, "base=%s ", found.base);
    for (size_t i = 0; i < found.count; i++)
        strbuf_printf(&all, "%s%s", i ? " " : "", found.items[i]);
    if (found.problem)
        strbuf_printf(&all, "!%s", found.problem);
    EXPECT_STR(strbuf_string(&all), expected);
    strbuf_free(&all);
    references_free(&found);
}

#endif
