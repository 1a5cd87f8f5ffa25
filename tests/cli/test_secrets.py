"""A credential goes only where it was meant to, and a password is never printed."""

import base64
import json
import random
import subprocess

from harness import Case
from servers import reply

TOKEN = ["-H", "Authorization: Bearer hush"]


class Credentials(Case):
    def setUp(self):
        super().setUp()
        self.host = self.site()
        self.resolve = ["--resolve", f"*:{self.host.port}:127.0.0.1"]

    def url(self, name, scheme="http"):
        return f"{scheme}://{name}:{self.host.port}/"

    def run_on(self, *arguments, **options):
        return self.weft(*arguments, *self.resolve, **options)

    def received(self, header="authorization"):
        return {each.headers["host"].split(":")[0]: each.headers.get(header) for each in self.host.requests}

    def test_a_file_with_a_stray_host_sends_nothing(self):
        name = self.write([self.url("api.test") + str(n) for n in range(3000)] + [self.url("stray.test")])
        for options in [TOKEN, TOKEN + ["--dry-run"], ["-H", "cookie: hush"], ["-H", "X-Odd: Bearer hush"]]:
            run = self.run_on("fetch", name, *options, expect=1)
            self.assertRegex(run.err, r"api\.test and stray\.test.*--host-header 'api\.test=")
            self.assertNotIn("hush", run.err)
        with open(self.folder / name) as redirected:
            self.run_on("fetch", *TOKEN, stdin=redirected, expect=1)
        self.run_on("fetch", self.url("api.test"), self.write([self.url("stray.test")]), *TOKEN, expect=1)
        self.assertEqual(self.host.requests, [])

    def test_a_pipe_stops_before_its_second_host(self):
        for options in [["--dry-run"], ["--db", "job.db"]]:
            process = self.start("fetch", *TOKEN, *self.resolve, *options, stdin=subprocess.PIPE)
            process.stdin.write(f"{self.url('api.test')}\n{self.url('stray.test')}\n".encode())
            self.assertIn("--host-header", self.finish(process, 1).err)
        self.assertNotIn("stray.test", self.received())
        self.assertEqual(self.export().column("url"), [self.url("api.test")])

    def test_the_earlier_rows_of_a_job_count(self):
        self.host.answer = lambda request: reply(200 if "authorization" in request.headers else 404)
        self.run_on("fetch", self.url("api.test"), "--db", "job.db", expect=2)
        run = self.run_on("fetch", self.url("stray.test"), "--db", "job.db", *TOKEN, expect=1)
        self.assertIn("stray.test and api.test", run.err)
        self.run_on("fetch", self.url("stray.test"), "--db", "job.db", expect=2)
        self.assertIn("--host-header", self.run_on("retry", "--db", "job.db", *TOKEN, expect=1).err)
        self.assertEqual(self.export().column("outcome"), ["broken"] * 2)
        self.run_on("retry", "--db", "job.db", "--host-header", "api.test=Authorization: x", expect=2)
        self.assertEqual(self.received(), {"api.test": "x", "stray.test": None})

    def test_a_retried_crawl_gives_it_to_every_start(self):
        self.host.answer = lambda request: reply(200 if "authorization" in request.headers else 404)
        self.run_on("crawl", self.url("a.test"), self.url("b.test"), "--db", "job.db", "--no-robots", expect=2)
        self.run_on("retry", "--db", "job.db", *TOKEN)

    def test_it_never_goes_over_http_beside_https(self):
        for command in ["fetch", "crawl"]:
            run = self.run_on(command, self.url("api.test"), self.url("api.test", "https"), *TOKEN, expect=1)
            self.assertRegex(run.err, "http and https.*--host-header")
        self.assertEqual(self.host.requests, [])

    def test_one_name_gets_it_however_it_is_spelt(self):
        other = self.site()
        with open(self.folder / self.write([self.host.url, other.url, "no url"])) as redirected:
            self.weft("fetch", *TOKEN, stdin=redirected, expect=2)
        self.run_on("fetch", self.url("api.test"), self.url("API.test."), *TOKEN)
        self.assertEqual([each.headers["authorization"] for each in self.host.requests + other.requests],
                         ["Bearer hush"] * 4)

    def test_other_headers_go_to_every_host(self):
        self.run_on("fetch", self.url("a.test"), self.url("b.test"), "-H", "Accept-Language: de", "-H", "Cookie:")
        self.assertEqual(self.received("accept-language"), {"a.test": "de", "b.test": "de"})

    def test_in_a_crawl_it_goes_to_the_starts(self):
        self.host.answer = lambda request: reply(body=f"<a href={self.url('c.test')}>".encode())
        self.run_on("crawl", self.url("a.test"), self.url("b.test"), "--allow-host", f"c.test:{self.host.port}", *TOKEN)
        self.assertEqual(self.received(), {"a.test": "Bearer hush", "b.test": "Bearer hush", "c.test": None})

    def test_the_closest_host_header_wins(self):
        expected = {"example.test": "any", "a.example.test": "under", "b.a.example.test": "deeper",
                    "api.example.test": "own", "badexample.test": "any", "example.test.evil.test": "any"}
        scopes = {"api.example.test": "own", f"*.a.example.test:{self.host.port}": "deeper", "*.Example.test": "under",
                  "*": "any", "*:1": "never"}
        options = [word for scope, value in scopes.items() for word in ["--host-header", f"{scope}=Key: {value}"]]
        self.run_on("fetch", *map(self.url, expected), *options)
        self.assertEqual(self.received("key"), expected)

    def test_a_scope_that_could_match_nothing_is_refused(self):
        for scope in ["*example.test", "a.*.test", "*.", ".example.test", "bücher.test", "a.test,b.test"]:
            self.assertIn("--host-header needs", self.run_on("fetch", self.host.url, "--host-header", scope + "=A: b",
                                                             expect=1).err)


class Passwords(Case):
    def test_it_is_sent_and_shows_in_no_output(self):
        site = self.site(lambda request: reply(404 if request.path == "/gone" else 200, b"<a href=/gone>",
                                               Content_Type="text/html"))
        url = site.url.replace("//", "//ann:hush@")
        self.write(["url,mirror", f"{url}/gone,see {url}/b"], "list.csv")
        runs = [self.weft("fetch", "list.csv", "--column", "url", "--db", "job.db", expect=2),
                self.weft("fetch", "list.csv", url, "--column", "url", "--dry-run"),
                self.weft("crawl", url, "--db", "site.db", expect=2),
                self.weft("export", "--db", "site.db", "--broken-links", "--format", "csv"),
                self.weft("export", "--db", "job.db", "--format", "csv"), self.weft("status", "--db", "job.db"),
                self.weft("crawl", "ann:hush@127.0.0.1", expect=1), self.weft(url, expect=1),
                self.weft("fetch", url, "ftp://ann:hush@127.0.0.1", expect=2)]
        for run in runs:
            self.assertNotIn("hush", run.out + run.err)
        masked = url.replace("hush", "...") + "/gone"
        self.assertEqual((runs[0].column("url")[0], runs[0].column("final_url")[0]), (masked, masked))
        self.assertEqual(site.requests[0].headers["authorization"], "Basic " + base64.b64encode(b"ann:hush").decode())

    def test_any_password_in_any_spelling_is_masked(self):
        chance = random.Random(12)
        refused = self.refusing_url().removeprefix("http://")
        urls = [f"{scheme}ann:hush{''.join(chance.choices(marks, k=3))}hush@{refused}/a@b"
                for scheme, marks in [("http://", "@:%! é\"'"), ("ftp://", "/#?\\:é\" "), ("", "@:!é"), ("//", "@:!é")]
                for _ in range(30)]
        # Within other text a URL needs its scheme, and an at sign before a space ends its password.
        rows = [json.dumps({"url": url, "copy": [url] if "://" in url and url.count("@") == 2 else None})
                for url in urls]
        run = self.weft("fetch", self.write(rows, "list.jsonl"), "--retries", "0", "-o", "all.csv", expect=2)
        self.assertEqual(len(run.records), len(urls))
        printed = run.out + run.err + (self.folder / "all.csv").read_text()
        self.assertEqual([line for line in printed.splitlines() if "hush" in line], [])

    def test_other_at_signs_stay(self):
        site = self.site()
        notes = ["mail:ann@example.test", f"{site.url}, or ann@example.test", "https://[::1]/@ann", "C:\\a@b"]
        urls = [site.url + "/@ann", site.url + "?to=a:b@c", site.url.replace("//", "//ann@"), "mailto:ann@example.test"]
        rows = [json.dumps({"url": url, "note": note}) for url, note in zip(urls, notes)]
        run = self.weft("fetch", self.write(rows, "list.jsonl"), expect=2)
        self.assertEqual((run.column("url"), run.column("input")), (urls, [{"note": note} for note in notes]))
