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

/* The page comes first, so that a failure shows it. Frees `found`. */
static strbuf describe(strview page, references *found)
{
    strbuf all = {0};
    strbuf_set(&all, page);
    if (found->count)
        qsort(found->items, found->count, sizeof *found->items, compare_items);
    strbuf_printf(&all, "\nbase=%s", found->base ? found->base : "(none)");
    for (size_t i = 0; i < found->count; i++)
        strbuf_printf(&all, " [%s]", found->items[i]);
    references_free(found);
    return all;
}

/* Returns how many there are. */
static size_t expect_same_links(strview page)
{
    references found = {0};
    html_parse_links(page, &found);
    size_t count = found.count;
    strbuf whole = describe(page, &found);
    html_find_links(page, NULL, &found);
    strbuf sifted = describe(page, &found);
    EXPECT_STR(sifted.data, whole.data);
    strbuf_free(&whole);
    strbuf_free(&sifted);
    return count;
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

/* Only tags that the parser takes in any surroundings. */
static void add_tag(strbuf *page, uint64_t *seed)
{
    static const char *const attributes[] = {"href|HREF", "src|srcset|poster|data", "content|style|class|=x",
                                             "http-equiv|rel"};
    bool closes = random_below(seed, 4) == 0;
    strbuf_add_string(page, closes ? "</" : "<");
    add_one_of(page, seed, "a|a|A|a|area|img|image|link|base|meta|video|audio|source|track|embed|object|div|p|b|li|g");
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
                   "text| |<|</|>|\"|'|&|\xe2|<!--|-->|--!>|<!-->|<!--->|<!--!>|<!---!>|-|<!|<?|<!DOCTYPE html>|"
                   "<![CDATA[|]]>|url(x)|<script>|</script|</script>|<title>t</title>");
}

static void add_element(strbuf *page, uint64_t *seed)
{
    strview name = one_of(seed, "script|script|SCRIPT|style|title|textarea|iframe|xmp|noembed|noframes");
    strbuf_printf(page, "<%.*s>", (int)name.length, name.data);
    for (size_t left = random_below(seed, 4); left > 0; left--)
        add_markup(page, seed);
    strbuf_printf(page, "</%.*s>", (int)name.length, name.data);
}

SINGLE_TEST(a_soup_of_markup_keeps_its_links)
{
    uint64_t seed = 1;
    int rounds = scaled(30000);
    int with_links = 0;
    for (int round = 0; round < rounds; round++) {
        strbuf page = {0};
        for (int i = 0; i < 10; i++)
            (random_below(&seed, 6) ? add_markup : add_element)(&page, &seed);
        with_links += expect_same_links((strview){page.data, page.length}) > 0;
        strbuf_free(&page);
    }
    EXPECT_LT(rounds / 4, with_links);
}

SINGLE_TEST(a_long_page_is_sifted_in_parts)
{
    strbuf page = {0};
    for (int i = 0; i < 5000; i++)
        strbuf_printf(&page, "<img src=%d><!-- <img src=no> --><script><img src=no></script>", i);
    strbuf kept = {0};
    EXPECT_LT(0, html_sieve((strview){page.data, page.length}, &kept).length);
    EXPECT_EQ(expect_same_links((strview){page.data, page.length}), 5000);
    strbuf_free(&kept);
    strbuf_free(&page);
}

SINGLE_TEST(an_ordinary_page_is_cut_down_to_its_links)
{
    strbuf kept = {0};
    html_sieve(
        strview_of("<!DOCTYPE html><title>a<b</title><script async src=s>if (a<b) c()</script><!-- <a href=no> -->"
                   "<svg><title>Logo</title><path d='M0 0'/></svg><select><option>One</select>"
                   "<p style='color: rgb(0,0,0)'>See <a class=x href='a#1'>this</a>, <a href='a#2'>that"),
        &kept);
    EXPECT_STR(kept.data, "<script src=s></script><a href='a#'></a>");
    strbuf_free(&kept);
}
