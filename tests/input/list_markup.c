/* Sitemaps, feeds and HTML as lists. */
#include "support.h"

#include <string.h>

#define A "http://a.test/"
#define B "http://b.test/"
#define SITEMAP                                                                                       \
    "<?xml version=\"1.0\"?>\n<!-- made today --><urlset>\n<url><loc> " A "?x&amp;y </loc>"           \
    "<image:image><image:loc>" B "i.png</image:loc></image:image></url>\n<url><loc><![CDATA[" B "]]>" \
    "</loc></url>\n</urlset>"
#define SITEMAP_ROWS "3 " A "?x&y\n4 " B "\n"
#define BOOKMARKS                                                                                             \
    "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n<DT><A HREF=\"" A "?x&amp;y\" ICON_URI=\"" B "i\">a</A>\n" \
    "<DT><A HREF='" B "'>b</A>\n</DL>"

SINGLE_TEST(a_sitemap_or_a_feed_gives_its_entries)
{
    static const char *const names[] = {"a.xml", "a.txt", "a"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        EXPECT_STR(read_list(names[i], SITEMAP, NULL), SITEMAP_ROWS);
    EXPECT_STR(read_slowly(BYTES(SITEMAP), NULL, true), SITEMAP_ROWS);
    EXPECT_STR(read_list("a", "<rss><channel><link>" B "</link><item><link>" A "</link></item></channel></rss>", NULL),
               "1 " A "\n");
    EXPECT_CONTAINS(read_list("a", "<urlset><url><loc>index.html</loc></url></urlset>", NULL),
                    "1 !the link is relative");
    EXPECT_CONTAINS(read_list("a.xml", "<?xml version=\"1.0\"?><orders/>", NULL), "neither a sitemap nor a feed");
}

SINGLE_TEST(an_index_of_sitemaps_is_not_taken_for_the_pages)
{
    const char *index = "<sitemapindex><sitemap><loc>" A "1.xml</loc></sitemap></sitemapindex>";
    EXPECT_CONTAINS(read_list("a.xml", index, NULL), "failed: a.xml: this is an index of sitemaps");
    EXPECT_STR(read_list("a.xml", index, OPTIONS(.format = "sitemap")), "1 " A "1.xml\n");
}

SINGLE_TEST(markup_that_is_cut_short_fails)
{
    for (size_t length = 0; length < strlen(SITEMAP); length++)
        EXPECT_CONTAINS(read_bytes("a.xml", (strview){SITEMAP, length}, NULL), "failed: ");
    for (size_t length = 0; length < strlen(BOOKMARKS); length++)
        EXPECT_CONTAINS(read_bytes("a.html", (strview){BOOKMARKS, length}, NULL), "failed: ");
    EXPECT_CONTAINS(read_list("a.html", "<a href=" A ">a</a><a href=\"http://b", NULL), "cut short");
}

SINGLE_TEST(html_gives_its_links)
{
    EXPECT_STR(read_list("a.html", BOOKMARKS, NULL), "3 " A "?x&y\n4 " B "\n");
    EXPECT_STR(read_slowly(BYTES(BOOKMARKS), NULL, true), "3 " A "?x&y\n4 " B "\n");
    EXPECT_STR(
        read_list("a.htm", "See <img src=" B "><a href=#top></a><!-- <a href=" B "> --><a href='" A "x\ny'>", NULL),
        "1 " A "xy\n");
    EXPECT_STR(read_list("a", "<html><base href=" A "d/><a href=index.html><area href=//b.test><a href=tel:1>", NULL),
               "1 " A "d/index.html\n1 " B "\n1 !the scheme is not http or https\n");
    EXPECT_CONTAINS(read_list("a.html", "<a href=index.html>", NULL), "1 !the link is relative");
}

SINGLE_TEST(html_is_not_read_in_place_of_another_format)
{
    const char *page = "<!DOCTYPE html><a href=" A "login>Sign in</a>";
    EXPECT_CONTAINS(read_list("a.csv", page, NULL), "failed: a.csv: this is HTML");
    EXPECT_STR(read_list("a.csv", page, OPTIONS(.format = "html")), "1 " A "login\n");
    EXPECT_STR(read_list("a", "<html>Not found</html>", NULL), "failed: a: this is HTML, and it has no links");
    EXPECT_STR(read_list("a.html", A "\n", NULL), "1 " A "\n");
    EXPECT_STR(read_slowly(BYTES("<a.test>\n<" B ">\n"), NULL, false), "1 https://a.test/\n2 " B "\nstopped");
}

SINGLE_TEST(markup_may_name_its_encoding)
{
#define LATIN "<urlset><url><loc>" A "\xE9</loc></url></urlset>"
    const char *row = "1 " A "%C3%A9\n";
    EXPECT_STR(read_list("a", "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>" LATIN, NULL), row);
    EXPECT_STR(read_list("a", LATIN, OPTIONS(.encoding = "windows-1252")), row);
    EXPECT_CONTAINS(read_list("a", LATIN, NULL), "1 !the text is not valid UTF-8; name its encoding with --encoding");
    EXPECT_STR(read_list("a", "<meta charset=koi8-r><a href=" A "\xC1>", NULL), "1 " A "%D0%B0\n");
    EXPECT_STR(read_bytes("a", BYTES("\xFF\xFE<\0a\0 \0h\0r\0e\0f\0=\0/\0/\0a\0.\0t\0e\0/\0\xE9\0>\0"), NULL),
               "1 https://a.te/%C3%A9\n");
}

SINGLE_TEST(entries_are_handed_over_as_they_arrive)
{
    EXPECT_STR(read_slowly(BYTES("<urlset><url><loc>" A "</loc></url><url><loc>http:"), NULL, false),
               "1 " A "\nstopped");
}
