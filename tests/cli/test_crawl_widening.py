"""weft crawl, run again on its job with options that take in more."""

from harness import Case
from test_crawl import Crawling, moved, page, sitemap, text


class Widening(Crawling, Case):
    def skipped(self):
        return [record["url"] for record in self.export().records if record["outcome"] == "skipped"]

    def test_outside_links_are_checked_and_then_hosts_are_allowed(self):
        other, third = self.web({"/a": page("/unseen"), "/b": page()}), self.web({"/": page("/c"), "/c": page()})
        site = self.web({"/": page(other.url + "/a", "/away", third.url), "/away": moved(other.url + "/b")})
        self.crawl(site)
        self.assertEqual(len(self.crawl(site, "--allow-host", third.url)), 2)
        self.assertEqual(self.crawl(site, "--check-outside")["/away"]["outcome"], "ok")
        self.assertEqual((self.crawl(site), self.skipped()), ({}, []))
        self.assert_fetched_once(other, "/robots.txt /a /b")
        self.assert_fetched_once(third, "/robots.txt / /c")

    def test_patterns_and_robots_are_lifted(self):
        site = self.web({"/robots.txt": text("User-agent: *\nDisallow: /c"), "/": page("/a", "/b", "/c"),
                         "/a": page("/d"), "/b": page(), "/c": page(), "/d": page()})
        self.crawl(site, "--exclude", "/[ab]$")
        self.assertEqual(self.crawl(site), {})
        self.assertEqual(set(self.crawl(site, "--exclude", "/b$")), {"/a", "/d"})
        self.assertEqual(set(self.crawl(site, "--no-robots")), {"/c"})
        self.assertEqual(self.skipped(), [site.url + "/b"])

    def test_sitemaps_are_added(self):
        pages = {"/robots.txt": text("Sitemap: /map"), "/": page("/a"), "/a": page()}
        site = self.web(pages)
        pages["/map"] = text(sitemap([site.url + "/gone"]))
        self.crawl(site)
        self.assertEqual(self.crawl(site, "--sitemaps", expect=2)["/gone"]["outcome"], "broken")
        self.assertEqual(self.crawl(site, "--sitemaps", expect=2), {})
        self.assertEqual(site.counts["/a"], 1)

    def test_what_cannot_be_fetched_at_once_is_no_success(self):
        site = self.web({"/": page("/a"), "/a": page()})
        for options, advice, again in [(["--max-pages", "9"], "--no-max-pages", ["--no-max-pages"]),
                                       (["--max-depth", "0"], "again\n", [])]:
            with self.subTest(options):
                command = ["crawl", site.url, "--db", options[0][2:] + ".db"]
                self.weft(*command, "--exclude", "/a$", *options)
                self.assertIn(advice, self.weft(*command, "--no-exclude", "--max-depth", "1", expect=2).err)
                self.assertEqual(self.weft(*command, *again).column("outcome"), ["ok"])
