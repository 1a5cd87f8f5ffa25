/* The pure rules: kinds of address, ranges, and the choice of a proxy. Nothing is contacted. */
#include "support/test.h"

#include <stdlib.h>
#include <string.h>
#include <weft/http.h>

static weft_ip ip_of(const char *text)
{
    weft_ip ip;
    if (weft_ip_parse(text, &ip) != 0)
        FAIL("%s is no address", text);
    return ip;
}

SINGLE_TEST(kinds_of_address)
{
    static const char *const lists[] = {
        [WEFT_IP_PUBLIC] = ("1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0 "
                            "169.253.255.255 172.15.255.255 172.32.0.0 192.167.255.255 192.169.0.0 223.255.255.255 "
                            "2001:200:: 2600::1 ::ffff:1.2.3.4 64:ff9b::1.2.3.4 2002:102:304::1"),
        [WEFT_IP_UNSPECIFIED] = "0.0.0.0 0.1.2.3 :: ::ffff:0.0.0.0",
        [WEFT_IP_LOOPBACK] = "127.0.0.1 127.255.255.255 ::1 ::ffff:7f00:1 64:ff9b::7f00:1 2002:7f00:1::",
        [WEFT_IP_PRIVATE] = "10.0.0.0 172.16.0.0 172.31.255.255 192.168.1.1 fc00:: fdff::1 fec0::1 2002:a00:1::",
        [WEFT_IP_SHARED] = "100.64.0.0 100.127.255.255",
        [WEFT_IP_LINK_LOCAL] = "169.254.1.2 fe80::1 febf::1 64:ff9b::169.254.1.2",
        [WEFT_IP_MULTICAST] = "224.0.0.1 239.255.255.255 ff02::1",
        [WEFT_IP_RESERVED] = ("192.0.2.1 198.19.0.1 240.0.0.1 255.255.255.255 ::127.0.0.1 64:ff9b:1::1 100::1 "
                              "2001::1 2001:db8::1"),
    };
    for (weft_ip_kind kind = 0; kind < COUNT_OF(lists); kind++) {
        char *list = strdup(lists[kind]);
        for (char *rest = list, *text; (text = strsep(&rest, " "));) {
            weft_ip ip = ip_of(text);
            if (weft_ip_get_kind(&ip) != kind)
                FAIL("%s is %s", text, weft_ip_kind_name(weft_ip_get_kind(&ip)));
        }
        free(list);
    }
    EXPECT_STR(weft_ip_kind_name(WEFT_IP_LINK_LOCAL), "link-local");
}

static bool holds(const char *text, const char *address)
{
    weft_ip_range range;
    EXPECT_OK(weft_ip_range_parse(text, &range));
    weft_ip ip = ip_of(address);
    return weft_ip_range_contains(&range, &ip);
}

SINGLE_TEST(ranges)
{
    EXPECT(holds("10.1.2.3/9", "10.127.255.255") && !holds("10.1.2.3/9", "10.128.0.0"));
    EXPECT(holds("10.0.0.1", "10.0.0.1") && !holds("10.0.0.1", "10.0.0.0"));
    EXPECT(holds("10.0.0.0/8", "::ffff:10.1.1.1") && holds("10.0.0.0/8", "64:ff9b::10.1.1.1"));
    EXPECT(holds("10.0.0.0/8", "2002:a01:101::") && holds("::ffff:10.0.0.0/104", "10.1.1.1"));
    EXPECT(holds("0.0.0.0/0", "192.0.2.1") && !holds("0.0.0.0/0", "::1"));
    EXPECT(holds("::/0", "::1") && !holds("::/0", "192.0.2.1"));
    EXPECT(holds("[fc00::]/7", "fdff::") && !holds("fc00::/7", "fe00::"));
    static const char *const bad[] = {"",       "/8",     "10.0.0.0/",    "10.0.0.0/33", "10.0.0.0/-1", "10/8",
                                      "::/129", "::/1/2", "[10.0.0.0]/8", "10.0.0.0/8x", "010.0.0.0/8", "a.test"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        EXPECT_EQ(weft_ip_range_parse(bad[i], &(weft_ip_range){0}), -EINVAL);

    weft_ip ip;
    char text[WEFT_ADDRESS_SIZE];
    EXPECT_OK(weft_ip_parse_endpoint("[fe80::1%eth0]:80", &ip));
    EXPECT_STR(weft_ip_format_endpoint(&ip, 1, text), "[fe80::1]:1");
    EXPECT_OK(weft_ip_parse_endpoint("[::ffff:192.0.2.1]:80", &ip));
    EXPECT_STR(weft_ip_format_endpoint(&ip, 65535, text), "192.0.2.1:65535");
    EXPECT_EQ(weft_ip_parse_endpoint("::1", &ip), -EINVAL);
    EXPECT_EQ(weft_ip_parse_endpoint("192.0.2.1", &ip), -EINVAL);
}

SINGLE_TEST(the_url_of_a_proxy)
{
    static const struct {
        const char *text, *host;
        weft_proxy_kind kind;
        int port;
    } good[] = {
        {"Proxy.test", "proxy.test", WEFT_PROXY_HTTP, 1080},        {"p.test:80", "p.test", WEFT_PROXY_HTTP, 80},
        {"http://p.test:443/", "p.test", WEFT_PROXY_HTTP, 443},     {"HTTPS://p.test", "p.test", WEFT_PROXY_HTTPS, 443},
        {"https://p.test:80", "p.test", WEFT_PROXY_HTTPS, 80},      {"socks4a://[::1]:9", "::1", WEFT_PROXY_SOCKS4A, 9},
        {" socks5h://p.test ", "p.test", WEFT_PROXY_SOCKS5H, 1080},
    };
    weft_proxies *proxies;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        EXPECT_OK(weft_proxies_new(good[i].text, "", NULL, &proxies));
        const weft_proxy *proxy = weft_proxies_choose(proxies, i % 2, "a.test");
        EXPECT_STR(proxy->host, good[i].host);
        EXPECT(proxy->kind == good[i].kind && proxy->port == good[i].port && proxy->resolves_names && !proxy->user);
        weft_proxies_free(proxies);
    }
    EXPECT_OK(weft_proxies_new("ann:p%40ss@p.test:1", "", NULL, &proxies));
    EXPECT_STR(weft_proxies_choose(proxies, true, "a.test")->password, "p@ss");
    EXPECT_STR(weft_proxies_choose(proxies, true, "a.test")->authorization, "Basic YW5uOnBAc3M=");
    weft_proxies_free(proxies);

    static const char *const bad[] = {"ftp://p.test", "http://",       "p.test:99999",
                                      "u:secret@",    "u:secret%00@p", "p\n.test"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        char error[WEFT_PROXY_ERROR_SIZE] = "";
        EXPECT_EQ(weft_proxies_new(bad[i], "", error, &proxies), -EINVAL);
        EXPECT(*error && !strstr(error, "secret"));
    }
}

static int port_for(const char *proxy, const char *no_proxy, bool https, const char *host)
{
    weft_proxies *proxies;
    EXPECT_OK(weft_proxies_new(proxy, no_proxy, NULL, &proxies));
    const weft_proxy *chosen = weft_proxies_choose(proxies, https, host);
    int port = chosen ? chosen->port : 0;
    weft_proxies_free(proxies);
    return port;
}

SINGLE_TEST(the_environment_and_no_proxy)
{
    clearenv();
    setenv("HTTP_PROXY", "p:9", 1);
    EXPECT_EQ(port_for(NULL, NULL, false, "a.test"), 0);
    setenv("ALL_PROXY", "p:1", 1);
    setenv("HTTPS_PROXY", "p:2", 1);
    setenv("https_proxy", "", 1);
    EXPECT_EQ(port_for(NULL, NULL, false, "a.test"), 1);
    EXPECT_EQ(port_for(NULL, NULL, true, "a.test"), 2);
    EXPECT_EQ(port_for("", NULL, true, "a.test"), 0);
    setenv("NO_PROXY", "a.test", 1);
    EXPECT_EQ(port_for("p:3", NULL, true, "a.test"), 0);
    EXPECT_EQ(port_for("p:3", "*", true, "b.test"), 0);

    const char *list = ",.A.test., b.test 10.0.0.0/8,.,::1,0.2.1,fc00::/7";
    static const char *const direct[] = {"a.test", "x.a.test.", "x.y.b.test", "10.9.8.7", "::1", "[fd00::1]"};
    static const char *const proxied[] = {"xa.test", "test", "b.test.c", "11.0.0.1", "192.0.2.1", "::2"};
    for (size_t i = 0; i < COUNT_OF(direct); i++) {
        EXPECT_EQ(port_for("p:3", list, false, direct[i]), 0);
        EXPECT_EQ(port_for("p:3", list, false, proxied[i]), 3);
    }
}
