/* The links that are found in HTML, style sheets and sitemaps. */
#include "support/test.h"

#include "crawl/css.h"
#include "crawl/html.h"
#include "crawl/sitemap.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

/* Frees `found`. `expected` has "base=" first if there is one, and the shortfall last, after "!". */
static void expect_found(references *found, const char *expected)
{
    strbuf all = {0};
    if (found->base)
        strbuf_printf(&all, "base=%s ", found->base);
    for (size_t i = 0; i < found->count; i++)
        strbuf_printf(&all, "%s%s", i ? " " : "", found->items[i]);
    if (found->shortfall)
        strbuf_printf(&all, "!%s", found->shortfall);
    EXPECT_STR(strbuf_string(&all), expected);
    strbuf_free(&all);
    references_free(found);
}

static void expect_typed_html(const char *type, const char *page, const char *expected)
{
    references found = {0};
    html_find_links(strview_of(page), type, &found);
    expect_found(&found, expected);
}

static void expect_html(const char *page, const char *expected)
{
    expect_typed_html(NULL, page, expected);
}

static void expect_sitemap(strview file, const char *expected)
{
    references found = {0};
    sitemap_find_links(file, &found);
    expect_found(&found, expected);
}

SINGLE_TEST(html_is_read_as_a_browser_reads_it)
{
    expect_html("<A HREF=a?x=1&amp;y=2&copy=3><a href=' b#c '><a href=\"b\" href=z><a name=n>", "a?x=1&y=2&copy=3 b");
    expect_html("<title><a href=no></title><textarea><a href=no></textarea><!-- <a href=no> --><a title='>' href=a>",
                "a");
    expect_html("<script src=s><!--<script></script><a href=no>--></script><a href=a>", "s a");
    expect_html("<noscript><img src=a></noscript><template><a href=b></template><svg><a href=c /></svg>", "a b c");
    expect_html("<a href=a></a><base target=x><base href=/one/><base href=/two/>", "base=/one/ a");
    expect_html("<link rel=preconnect href=no><link rel=icon href=a><form action=no><div href=no src=no>", "a");
    expect_html("<video src=a poster=b><source src=c><track src=d></video><embed src=e><object data=f>", "a b c d e f");
    expect_html("<style>p { background: url(a) }</style><p style='background: url(&quot;b&quot;)'>url(no)", "a b");
    expect_html("", "");
}

SINGLE_TEST(a_link_counts_whatever_elements_are_around_it)
{
    expect_html("<frameset><frame src=a></frameset><frame src=b><select><a href=c></select><template><col><a href=d>",
                "a b c d");
    expect_html("<svg><title/><style/><a xlink:href=a></a><style><![CDATA[ p { fill: url(b) } ]]></style></svg>",
                "a b");
    expect_html("<math><a href=a></math><td style='background: url(b)'><a href=c style='background: url(d)'>",
                "a b c d");
    expect_html("<script src='a'/><a href=b><script src=c/><a href=no>", "a b c/");
}

SINGLE_TEST(srcset_and_refresh_have_their_own_grammar)
{
    expect_html("<img srcset=' a 1x,b,c 2x , d,, e 100w,'><picture><source srcset=f>", "a b,c d e f");
    expect_html("<img srcset=',, ,'>", "");
    expect_html("<meta http-equiv=Refresh content=\"0; URL = 'a b'\"><meta http-equiv=refresh content=1,urls>",
                "a b urls");
    expect_html("<meta http-equiv=refresh content=5><meta name=refresh content='0;no'>", "");
}

SINGLE_TEST(the_charset_of_the_header_or_else_of_the_page_is_used)
{
    expect_typed_html("text/html; charset=ISO-8859-1", "<meta charset=utf-8><a href=\xe9>", "é");
    expect_typed_html("text/html", "<meta charset='windows-1252'>\x81<a href=\x80>", "€");
    expect_typed_html("text/html; charset=unheard-of", "<a href=é>", "é");
}

SINGLE_TEST(no_soup_of_tags_ends_the_program)
{
    static const char *const tags[] = {"table", "td",   "tr",  "th",    "select", "option",   "svg",      "math",
                                       "mo",    "desc", "b",   "p",     "a",      "template", "frameset", "caption",
                                       "html",  "body", "col", "title", "form",   "isindex",  "nobr",     "head"};
    uint64_t seed = 1;
    for (int round = 0; round < scaled(20000); round++) {
        strbuf page = {0};
        strbuf_add_string(&page, "<link href=first>");
        for (int i = 0; i < 16; i++)
            strbuf_printf(&page, "<%s%s>%s", random_below(&seed, 4) ? "" : "/",
                          tags[random_below(&seed, COUNT_OF(tags))], random_below(&seed, 8) ? "" : "<![CDATA[x]]>");
        references found = {0};
        html_find_links((strview){page.data, page.length}, NULL, &found);
        expect_found(&found, "first");
        strbuf_free(&page);
    }
}

SINGLE_TEST(style_sheets_link_by_url_and_import)
{
    references found = {0};
    css_find_links("@import 'a'; @IMPORT url( \"b\" ); @namespace url(no); /* url(no) */ .u\\'x { content: 'url(no)';"
                   " src: URL( c ), url(d\\).png), url(#id), url() } /* url(no)",
                   &found);
    expect_found(&found, "a b c d).png");
}

SINGLE_TEST(a_sitemap_gives_its_own_locations_only)
{
    expect_sitemap(strview_of("\n<?xml version='1.0'?><urlset><url><loc> a&amp;b\n</loc><lastmod>no</lastmod>"
                              "<i:image><i:loc>no</i:loc></i:image></url><url><loc><![CDATA[c]]></loc></url></urlset>"),
                   "a&b c");
    expect_sitemap(strview_of("<s:sitemapindex><s:sitemap><s:loc>a</s:loc></s:sitemap></s:sitemapindex>"), "a");
    expect_sitemap(strview_of("<urlset><url><loc>a</loc></url><url><loc>b&c"), "a!malformed sitemap");
    expect_sitemap(strview_of("<feed><url><loc>no</loc></url>"), "");
    expect_sitemap(strview_of("not XML"), "");
}

SINGLE_TEST(a_sitemap_expands_no_entities)
{
    expect_sitemap(strview_of("<!DOCTYPE urlset [<!ENTITY e 'no'>]><urlset><url><loc>&e;</loc></url></urlset>"),
                   "!sitemap that declares entities");
}

SINGLE_TEST(a_gzipped_sitemap_is_unpacked_up_to_the_limit)
{
    static const char start[] = "<urlset><url><loc>a</loc></url>";
    static Bytef spaces[1 << 20];
    static Bytef packed[1 << 20];
    memset(spaces, ' ', sizeof spaces);
    z_stream stream = {
        .next_in = (const Bytef *)start, .avail_in = sizeof start - 1, .next_out = packed, .avail_out = sizeof packed};
    EXPECT_OK(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_RLE));
    EXPECT_OK(deflate(&stream, Z_FULL_FLUSH));
    size_t head = stream.total_out;
    expect_sitemap((strview){(char *)packed, head}, "a!malformed sitemap");

    /* What lies between two full flushes can be repeated. */
    stream.next_in = spaces;
    stream.avail_in = sizeof spaces;
    EXPECT_OK(deflate(&stream, Z_FULL_FLUSH));
    strbuf file = {0};
    strbuf_add(&file, (char *)packed, head);
    for (size_t size = 0; size <= MAX_SITEMAP_SIZE; size += sizeof spaces)
        strbuf_add(&file, (char *)packed + head, stream.total_out - head);
    expect_sitemap((strview){file.data, file.length}, "a!sitemap over 50 MiB");
    strbuf_free(&file);
    deflateEnd(&stream);
}
