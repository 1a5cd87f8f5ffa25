/* A page that has been through the sieve has the links of the whole page. */
#include "support/test.h"

#include "crawl/html.h"
#include "crawl/html_sieve.h"

#include <stdlib.h>
#include <string.h>

static int compare_items(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Adds the base and the sorted links to `all`. Returns false if the parser refused the page. */
static bool list_links(html_arena *arena, strview page, strbuf *all)
{
    references found = {0};
    html_parse_links(arena, page, &found);
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, compare_items);
    strbuf_printf(all, "\nbase=%s", found.base ? found.base : "(none)");
    for (size_t i = 0; i < found.count; i++)
        strbuf_printf(all, " [%s]", found.items[i]);
    bool is_complete = !found.shortfall;
    references_free(&found);
    return is_complete;
}

/* Returns whether there was anything to compare. The page is in both texts, so that a failure shows it. */
static bool expect_same_links(html_arena *arena, strview page)
{
    strbuf kept = {0};
    strbuf whole = {0};
    strbuf sifted = {0};
    strbuf_set(&whole, page);
    strbuf_set(&sifted, page);
    bool compares = html_sieve(page, &kept) && list_links(arena, page, &whole);
    if (compares) {
        EXPECT(list_links(arena, (strview){strbuf_string(&kept), kept.length}, &sifted));
        EXPECT_STR(sifted.data, whole.data);
    }
    strbuf_free(&kept);
    strbuf_free(&whole);
    strbuf_free(&sifted);
    return compares;
}

/* One of the words that "|" separates. */
static strview one_of(uint64_t *seed, const char *words)
{
    size_t count = 1;
    for (const char *at = words; (at = strchr(at, '|')); at++)
        count++;
    for (size_t skipped = random_below(seed, count); skipped > 0; skipped--)
        words = strchr(words, '|') + 1;
    return (strview){words, strcspn(words, "|")};
}

static void add_one_of(strbuf *page, uint64_t *seed, const char *words)
{
    strview word = one_of(seed, words);
    strbuf_add(page, word.data, word.length);
}

static void add_attribute(strbuf *page, uint64_t *seed, strview name)
{
    strview quote = one_of(seed, "|\"|'");
    add_one_of(page, seed, " | | |\n|\r|\f|\t| /");
    strbuf_add(page, name.data, name.length);
    add_one_of(page, seed, "=|=|=| = |==");
    strbuf_add(page, quote.data, quote.length);
    add_one_of(page, seed, "a|b|c|d|e|f|g|h|#|refresh|1;r|url(s)|URL(t)|ur&#108;&#40;u)|@import'v'");
    add_one_of(page, seed, "||||||#x|#y|&#35;z|&amp#|&amp|/|>|<a href=w>|\xe2\x82");
    strbuf_add(page, quote.data, quote.length);
}

/* Any tag that the parser knows can come up, and those that matter most come up often. */
static void add_tag(strbuf *page, uint64_t *seed)
{
    static const char *const attributes[] = {"href|HREF|xlink:href", "src|srcset|poster|data", "content|style|class|=x",
                                             "http-equiv|rel"};
    bool closes = random_below(seed, 4) == 0;
    strbuf_add_string(page, closes ? "</" : "<");
    if (random_below(seed, 3) == 0)
        strbuf_add_string(page, gumbo_normalized_tagname((GumboTag)random_below(seed, GUMBO_TAG_UNKNOWN)));
    else
        add_one_of(page, seed, "a|a|A|a|img|link|base|meta|div|p|b|table|td|col|template|noscript|g|g|option|desc");
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        if (random_below(seed, closes ? 8 : 2 + i) == 0)
            add_attribute(page, seed, one_of(seed, attributes[i]));
    add_one_of(page, seed, ">|>|>|>|/>| >");
}

static void add_markup(strbuf *page, uint64_t *seed)
{
    if (random_below(seed, 3))
        add_tag(page, seed);
    else
        add_one_of(page, seed,
                   "text| |<|</|>|\"|'|&|\xe2|<!--|-->|--!>|<!-->|<!--->|<!--!>|<!---!>|-|<!|<?|</>|<!DOCTYPE html>|"
                   "<![CDATA[|]]>|url(x)|<script>|</script|<title>t</title>|<desc>d</desc>|</svg>|</svg >");
}

static void add_element(strbuf *page, uint64_t *seed)
{
    strview name = one_of(seed, "svg|svg|select|script|SCRIPT|style|title|textarea|iframe|xmp|noembed|noframes");
    strbuf_printf(page, "<%.*s>", (int)name.length, name.data);
    for (size_t left = random_below(seed, 4); left > 0; left--)
        add_markup(page, seed);
    strbuf_printf(page, "</%.*s>", (int)name.length, name.data);
}

SINGLE_TEST(a_soup_of_markup_keeps_its_links)
{
    html_arena *arena = html_arena_new();
    uint64_t seed = 1;
    int rounds = scaled(30000);
    int compared = 0;
    for (int round = 0; round < rounds; round++) {
        strbuf page = {0};
        for (int i = 0; i < 10; i++)
            (random_below(&seed, 6) ? add_markup : add_element)(&page, &seed);
        compared += expect_same_links(arena, (strview){page.data, page.length});
        strbuf_free(&page);
    }
    EXPECT_LT(rounds / 4, compared);
    html_arena_free(arena);
}

SINGLE_TEST(a_page_stays_whole_where_the_surroundings_of_a_tag_matter)
{
    static const char *const pages[] = {
        "<table><tr><td><base href=a></td><base href=b>",
        "<template><col><a href=a>",
        "<table><td style='background: url(a)'>",
        "<script><!--<script></script><a href=a>--></script>",
        "<select><a href=a></select>",
        "<svg><a xlink:href=a /></svg>",
        "<svg><![CDATA[></svg><a href=a>]]></svg>",
        "<math><title><a href=a></title>",
        "<frameset><frame src=a>",
        "<plaintext><a href=a>",
    };
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        strbuf kept = {0};
        EXPECT_STR(html_sieve(strview_of(pages[i]), &kept) ? pages[i] : "whole", "whole");
        strbuf_free(&kept);
    }
}

SINGLE_TEST(an_ordinary_page_is_cut_down_to_its_links)
{
    strbuf kept = {0};
    EXPECT(
        html_sieve(strview_of("<!DOCTYPE html><title>a<b</title><script src=s>if (a<b) c()</script><!-- <a href=no> -->"
                              "<svg><title>Logo</title><path d='M0 0'/></svg><select><option>One</select>"
                              "<p style='color: rgb(0,0,0)'>See <a class=x href='a#1'>this</a>, <a href='a#2'>that"),
                   &kept));
    EXPECT_STR(kept.data, "<script src=s></script><a href='a#'></a>");
    strbuf_free(&kept);
}
