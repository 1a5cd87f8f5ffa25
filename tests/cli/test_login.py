"""An expired session that is redirected to a login page costs no row."""

from pathlib import Path

from harness import Case
from servers import reply

EXPIRING, RENEWED = ["-H", "Cookie: old"], ["-H", "Cookie: new"]
HTML = {"Content_Type": "text/html"}


class Logins(Case):
    def portal(self, location=lambda request: "/login", page=lambda request: b"Please sign in", good=20, front=b""):
        """The old session lasts for `good` requests."""
        def answer(request):
            if request.path.startswith("/login"):
                return reply(body=page(request), **HTML)
            if request.path == "/":
                return reply(body=front, **HTML)
            if request.headers.get("cookie") == "new" or request.number <= good:
                return reply(body=b"data " + request.path.encode())
            return reply(302, Location=location(request))

        return self.site(answer)

    def check_costs_nothing(self, site, count=100, *options):
        run = self.fetch(site.urls(count), *EXPIRING, "--body", *options, expect=3)
        self.assertRegex(run.err, "/login.*stay pending")
        self.assertEqual({each.get("body", "data")[:4] for each in self.export().records}, {"data"})
        self.weft("work", "--db", "job.db", *RENEWED)
        self.assertEqual(self.export().column("body"), [f"data /{n}" for n in range(count)])

    def test_the_same_page(self):
        self.check_costs_nothing(self.portal())

    def test_from_the_start(self):
        self.check_costs_nothing(self.portal(good=0), 10)

    def test_whatever_the_query(self):
        self.check_costs_nothing(self.portal(lambda request: "/login?next=" + request.path))

    def test_a_password_field_in_pages_that_differ(self):
        self.check_costs_nothing(self.portal(page=lambda request: b"%d<INPUT Type = 'Password'>" % request.number))

    def test_on_another_host(self):
        provider = self.portal()
        self.check_costs_nothing(self.portal(lambda request: f"{provider.url}/login?next={request.path}"))

    def test_after_several_hops(self):
        provider = self.portal()
        gateway = self.site(lambda request: reply(302, Location=provider.url + "/login"))
        self.check_costs_nothing(self.portal(lambda request: gateway.url + request.path))

    def test_a_post_that_is_turned_away_is_sent_again(self):
        self.check_costs_nothing(self.portal(), 100, "-d", "x")

    def test_no_login_page_is_saved(self):
        site = self.portal()
        self.fetch(site.urls(100), *EXPIRING, "--save", "files", expect=3)
        self.assertEqual({path.read_bytes()[:4] for path in (self.folder / "files").iterdir()}, {b"data"})
        self.weft("work", "--db", "job.db", *RENEWED)
        self.assertEqual([path.read_bytes()[:4] for path in (self.folder / "files").iterdir()], [b"data"] * 100)

    def test_nor_does_it_replace_an_older_page(self):
        site = self.portal(good=0)
        urls = [f"{url}.html" for url in site.urls(20)]
        self.weft("fetch", *urls, *RENEWED, "--save", "files")
        self.weft("fetch", *urls, *EXPIRING, "--save", "files", expect=3)
        self.assertEqual([path.read_bytes()[:4] for path in (self.folder / "files").iterdir()], [b"data"] * 20)

    def test_a_link_audit_sees_it_too(self):
        self.fetch(self.portal().urls(100), *EXPIRING, "--skip-body", expect=3)
        self.assertFalse([each for each in self.export().records if "login" in (each["final_url"] or "")])

    def test_keep_going_records_them(self):
        site = self.portal(good=0)
        self.fetch(site.urls(30), *EXPIRING, expect=3)
        self.weft("work", "--db", "job.db", *EXPIRING, "--keep-going")
        self.assertEqual(self.export().column("final_url"), [site.url + "/login"] * 30)

    def test_without_a_credential_they_are_results(self):
        self.assertEqual(self.fetch(self.portal().urls(60)).column("outcome"), ["ok"] * 60)

    def test_so_are_different_pages_under_one_path(self):
        site = self.portal(lambda request: "/login?id=" + request.path, lambda request: request.path.encode(), good=0)
        files = self.fetch(site.urls(60), *EXPIRING, "--save", "files").column("path")
        self.assertEqual([Path(file).read_text() for file in files], [f"/login?id=/{n}" for n in range(60)])

    def test_so_are_a_few_among_others(self):
        site = self.site(lambda request: reply(302, Location="/login") if request.path.endswith("0") else reply())
        self.assertEqual(self.fetch(site.urls(200), *EXPIRING, "--per-host", "1").column("outcome"), ["ok"] * 200)

    def check_crawl(self, location):
        site = self.portal(location, front=b"".join(b"<a href=/%d></a>" % n for n in range(60)))
        crawl = ["crawl", site.url, "--db", "job.db", "--no-robots", "--body"]
        self.assertRegex(self.weft(*crawl, *EXPIRING, expect=3).err, "/login.*stay pending")
        self.weft(*crawl, *RENEWED)
        self.assertEqual({each["body"] for each in self.export().records[1:] if "login" not in each["url"]},
                         {f"data /{n}" for n in range(60)})

    def test_in_a_crawl(self):
        self.check_crawl(lambda request: "/login")

    def test_in_a_crawl_whatever_the_query(self):
        self.check_crawl(lambda request: "/login?next=" + request.path)

    def test_in_a_crawl_on_another_host(self):
        provider = self.portal()
        self.check_crawl(lambda request: f"{provider.url}/login?next={request.path}")
