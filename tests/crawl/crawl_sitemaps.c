/* The forms of a sitemap, and the ways in which one is unreadable. */
#include "found.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

static void expect_sitemap(strview file, const char *expected)
{
    expect_found(file, "application/octet-stream", SITEMAP_EXPECTED, expected);
}

static void expect_text(const char *file, const char *expected)
{
    expect_sitemap(strview_of(file), expected);
}

#define URL(loc) "<url><loc>" loc "</loc></url>"

SINGLE_TEST(a_sitemap_gives_its_own_locations_only)
{
    expect_text(
        "\n<?xml version='1.0'?><!-- [ ] --><urlset><url><loc> a&amp;b\n</loc><lastmod>no</lastmod><x:link href='no'/>"
        "<i:image><i:loc>no</i:loc></i:image></url>" URL("<![CDATA[c&amp;<]]>d") "</urlset>",
        "a&b c&amp;<d");
    expect_text("<s:sitemapindex><s:sitemap><s:loc>a</s:loc></s:sitemap></s:sitemapindex>", "a");
    expect_text("<urlset/>", "");
}

SINGLE_TEST(a_feed_gives_the_links_of_its_entries)
{
    expect_text("<rss><channel><link>no</link><image><link>no</link></image><item><title>x</title><link>a</link></item>"
                "<item><description><![CDATA[<link>no</link>]]></description></item></channel></rss>",
                "a");
    expect_text("<rdf:RDF><channel><link>no</link></channel><item><link>a</link></item></rdf:RDF>", "a");
    expect_text("<feed><link href='no'/><entry><link rel='edit' href='no'/><link href='a&amp;b'/></entry>"
                "<entry><source><link href='no'/></source><link rel='alternate' href='c'></link></entry></feed>",
                "a&b c");
}

SINGLE_TEST(text_has_a_url_on_each_line)
{
    expect_text("\xef\xbb\xbf\n# list\n http://a/?b&amp;c \r\n\r\nHTTPS://d\rhttp://e",
                "http://a/?b&amp;c HTTPS://d http://e");
    expect_text("http://a\nnothing\nhttp://b\n", "http://a http://b!sitemap with a line that is no URL");
}

SINGLE_TEST(a_sitemap_may_be_in_any_encoding)
{
    expect_text("<?xml version='1.0' encoding='windows-1251'?><urlset>" URL("\xff") "</urlset>", "я");
    expect_text("<?xml version='1.0' encoding='utf8'?><urlset>" URL("я") "</urlset>", "я");
    expect_text("<?xml version='1.0' encoding='UTF-16'?><urlset>" URL("я") "</urlset>", "я");
    expect_sitemap(BYTES(u"<urlset>" URL("я") "</urlset>"), "я");
    expect_sitemap(BYTES(u"\ufeffhttp://a/я\r\n"), "http://a/я");
}

SINGLE_TEST(a_bare_ampersand_stands_for_itself)
{
    expect_text("<urlset>" URL("a?b&c=1&copy=2&reg") URL("&#233;&eacute;") "</urlset>", "a?b&c=1&copy=2&reg éé");
}

SINGLE_TEST(an_unreadable_sitemap_says_so_and_gives_what_it_can)
{
    expect_text("<urlset>" URL("a") "<url><loc>cut", "a!malformed sitemap");
    expect_text("<urlset>" URL("a"), "a!malformed sitemap");
    expect_text("<urlset><url><loc>a</url></b>" URL("b") "</urlset>", "a b!malformed sitemap");
    expect_text("<urlset><loc>no</loc></urlset>", "!malformed sitemap");
    expect_text("<urlset><url>no</url>" URL("a") "</urlset>", "a!sitemap with an entry that has no URL");
    expect_text("<!DOCTYPE urlset [<!ENTITY e 'no'>]><urlset>" URL("&e;") "</urlset>",
                "!sitemap that declares entities");
}

SINGLE_TEST(another_document_is_a_fault_only_where_a_sitemap_is_expected)
{
    static const char *const others[] = {"", " \n", "Not found\nhttp://no", "<svg>" URL("no") "</svg>", "{}"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        expect_text(others[i], "!not a sitemap");
        expect_found(strview_of(others[i]), "text/plain", SITEMAP_POSSIBLE, "");
    }
    expect_found(strview_of("<html><a href=a>"), "text/html", SITEMAP_EXPECTED, "a!not a sitemap");
    expect_found(strview_of("<html><a href=a>"), "text/html", SITEMAP_POSSIBLE, "a");
    expect_found(strview_of("<urlset>" URL("a") "</urlset>"), "text/html", SITEMAP_POSSIBLE, "a");
}

static void add_gzipped(strbuf *file, const char *text)
{
    z_stream stream = {.next_in = (const Bytef *)text, .avail_in = (uInt)strlen(text), .avail_out = 1000};
    stream.next_out = (Bytef *)strbuf_room(file, stream.avail_out);
    EXPECT_OK(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY));
    EXPECT_EQ(deflate(&stream, Z_FINISH), Z_STREAM_END);
    strbuf_resize(file, file->length + stream.total_out);
    deflateEnd(&stream);
}

SINGLE_TEST(every_member_of_a_gzip_file_is_read_and_checked)
{
    strbuf file = {0};
    add_gzipped(&file, "http://a\n");
    add_gzipped(&file, "http://b\n");
    expect_sitemap((strview){file.data, file.length}, "http://a http://b");
    file.data[file.length - 5] ^= 1;
    expect_sitemap((strview){file.data, file.length}, "http://a http://b!sitemap with damaged gzip data");
    strbuf_free(&file);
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
    expect_sitemap((strview){(char *)packed, head}, "a!sitemap with damaged gzip data");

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
