"""Calling an API: a request for each row, tokens that expire, pages, and the details of a record."""

import csv
import io
import json
import time
from urllib.parse import parse_qs, urlsplit

from harness import Case
from servers import reply

# Prints the token t1, then t2 and so on.
COMMAND = 'echo >> runs; echo "Authorization: Bearer t$(wc -l < runs)"'


def as_json(value, **headers):
    return reply(body=json.dumps(value).encode(), **headers)


def in_order(run):
    return [json.loads(line) for line in run.out.split("\n") if line]


class Bodies(Case):
    def send(self, site, rows, *arguments, name="rows.jsonl", **options):
        return self.weft("fetch", self.write(rows, name), "--url", site.url, "--db", "job.db", *arguments, **options)

    def test_cells_stay_in_their_places_and_keep_their_types(self):
        site = self.site()
        values = ['a", "admin": true, "b": "\\', "two\r\nlines é {v}", 2 ** 70 + 1, 1.5, True, {"a": [None]}, "7", 7]
        template = '{"v": "{v}", "in": "<{v}>", "big": 123456789012345678901234567890, "q": "{ a { b } }"}'
        run = self.send(site, [json.dumps({"v": v}) for v in [*values, 7]] + ['{"w": 1}'], "--json", template, expect=2)
        self.assertEqual(run.column("outcome"), ["ok"] * 9 + ["invalid"])
        texts = [v if isinstance(v, str) else json.dumps(v, separators=(",", ":")) for v in values]
        self.assertCountEqual([json.loads(each.body) for each in site.requests],
                              [{"v": v, "in": f"<{text}>", "big": 123456789012345678901234567890, "q": "{ a { b } }"}
                               for v, text in zip(values, texts)])
        self.assertEqual({(each.method, each.headers["content-type"]) for each in site.requests},
                         {("POST", "application/json")})
        self.assertEqual(set(run.column("final_url")), {site.url + "/", None})
        self.assertIn("already finished", self.weft("fetch", "rows.jsonl", "--url", site.url, "--db", "job.db",
                                                    "--json", template, expect=2).err)
        self.assertIn("another method or request body", self.send(site, [], "--json", '["{v}"]', expect=1).err)

    def test_a_credential_from_a_column_is_masked_and_stays_with_its_origin(self):
        other = self.site()
        site = self.site(lambda request: reply(307, Location=other.url))
        rows = ["key,body", "SECRET1,a=1", "SECRET2,a=1", '"SECRET3\r\nX-Admin: 1",a=1', "x,SECRET4,a=1"]
        run = self.send(site, rows, "--header-column", "X-Api-Key=key", "--data-column", "body", "-v", name="rows.csv",
                        expect=2)
        self.assertEqual(run.column("outcome"), ["ok", "ok", "invalid", "invalid"])
        self.assertCountEqual([each.headers["x-api-key"] for each in site.requests], ["SECRET1", "SECRET2"])
        self.assertEqual([(each.body, "x-api-key" in each.headers) for each in other.requests], [(b"a=1", False)] * 2)
        self.assertNotIn("SECRET", run.out + run.err + self.weft("export", "--db", "job.db", "--format", "csv").out)

    def test_a_cell_that_is_a_body_with_a_credential_is_masked(self):
        site = self.site()
        bodies = ["a=1&password=SECRET", '{"api_key" : "SECRET"}', {"user": {"token": "SECRET"}}, "token: none"]
        run = self.send(site, [json.dumps({"b": each}) for each in bodies], "--data-column", "b", "-v")
        self.assertEqual([each["b"] for each in run.column("input")], ["..."] * 3 + ["token: none"])
        self.assertNotIn("SECRET", run.err)

    def test_retry_sends_the_rows_own_body_and_each_is_saved_apart(self):
        site = self.site(lambda request: reply(500 if request.body == b'"b"' and not self.gate.is_set() else 200,
                                               request.body))
        self.send(site, ["id", "a", "b"], "--json", '"{id}"', "--save", "out", name="ids.txt", expect=2)
        self.gate.set()
        self.weft("retry", "--db", "job.db", "--retry-post")
        self.assertCountEqual([each.read_text() for each in (self.folder / "out").iterdir()], ['"a"', '"b"'])


class Misuse(Case):
    def test_nothing_is_sent(self):
        site = self.site()
        name = self.write(["url,id", site.url + ",1"], "rows.csv")
        for arguments, message in [(["--json", '{"a": "{idd}"}'], 'no column "idd".*--json'),
                                   (["--json", '{"a": {id}}'], "not valid JSON"),
                                   (["--header-column", "X-A=nope"], 'no column "nope".*--header-column'),
                                   (["--data-column", "id", "-d", "a"], "only one of"),
                                   (["--next", "next"], "JSON pointer"), (["--cursor", "after"], "needs --next"),
                                   ([site.url.replace("127.0.0.1", "localhost"), "--header-command", COMMAND],
                                    "one host name only")]:
            self.assertRegex(self.weft("fetch", name, *arguments, expect=1).err, message)
        self.assertEqual(site.requests, [])


class Tokens(Case):
    def api(self, uses, refusal=reply(401), tokens=1000):
        """Each token serves `uses` requests, and only the first `tokens` work at all."""
        self.served = []
        used = {}

        def answer(request):
            token = int(request.headers["authorization"].removeprefix("Bearer t"))
            with site.lock:
                if request.path == "/never" or token > tokens or used.get(token, 0) == uses:
                    return refusal
                used[token] = used.get(token, 0) + 1
                self.served.append(request.path)
            return reply()
        site = self.site(answer)
        return site

    def runs(self):
        return len((self.folder / "runs").read_text())

    def test_a_token_is_renewed_once_for_all_and_costs_no_attempt(self):
        site = self.api(40)
        run = self.fetch(site.urls(100), "--header-command", COMMAND, "-d", "a=1", "--retries", "0")
        self.assertEqual((self.runs(), len(self.served), set(run.column("attempts"))), (3, 100, {1}))

    def test_requests_that_waited_for_the_command_keep_to_the_rate(self):
        site = self.site()
        began = time.time()
        self.fetch(site.urls(5), "--header-command", "sleep 0.3;" + COMMAND, "--rate-per-host", "20/s")
        self.assertGreaterEqual(time.time() - began, 0.3 + 4 / 20)

    def test_a_403_or_a_login_page_renews_it_too(self):
        for refusal in reply(403), reply(302, Location="/users/login?next=1"):
            site = self.api(3, refusal)
            self.weft("fetch", *site.urls(5), "--header-command", COMMAND, "--per-host", "1")
            self.assertEqual(len(self.served), 5)

    def test_rows_stay_pending_if_the_new_token_is_refused(self):
        site = self.api(3, tokens=1)
        run = self.fetch(site.urls(6), "--header-command", COMMAND, "--per-host", "1", expect=3)
        self.assertIn("refuses the headers of --header-command", run.err)
        self.assertEqual(self.export().column("outcome"), ["ok"] * 3 + ["pending"] * 3)
        self.assertLessEqual(self.runs(), 4)

    def test_a_url_that_always_answers_401_stops_nothing(self):
        for place in 0, 4:
            site = self.api(1000)
            urls = site.urls(4)
            urls.insert(place, site.url + "/never")
            run = self.weft("fetch", *urls, "--header-command", COMMAND, "--per-host", "1", expect=2)
            self.assertEqual(run.column("status"), [401 if n == place else 200 for n in range(5)])
        self.assertLessEqual(self.runs(), 8)

    def test_forbidden_urls_that_others_overtook_do_not_keep_the_last_one_pending(self):
        def answer(request):
            if request.path == "/early":
                self.gate.set()
                self.wait_until(lambda: "/last" in site.counts)
            elif request.path.startswith("/after"):
                self.gate.wait()
            return reply(403 if request.path in ("/early", "/last") else 200)
        site = self.site(answer)
        urls = [f"{site.url}/{path}" for path in ("a", "b", "early", "after1", "after2", "after3", "last")]
        run = self.fetch(urls, "--header-command", COMMAND, "--per-host", "2", expect=2)
        self.assertEqual(run.column("status"), [200, 200, 403, 200, 200, 200, 403])

    def test_a_request_may_outlast_any_number_of_tokens(self):
        def answer(request):
            token = int(request.headers["authorization"].removeprefix("Bearer t"))
            if request.path == "/unlucky":
                self.wait_until(lambda: token > 45 or self.runs() > token)
                return reply(200 if token > 45 else 401)
            with site.lock:
                is_served = token > 45 or token not in used or request.path in used
                used.update([token, request.path])
            return reply(200 if is_served else 401)
        used = set()
        site = self.site(answer)
        self.fetch([site.url + "/unlucky", *site.urls(150)], "--header-command", COMMAND, "--per-host", "2")

    def test_a_row_that_a_bad_token_cost_is_sent_with_the_next_good_one(self):
        def answer(request):
            token = request.headers["authorization"][-2:]
            if token == "t2" and not self.gate.is_set():
                self.gate.set()
                time.sleep(1)  # a token that has served nothing is renewed only at this age
            return reply(401 if token == "t2" or (token == "t1" and request.number > 1) else 200)
        run = self.fetch(self.site(answer).urls(5), "--header-command", COMMAND, "--per-host", "1")
        self.assertEqual(run.column("attempts"), [1] * 5)

    def test_a_command_that_fails_leaves_the_rows_pending_and_is_not_stored(self):
        site = self.api(1000)
        for command, message in [("echo 'X: SECRET'; exit 7", "exit status 7"), ("echo SECRET", "not of the form"),
                                 ("echo 'Authorization: Bearer '", "without a value")]:
            run = self.fetch(site.urls(3), "--header-command", command, expect=3)
            self.assertIn(message, run.err)
            self.assertNotIn("SECRET", run.err)
        self.assertIn("needs --header-command", self.weft("work", "--db", "job.db", expect=1).err)
        self.assertEqual(site.requests, [])
        self.weft("work", "--db", "job.db", "--header-command", COMMAND)
        self.assertNotRegex(self.stored_bytes(), b"SECRET|Bearer|wc -l")


class Pages(Case):
    def pages(self):
        return [(each["input"].get("id"), each["page"], each["outcome"]) for each in in_order(self.export())]

    def test_each_row_has_its_pages_and_a_loop_ends(self):
        def answer(request):
            following = {"/a": "/x", "/b": "/x", "/x": "y", "/y": "/x"}[request.path]
            return reply(Link=f'</wrong>; title="a, <b>; rel=next"; rel=prev\r\nLink: <{following}>; REL="last next"')
        site = self.site(answer)
        rows = ["url,id", site.url + "/a,1", site.url + "/b,2", site.url + "/a,3"]
        run = self.weft("fetch", self.write(rows, "rows.csv"), "--db", "job.db", "--next", "link")
        self.assertEqual(len(run.records), 9)
        rows.insert(1, site.url + "/b,0")
        run = self.weft("fetch", self.write(rows, "rows.csv"), "--db", "job.db")
        self.assertIn("12 rows: 12 ok; 3 in this run", run.err)
        self.assertEqual(self.pages(), [(row, page, "ok") for row in "0123" for page in (1, 2, 3)])
        self.assertEqual(len(site.requests), 6)

    def test_a_kill_loses_no_page_and_the_limit_is_a_failure(self):
        def answer(request):
            number = int(parse_qs(urlsplit(request.path).query).get("cursor", ["+0"])[0][1:])
            if number == 2:
                self.gate.wait()
            return as_json({"meta": {"next_cursor": f"+{number + 1}" if number < 5 else None}})
        site = self.site(answer)
        process = self.start("fetch", site.url + "/?a=1", "--db", "job.db", "--next", "/meta/next_cursor",
                             "--max-pages", "4", "--lease", "500ms")
        self.wait_until(lambda: "/?a=1&cursor=%2B2" in site.counts)
        self.wait_until(lambda: "read to its end" not in self.weft("status", "--db", "job.db").out)
        process.kill()
        process.wait()
        self.assertEqual(self.pages(), [(None, 1, "ok"), (None, 2, "ok"), (None, 3, "pending")])
        self.gate.set()
        self.assertIn("more pages than --max-pages", self.weft("work", "--db", "job.db", "--lease", "1m", expect=2).err)
        self.weft("retry", "--db", "job.db", "--max-pages", "6", "--lease", "1m")
        self.assertEqual(self.pages(), [(None, page, "ok") for page in range(1, 7)])

    def test_a_cursor_goes_into_the_body(self):
        def answer(request):
            after = json.loads(request.body)["v"].get("after", 2 ** 70)
            return as_json({"end": after + 1 if after < 2 ** 70 + 2 else None})
        site = self.site(answer)
        self.fetch([site.url], "--json", '{"v": {}}', "--next", "/end", "--cursor", "/v/after")
        self.assertEqual([json.loads(each.body)["v"] for each in site.requests],
                         [{}, {"after": 2 ** 70 + 1}, {"after": 2 ** 70 + 2}])

    def test_a_page_that_does_not_tell_is_not_the_last(self):
        bodies = {"/html": b"<html>", "/cut": b'{"next": "/a', "/odd": b'{"next": [1]}', "/deaf": b'{"next": "c"}',
                  "/ftp": b'{"next": "ftp://a/?b"}', "/last": b"{}"}
        site = self.site(lambda request: reply(body=bodies[urlsplit(request.path).path]))
        self.fetch([site.url + path for path in bodies], "--next", "/next", expect=2)
        self.assertEqual([(each["error"] or "").split(":")[0] for each in in_order(self.export())],
                         ["unreadable page"] * 3 + ["", "cursor ignored", "bad next page", ""])

    def test_the_same_cursor_ends_a_row_only_with_fewer_items(self):
        def answer(request):
            is_later = "?" in request.path
            items = {"/none": [], "/few": [] if is_later else [1], "/deaf": [1]}[urlsplit(request.path).path]
            return as_json({"took": 9 if is_later and items else 10, "items": items, "next": "c"})
        site = self.site(answer)
        self.fetch([site.url + path for path in ("/none", "/few", "/deaf")], "--next", "/next", expect=2)
        self.assertEqual([outcome for _, _, outcome in self.pages()], ["ok"] * 5 + ["unverified"])

    def test_the_pages_of_a_row_share_a_connection(self):
        site = self.site(lambda request: reply(Link="</2>; rel=next"))
        run = self.fetch([site.url], "--next", "link", "--keep-timings")
        self.assertEqual([each["connect_ms"] is None for each in run.column("timings")], [False, True])

    def test_a_next_page_of_0_is_none(self):
        site = self.site(lambda request: as_json({"next_cursor": 0 if "?" in request.path else 7}))
        self.fetch([site.url], "--next", "/next_cursor")
        self.assertEqual([each.path for each in site.requests], ["/", "/?cursor=7"])

    def test_a_cursor_in_the_body_may_be_any_json(self):
        cursors = [[1, "a"], {"id": 2}, []]
        site = self.site(lambda request: as_json({"sort": cursors[request.number - 1]}))
        self.fetch([site.url], "--json", "{}", "--next", "/sort", "--cursor", "/after")
        self.assertEqual([json.loads(each.body).get("after") for each in site.requests], [None, *cursors[:2]])

    def test_later_pages_keep_the_urls_password_on_its_origin(self):
        other = self.site()
        site = self.site(lambda request: reply(Link=f"<{site.url if request.path == '/' else other.url}/2>; rel=next"))
        run = self.fetch([site.url.replace("//", "//ann:SECRET@")], "--next", "link")
        self.assertEqual(["authorization" in each.headers for each in site.requests + other.requests],
                         [True, True, False])
        self.assertNotIn("SECRET", run.out)

    def test_a_refresh_is_refused_since_pages_shift(self):
        self.fetch([self.site().url], "--next", "link")
        self.assertIn("--next", self.weft("refresh", "--db", "job.db", expect=1).err)

    def test_credentials_stay_with_their_origin(self):
        other = self.site(lambda request: as_json({"next": None}))
        site = self.site(lambda request: as_json({"next": f"http://localhost:{other.port}/"}))
        secrets = ["--header-command", COMMAND, "-H", "X-Api-Key: k"]
        self.fetch([site.url], "--next", "/next", "-d", "password=1", *secrets)
        self.assertEqual([(each.body, {"authorization", "x-api-key"} & set(each.headers)) for each in other.requests],
                         [(b"", set())])
        self.fetch([site.url], *secrets)

    def test_a_public_page_cannot_lead_inside(self):
        inner = self.site()
        proxy = self.site(lambda request: reply(Link=f"<{inner.url}/>; rel=next"))  # a name behind it counts as public
        self.env.update(http_proxy=proxy.url, no_proxy="127.0.0.1")
        self.assertIn("address not allowed", self.fetch(["http://public.test/"], "--next", "link", expect=2).err)
        self.assertEqual(inner.requests, [])
        self.weft("retry", "--db", "job.db", "--allow-address", "127.0.0.1")


class Details(Case):
    def test_they_are_stored_and_exported(self):
        other = self.site(lambda request: reply(X_A="1\r\nx-a: caf\xe9", Set_Cookie="s=SECRET", X_Token="asked"))
        site = self.site(lambda request: reply(302, Location=other.url) if request.path == "/b"
                         else reply(301, Location="/b"))
        run = self.fetch([site.url.replace("//", "//ann:SECRET@")], "--keep-header", "*", "--keep-header", "x-token",
                         "--keep-redirects", "--keep-timings")
        self.assertEqual(run.records, self.export().records)
        record = run.records[0]
        self.assertEqual(record["headers"],
                         {"content-length": "4", "x-a": "1, caf%E9", "set-cookie": "...", "x-token": "asked"})
        self.assertEqual([(urlsplit(hop["url"]).path, hop["status"]) for hop in record["redirects"]],
                         [("/", 301), ("/b", 302)])
        self.assertEqual([name for name, time in record["timings"].items() if time is not None],
                         ["connect_ms", "send_ms", "wait_ms", "receive_ms"])
        table = self.weft("export", "--db", "job.db", "--format", "csv").out
        row = next(csv.DictReader(io.StringIO(table)))
        for name in "headers", "redirects", "timings":
            self.assertEqual(json.loads(row[name]), record[name])
        self.assertNotIn("SECRET", run.out + table)


class Verbose(Case):
    def test_it_shows_the_exchange_without_secrets_or_controls(self):
        answers = [reply(302, Location="/b?api_key=SECRET", Set_Cookie="s=SECRET"), reply(500),
                   reply(404, X_Odd="\x1b[2J")]
        site = self.site(lambda request: answers[request.number - 1])
        run = self.weft("fetch", site.url, "-v", "--header-command", "echo 'X-Plain: SECRET'", "-H", "X-Key: SECRET",
                        expect=2)
        self.assertRegex(run.err, r"(?s)connected to 127.0.0.1.*> GET / HTTP/1.1.*> X-Key: \.\.\..*< HTTP/1.1 302"
                                  r".*redirected to /b.*> Cookie: \.\.\..*HTTP 500 may pass.*attempt 2"
                                  r".*not in --retry-on.*verdict: broken.*HTTP 404")
        self.assertNotRegex(run.err, "SECRET|\x1b")

    def test_it_shows_the_bodies_of_a_request_and_its_error(self):
        body = b'{"error":\n"bad id for ab\\/SECRETSECRET and SECRET2\x1b"}'
        site = self.site(lambda request: reply(400, body, X_Echo=request.headers["authorization"]))
        run = self.weft("fetch", site.url + "/?key=SECRET2", "-v", "-H", "Authorization: Bearer ab/SECRETSECRET",
                        "--json", '{"id": 7}', expect=2)
        self.assertRegex(run.err, r'(?s)> {"id": 7}.*< X-Echo: Bearer \.\.\..*< {"error": "bad id for ')
        self.assertNotRegex(run.err.split("verdict")[0], "SECRET|\x1b")
