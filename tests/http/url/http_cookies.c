#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include <weft/http.h>

#define HOME "https://www.shop.test/a/b"

static time_t now = 1000000000; /* 9 September 2001, 01:46:40 */

/* NOLINTBEGIN(bugprone-reserved-identifier) */
time_t __wrap_time(time_t *out);
time_t __wrap_time(time_t *out)
{
    return out ? *out = now : now;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static int set(weft_cookies *jar, const char *from, const char *header)
{
    weft_url *url;
    EXPECT_OK(weft_url_parse(from, NULL, 0, &url, NULL));
    int error = weft_cookies_set(jar, url, header);
    weft_url_free(url);
    return error;
}

static void expect_sent(weft_cookies *jar, const char *to, const char *expected)
{
    weft_url *url;
    char *header;
    EXPECT_OK(weft_url_parse(to, NULL, 0, &url, NULL));
    EXPECT_OK(weft_cookies_get(jar, url, &header));
    if (header && expected ? strcmp(header, expected) != 0 : header != expected)
        FAIL("%s got %s, not %s", to, header ? header : "nothing", expected ? expected : "nothing");
    free(header);
    weft_url_free(url);
}

SINGLE_TEST(a_cookie_goes_only_where_it_may)
{
    static const char *const cases[][4] = {
        /* from, Set-Cookie, to, Cookie */
        {HOME, " a = \"b c\"=d ;;x", "http://www.shop.test:81/a", "a=\"b c\"=d"},
        {HOME, "bare", HOME, "bare"},
        {HOME, "a=", HOME, "a="},
        {HOME, "=", HOME, NULL},
        {HOME, "a=1\r\nHost: b", HOME, NULL},
        {HOME, "a=1", "https://www.shop.test/ab", NULL},
        {HOME, "a=1; Path=/; Path=x", "https://www.shop.test/", NULL},
        {HOME, "a=1; pATH = /x/", "https://www.shop.test/x/y", "a=1"},
        {HOME, "a=1", "https://x.www.shop.test/a", NULL},
        {HOME, "a=1; Domain=.SHOP.test", "https://x.shop.test/a", "a=1"},
        {HOME, "a=1; Domain=", HOME, "a=1"},
        {HOME, "a=1; Domain=ww.shop.test", "https://ww.shop.test/a", NULL},
        {HOME, "a=1; Domain=mall.test", HOME, NULL},
        {HOME, "a=1; Domain=test", HOME, NULL},
        {"http://a.co.uk/", "a=1; Domain=co.uk", "http://a.co.uk/", NULL},
        {"http://a.co.uk./", "a=1; Domain=co.uk.", "http://a.co.uk./", NULL},
        {"http://github.io/", "a=1; Domain=github.io", "http://a.github.io/", NULL},
        {"http://localhost/", "a=1; Domain=localhost", "http://localhost/", "a=1"},
        {"http://127.0.0.1/", "a=1; Domain=0.1", "http://127.0.0.1/", NULL},
        {"http://[::1]/", "a=1", "http://[::1]:8/", "a=1"},
        {HOME, "a=1; Secure", "http://www.shop.test/a", NULL},
        {"http://shop.test/", "a=1; Secure", "https://shop.test/", NULL},
        {HOME, "__Secure-a=1; Secure", HOME, "__Secure-a=1"},
        {HOME, "__secure-a=1", HOME, NULL},
        {HOME, "__Host-a=1; Secure; Path=/", HOME, "__Host-a=1"},
        {HOME, "__Host-a=1; Secure", HOME, NULL},
        {HOME, "__Host-a=1; Secure; Path=/; Domain=shop.test", HOME, NULL},
        {HOME, "=__Host-a=1; Secure; Path=/", HOME, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        weft_cookies *jar = weft_cookies_new(NULL);
        set(jar, cases[i][0], cases[i][1]);
        expect_sent(jar, cases[i][2], cases[i][3]);
        weft_cookies_free(jar);
    }
}

SINGLE_TEST(cookies_are_ordered_replaced_and_expired)
{
    static const char *const headers[] = {"a=1; Path=/",
                                          "b=1; Secure",
                                          "c=1",
                                          "gone=1",
                                          "b=2; Secure; Max-Age=x",
                                          "c=2; Max-Age=10; Expires=Thu, 01 Jan 1970 00:00:00 GMT",
                                          "gone=; Max-Age=-1",
                                          "d=1; Expires=Sun, 09-Sep-01 01:47:00 GMT",
                                          "e=1; Max-Age=99999999999999999999"};
    weft_cookies *jar = weft_cookies_new(NULL);
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        EXPECT_OK(set(jar, HOME, headers[i]));
    EXPECT_EQ(set(jar, "http://shop.test/a/b", "b=3; Domain=shop.test"), -EINVAL);
    expect_sent(jar, HOME, "b=2; c=2; d=1; e=1; a=1");
    now += 10;
    expect_sent(jar, HOME, "b=2; d=1; e=1; a=1");
    now += 10;
    expect_sent(jar, HOME, "b=2; e=1; a=1");
    now += 400 * 24 * 3600;
    expect_sent(jar, HOME, "b=2; a=1");
    weft_cookies_free(jar);
}

SINGLE_TEST(a_full_jar_drops_what_it_has_not_used)
{
    weft_cookies *jar =
        weft_cookies_new(&(weft_cookies_options){.max_cookie_size = 4, .max_per_site = 3, .max_size = 20000});
    EXPECT_EQ(set(jar, HOME, "a=1234"), -EINVAL);
    set(jar, HOME, "s=1; Secure; Path=/s");
    set(jar, HOME, "a=123");
    set(jar, "https://shop.test/", "b=1");
    expect_sent(jar, HOME, "a=123");
    set(jar, HOME, "c=1");
    expect_sent(jar, "https://shop.test/", NULL);
    for (int i = 0; i < 1000; i++) {
        char url[32];
        sprintf(url, "http://site%d.test/", i);
        EXPECT_OK(set(jar, url, "x=1"));
        expect_sent(jar, "https://www.shop.test/s", "s=1");
    }
    expect_sent(jar, HOME, "a=123; c=1");
    expect_sent(jar, "http://site0.test/", NULL);
    expect_sent(jar, "http://site950.test/", "x=1");
    weft_cookies_free(jar);
}

static int visit_own_site(weft_ctx *ctx, void *jar)
{
    (void)ctx;
    char url[48];
    char header[32];
    sprintf(url, "http://h%p.shop.test/", (void *)url);
    for (int i = 0; i < 100; i++) {
        sprintf(header, "n=%d", i);
        EXPECT_OK(set(jar, url, header));
        weft_yield();
        expect_sent(jar, url, header);
    }
    return 0;
}

SINGLE_TEST(fibers_share_a_jar)
{
    weft_cookies *jar = weft_cookies_new(NULL);
    weft_group *group = weft_group_new(NULL, 0);
    for (int i = 0; i < 16; i++)
        EXPECT_OK(weft_group_go(group, visit_own_site, jar));
    EXPECT_OK(weft_group_wait(group));
    weft_group_free(group);
    weft_cookies_free(jar);
}

SINGLE_TEST(dates_are_read_leniently)
{
    static const char *const same[] = {"Sun, 09 Sep 2001 01:46:40 GMT", "Sunday, 09-Sep-01 01:46:40 GMT",
                                       "Sun Sep  9 01:46:40 2001", "1:46:40 9th SEPTEMBER 2001",
                                       "Sat, 08 Sep 2001 22:16:40 -0330"};
    static const char *const bad[] = {"",
                                      "120",
                                      "09 Sep 2001",
                                      "31 Sep 2001 01:46:40",
                                      "09 Sep 2001 24:00:00",
                                      "09 Sep 1600 01:46:40",
                                      "00 Sep 2001 01:46:40"};
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        int64_t seconds = 0;
        EXPECT_OK(weft_http_parse_date(same[i], &seconds));
        EXPECT_EQ(seconds, 1000000000);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        EXPECT_EQ(weft_http_parse_date(bad[i], &(int64_t){0}), -EINVAL);
}

static int load(weft_cookies *jar, const char *text, char *error)
{
    char path[32];
    int fd = memfd_create("cookies", 0);
    EXPECT_EQ(write(fd, text, strlen(text)), strlen(text));
    sprintf(path, "/proc/self/fd/%d", fd);
    int code = weft_cookies_load(jar, path, error);
    close(fd);
    return code;
}

SINGLE_TEST(files_are_read_as_they_are_written)
{
    weft_cookies *jar = weft_cookies_new(NULL);
    EXPECT_OK(load(jar,
                   "\xEF\xBB\xBF# Netscape HTTP Cookie File\r\n \r\n"
                   "#HttpOnly_.Shop.test\tTRUE\t/\tFALSE\t0\ta\tx y\r\n"
                   "www.shop.test:8080\tfalse\t/\ttrue\t1000000001.5\tb\t\r"
                   "www.shop.test\tFALSE\t/\tFALSE\t\tc\n"
                   "www.shop.test\tFALSE\t/\tFALSE\t999\texpired\t1\n"
                   "shop.test\tFALSE\t/\tFALSE\t-1\td\t1\n"
                   "::1\tFALSE\t/\tFALSE\t99999999999999999999\te\t1",
                   NULL));
    expect_sent(jar, HOME, "a=x y; b=; c=");
    expect_sent(jar, "http://www.shop.test/", "a=x y; c=");
    expect_sent(jar, "http://shop.test/", "a=x y; d=1");
    expect_sent(jar, "http://[::1]/", "e=1");
    weft_cookies_free(jar);
}

SINGLE_TEST(a_bad_file_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {"#\r\n\r\na.test TRUE / FALSE 0 a b", "line 3: a cookie in Netscape's format has seven fields"},
        {"[{\"name\": \"a\"}]", "line 1: this is JSON"},
        {"a b\tTRUE\t/\tFALSE\t0\ta\tb", "domain"},
        {"a.test\tyes\t/\tFALSE\t0\ta\tb", "TRUE or FALSE"},
        {"a.test\tTRUE\tx\tFALSE\t0\ta\tb", "path"},
        {"a.test\tTRUE\t/\tFALSE\tsoon\ta\tb", "expiry"},
        {"a.test\tTRUE\t/\tFALSE\t0\ta\t\33", "control character"},
        {"a.test\tTRUE\t/\tFALSE\t0\ta\t1\na.test\tTRUE\t/\tFALSE\t0\tb\t1", "line 2: the jar has no room"},
    };
    char error[WEFT_COOKIES_ERROR_SIZE];
    weft_cookies *jar = weft_cookies_new(&(weft_cookies_options){.max_per_site = 1});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        EXPECT_NE(load(jar, cases[i][0], error), 0);
        EXPECT_CONTAINS(error, cases[i][1]);
    }
    EXPECT_EQ(weft_cookies_load(jar, "/dev/zero", error), -EINVAL);
    EXPECT_EQ(weft_cookies_load(jar, "/", error), -EISDIR);
    EXPECT_EQ(weft_cookies_load(jar, "", error), -ENOENT);
    weft_cookies_free(jar);
}
