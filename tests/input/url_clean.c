#include "support.h"

#include <string.h>

static void expect_url(const char *given, const char *base, const char *text, const char *host)
{
    clean_url url;
    if (!url_clean(given, base, &url))
        FAIL("%s: %s", given, url.problem);
    EXPECT_STR(url.text, text);
    if (host)
        EXPECT_STR(url.host, host);
    url_free(&url);
}

SINGLE_TEST(entries_are_cleaned_once)
{
    static const char *const cases[][3] = {
        {"HTTP://Example.TEST", "http://example.test/", "example.test:80"},
        {" https://a.test:443/X#top\u00A0", "https://a.test/X", "a.test:443"},
        {"http://a.test:443/", "http://a.test:443/", "a.test:443"},
        {"http://a.test:0080?q", "http://a.test/?q", "a.test:80"},
        {"http://a.test./x?", "http://a.test./x?", "a.test:80"},
        {"a.test/x", "https://a.test/x", "a.test:443"},
        {"//a.test/x", "https://a.test/x", "a.test:443"},
        {"host:8080/path", "https://host:8080/path", "host:8080"},
        {"localhost", "https://localhost/", "localhost:443"},
        {"127.0.0.1:81", "https://127.0.0.1:81/", "127.0.0.1:81"},
        {"[::1]:81/x", "https://[::1]:81/x", "[::1]:81"},
        {"http://0x7f.1/", "http://127.0.0.1/", "127.0.0.1:80"},
        {"http://intranet/", "http://intranet/", "intranet:80"},
        {"http://my_host.test/", "http://my_host.test/", "my_host.test:80"},
        {"a.test/?next=http://b.test/", "https://a.test/?next=http://b.test/", "a.test:443"},
        {"<https://a.test/x>", "https://a.test/x", "a.test:443"},
        {"\"https://a.test/x\"", "https://a.test/x", "a.test:443"},
        {"https://a.test/a b/é?q=c d+é", "https://a.test/a%20b/%C3%A9?q=c%20d+%C3%A9", "a.test:443"},
        {"https://a.test/a%20b%2f/100%", "https://a.test/a%20b%2f/100%", "a.test:443"},
        {"https://a.test/a/../b/./c?d/../e", "https://a.test/b/c?d/../e", "a.test:443"},
        {"https://a.test/a,b;c//d", "https://a.test/a,b;c//d", "a.test:443"},
        {"BÜCHER.test/x", "https://xn--bcher-kva.test/x", "xn--bcher-kva.test:443"},
        {"http://faß.test", "http://xn--fa-hia.test/", "xn--fa-hia.test:80"},
        {"http://☃.test", "http://xn--n3h.test/", "xn--n3h.test:80"},
        {"http:\\\\a.test\\x?\\", "http://a.test/x?\\", "a.test:80"},
        {"http://b%C3%BCcher.test", "http://xn--bcher-kva.test/", "xn--bcher-kva.test:80"},
        {"https:/a.test/x", "https://a.test/x", "a.test:443"},
        {"http:///a.test/x/%2e%2E/{y}?it's", "http://a.test/%7By%7D?it%27s", "a.test:80"},
        {"http://[0:0::FFFF:1.2.3.4]", "http://[::ffff:102:304]/", "[::ffff:102:304]:80"},
        {"http://Me:p@ss@a.test/", "http://Me:p%40ss@a.test/", "a.test:80"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_url(cases[i][0], NULL, cases[i][1], cases[i][2]);
        expect_url(cases[i][1], NULL, cases[i][1], cases[i][2]);
    }
}

SINGLE_TEST(unusable_entries_say_why)
{
    static const char *const cases[][2] = {
        {" ", "empty"},
        {"hello", "not a URL"},
        {"see the list", "not a URL"},
        {"n/a", "not a URL"},
        {"[home](https://a.test)", "not a URL"},
        {"12.50", "not a URL"},
        {"25.12.2026", "not a URL"},
        {"10:30", "not a URL"},
        {"ann@a.test", "not a URL"},
        {"/only/a/path", "not a URL"},
        {"#N/A", "comment"},
        {"mailto:ann@a.test", "not http"},
        {"JavaScript:void(0)", "not http"},
        {"tel:911", "not http"},
        {"ftp://a.test/", "not http"},
        {"file:///tmp/x", "not http"},
        {"http:x", "://"},
        {"http://", "no host"},
        {"http:///x", "no host"},
        {"https://https://a.test", "host name"},
        {"http://a b.test/", "host name"},
        {"http://a..test/", "host name"},
        {"http://a.test,b/", "host name"},
        {"http://999.1.1.1/", "host name"},
        {"http://[::1/", "not"},
        {"http://a.test:0/", "port"},
        {"http://a.test:65536/", "port"},
        {"a.test:http/", "port"},
        {"http://a.test/x\r\nHost: b", "control character"},
        {"http://a.test/ http://b.test/", "another URL"},
        {"http://a.test/1.jpg,http://a.test/2.jpg", "another URL"},
        {"http://a.test/1.jpg|https://a.test/2.jpg", "another URL"},
        {"a.test/;http://b.test/", "another URL"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        clean_url url;
        if (url_clean(cases[i][0], NULL, &url))
            FAIL("%s became %s", cases[i][0], url.text);
        if (!strstr(url.problem, cases[i][1]))
            FAIL("%s: %s", cases[i][0], url.problem);
        EXPECT(!url.text && !url.host);
        EXPECT_EQ(url.other_scheme, strcmp(cases[i][1], "not http") == 0);
    }
}

SINGLE_TEST(links_resolve_against_a_base)
{
    static const char *const cases[][2] = {
        {"x", "http://a.test/b/c/x"},
        {"x.test/y", "http://a.test/b/c/x.test/y"},
        {"./x/", "http://a.test/b/c/x/"},
        {"/x", "http://a.test/x"},
        {"//B.test", "http://b.test/"},
        {"?y", "http://a.test/b/c/d?y"},
        {"", "http://a.test/b/c/d?q=1/2"},
        {"#top", "http://a.test/b/c/d?q=1/2"},
        {".", "http://a.test/b/c/"},
        {"..", "http://a.test/b/"},
        {"../..", "http://a.test/"},
        {"../../../../x", "http://a.test/x"},
        {"..x/x..", "http://a.test/b/c/..x/x.."},
        {"x/../y?z/../w#f", "http://a.test/b/c/y?z/../w"},
        {" \n x y\n\t/é ", "http://a.test/b/c/x%20y/%C3%A9"},
        {"..\\x?\\", "http://a.test/b/x?\\"},
        {"caf\xE9", "http://a.test/b/c/caf%E9"},
        {"HTTPS://c.test:443", "https://c.test/"},
        {"http:x", "http://a.test/b/c/x"},
        {"HTTP:/x", "http://a.test/x"},
        {"https:c.test/x", "https://c.test/x"},
        {"///c.test/x", "http://c.test/x"},
        {"%2e/x/.%2E/%2e%2ey?/%2e", "http://a.test/b/c/%2e%2ey?/%2e"},
        {"{x}`?{y}", "http://a.test/b/c/%7Bx%7D%60?{y}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_url(cases[i][0], "http://a.test/b/c/d?q=1/2", cases[i][1], NULL);
    clean_url url;
    EXPECT(!url_clean("java\nscript:go()", "http://a.test/", &url) && url.other_scheme);
}

SINGLE_TEST(the_length_limit_counts_encoded_bytes)
{
    strbuf text = {0};
    strbuf_add_string(&text, "http://a.test/");
    add_repeated(&text, "x", URL_MAX_LENGTH - text.length);
    expect_url(text.data, NULL, text.data, NULL);
    text.data[20] = ' ';
    clean_url url;
    EXPECT(!url_clean(text.data, NULL, &url));
    EXPECT_CONTAINS(url.problem, "longer than 16384");
    strbuf_free(&text);
}

SINGLE_TEST(whatever_is_accepted_is_plain_ascii_and_stable)
{
    static const char *const pieces[] = {"http://", "a.test", "B",  "/",  "..", ".", ":", "80", "@", "?", "#",   "%",
                                         "%2e",     "é",      "\\", "\n", " ",  "[", "]", "::", "1", "-", "\xFF"};
    uint64_t seed = 1;
    int accepted = 0;
    for (int round = 0; round < scaled(100000); round++) {
        strbuf text = {0};
        for (uint32_t count = 1 + random_below(&seed, 8); count > 0; count--)
            strbuf_add_string(&text, pieces[random_below(&seed, COUNT_OF(pieces))]);
        clean_url url;
        if (url_clean(text.data, round % 2 ? "http://a.test/b/" : NULL, &url)) {
            accepted++;
            for (const char *at = url.text; *at; at++)
                EXPECT(*at > ' ' && *at < 0x7F && *at != '#');
            expect_url(url.text, NULL, url.text, url.host);
        }
        url_free(&url);
        strbuf_free(&text);
    }
    EXPECT_GT(accepted, scaled(30000));
}
