"""weft crawl: pages, sitemaps and robots.txt as sites really serve them."""

from html.entities import html5
from urllib.parse import unquote

from harness import Case
from servers import reply
from test_crawl import Crawling, html, moved, page, text


class Pages(Crawling, Case):
    def test_pages_are_decoded_as_browsers_decode_them(self):
        cases = [("<a href=/é1>".encode("utf-16"), "", "/%C3%A91"),
                 ("\ufeff<a href=/é2>".encode(), "; charset=latin1", "/%C3%A92"),
                 (b"<meta charset=utf-16><a href=/3>", "", "/3"),
                 (b"<a href=/it\x92s?caf\xe9>", "; charset=ISO-8859-1", "/it%E2%80%99s?caf%E9"),
                 ("<a href=/镕>".encode("gbk"), "; charset=gb2312", "/%E9%95%95"),
                 ("<script charset=latin1></script><a href=/é6>".encode(), "", "/%C3%A96")]
        pages = {f"/page{n}": text(body, "text/html" + charset) for n, (body, charset, _) in enumerate(cases)}
        pages = {"/": page(*pages), **pages, **{path: page() for _, _, path in cases}}
        self.assertEqual(set(self.crawl(self.web(pages))), set(pages))

    def test_links_are_read_by_the_url_standard(self):
        site = self.web({"/": page("http:a,http://b"), "/a,http://b": page("/c/%2e%2e/100%", "/{d}?'")})
        self.crawl(site, expect=2)
        self.assert_fetched_once(site, "/robots.txt / /a,http://b /100% /%7Bd%7D?%27")

    def test_every_named_character_reference_is_known(self):
        other = self.refusing_url()
        names = [name for name, value in html5.items() if value not in "#\t\n"]
        site = self.web({"/": html("".join(f"<a href='{other}/?{n}-&{name}-'>" for n, name in enumerate(names)))})
        self.assertEqual({unquote(url) for url in self.crawl(site) if url != "/"},
                         {f"{other}/?{n}-{html5[name]}-" for n, name in enumerate(names)})


class Rules(Crawling, Case):
    def test_robots_in_utf16_with_misspelt_keys_still_forbids(self):
        site = self.web({"/robots.txt": text("User agent: *\r\nDissallow: /private\r\n".encode("utf-16")),
                         "/": page("/private")})
        self.crawl(site)
        self.assert_fetched_once(site, "/robots.txt /")

    def test_options_for_the_pages_do_not_switch_robots_off(self):
        def rules(request):
            is_conditional = {"range", "if-modified-since", "if-none-match", "accept-language"} & set(request.headers)
            return reply(304, b"") if is_conditional else text("User-agent: *\nDisallow: /private")
        site = self.web({"/robots.txt": moved("/rules"), "/rules": rules, "/": page("/private")})
        run = self.weft("crawl", site.url, "--accept", "3xx", "-H", "Range: bytes=0-", "-H", 'if-none-match: "a"',
                        "-H", "If-Modified-Since: Mon, 01 Jan 2024 00:00:00 GMT", "-H", "Accept-Language: de")
        self.assertEqual(run.column("outcome"), ["ok", "skipped"])

    def test_a_pattern_is_understood_or_refused(self):
        site = self.site(lambda request: page("/page/2", "/d"))
        self.crawl(site, "--exclude", r"/\d+$")
        self.assert_fetched_once(site, "/robots.txt / /d")
        self.assertIn(r"\+ for a plus", self.weft("crawl", site.url, "--exclude", "c++", expect=1).err)

    def test_a_url_on_which_a_pattern_gives_up_is_neither_fetched_nor_passed_over(self):
        path = "/" + "a" * 60 + ".pdf.html"
        site = self.web({"/": page(path)})
        self.assertIn("too many steps", self.crawl(site, "--exclude", r"(\w+/?)+\1\.pdf$", expect=2)[path]["error"])
        self.assert_fetched_once(site, "/robots.txt /")
