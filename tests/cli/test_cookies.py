"""Who gets the cookies that an answer sets. tests/store/test_both.py runs the same on PostgreSQL."""

from harness import Case
from servers import reply


def page(*links):
    return reply(body="".join(f'<a href="{link}">x</a>' for link in links).encode(), Content_Type="text/html")


def cookies_of(site):
    return [(each.path, each.headers.get("cookie")) for each in site.requests if each.path != "/robots.txt"]


class Cookies(Case):
    def test_they_last_through_a_row_and_reach_no_other_row_nor_the_job(self):
        site = self.site(lambda request: reply() if "cookie" in request.headers else
                         reply(302, Location=request.path, Set_Cookie=f"row=hush{request.path[1:]}"))
        run = self.fetch(site.urls(2), "--per-host", "1")
        self.assertCountEqual(cookies_of(site), [("/0", None), ("/0", "row=hush0"), ("/1", None), ("/1", "row=hush1")])
        self.assertNotIn(b"hush", self.stored_bytes() + run.out.encode() + run.err.encode())

    def test_they_wait_while_a_row_is_at_another_host(self):
        login = self.site(lambda request: reply(302, Location=home.url + "/back"))
        home = self.site(lambda request: reply() if request.path == "/back" else
                         reply(302, Location=f"http://localhost:{login.port}/", Set_Cookie="a=1"))
        self.fetch([home.url])
        self.assertEqual(cookies_of(home) + cookies_of(login), [("/", None), ("/back", "a=1"), ("/", None)])

    def test_a_file_starts_one_jar_for_all_rows(self):
        site = self.site(lambda request: reply(Set_Cookie="new=1"))
        jar = self.write(["127.0.0.1\tFALSE\t/\tFALSE\t0\told\thush", "other.test\tFALSE\t/\tFALSE\t0\tb\t2"], "jar")
        self.fetch(site.urls(2), "--cookies", jar, "--per-host", "1")
        self.fetch(site.urls(3))
        self.assertEqual([cookie for _, cookie in cookies_of(site)], ["old=hush", "old=hush; new=1", "old=hush"])
        self.assertNotIn(b"hush", self.stored_bytes())
        self.assertIn("input of the job", self.fetch(site.urls(3), "-o", jar, "--format", "csv", expect=1).err)
        self.assertIn("line 1", self.fetch(site.urls(4), "--cookies", self.write(["a=1"], "bad"), expect=1).err)

    def test_a_crawl_keeps_them_and_passes_a_gate(self):
        def answer(request):
            cookies = request.headers.get("cookie", "")
            if request.path == "/gate":
                return reply(302, Location="/inner", Set_Cookie="gate=1")
            if request.path == "/" and "first" not in cookies:
                return reply(302, Location="/", Set_Cookie="first=1")
            if request.path == "/loop" or request.path == "/inner" and "gate" not in cookies:
                return reply(302, Location="/gate" if request.path == "/inner" else "/loop")
            return {"/": page("/inner", "/loop"), "/inner": page("/last")}.get(request.path, page())

        site = self.site(answer)
        self.weft("crawl", site.url, "--db", "job.db", expect=2)
        self.assertEqual({record["url"].removeprefix(site.url): record["outcome"] for record in self.export().records},
                         {"/": "ok", "/inner": "ok", "/gate": "ok", "/last": "ok", "/loop": "broken"})
        self.assertIn(("/last", "first=1; gate=1"), cookies_of(site))
