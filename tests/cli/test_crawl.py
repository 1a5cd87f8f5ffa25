"""weft crawl: what it finds, where it stops, and what it remembers."""

import csv
import gzip
import random

from harness import Case
from servers import reply


def html(text):
    return reply(body=text.encode(), Content_Type="text/html")


def page(*links):
    return html("".join(f'<a href="{link}">x</a>' for link in links))


def moved(location):
    return reply(301, Location=location)


def text(body, kind="text/plain"):
    return reply(body=body if isinstance(body, bytes) else body.encode(), Content_Type=kind)


def sitemap(urls, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'.encode()


class Crawling:
    def web(self, pages):
        """A site of these paths, which the test may go on changing. An answer may be a function of the request."""
        def answer(request):
            found = pages.get(request.path, reply(404))
            return found(request) if callable(found) else found
        return self.site(answer)

    def crawl(self, site, *arguments, expect=0):
        """The records by path, or by URL for another site. No URL may have two."""
        self.last = self.weft("crawl", site.url, "--db", "job.db", *arguments, expect=expect)
        return self.by_path(site, self.last)

    def by_path(self, site, run):
        records = {record["url"].removeprefix(site.url): record for record in run.records}
        self.assertEqual(len(records), len(run.records))
        return records

    def assert_fetched_once(self, site, paths):
        self.assertEqual(site.counts, dict.fromkeys(paths.split(), 1))


class Links(Crawling, Case):
    def test_each_url_is_fetched_once_and_has_a_record(self):
        site = self.web({"/": page("a#one", "./a#two", "#top", "/d/../b?q=1", "mailto:a@b.test", "javascript:go()"),
                         "/a": page("/", "b?q=1", "é x"), "/b?q=1": text('<a href="/not-html">'),
                         "/%C3%A9%20x": page()})
        records = self.crawl(site)
        self.assert_fetched_once(site, "/robots.txt / /a /b?q=1 /%C3%A9%20x")
        self.assertEqual({path: record["referrer"] for path, record in records.items()},
                         {"/": None, "/a": site.url + "/", "/b?q=1": site.url + "/", "/%C3%A9%20x": site.url + "/a"})
        self.assertEqual(self.export().records, self.last.records)
        self.assertEqual(self.crawl(site), {})
        self.assertIn("already finished", self.last.err)
        self.assertEqual(len(site.requests), 5)

    def test_every_kind_of_link_is_followed_from_the_base(self):
        paths = "/d/a /d/area /d/css /d/img /d/js /d/frame /d/1x /d/2x /d/more"
        site = self.web({"/": html("<link href=css><base href=/d/><a href=a></a><map><area href=area></map>"
                                   "<img src=img srcset='1x 1x, 2x 2x'><script src=js>'<a href=no>'</script>"
                                   "<iframe src=frame></iframe><!-- <a href=no> -->"),
                         **dict.fromkeys(paths.split(), text("")), "/d/css": text("@import 'more'", "text/css")})
        self.crawl(site)
        self.assert_fetched_once(site, "/robots.txt / " + paths)

    def test_broken_links_are_listed_with_every_page_that_has_them(self):
        site = self.web({"/": page("/gone", "/a", "http://bad host/"), "/a": page("/gone", "/old", "/"),
                         "/old": moved("/lost")})
        self.crawl(site, expect=2)
        self.weft("export", "--db", "job.db", "--broken-links", "-o", "broken.csv")
        with open(self.folder / "broken.csv", encoding="utf-8-sig", newline="") as table:
            rows = [(row["url"], row["outcome"], row["referrer"]) for row in csv.DictReader(table)]
        self.assertEqual(rows, [(site.url + "/gone", "broken", site.url + "/"),
                                (site.url + "/gone", "broken", site.url + "/a"),
                                ("http://bad host/", "invalid", site.url + "/"),
                                (site.url + "/old", "broken", site.url + "/a")])

    def test_options_for_bodies_leave_pages_readable(self):
        site = self.web({"/": html("x" * 100000 + "<img src=big>"), "/big": text("x" * 100000, "image/png"),
                         "/robots.txt": text("")})
        records = self.by_path(site, self.weft("crawl", site.url, "--skip-body"))
        self.assertEqual([record["bytes"] for record in records.values()], [100013, 0])
        records = self.by_path(site, self.weft("crawl", site.url, "--save", "out", "--body"))
        self.assertEqual([len(record["body"]) for record in records.values()], [100013, 100000])
        self.assertEqual(sum(path.is_file() for path in (self.folder / "out").rglob("*")), 2)

    def test_sitemaps_are_read_on_request(self):
        pages = {"/": page(), "/p1": page(), "/p2?a&b": page()}
        site, other = self.web(pages), self.site()
        index = sitemap([f"{site.url}/one", f"{site.url}/two.xml.gz"], "sitemapindex", "sitemap")
        pages.update({"/robots.txt": text(f"Sitemap: {site.url}/index.xml\nSitemap: {other.url}/s.xml"),
                      "/index.xml": text(index), "/one": text(sitemap([f"{site.url}/p1"]), "application/xml"),
                      "/two.xml.gz": text(gzip.compress(sitemap([f"{site.url}/p2?a&amp;b"])), "application/gzip")})
        self.assertEqual(len(self.weft("crawl", site.url).records), 1)
        site.counts.clear()
        records = self.crawl(site, "--sitemaps", "--include", "/p[0-9]")
        self.assert_fetched_once(site, " ".join(pages))
        self.assertEqual(records["/p1"]["referrer"], site.url + "/one")
        self.assertEqual(other.requests, [])

    def test_the_usual_sitemap_is_tried_when_none_is_named(self):
        pages = {"/": page(), "/p": page()}
        site = self.web(pages)
        pages["/sitemap.xml"] = text(sitemap([site.url + "/p"]))
        self.assertEqual(set(self.crawl(site, "--sitemaps", "--no-robots")), set(pages))

    def test_mistakes_are_explained(self):
        site = self.web({"/": page()})
        self.fetch([site.url])
        for arguments, message in [([], "name a URL"), (["urls.txt"], "weft fetch takes lists"),
                                   (["ftp://localhost/"], "not http"), ([site.url, "--exclude", "("], "regular exp"),
                                   ([site.url, "--max-depth", "-1"], "whole number"),
                                   ([site.url, "--allow-host", "localhost/a"], "needs a host"),
                                   ([site.url, "--db", "job.db"], "started by weft fetch")]:
            self.assertIn(message, self.weft("crawl", *arguments, expect=1).err)
        self.assertEqual(len(site.requests), 1)


class Scope(Crawling, Case):
    def test_nothing_is_sent_to_another_host(self):
        other = self.site()
        site = self.web({"/": page(other.url + "/link", "/away"), "/away": moved(other.url + "/target")})
        records = self.crawl(site)
        self.assertEqual(other.requests, [])
        for name in [other.url + "/link", "/away"]:
            self.assertEqual((records[name]["outcome"], records[name]["error"]),
                             ("skipped", "out of scope: another host"))
        self.assertEqual(records["/away"]["final_url"], other.url + "/target")

    def test_outside_links_are_checked_but_not_followed_and_get_no_headers(self):
        other = self.web({"/a": page("/deeper")})
        site = self.web({"/": page(other.url + "/a", other.url + "/gone")})
        records = self.crawl(site, "--check-outside", "-H", "Authorization: secret", expect=2)
        self.assert_fetched_once(other, "/robots.txt /a /gone")
        self.assertEqual([records[other.url + path]["outcome"] for path in ["/a", "/gone"]], ["ok", "broken"])
        self.assertEqual({request.headers.get("authorization") for request in site.requests}, {"secret"})
        self.assertEqual({request.headers.get("authorization") for request in other.requests}, {None})
        self.assertNotIn("warning", self.last.err)

    def test_an_allowed_host_is_crawled(self):
        other = self.web({"/a": page("/deeper"), "/deeper": page()})
        self.crawl(self.web({"/": page(other.url + "/a")}), "--allow-host", f"127.0.0.1:{other.port}")
        self.assert_fetched_once(other, "/robots.txt /a /deeper")

    def test_further_starts_keep_the_earlier_hosts_in_scope(self):
        first = self.web({"/": page(), "/late": page()})
        self.crawl(first)
        self.crawl(self.web({"/": page(first.url + "/late", first.url)}))
        self.assert_fetched_once(first, "/robots.txt / /late")

    def test_patterns_choose_among_links_and_spare_the_start(self):
        site = self.site(lambda request: page("/docs/a", "/docs/b.pdf", "/api/c", "/blog/d"))
        records = self.crawl(site, "--include", "/docs/", "--include", "/api/", "--exclude", r"\.pdf$")
        self.assert_fetched_once(site, "/robots.txt / /docs/a /api/c")
        self.assertIn("--exclude", records["/docs/b.pdf"]["error"])
        self.assertIn("--include", records["/blog/d"]["error"])


class Redirects(Crawling, Case):
    def test_a_target_is_fetched_once_whenever_it_is_found(self):
        site = self.web({"/": page("/a", "/b", "/d/new", "/home"), "/a": moved("/b"), "/b": moved("/d/new#part"),
                         "/home": moved("/"), "/d/new": page("last"), "/d/last": moved("/a")})
        records = self.crawl(site)
        self.assert_fetched_once(site, "/robots.txt / /a /b /home /d/new /d/last")
        for path in ["/a", "/b", "/d/new", "/d/last"]:
            self.assertEqual((records[path]["status"], records[path]["final_url"]), (200, site.url + "/d/new"))
        self.assertEqual(self.export().records, self.last.records)

    def test_loops_and_endless_chains_are_broken(self):
        pages = {"/": page("/self", "/a", "/b", "/0"), "/self": moved("/self"), "/a": moved("/b"), "/b": moved("/a")}
        site = self.web({**pages, **{f"/{n}": moved(f"/{n + 1}") for n in range(30)}})
        records = self.crawl(site, expect=2)
        self.assertEqual({record["error"][:13] for path, record in records.items() if path != "/"}, {"redirect loop"})
        self.assertEqual(list(site.counts.values()), [1] * (1 + 4 + 21))

    def test_a_redirect_is_no_step(self):
        site = self.web({"/": moved("/home"), "/home": page("/a"), "/a": moved("/b"), "/b": page("/c")})
        self.crawl(site, "--max-depth", "1")
        self.assert_fetched_once(site, "/robots.txt / /home /a /b")

    def test_retry_mends_a_redirect_with_its_target_and_goes_on(self):
        pages = {"/": page("/old"), "/old": moved("/new"), "/behind": page()}
        site = self.web(pages)
        self.crawl(site, expect=2)
        pages["/new"] = page("/behind")
        self.weft("retry", "--db", "job.db")
        self.assertEqual(self.export().column("outcome"), ["ok"] * 4)


class Limits(Crawling, Case):
    def test_depth_is_limited_and_the_limit_can_be_raised(self):
        site = self.site(lambda request: page(request.path + "x"))
        self.assertEqual(list(self.crawl(site, "--max-depth", "0")), ["/"])
        self.assertIn("left out 1 URL;", self.last.err)
        self.assertEqual(list(self.crawl(site, "--max-depth", "2")), ["/x", "/xx"])
        self.assert_fetched_once(site, "/robots.txt / /x /xx")

    def test_depth_is_the_shortest_path_when_pages_finish_out_of_order(self):
        def slow(request):
            self.gate.wait()
            return page("/c")
        site = self.web({"/": page("/slow", "/a"), "/slow": slow, "/a": page("/b"), "/b": page("/c"),
                         "/c": page("/d"), "/d": page("/e"), "/e": page("/f")})
        process = self.start("crawl", site.url, "--max-depth", "4", bufsize=0)
        while b'/d"' not in process.stdout.readline():
            self.assertIsNone(process.poll())
        self.assertNotIn("/e", site.counts)
        self.gate.set()
        self.finish(process, 0)
        self.assert_fetched_once(site, "/robots.txt / /slow /a /b /c /d /e")

    def test_pages_are_counted_over_the_whole_job(self):
        site = self.site(lambda request: page(*(request.path + letter for letter in "abc")))
        self.assertEqual(len(self.crawl(site, "--max-pages", "10")), 10)
        self.assertEqual(len(self.crawl(site, "--max-pages", "25")), 15)
        self.assertEqual(list(site.counts.values()), [1] * 26)

    def test_a_trap_of_growing_urls_ends(self):
        site = self.site(lambda request: page("x" * 199 + "/"))
        records = list(self.crawl(site).values())
        self.assertEqual([record["error"] for record in records], [None] * 11 + ["URL over 2048 bytes"])

    def test_a_page_past_a_limit_says_so_and_its_first_links_count(self):
        site = self.web({"/": page("/large", "/many"), "/large": html("<a href=/a><!--" + "x" * (10 << 20)),
                         "/many": html("".join(f"<img src=x:{n}>" for n in range(50001))), "/a": page()})
        records = self.crawl(site, expect=2)
        self.assertEqual([records[path]["outcome"] for path in ["/large", "/many", "/a"]], ["unverified"] * 2 + ["ok"])
        self.assertIn("over 10 MiB", records["/large"]["error"])
        self.assertIn("over 50000 links", records["/many"]["error"])

    def test_deep_and_tangled_pages_keep_their_links(self):
        site = self.web({"/": page("/deep", "/frames", "/tangled"),
                         "/deep": html("<div>" * 30000 + "<math><a href=/a>"),
                         "/frames": html("<span>" * 100000 + "<frameset><frame src=/b>"), "/a": page(), "/b": page(),
                         "/tangled": html("<a href=/c><table><svg><select><title><select><td>"), "/c": page()})
        self.crawl(site)
        self.assert_fetched_once(site, "/robots.txt / /deep /frames /tangled /a /b /c")


class Robots(Crawling, Case):
    RULES = text("User-agent: *\nDisallow: /\n\nUser-agent: weft\nDisallow: /private\n")

    def test_a_crawl_obeys_unless_told_not_to(self):
        site = self.web({"/robots.txt": self.RULES, "/": page("/private/a", "/door"), "/door": moved("/private/b")})
        records = self.crawl(site)
        self.assert_fetched_once(site, "/robots.txt / /door")
        for path in ["/private/a", "/door"]:
            self.assertEqual((records[path]["outcome"], records[path]["error"]),
                             ("skipped", "disallowed by robots.txt"))
        self.assertEqual(self.weft("crawl", site.url, "-A", "other/1.0", expect=2).column("outcome"), ["skipped"])
        site.counts.clear()
        self.weft("crawl", site.url, "--no-robots", expect=2)
        self.assert_fetched_once(site, "/ /private/a /door /private/b")
        self.assertIn("skipped", self.weft("crawl", site.url, "--no-robots", "--robots").column("outcome"))

    def test_fetch_obeys_on_request_also_after_a_redirect(self):
        other = self.web({"/robots.txt": self.RULES, "/open": page()})
        site = self.web({"/robots.txt": self.RULES, "/private": page(), "/a": moved(other.url + "/private"),
                         "/b": moved(other.url + "/open")})
        run = self.fetch([site.url + path for path in ["/private", "/a", "/b"]], "--robots", "-d", "x", "-H", "Key: k")
        self.assertEqual(run.column("outcome"), ["skipped", "skipped", "ok"])
        self.assertNotIn("referrer", run.records[0])
        self.assertEqual((site.requests[0].method, site.requests[0].path), ("GET", "/robots.txt"))
        self.assert_fetched_once(other, "/robots.txt /open")
        self.assertFalse(any("key" in request.headers for request in other.requests))
        self.assertEqual(self.weft("fetch", site.url + "/private").column("outcome"), ["ok"])

    def test_crawl_delay_spaces_the_requests(self):
        site = self.site(lambda request: page("/a", "/b", "/c") if request.path != "/robots.txt" else
                         text("User-agent: *\nCrawl-delay: 0.1"))
        self.crawl(site)
        self.assertGreaterEqual(site.requests[-1].time - site.requests[0].time, 0.3)
        run = self.weft("crawl", site.url, "--max-wait", "50ms", expect=2)
        self.assertIn("Crawl-delay too long", run.records[0]["error"])

    def test_a_file_that_is_not_there_allows_everything(self):
        for answer in [reply(401), reply(403), reply(410), moved("/robots.txt")]:
            site = self.web({"/robots.txt": answer, "/": page()})
            self.assertEqual(self.weft("crawl", site.url).column("outcome"), ["ok"])

    def test_a_file_that_fails_allows_nothing_until_a_retry(self):
        pages = {"/": page()}
        site = self.web(pages)
        for status in [500, 503]:
            pages["/robots.txt"] = reply(status)
            self.weft("crawl", site.url, "--db", f"{status}.db", "--retries", "0", expect=2)
            record = self.weft("export", "--db", f"{status}.db").records[0]
            self.assertEqual((record["outcome"], record["error"]),
                             ("unverified", f"robots.txt could not be read: HTTP {status}"))
        self.assertNotIn("/", site.counts)
        del pages["/robots.txt"]
        self.assertEqual(self.weft("retry", "--db", "500.db").column("outcome"), ["ok"])
        run = self.weft("crawl", self.refusing_url(), "--retries", "0", expect=2)
        self.assertIn("cannot connect", run.records[0]["error"])

    def test_redirects_of_the_file_are_followed_within_the_scope(self):
        other = self.web({"/rules": self.RULES})
        hops = {f"/{n}": moved(f"/{n + 1}") for n in range(5)}
        site = self.web({"/robots.txt": moved("/0"), **hops, "/5": moved(other.url + "/rules"), "/": page("/private")})
        self.assertIn("--allow-host", self.crawl(site, expect=2)["/"]["error"])
        self.assertEqual(other.requests, [])
        run = self.weft("retry", "--db", "job.db", "--allow-host", other.url)
        self.assertEqual(run.column("outcome"), ["ok", "skipped"])

    def test_only_the_start_of_an_endless_file_is_read(self):
        def endless(request):
            yield b"HTTP/1.1 200 -\r\n\r\nUser-agent: *\nDisallow: /private\n"
            while True:
                yield b"# more\n" * 10000
        records = self.crawl(self.web({"/robots.txt": endless, "/": page("/private")}))
        self.assertEqual([record["outcome"] for record in records.values()], ["ok", "skipped"])


class Resume(Crawling, Case):
    def test_kills_at_random_moments_lose_and_double_nothing(self):
        chance, count = random.Random(7), 400
        pages = {f"/{n}": page(*(f"/{to % count}" for to in [2 * n, 2 * n + 1, chance.randrange(count)]), f"/r{n // 9}")
                 for n in range(count)}
        pages.update({f"/r{n}": moved(f"/{chance.randrange(count)}") for n in range(45)}, **{"/": page("/0")})

        def answer(request):
            if request.number >= stop_at:
                self.gate.wait()  # or the crawl could end before a late kill
            return pages.get(request.path, reply(404))
        site = self.site(answer)
        printed = []
        for _ in range(4):
            stop_at = len(site.requests) + chance.randrange(40, 100)
            self.gate.clear()
            process = self.start("crawl", site.url, "--db", "job.db", "--rate", "600/s")
            self.wait_until(lambda: len(site.requests) >= stop_at)
            process.kill()
            printed += self.finish(process, -9).column("url")
            self.gate.set()
        printed += self.weft("crawl", site.url, "--db", "job.db").column("url")
        records = self.by_path(site, self.export())
        self.assertEqual({path: record["status"] for path, record in records.items()}, dict.fromkeys(pages, 200))
        self.assertEqual(set(site.counts), {*pages, "/robots.txt"})
        self.assertEqual(len(printed), len(set(printed)))

    def test_work_resumes_with_the_scope_and_the_rules_of_the_job(self):
        other = self.site()
        pages = {"/robots.txt": Robots.RULES, "/": page("/old"), "/old": moved("/held"), "/held": self.after_gate,
                 "/a": page()}
        site = self.web(pages)
        process = self.start("crawl", site.url, "--db", "job.db", "--exclude", "/b$")
        self.wait_until(lambda: "/held" in site.counts and len(self.export().records) == 3)
        process.kill()
        self.finish(process, -9)
        pages["/held"] = page("/a", "/b", "/private", other.url)
        records = self.by_path(site, self.weft("work", "--db", "job.db"))
        self.assertEqual({path for path, record in records.items() if record["outcome"] == "ok"},
                         {"/old", "/held", "/a"})
        self.assertEqual(site.counts, {"/robots.txt": 1, "/": 1, "/old": 1, "/held": 2, "/a": 1})
        self.assertEqual(other.requests, [])

    def test_a_signal_stops_the_wait_for_robots(self):
        site = self.site(self.after_gate)
        process = self.start("crawl", site.url, "--db", "job.db")
        self.wait_until(lambda: site.requests)
        process.terminate()
        self.assertIn("to resume: weft work --db job.db\n", self.finish(process, 3).err)
        self.assertEqual(self.export().column("outcome"), ["pending"])
