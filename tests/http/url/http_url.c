#include "support/test.h"

#include <stdlib.h>
#include <string.h>
#include <weft/url.h>

static weft_url *parsed(const char *text, const weft_url *base)
{
    weft_url *url;
    const char *problem;
    if (weft_url_parse(text, base, 0, &url, &problem))
        FAIL("%s: %s", text, problem);
    return url;
}

static void expect_spelling(const char *text, const weft_url *base, const char *expected)
{
    weft_url *url = parsed(text, base);
    weft_url *again = parsed(expected, NULL);
    EXPECT_STR(url->text, expected);
    EXPECT_STR(again->text, expected);
    EXPECT(weft_url_same_origin(url, again));
    weft_url_free(url);
    weft_url_free(again);
}

static void expect_refusal(const char *text, int error, const char *reason)
{
    weft_url *url;
    const char *problem;
    if (weft_url_parse(text, NULL, 0, &url, &problem) != error || url || !strstr(problem, reason))
        FAIL("%.80s: %s", text, url ? url->text : problem);
}

static bool is(weft_url_part part, const char *text)
{
    return part.size == strlen(text) && memcmp(part.data, text, part.size) == 0;
}

SINGLE_TEST(absolute_urls_get_their_normal_spelling)
{
    static const char *const cases[][2] = {
        {" \1HTTPS://Shop.TEST:443 ", "https://shop.test/"},
        {"http://a.test:00443?", "http://a.test:443/?"},
        {"http://a.test:#", "http://a.test/#"},
        {"http://a.test:000", "http://a.test:0/"},
        {"http:a.test", "http://a.test/"},
        {"http:/\\//a.test\\b\\?\\", "http://a.test/b/?\\"},
        {"http://:@a.test", "http://a.test/"},
        {"http://ann:@a.test", "http://ann@a.test/"},
        {"http://:p:w@d;%@a.test", "http://:p%3Aw%40d%3B%@a.test/"},
        {"http://a.test/b/./c/%2E./d/.%2e", "http://a.test/b/"},
        {"http://a.test/../b//../.../%2ex/.", "http://a.test/b/.../%2ex/"},
        {"http://a.test/100%/%7e%zz", "http://a.test/100%/%7e%zz"},
        {"http://a.test/ \"<>`{}^|'[é\x7F", "http://a.test/%20%22%3C%3E%60%7B%7D%5E|'[%C3%A9%7F"},
        {"http://a.test/? \"<>`{}^|'?/..", "http://a.test/?%20%22%3C%3E`{}^|%27?/.."},
        {"http://a.test/# \"<>`{}'#?", "http://a.test/#%20%22%3C%3E%60{}'#?"},
        {"http://a.test/caf\xE9", "http://a.test/caf%E9"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_spelling(cases[i][0], NULL, cases[i][1]);
}

SINGLE_TEST(hosts_get_their_normal_spelling)
{
    static const char *const cases[][2] = {
        {"http://127.1", "http://127.0.0.1/"},
        {"http://0X7f.0x.0400.", "http://127.0.1.0/"},
        {"http://2130706433", "http://127.0.0.1/"},
        {"http://4294967295", "http://255.255.255.255/"},
        {"http://%31%32%37.\uFF10\u30020.1", "http://127.0.0.1/"},
        {"http://1.2.3.x4", "http://1.2.3.x4/"},
        {"http://[0:0:0:0:0:0:0:1]:81", "http://[::1]:81/"},
        {"http://[A:0:0:B:0:0:0:C]", "http://[a:0:0:b::c]/"},
        {"http://[a:0:0:b:0:0:c:0]", "http://[a::b:0:0:c:0]/"},
        {"http://[a:b:c:d:e:f:1::]", "http://[a:b:c:d:e:f:1:0]/"},
        {"http://[::ffff:127.0.0.1]", "http://[::ffff:7f00:1]/"},
        {"http://[::]", "http://[::]/"},
        {"http://B\u00DCcher.ab--c.test.", "http://xn--bcher-kva.ab--c.test./"},
        {"http://fa%C3%9F.\u2603.test", "http://xn--fa-hia.xn--n3h.test/"},
        {"http://so\u00ADft.test", "http://soft.test/"},
        {"http://XN--a.my_host", "http://xn--a.my_host/"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_spelling(cases[i][0], NULL, cases[i][1]);
}

SINGLE_TEST(references_are_resolved)
{
    static const char *const cases[][2] = {
        {"", "http://u:p@a.test:8/b/c?q"},     {"#g", "http://u:p@a.test:8/b/c?q#g"},
        {"?", "http://u:p@a.test:8/b/c?"},     {"d", "http://u:p@a.test:8/b/d"},
        {".", "http://u:p@a.test:8/b/"},       {"../../d", "http://u:p@a.test:8/d"},
        {"\\d", "http://u:p@a.test:8/d"},      {"1:d", "http://u:p@a.test:8/b/1:d"},
        {"http:d", "http://u:p@a.test:8/b/d"}, {"http:", "http://u:p@a.test:8/b/c?q"},
        {"https:d.test", "https://d.test/"},   {"/\\/d.test", "http://d.test/"},
    };
    weft_url *base = parsed("http://u:p@a.test:8/b/c?q#f", NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_spelling(cases[i][0], base, cases[i][1]);
    weft_url_free(base);
}

SINGLE_TEST(bad_urls_say_why)
{
    static const char *const bad_hosts[] = {
        "http://a b",      "http://a%2Fb",      "http://a%00b",    "http://a%",           "http://\xFF.test",
        "http://\u00AD",   "http://a\uFF0Fb",   "http://a\u200Db", "http://1.2.3.4.5",    "http://256.1",
        "http://1.2.3.08", "http://4294967296", "http://a.1",      "http://1..2",         "http://18446744073709551617",
        "http://[",        "http://[]",         "http://[::1]x",   "http://[::1%25eth0]", "http://[1::2::3]",
    };
    for (size_t i = 0; i < COUNT_OF(bad_hosts); i++)
        expect_refusal(bad_hosts[i], -EINVAL, "host name");
    expect_refusal("http://ann@:80/", -EINVAL, "no host");
    expect_refusal("http://a.test:65536", -EINVAL, "port");
    expect_refusal("http://a.test:1f", -EINVAL, "port");
    expect_refusal("//a.test", -EINVAL, "no scheme");
    expect_refusal("httpx://a.test", -EPROTONOSUPPORT, "scheme");
}

SINGLE_TEST(line_breaks_are_refused_or_dropped)
{
    expect_refusal("http://a.test/\r\nHost: b", -EINVAL, "line break");
    expect_refusal("http://a.test/\n", -EINVAL, "line break");
    weft_url *url;
    EXPECT_OK(weft_url_parse("\nht\ttp://a.\r\ntest/b/.\n./c\n", NULL, WEFT_URL_DROP_LINE_BREAKS, &url, NULL));
    EXPECT_STR(url->text, "http://a.test/c");
    weft_url_free(url);
}

SINGLE_TEST(the_limit_counts_encoded_bytes)
{
    static char text[WEFT_URL_MAX_LENGTH + 2] = "http://a.test/";
    memset(text + strlen(text), 'x', WEFT_URL_MAX_LENGTH - strlen(text));
    expect_spelling(text, NULL, text);
    text[20] = ' ';
    expect_refusal(text, -ENAMETOOLONG, "65536");
    text[20] = text[WEFT_URL_MAX_LENGTH] = '#';
    expect_refusal(text, -ENAMETOOLONG, "65536");
}

SINGLE_TEST(a_copy_of_a_resolved_url_has_every_part)
{
    weft_url *base = parsed("https://ann:p%40w%@[::1]:8443/a/", NULL);
    weft_url *resolved = parsed("b?q=1#top", base);
    weft_url *url = weft_url_copy(resolved);
    weft_url_free(base);
    weft_url_free(resolved);
    EXPECT_STR(url->host, "::1");
    EXPECT(url->secure && url->host_is_address && url->port == 8443 && url->size == strlen(url->text));
    EXPECT(is(url->username, "ann") && is(url->authority, "[::1]:8443") && is(url->target, "/a/b?q=1"));
    EXPECT(is(url->path, "/a/b") && is(url->query, "?q=1") && is(url->fragment, "#top"));
    char password[8];
    EXPECT_EQ(weft_url_decode(url->password, password), 4);
    EXPECT_STR(password, "p@w%");

    static const char *const others[] = {"http://[::1]:8443", "https://[::1]", "https://[::2]:8443"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        weft_url *other = parsed(others[i], NULL);
        EXPECT(!weft_url_same_origin(url, other));
        weft_url_free(other);
    }
    weft_url_free(url);
}
