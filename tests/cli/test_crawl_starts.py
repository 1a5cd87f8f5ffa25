"""weft crawl: starts that move, lead elsewhere or are forbidden, and sitemaps."""

import gzip

from harness import Case
from servers import Nginx, reply
from test_crawl import Crawling, html, moved, page, sitemap, text


class Names(Crawling):
    """Several names of one port. `pages` is by name and path, and a name alone stands for its other paths."""
    NAMES = ["shop.test", "www.shop.test", "blog.shop.test", "other.test"]

    def setUp(self):
        super().setUp()
        self.pages = {"shop.test": lambda request: moved(self.www + request.path)}
        self.host = self.site(self.answer)
        self.apex, self.www, self.blog, self.other = (f"http://{name}:{self.host.port}" for name in self.NAMES)
        self.resolve = [f"--resolve={name}:{self.host.port}:127.0.0.1" for name in self.NAMES]

    def answer(self, request):
        name = request.headers["host"].split(":")[0]
        found = self.pages.get(name + request.path) or self.pages.get(name, reply(404))
        return found(request) if callable(found) else found

    def outcomes(self, *arguments, db=("--db", "job.db"), expect=0):
        self.last = self.weft("crawl", *arguments, *db, *self.resolve, expect=expect)
        return {record["url"]: record["outcome"] for record in self.last.records}

    def sent_to(self, name):
        return [request for request in self.host.requests if request.headers["host"].startswith(name + ":")]


class MovedSites(Names, Case):
    def test_the_site_is_where_the_start_leads(self):
        self.pages.update({"www.shop.test/": page("/docs/a", self.blog), "www.shop.test/docs/a": page("gone")})
        self.assertEqual(self.outcomes(self.apex, "--include", "/docs/", "-H", "X-Team: a", expect=2),
                         {self.apex + "/": "ok", self.www + "/": "ok", self.www + "/docs/a": "ok",
                          self.www + "/docs/gone": "broken", self.blog + "/": "skipped"})
        self.assertEqual(self.sent_to("www.shop.test")[-1].headers["x-team"], "a")
        self.assertEqual(self.sent_to("blog.shop.test"), [])

    def test_a_moved_site_is_crawled_and_not_only_checked(self):
        self.pages.update({"www.shop.test/": page("/gone", self.blog), "blog.shop.test/": page("/unseen")})
        outcomes = self.outcomes(self.apex, "--check-outside", expect=2)
        self.assertEqual([outcomes[self.www + "/gone"], outcomes[self.blog + "/"], len(outcomes)], ["broken", "ok", 4])

    def test_a_refresh_to_www_moves_the_site_and_no_other_does(self):
        self.pages.update({"shop.test/": html(f'<meta http-equiv=refresh content="0; url={self.www}/home">'),
                           "shop.test/robots.txt": text(""), "www.shop.test/home": page("/docs/gone")})
        self.assertEqual(self.outcomes(self.apex, "--include", "/docs/", "--check-outside", "--max-depth", "1"),
                         {self.apex + "/": "ok", self.www + "/home": "ok"})
        self.assertEqual(self.outcomes(self.apex, "--max-depth", "2", expect=2), {self.www + "/docs/gone": "broken"})
        self.outcomes(self.apex, "-H", "Cookie: a=b", db=(), expect=1)
        self.assertFalse([request for request in self.sent_to("www.shop.test") if "cookie" in request.headers])
        self.pages["shop.test/"] = html(f'<meta http-equiv=refresh content="900; url={self.blog}/login">')
        self.assertEqual(self.outcomes(self.apex, db=())[self.blog + "/login"], "skipped")

    def test_links_to_www_are_skipped_with_advice_that_works(self):
        self.pages.update({"shop.test/": page(self.www + "/a"), "shop.test/robots.txt": text(""),
                           "www.shop.test/a": page()})
        self.assertEqual(self.outcomes(self.apex)[self.www + "/a"], "skipped")
        advice = self.last.err.split()[-2:]
        self.assertEqual(self.outcomes(self.apex, *advice), {self.www + "/a": "ok"})
        self.assertNotIn("--allow-host", self.last.err)

    def test_only_a_start_moves_the_site(self):
        self.pages.update({"shop.test/": page("/old"), "shop.test/robots.txt": text("")})
        self.assertEqual(self.outcomes(self.apex)[self.www + "/old"], "skipped")
        self.assertEqual(self.sent_to("www.shop.test"), [])

    def test_a_later_run_knows_of_the_move(self):
        self.pages.update({"www.shop.test/": page("/a"), "www.shop.test/a": page("/b"), "www.shop.test/b": page()})
        self.outcomes(self.apex, "--max-depth", "0")
        self.assertIn("has moved", self.weft("work", "--db", "job.db", "-H", "Cookie: a=b", expect=1).err)
        run = self.weft("work", "--db", "job.db", "--max-depth", "5", *self.resolve)
        self.assertEqual(run.column("url"), [self.www + "/a", self.www + "/b"])
        self.assertEqual(run.column("outcome"), ["ok", "ok"])

    def test_links_that_are_found_before_the_move_count(self):
        def late(request):
            self.gate.wait()
            return moved(self.www + "/")
        self.pages.update({"shop.test/": late, "www.shop.test": page(), "blog.shop.test/post": page(),
                           "blog.shop.test/": page(self.www, self.www + "/a", self.www + "/no", "/post")})
        process = self.start("crawl", self.apex, self.blog, "--db", "job.db", "--exclude", "/no$", *self.resolve)
        self.wait_until(lambda: "/post" in self.host.counts)
        self.gate.set()
        outcomes = {record["url"]: record["outcome"] for record in self.finish(process, 0).records}
        self.assertEqual([outcomes[self.www + path] for path in ["/", "/a", "/no"]], ["ok", "ok", "skipped"])

    def test_the_sitemaps_of_a_moved_site_are_read(self):
        self.pages.update({"www.shop.test": page(), "www.shop.test/sitemap.xml": text(sitemap([self.www + "/a"]))})
        for rules in ["", f"Sitemap: {self.www}/sitemap.xml"]:
            self.pages["www.shop.test/robots.txt"] = text(rules)
            db = () if rules else ("--db", "job.db")
            self.assertEqual(self.outcomes(self.apex, "--sitemaps", db=db)[self.www + "/a"], "ok")

    def test_a_credential_is_neither_left_behind_nor_taken_along(self):
        self.pages["www.shop.test"] = page("/a")
        for arguments in [[self.apex, "--host-header", "shop.test=Cookie: a=b"], [self.apex.replace("//", "//a:b@")]]:
            self.outcomes(*arguments, db=(), expect=1)
            self.assertIn(f"has moved to {self.www}/", self.last.err)
        self.assertEqual(self.outcomes(self.apex, "-H", "Cookie: a=b", expect=1), {})
        self.assertEqual({(request.path, request.headers.get("cookie")) for request in self.sent_to("www.shop.test")},
                         {("/robots.txt", None)})
        self.assertEqual(list(self.outcomes(self.www, "-H", "Cookie: a=b").values()), ["ok"] * 3)

    def test_a_credential_for_the_whole_domain_goes_along(self):
        self.pages["www.shop.test"] = page("/a")
        self.outcomes(self.apex, "--host-header", "shop.test=Cookie: a=b", "--host-header", "*.shop.test=Cookie: a=b")
        self.assertEqual(self.sent_to("www.shop.test")[-1].headers["cookie"], "a=b")

    def test_a_start_that_leads_to_another_site_is_a_failure(self):
        self.pages.update({"shop.test/": moved(self.other), "shop.test/robots.txt": reply(404),
                           "other.test": page("/a"), "shop.test/sitemap.xml": text(sitemap([]))})
        for arguments in [["--db", "job.db"], ["--db", "job.db"], ["--check-outside"], ["--sitemaps"]]:
            self.outcomes(self.apex, *arguments, db=(), expect=2)
            self.assertIn(f"no page could be read from {self.apex}/: it leads to {self.other}/", self.last.err)
        self.assertNotIn("/a", self.host.counts)
        self.assertIn("HTTP 301", self.weft("crawl", self.apex, "--accept", "3xx", *self.resolve, expect=2).err)

    def test_a_forbidden_start_is_a_failure_unless_its_host_was_read(self):
        self.pages.update({"www.shop.test/robots.txt": text("User-agent: *\nDisallow: /$"), "www.shop.test": page(),
                           "other.test": page()})
        self.outcomes(self.apex, self.other, expect=2)
        self.assertIn(f"{self.apex}/: robots.txt forbids it", self.last.err)
        self.outcomes(self.www, self.www + "/open", db=())


class Schemes(Crawling, Case):
    def test_a_start_may_move_to_https(self):
        nginx = Nginx(self.folder, "location = / { default_type text/html; return 200 '<a href=/gone>'; }")
        self.addCleanup(nginx.close)
        secure = f"https://site.test:{nginx.port}"
        plain = self.site(lambda request: moved(secure + request.path))
        arguments = ["crawl", f"http://site.test:{plain.port}", "--cacert", str(nginx.certificate),
                     *(f"--resolve=site.test:{port}:127.0.0.1" for port in [plain.port, nginx.port])]
        self.assertEqual(self.weft(*arguments, expect=2).column("outcome"), ["ok", "ok", "broken"])
        self.assertIn(f"has moved to {secure}/", self.weft(*arguments, "-H", "Cookie: a=b", expect=1).err)


class Sitemaps(Crawling, Case):
    def test_what_robots_names_is_a_sitemap_under_any_name_and_type(self):
        pages = {"/": page()}
        site = self.web(pages)
        url = site.url + "/p"
        files = {"/a": text(f"{url}a\r\n"), "/b.png": text(sitemap([url + "b"]), "image/png"),
                 "/c?page=1": text(f"<rss><channel><item><link>{url}c?x&y</link></item></channel></rss>", "text/html"),
                 "/d": text(f"<feed><entry><link href='{url}d'/></entry></feed>".encode("utf-16"), "application/atom"),
                 "/e": moved("/1.gz"), "/f": text(sitemap([site.url + "/2"], "sitemapindex", "sitemap"))}
        found = ["/pa", "/pb", "/pc?x&y", "/pd", "/pe", "/pf"]
        pages.update({**files, **dict.fromkeys(found, page()), "/2": reply(body=sitemap([url + "f"])),
                      "/1.gz": text(gzip.compress(sitemap([url + "e"])), "application/gzip"),
                      "/robots.txt": text("".join(f"Sitemap: {site.url}{path}\n" for path in files))})
        self.crawl(site, "--sitemaps", "--skip-body", "--include", "/p")
        self.assert_fetched_once(site, " ".join(pages))

    def test_an_unreadable_sitemap_is_not_ok(self):
        pages = {"/": page(), "/p": page()}
        site = self.web(pages)
        whole = sitemap([site.url + "/p"])
        files = {"/cut": text(whole[:-5]), "/page": html("<h1>Not found</h1>"), "/empty": text(""),
                 "/none": reply(204, b""), "/gzip": text(gzip.compress(whole)[:-4]), "/json": text("{}")}
        pages.update({**files, "/robots.txt": text("".join(f"Sitemap: {site.url}{path}\n" for path in files))})
        records = self.crawl(site, "--sitemaps", expect=2)
        self.assertEqual({path for path, record in records.items() if record["outcome"] == "unverified"}, set(files))
        self.assertEqual(records["/p"]["outcome"], "ok")

    def test_a_guess_that_finds_a_page_is_no_failure_but_a_spoilt_sitemap_is(self):
        pages = {"/": page(), "/home": page("/a"), "/a": page()}
        site = self.web(pages)
        for answer, outcomes, status in [(page("/a"), ["ok", "skipped"], 0), (moved("/home"), ["ok"] * 4, 0),
                                         (text(b"Warning: line 7\n" + sitemap([site.url])), ["ok", "unverified"], 2)]:
            pages["/sitemap.xml"] = answer
            self.assertEqual(self.weft("crawl", site.url, "--sitemaps", expect=status).column("outcome"), outcomes)

    def test_a_start_may_be_a_sitemap(self):
        pages = {"/a": page("/b"), "/b": page(), "/old": moved("/index"), "/sitemap.xml": html("<h1>Not found</h1>")}
        site = self.web(pages)
        pages.update({"/index": text(sitemap([site.url + "/part"], "sitemapindex", "sitemap"), "text/xml"),
                      "/part": text(gzip.compress(site.url.encode() + b"/a\n"), "application/octet-stream"),
                      "/theirs": text(sitemap([self.refusing_url()]))})
        run = self.weft("crawl", site.url + "/old", "--db", "job.db")
        self.assertEqual(list(self.by_path(site, run)), ["/old", "/index", "/part", "/a", "/b"])
        self.assertIn("not a sitemap", self.weft("crawl", site.url + "/sitemap.xml", expect=2).err)
        self.assertIn("--allow-host", self.weft("crawl", site.url + "/theirs", expect=2).err)
