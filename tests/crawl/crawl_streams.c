/* A document gives the same links in pieces of any size, and a reader keeps little of it. */
#include "support/test.h"

#include "markup/html.h"
#include "markup/sitemap.h"
#include "markup/tokenizer.h"

#include <string.h>

static void describe(void *all, const markup_link *link)
{
    strbuf_printf(all, "%d:%d:%.*s ", (int)link->line, link->kind, (int)link->url.length, link->url.data);
}

static strbuf links_of(strview text, const char *type, size_t size)
{
    strbuf all = {0};
    html_reader *reader = html_open(type, (link_sink){describe, &all});
    for (size_t at = 0; at < text.length; at += size)
        html_push(reader, (strview){text.data + at, text.length - at < size ? text.length - at : size});
    EXPECT(!html_close(reader));
    return all;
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

SINGLE_TEST(a_soup_of_markup_has_the_same_links_in_pieces)
{
    uint64_t seed = 1;
    int rounds = scaled(3000);
    int with_links = 0;
    for (int round = 0; round < rounds; round++) {
        strbuf page = {0};
        for (int i = 0; i < 40; i++)
            (random_below(&seed, 6) ? add_markup : add_element)(&page, &seed);
        const char *type = round % 4 ? "charset=utf-8" : "charset=gbk";
        strbuf whole = links_of((strview){page.data, page.length}, type, page.length);
        strbuf pieces = links_of((strview){page.data, page.length}, type, 1 + random_below(&seed, 40));
        EXPECT_STR(strbuf_string(&pieces), strbuf_string(&whole));
        with_links += whole.length > 0;
        strbuf_free(&whole);
        strbuf_free(&pieces);
        strbuf_free(&page);
    }
    EXPECT_LT(rounds / 4, with_links);
}

SINGLE_TEST(a_link_has_its_line_and_its_kind)
{
    strbuf all = links_of(strview_of("<base href=b>\n<!--\n--><a\nhref=a>\r\n<img src=i>"), "charset=utf-8", 3);
    EXPECT_STR(all.data, "1:3:b 3:0:a 5:1:i ");
    static const char *const sitemaps[] = {"\n\n<sitemapindex>\n<sitemap><loc>a</loc></sitemap></sitemapindex>",
                                           "\nhttp://b\r\n\nhttp://c"};
    strbuf_resize(&all, 0);
    for (size_t i = 0; i < COUNT_OF(sitemaps); i++) {
        sitemap_reader *reader = sitemap_open(NULL, (link_sink){describe, &all});
        EXPECT(sitemap_push(reader, strview_of(sitemaps[i])));
        EXPECT(!sitemap_close(reader).problem);
    }
    EXPECT_STR(all.data, "4:2:a 2:0:http://b 4:0:http://c ");
    strbuf_free(&all);
}

static void ignore_tag(void *arg, const markup_tag *tag)
{
    (void)arg, (void)tag;
}

SINGLE_TEST(only_an_unfinished_tag_is_kept_and_only_up_to_the_limit)
{
    static const char *const openers[] = {"text", "<!--", "<!x", "<script><!--<script>", "<title>", "<a href='"};
    static char filler[1 << 16];
    memset(filler, 'x', sizeof filler);
    for (size_t i = 0; i < COUNT_OF(openers); i++) {
        bool is_tag = i + 1 == COUNT_OF(openers);
        tokenizer tokens = {.on_tag = ignore_tag};
        tokenizer_push(&tokens, strview_of(openers[i]));
        for (size_t size = 0; size < (is_tag ? 3 * MAX_TAG_SIZE : 1 << 20); size += sizeof filler)
            tokenizer_push(&tokens, (strview){filler, sizeof filler});
        EXPECT_LT(tokens.unread.length, is_tag ? 2 * MAX_TAG_SIZE + sizeof filler : 100);
        EXPECT_EQ(tokens.has_long_tag, is_tag);
        tokenizer_end(&tokens);
    }
}
