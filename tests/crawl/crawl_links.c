/* The links that are found in HTML and in style sheets. */
#include "found.h"

static void expect_typed(const char *type, const char *page, const char *expected)
{
    expect_found(strview_of(page), type, SITEMAP_UNWANTED, expected);
}

static void expect_html(const char *page, const char *expected)
{
    expect_typed(NULL, page, expected);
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

SINGLE_TEST(comments_and_scripts_end_where_a_browser_ends_them)
{
    expect_html("<!--><a href=a><!---><a href=b><!-- --!><a href=c><!--!><a href=no>---><a href=d>", "a b c d");
    expect_html("<? <a href=no><a href=a></ <a href=no><![CDATA[ > <a href=b> ]]>< a href=no><<a href=c>", "a b c");
    expect_html("<script><!--</script><a href=a><script><!--><script></script><a href=b>", "a b");
    expect_html("<script></scripts><a href=no><!--<script>--></SCRIPT x='>'><a href=a><a href=no", "a");
    expect_html("<style><!--<style></style><a href=a></a href=no><style>p{fill:url(b)", "a b");
}

SINGLE_TEST(character_references_are_those_of_an_attribute)
{
    expect_html("<a href='&eacute;&eacute-&ccaron;&ccaron-&fjlig;&sol;&notit;&not=&&nope;&'>",
                "éé-č&ccaron-fj/&notit;&not=&&nope;&");
    expect_html("<a href='&#47;&#x2F&#X2f;&#146;&#128512;&#0;&#xD800;&#99999999999;'>", "///’😀���");
}

SINGLE_TEST(the_mark_outranks_the_header_and_that_the_page)
{
    expect_typed("text/html; charset=latin1", "\xef\xbb\xbf<a href=é>", "é");
    expect_found(BYTES(u"\ufeff<a href=é😀>"), "text/html; charset=utf-8", SITEMAP_UNWANTED, "é😀");
    expect_found(BYTES("\xfe\xff\0<\0a\0 \0h\0r\0e\0f\0=\0\xe9\0>"), NULL, SITEMAP_UNWANTED, "é");
    expect_found(BYTES(u"<a href=é>"), "text/html; charset=utf-16", SITEMAP_UNWANTED, "é");
    expect_typed("text/html;CHARSET = \"KOI8-R\"", "<meta charset=utf-8><a href=\xd1>", "я");
    expect_typed("text/html; charset=unheard-of", "<meta charset=' koi8-r'><a href=\xd1>", "я");
}

SINGLE_TEST(only_a_meta_tag_names_the_charset_of_a_page)
{
    expect_html("<script src=s charset=koi8-r></script><!-- <meta charset=koi8-r> -->charset=koi8-r<a href=é>", "s é");
    expect_html("<meta name=x content='charset=koi8-r'><a href=é>", "é");
    expect_html("<meta charset=odd><meta content='text/html; charset=koi8-r' http-equiv=Content-Type><a href=\xd1>",
                "я");
    expect_html("<?xml version='1.0' encoding='koi8-r' standalone='no'?><a href=\xd1>", "я");
    strbuf page = {0};
    strbuf_printf(&page, "<a href=\xd1><script>%*s</script><meta charset=koi8-r>", 5000, "");
    expect_html(page.data, "я");
    strbuf_free(&page);
}

SINGLE_TEST(labels_mean_what_they_mean_to_browsers)
{
    expect_html("<meta charset=ISO-8859-1>\x81<a href=\x92\x80>", "’€");
    expect_html("<meta charset=utf-16><a href=é>", "é");
    expect_typed("text/html; charset=unicode", "<a href=é>", "é");
    expect_html("<meta charset=gb2312><a href=\xe9\x46>", "镕");
    expect_html("<meta charset=ks_c_5601-1987><a href=\x8c\x63>", "똠");
    expect_html("<meta charset=Shift_JIS><a href=~\x95\x5c>", "~表");
    expect_html("<meta charset=iso-2022-jp>\x1b$B<a\x1b(B<a href=\x1b$B\"\"\x1b(B>", "□");
}

SINGLE_TEST(bad_bytes_hide_no_link)
{
    expect_html("<a href=caf\xe9><a href=é>", "café é");
    expect_html("<meta charset=utf-8><a href='a\xe9'><a href=é\xe9>", "a� é�");
    expect_html("<meta charset=gbk><a href='a\xe9'><a href=b>", "a� b");
    expect_found(BYTES("<a href=a\0b>\0<a href=c>"), NULL, SITEMAP_UNWANTED, "a�b c");
}

SINGLE_TEST(a_query_is_in_the_charset_of_its_page)
{
    expect_html("<meta charset=latin1><a href=\xe9?q=\xe9&euro;&#1103;x#\xe9>", "é?q=%E9%80%26%231103%3Bx");
    expect_html("<meta charset=sjis><a href=?q=\x93\xfa\x96\x7b>", "?q=%93%FA%96{");
    expect_html("<meta charset=iso-2022-jp><a href=?&#9633;>", "?%1B$B\"\"%1B(B");
    expect_html("<meta charset=utf-8><a href=?é>", "?é");
}

SINGLE_TEST(style_sheets_link_by_url_import_and_image_set)
{
    expect_typed("text/css",
                 "@import 'a'; @IMPORT url( \"b\" ); @namespace url(no); /* url(no) */ .u\\'x { content: 'url(no)';"
                 " src: URL( c ), url(d\\).png), url(#id), url() } /* url(no)",
                 "a b c d).png");
    expect_typed("text/css", "p { x: url(a\\20 b\\0000e9\\2f) url('c\\\nd') }", "a bé/ cd");
    expect_typed("text/css", "p { x: image-set('a' type('no'), url(b) 2x, url('c'), \"d\") 'no'; y: 'no' }", "a b c d");
    expect_typed("text/css", "@charset \"koi8-r\"; p { x: url(\xd1) }", "я");
    expect_found(BYTES(u"\ufeffp { x: url(é) }"), "text/css", SITEMAP_UNWANTED, "é");
}
