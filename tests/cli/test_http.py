"""Redirects, secrets, bodies, names, and a real nginx."""

import base64
import gzip
import hashlib
import time
from pathlib import Path

from harness import Case
from servers import HANG_UP, NameServer, Nginx, reply

ENDLESS = b"HTTP/1.1 200 -\r\nTransfer-Encoding: chunked\r\n\r\n"


class Redirects(Case):
    def test_loops_and_other_schemes_are_broken(self):
        site = self.site(lambda request: reply(302, Location="/loop" if request.path == "/loop" else "file:///nowhere"))
        run = self.fetch([site.url + "/loop", site.url + "/file"], expect=2)
        self.assertEqual(run.column("outcome"), ["broken"] * 2)
        self.assertIn("redirect loop", run.records[0]["error"])
        self.assertEqual(site.counts, {"/loop": 21, "/file": 1})

    def test_headers_stay_with_their_origin_and_out_of_the_job(self):
        other = self.site(lambda request: reply(302, Location=home.url + "/back"))
        moves = {"/a": "b c", "/b%20c": other.url}
        home = self.site(lambda request: reply(302, Location=moves[request.path]) if request.path in moves else reply())
        run = self.fetch([home.url + "/a"], "-H", "X-Api-Key: hush", "--host-header", "127.0.0.1=Cookie: hush")
        sent = [(each.headers.get("x-api-key"), each.headers.get("cookie")) for each in home.requests + other.requests]
        self.assertEqual(sent, [("hush", "hush")] * 2 + [(None, None)] * 2)
        self.assertEqual((run.column("final_url"), run.column("attempts")), ([home.url + "/back"], [1]))
        self.assertNotIn(b"hush", self.stored_bytes() + run.out.encode() + run.err.encode())

    def test_headers_that_choose_the_content_follow(self):
        other = self.site()
        home = self.site(lambda request: reply(307, Location=other.url))
        wishes = {"accept": "a/b", "accept-language": "de", "content-type": "c/d", "range": "bytes=0-",
                  "user-agent": "x"}
        options = [word for name, value in {**wishes, "x-other": "1"}.items() for word in ["-H", f"{name}: {value}"]]
        self.fetch([home.url], "-d", "x", *options)
        self.assertEqual({name: other.requests[0].headers.get(name) for name in wishes}, wishes)
        self.assertNotIn("x-other", other.requests[0].headers)

    def test_a_credential_can_be_kept_to_one_port(self):
        one, two = self.site(), self.site()
        self.weft("fetch", one.url, two.url, "--host-header", f"127.0.0.1:{one.port}=Authorization: a")
        self.assertEqual([site.requests[0].headers.get("authorization") for site in [one, two]], ["a", None])
        self.weft("fetch", one.url, two.url, "-H", "@" + self.write(["Authorization: hush\r"], "headers"))
        self.assertEqual(two.requests[1].headers["authorization"], "hush")

    def test_files_of_headers_and_of_json_are_read_as_people_save_them(self):
        site = self.site()
        headers, template = self.folder / "headers", self.folder / "template"
        headers.write_bytes("# staging\r\n#X-Old: hush\r\n  X-New: 1\r\n".encode("utf-16"))
        template.write_bytes('["é"]'.encode("utf-16"))
        self.weft("fetch", site.url, "-H", "@headers", "--json", "@template")
        self.assertEqual({name: value for name, value in site.requests[0].headers.items() if "x-" in name},
                         {"x-new": "1"})
        self.assertEqual(site.requests[0].body, '["é"]'.encode())
        for option, contents, problem in [("-H", b"A: 1\0\nB: 2\n", "NUL"), ("-H", b"A: 1\n\nhush\n", "line 3 of bad"),
                                          ("--json", '"é"'.encode("cp1252"), "not text in UTF-8")]:
            (self.folder / "bad").write_bytes(contents)
            message = self.weft("fetch", site.url, option, "@bad", expect=1).err
            self.assertIn(problem, message)
            self.assertNotIn("hush", message)

    def test_only_307_and_308_keep_a_post(self):
        site = self.site(lambda request: reply() if request.path.endswith("/to") else
                         reply(int(request.path[1:]), Location=request.path + "/to"))
        self.fetch([f"{site.url}/{status}" for status in [301, 303, 307]], "-d", "@" + self.write(["x"], "data"))
        self.assertEqual({each.path: (each.method, each.body) for each in site.requests if each.path.endswith("/to")},
                         {"/301/to": ("GET", b""), "/303/to": ("GET", b""), "/307/to": ("POST", b"x\n")})

    def test_a_proxy_gets_the_request_and_its_password_goes_nowhere_else(self):
        proxy = self.site(lambda request: reply(407 if request.method == "CONNECT" else 200))
        run = self.fetch(["http://localhost:1/page", "https://localhost:2/"], "--retries", "0",
                         "--proxy", f"http://me:hush@127.0.0.1:{proxy.port}", expect=3)
        self.assertEqual(self.export().column("outcome"), ["ok", "pending"])
        self.assertEqual(proxy.requests[0].headers["proxy-authorization"], "Basic bWU6aHVzaA==")
        said = run.out + run.err
        said += self.fetch([proxy.url], "--proxy", "http://me:hush@127.0.0.1:port", expect=1).err
        said += self.fetch([proxy.url], "--proxy", "odd://me:hush@127.0.0.1:1", expect=1).err
        said += self.fetch([proxy.url], "--db", "postgresql://me:hush@127.0.0.1:1/job", expect=1).err
        self.assertNotIn(b"hush", self.stored_bytes() + said.encode())


class Bodies(Case):
    def trickle(self, request):
        yield ENDLESS
        while not self.gate.wait(0.02):
            yield b"1\r\nx\r\n"

    def test_the_time_out_covers_the_body(self):
        run = self.fetch([self.site(self.trickle).url], "--timeout", "200ms", "--retries", "1", expect=2)
        self.assertEqual((run.column("outcome"), run.column("attempts")), (["unverified"], [2]))
        self.assertIn("timeout", run.records[0]["error"])

    def test_the_time_out_covers_all_hops(self):
        site = self.site(lambda request: time.sleep(0.1) or reply(302, Location="/again"))
        self.assertIn("timeout", self.fetch([site.url], "--timeout", "0.5", "--retries", "0", expect=2).out)

    def test_the_size_counts_decompressed_bytes(self):
        site = self.site(lambda request: reply(body=gzip.compress(bytes(int(request.path[1:]))),
                                               Content_Encoding="gzip"))
        run = self.fetch([site.url + "/102400", site.url + "/102401"], "--max-size", "100K", expect=2)
        self.assertEqual((run.column("outcome"), run.column("attempts")), (["ok", "unverified"], [1, 1]))
        self.assertEqual(run.records[0]["bytes"], 102400)

    def test_the_size_does_not_limit_head(self):
        site = self.site(lambda request: reply(body=b"x" * 2000).removesuffix(b"x" * 2000))
        self.assertEqual(self.fetch([site.url], "-X", "HEAD", "--max-size", "1K").column("bytes"), [0])

    def test_bodies_are_kept_exactly(self):
        bodies = ['{"é":\0\n}'.encode(), b"\xff\xfe", b""]
        run = self.fetch(self.site(lambda request: reply(body=bodies[int(request.path[1:])])).urls(3), "--body")
        self.assertEqual(run.column("body"), [bodies[0].decode(), None, ""])
        self.assertEqual(base64.b64decode(run.records[1]["body_base64"]), bodies[1])
        self.assertEqual(run.records, self.export().records)

    def test_saved_files_have_safe_unique_and_stable_names(self):
        site = self.site(lambda request: reply(404 if request.path == "/gone" else 200, request.path.encode()))
        paths = ["/", "/a/cat.jpg", "/b/cat.jpg", "/a/cat.jpg?2", "/..%2F..%2Fup", "/" + "long" * 200, "/-x.tar.gz"]
        urls = [site.url + path for path in paths + ["/gone"]]
        records = self.fetch(urls, "--save", "deep/bodies", expect=2).records[:-1]
        files = [Path(record["path"]) for record in records]
        self.assertEqual(sorted(files), sorted((self.folder.resolve() / "deep/bodies").iterdir()))
        self.assertEqual([file.read_text() for file in files], paths)
        self.assertEqual([record["sha256"] for record in records],
                         [hashlib.sha256(path.encode()).hexdigest() for path in paths])
        self.assertRegex(files[1].name + " " + files[6].name, r"^cat-\w+\.jpg x-\w+\.tar\.gz$")
        self.assertEqual(self.weft("fetch", urls[1], "--save", "deep/bodies").column("path"), [str(files[1])])

    def test_only_whole_files_show(self):
        short, endless = self.site(lambda request: [reply()[:-1], HANG_UP]), self.site(self.trickle)
        process = self.start("fetch", short.url, endless.url, "--save", "bodies", "--retries", "0")
        self.assertIn(b"body cut short: the connection ended within the body", process.stdout.readline())
        self.wait_until(lambda: endless.requests)
        process.kill()
        process.wait()
        self.assertEqual(list((self.folder / "bodies").glob("[!.]*")), [])

    def test_a_link_audit_sends_get_and_reads_no_body(self):
        site = self.site(self.trickle)
        self.assertEqual(self.fetch([site.url], "--skip-body").column("bytes"), [0])
        self.assertEqual(site.requests[0].method, "GET")


class Names(Case):
    def setUp(self):
        super().setUp()
        self.dns = NameServer()
        self.port = self.site().port

    def test_a_name_is_looked_up_once_and_its_absence_confirmed(self):
        names = ["good.test"] * 30 + ["bücher.test"] + ["gone.test"] * 3000
        run = self.fetch([f"http://{name}:{self.port}/{n}" for n, name in enumerate(names)],
                         "--dns-servers", self.dns.address, expect=2)
        self.assertEqual(run.column("outcome"), ["ok"] * 31 + ["broken"] * 3000)
        self.assertEqual(self.dns.questions.count("gone.test"), 2)
        self.assertLess(len(self.dns.questions), 20, "the others are asked for again only to see that the DNS works")

    def test_a_temporary_failure_is_retried(self):
        process = self.start("fetch", f"http://flaky.test:{self.port}/", "--dns-servers", self.dns.address,
                             "--retries", "9")
        self.wait_until(lambda: len(self.dns.questions) > 6 or process.poll() is not None)
        self.dns.mended = True
        self.assertEqual(self.finish(process, 0).column("outcome"), ["ok"])

    def test_the_time_out_covers_the_look_up(self):
        run = self.fetch(["http://silent.test/"], "--dns-servers", self.dns.address, "--timeout", "200ms",
                         "--retries", "0", expect=2)
        self.assertIn("timeout", run.records[0]["error"])

    def test_resolve_needs_no_look_up(self):
        self.fetch([f"http://given.test:{self.port}/", f"http://given.test.:{self.port}/dot"],
                   "--resolve", f"Given.test:{self.port}:127.0.0.1", "--dns-servers", self.dns.address)
        self.assertEqual(self.dns.questions, [])


class RealServer(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "page").write_text("woven " * 1000)
        self.nginx = Nginx(self.folder, """
            gzip on; gzip_types *;
            location / { try_files /page =404; }
            location /rationed/ { limit_req zone=ration burst=10 nodelay; try_files /page =404; }""")
        self.addCleanup(self.nginx.close)
        self.url = f"https://site.test:{self.nginx.port}"
        self.resolve = ["--resolve", f"*:{self.nginx.port}:127.0.0.1"]

    def test_certificates_are_verified(self):
        wrong_name = self.url.replace("site", "other")
        for options, outcomes in [([], ["broken", "broken"]), (["--cacert", "site.pem"], ["ok", "broken"])]:
            run = self.weft("fetch", self.url, wrong_name, *self.resolve, *options, expect=2)
            self.assertEqual(run.column("outcome"), outcomes)
            self.assertIn("bad certificate", run.records[1]["error"])
        self.weft("fetch", wrong_name, *self.resolve, "-k")

    def test_the_environment_can_name_whom_to_trust(self):
        plain = {name: value for name, value in self.env.items() if name not in ["SSL_CERT_FILE", "CURL_CA_BUNDLE"]}
        for variable in ["SSL_CERT_FILE", "CURL_CA_BUNDLE"]:
            self.env = {**plain, variable: "site.pem"}
            self.weft("fetch", self.url, *self.resolve)
        self.env["CURL_CA_BUNDLE"] = "page"
        self.assertIn("page", self.fetch([self.url], *self.resolve, expect=3).err)
        self.assertEqual(self.export().column("outcome"), ["pending"])

    def test_a_link_audit_does_not_look_like_a_flood_of_resets(self):
        (self.folder / "page").write_bytes(bytes(300000))
        run = self.fetch([f"{self.url}/{n}" for n in range(400)], *self.resolve, "-k", "--skip-body",
                         "-H", "Accept-Encoding: identity")
        self.assertEqual(set(run.column("attempts")), {1})

    def test_http2_with_compression(self):
        run = self.fetch([f"{self.url}/{n}" for n in range(200)], *self.resolve, "--cacert", "site.pem")
        self.assertEqual(run.column("bytes"), [6000] * 200)
        self.wait_until(lambda: self.nginx.log.read_text().count("HTTP/2.0 200") == 200)

    def test_a_rationed_host_is_served_in_full(self):
        self.fetch([f"{self.url}/rationed/{n}" for n in range(120)], *self.resolve, "-k")
        self.assertLess(self.nginx.log.read_text().count(" 429 "), 120)
