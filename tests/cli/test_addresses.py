"""Which addresses are connected to, and whose fault a proxy's failure is. A name behind a proxy counts as public, so a
proxy on loopback stands in for the public web. tests/store/test_both.py runs the first class on PostgreSQL too."""

from harness import Case
from servers import NameServer, reply
from test_cookies import page

PUBLIC = "http://public.test"
REFUSED = "address not allowed"


class Addresses(Case):
    def setUp(self):
        super().setUp()
        self.inner = self.site()
        self.pages = {}
        self.proxy = self.site(lambda request: self.pages.get(request.path.removeprefix(PUBLIC), reply(404)))
        self.env.update(http_proxy=self.proxy.url, no_proxy="127.0.0.1,good.test")

    def errors(self):
        return [(record["outcome"], (record["error"] or "").split(":")[0]) for record in self.export().records]

    def test_a_public_url_cannot_redirect_inside(self):
        port = self.inner.port
        targets = [self.inner.url, f"http://good.test:{port}/", f"http://0x7f.1:{port}/", f"http://localhost:{port}/",
                   f"http://[::ffff:127.0.0.1]:{port}/"]
        self.pages = {f"/{n}": reply(302, Location=target) for n, target in enumerate(targets)}
        self.fetch([PUBLIC + path for path in self.pages], "--dns-servers", NameServer().address, expect=2)
        self.weft("retry", "--db", "job.db", "--robots", expect=2)
        self.assertEqual(self.errors(), [("unverified", REFUSED)] * len(targets))
        self.assertEqual(self.inner.requests, [])
        self.assertEqual([each.path for each in self.proxy.requests if not each.path.startswith(PUBLIC)], [])

        self.weft("retry", "--db", "job.db", "--allow-address", "127.0.0.0/8", expect=2)
        self.assertEqual([outcome for outcome, _ in self.errors()[:3]], ["ok"] * 3)

    def test_a_row_may_return_to_its_own_host_and_no_other_row_gains_by_that(self):
        self.inner.answer = lambda request: reply(302, Location=PUBLIC + "/sso") if request.path == "/" else reply()
        self.pages = {path: reply(302, Location=self.inner.url + path) for path in ["/sso", "/sneak"]}
        self.fetch([self.inner.url, PUBLIC + "/sneak"], "--concurrency", "1", expect=2)
        self.assertEqual(self.errors(), [("ok", ""), ("unverified", REFUSED)])
        self.assertEqual(self.inner.counts, {"/": 1, "/sso": 1})

    def test_a_connection_that_another_row_has_left_is_no_way_in(self):
        names = NameServer()
        names.addresses.append("127.0.0.2")  # allowed, and nobody listens there
        url = f"http://good.test:{self.inner.port}"
        self.proxy.answer = lambda request: self.gate.wait() and reply(302, Location=url + "/sneak")
        process = self.start("fetch", url, PUBLIC, "--db", "job.db", "--dns-servers", names.address,
                             "--allow-address", "127.0.0.2", "--retries", "0")
        self.assertIn(b'"ok"', process.stdout.readline())
        self.gate.set()
        self.finish(process, 2)
        self.assertEqual(self.errors(), [("ok", ""), ("unverified", "cannot connect")])
        self.assertEqual(self.inner.counts, {"/": 1})

    def test_a_public_site_cannot_link_inside_even_after_a_resume(self):
        self.pages = {"/": page(self.inner.url + "/link", "/moved"), "/moved": reply(302, Location=self.inner.url),
                      "/robots.txt": reply(body=f"Sitemap: {self.inner.url}/map.xml".encode())}
        crawl = ["crawl", PUBLIC, "--db", "job.db", "--check-outside", "--sitemaps"]
        self.weft(*crawl, "--max-pages", "1", expect=0)
        self.weft(*crawl, "--no-max-pages", expect=2)
        self.assertEqual(self.errors(), [("ok", "")] + [("unverified", REFUSED)] * 4)
        self.assertEqual(self.inner.requests, [])
        self.weft("retry", "--db", "job.db", "--allow-host", self.inner.url, expect=2)
        self.assertIn("/link", self.inner.counts)

    def test_nor_can_its_robots_txt_lead_there(self):
        self.pages = {"/robots.txt": reply(302, Location=self.inner.url)}
        self.assertIn(REFUSED, self.fetch([PUBLIC], "--robots", expect=2).records[0]["error"])
        self.assertEqual(self.inner.requests, [])

    def test_an_internal_site_may_link_inside_but_not_by_way_of_a_public_one(self):
        self.pages = {"/": reply(302, Location=self.inner.url + "/sneak")}
        home = self.site(lambda request: page(self.inner.url + "/link", PUBLIC))
        crawl = ["crawl", home.url, "--db", "job.db", "--check-outside"]
        self.weft(*crawl, "--max-pages", "1")
        self.weft(*crawl, "--no-max-pages", expect=2)
        self.assertEqual(set(self.inner.counts), {"/robots.txt", "/link"})

    def test_a_denial_holds_for_named_hosts_and_each_address_but_not_for_the_proxy(self):
        self.pages = {"/": reply()}
        port = self.inner.port
        self.fetch([PUBLIC, self.inner.url, f"http://good.test:{port}/"], "--deny-address", "private",
                   "--allow-address", "127.0.0.2", "--resolve", f"good.test:{port}:127.0.0.1,127.0.0.2",
                   "--retries", "0", expect=2)
        self.weft("retry", "--db", "job.db", expect=2)
        self.assertEqual(self.errors(), [("ok", ""), ("unverified", REFUSED), ("unverified", "cannot connect")])
        self.assertEqual(self.inner.requests, [])
        self.assertIn("10.0.0.0/8", self.weft("fetch", PUBLIC, "--deny-address", "10.0.0.0/33", expect=1).err)


class Proxies(Case):
    def test_no_row_pays_for_a_proxy_that_is_down_or_wants_a_password(self):
        urls = [f"{scheme}://site{n}.test/" for n in range(15) for scheme in ["http", "https"]]
        for proxy in [self.refusing_url(), self.site(lambda request: reply(407)).url]:
            run = self.fetch(urls, "--proxy", proxy, "--retries", "0", "--keep-going", expect=3)
            self.assertRegex(run.err, r"proxy failure.*stay pending")
            self.assertEqual(set(self.export().column("outcome")), {"pending"})

    def test_what_a_proxy_says_of_a_host_is_a_result(self):
        proxy = self.site(lambda request: reply(502))
        run = self.fetch(["https://gone.test/"], "--proxy", proxy.url, "--retries", "0", expect=2)
        self.assertRegex(run.records[0]["error"], "cannot connect.*502")

    def test_a_host_in_no_proxy_is_looked_up_as_without_a_proxy(self):
        self.env.update(http_proxy=self.refusing_url(), no_proxy=".test")
        run = self.fetch([f"http://good.test:{self.site().port}/", "http://gone.test/"],
                         "--dns-servers", NameServer().address, expect=2)
        self.assertEqual(run.column("outcome"), ["ok", "broken"])
