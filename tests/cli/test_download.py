"""Downloads: going on with a cut transfer, names and checksums from columns, and weft refresh."""

import gzip
import hashlib
import json
import random

from harness import Case
from servers import HANG_UP, reply

OLD, NEW = (random.Random(seed).randbytes(400_000) for seed in (1, 2))
EARLIER, LATER = "Mon, 01 Jan 2024 00:00:00 GMT", "Mon, 01 Jan 2024 00:10:00 GMT"


def start_of(request):
    return int(request.headers.get("range", "bytes=0-")[len("bytes="):-1])


def part(body, start, **headers):
    return reply(206, body[start:], **{"Content_Range": f"bytes {start}-{len(body) - 1}/{len(body)}", **headers})


def served(request, body, **headers):
    """As a correct server would. Without other headers, it has an ETag."""
    headers = headers or {"ETag": f'"{hashlib.md5(body).hexdigest()}"'}
    validator = headers.get("ETag") or headers.get("Last_Modified")
    if validator and validator == request.headers.get("if-none-match", request.headers.get("if-modified-since")):
        return reply(304, b"")
    if validator and validator == request.headers.get("if-range"):
        return part(body, start_of(request), **headers)
    return reply(200, body, **headers)


def cut(answer, size):
    end = answer.index(b"\r\n\r\n") + 4 + size
    return [answer[:end], HANG_UP] if end < len(answer) else answer


class Downloads:
    def files(self):
        """Hidden ones too."""
        out = self.folder / "out"
        return {str(path.relative_to(out)): path.read_bytes() for path in out.rglob("*") if path.is_file()}

    def table(self, rows, *arguments, expect=0):
        name = self.write(map(json.dumps, rows), "list.jsonl")
        return self.weft("fetch", name, "--db", "job.db", "--save", "out", *arguments, expect=expect)

    def check_status(self, counts):
        self.assertIn(counts + "\n", self.weft("status", "--db", "job.db").out)


class Ranges(Downloads, Case):
    def download(self, site, *arguments, expect=0):
        return self.fetch([site.url + "/file"], "--save", "out", *arguments, expect=expect)

    def starts(self, site):
        return [start_of(request) for request in site.requests]

    def interrupted(self, then):
        """A site whose first run was killed, after 150,000 bytes of OLD."""
        def stall(request):
            yield cut(served(request, OLD), 150_000)[0]
            self.gate.wait()
        site = self.site(stall)
        process = self.start("fetch", self.write([site.url + "/file"]), "--db", "job.db", "--save", "out")
        self.wait_until(lambda: [path.stat().st_size for path in self.folder.glob("out/.*.part")] == [150_000])
        process.kill()
        process.wait()
        site.answer = then
        return site

    def test_attempts_with_progress_are_not_counted_and_the_record_is_of_the_whole(self):
        site = self.site(lambda request: cut(served(request, OLD, ETag='"a"', Content_Type="x/y"), 150_000))
        rows = [{"url": site.url + "/file", "md5": hashlib.md5(OLD).hexdigest()}]
        record, = self.table(rows, "--retries", "0", "--checksum", "md5", "--expect-type", "x/*").records
        self.assertEqual([record[key] for key in ("status", "attempts", "bytes", "content_type", "sha256")],
                         [200, 1, len(OLD), "x/y", hashlib.sha256(OLD).hexdigest()])
        self.assertEqual(self.starts(site), [0, 150_000, 300_000])
        self.assertEqual(list(self.files().values()), [OLD])

    def test_a_small_file_with_a_date_goes_on_and_is_kept_as_a_body_too(self):
        site = self.site(lambda request: cut(served(request, b"0123456789", Last_Modified=EARLIER, Date=LATER), 4))
        self.assertEqual(self.download(site, "--retries", "0", "--body").column("body"), ["0123456789"])
        self.assertEqual(self.starts(site), [0, 4, 8])

    def test_a_server_may_send_the_rest_in_parts(self):
        def answer(request):
            start = start_of(request)
            if not start:
                return cut(served(request, OLD, ETag='"a"'), 100_000)
            return reply(206, OLD[start:start + 100_000], ETag='"a"',
                         Content_Range=f"bytes {start}-{start + 99_999}/{len(OLD)}")
        self.download(self.site(answer), "--retries", "0")
        self.assertEqual(list(self.files().values()), [OLD])

    def test_it_goes_on_after_a_kill(self):
        site = self.interrupted(lambda request: served(request, OLD))
        self.download(site)
        self.assertEqual((self.starts(site), list(self.files().values())), ([0, 150_000], [OLD]))

    def test_bytes_that_were_not_synced_do_not_outlast_a_restart_of_the_machine(self):
        site = self.interrupted(lambda request: served(request, OLD))
        description, = self.folder.glob("out/.*.resume")
        description.write_text(json.dumps({**json.loads(description.read_text()), "boot": "another", "synced": 1000}))
        self.download(site)
        self.assertEqual((self.starts(site), list(self.files().values())), ([0, 1000], [OLD]))

    def test_a_row_that_is_broken_leaves_no_partial_file(self):
        self.download(self.interrupted(lambda request: reply(404)), expect=2)
        self.assertEqual(self.files(), {})

    def test_a_retry_goes_on_with_what_an_unverified_row_had(self):
        failures = {"/500": reply(500), "/403": reply(403), "/lost": [HANG_UP]}
        site = self.site(lambda request: failures[request.path] if start_of(request)
                         else cut(served(request, OLD), 150_000))
        self.fetch([site.url + path for path in failures], "--save", "out", "--retries", "0", expect=2)
        site.answer = lambda request: served(request, OLD)
        site.requests.clear()
        self.weft("retry", "--db", "job.db")
        self.assertEqual((self.starts(site), list(self.files().values())), ([150_000] * 3, [OLD] * 3))

    def test_a_server_that_fails_on_every_range_is_in_the_end_asked_without(self):
        site = self.interrupted(lambda request: reply(500) if start_of(request) else served(request, OLD))
        self.download(site, "--retries", "0", expect=2)
        self.weft("retry", "--db", "job.db")
        self.assertEqual(list(self.files().values()), [OLD])

    def test_a_file_that_turns_out_too_large_leaves_no_partial_file(self):
        chunked = b'HTTP/1.1 200 -\r\nETag: "a"\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n'
        self.download(self.site(lambda request: chunked % (len(OLD), OLD)), "--max-size", "350K", expect=2)
        self.assertEqual(self.files(), {})

    def test_a_kilobyte_is_progress(self):
        site = self.site(lambda request: cut(served(request, OLD), 1024 if request.number < 4 else len(OLD)))
        self.download(site, "--retries", "0")
        self.assertEqual(self.starts(site), [0, 1024, 2048, 3072])

    def test_a_body_that_was_cut_while_encoded_is_asked_for_without_an_encoding(self):
        packed = reply(200, gzip.compress(OLD), ETag='W/"a"', Content_Encoding="gzip")
        site = self.site(lambda request: cut(
            packed if "gzip" in request.headers.get("accept-encoding", "") else served(request, OLD), 150_000))
        self.download(site, "--retries", "1")
        self.assertEqual((self.starts(site), list(self.files().values())), ([0, 0, 150_000, 300_000], [OLD]))

    def test_a_signed_url_goes_on_with_a_new_signature(self):
        def answer(request):
            if request.path == "/file":
                return reply(302, Location=f"/data?signature={request.repeat}")
            return reply(403) if request.repeat > 1 else cut(served(request, OLD), 150_000)
        site = self.site(answer)
        self.download(site, "--retries", "0")
        self.assertEqual([start_of(each) for each in site.requests if each.repeat == 1], [0, 0, 150_000, 300_000])
        self.assertEqual(list(self.files().values()), [OLD])

    def test_two_versions_are_never_joined(self):
        size, same = len(NEW), {"ETag": '"a"'}
        chunked = (b'HTTP/1.1 206 -\r\nETag: "a"\r\nTransfer-Encoding: chunked\r\n'
                   b"Content-Range: bytes 150000-399999/400000")
        seconds = {
            "/whole": reply(200, NEW, ETag='"b"'),
            **{f"/{status}": reply(status, b"") for status in (204, 304, 400, 405, 406, 412, 416, 501)},
            "/rest-as-200": reply(200, OLD[150_000:], **same),
            "/range-as-200": reply(200, OLD[150_000:], Content_Range=f"bytes 150000-{size - 1}/{size}"),
            "/etag": part(NEW, 150_000, ETag='"b"'), "/no-etag": part(NEW, 150_000),
            "/early": part(NEW, 149_999, **same), "/late": part(NEW, 150_001, **same),
            "/total": part(NEW + b"x", 150_000, **same),
            "/encoded": part(NEW, 150_000, Content_Encoding="gzip", **same),
            "/no-total": part(NEW, 150_000, Content_Range=f"bytes 150000-{size - 1}/*", **same),
            "/length": part(NEW, 0, Content_Range=f"bytes 150000-{size - 1}/{size}", **same),
            "/overlong": chunked + b"\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (size, NEW),
            "/moved": reply(302, Location="/other")}

        def answer(request):
            if request.path == "/other" or request.repeat > 2:
                return served(request, NEW, **same)
            return seconds[request.path] if request.repeat == 2 else cut(reply(200, OLD, **same), 150_000)
        site = self.site(answer)
        self.fetch([site.url + path for path in seconds], "--save", "out", "--retries", "0")
        self.assertEqual([body == NEW for body in self.files().values()], [True] * len(seconds))

    def test_with_a_checksum_the_rest_may_come_from_another_mirror_and_without_an_etag(self):
        def answer(request):
            if request.path == "/file":
                return reply(302, Location=f"/mirror{request.repeat}")
            return cut(part(OLD, start_of(request)) if start_of(request) else served(request, OLD), 150_000)
        rows = [{"url": self.site(answer).url + "/file", "sum": hashlib.sha1(OLD).hexdigest()}]
        self.table(rows, "--checksum", "sum", "--retries", "0")
        self.assertEqual(list(self.files().values()), [OLD])

    def test_a_joined_file_with_the_wrong_checksum_starts_again(self):
        site = self.site(lambda request: cut(served(request, OLD if request.number == 1 else NEW, ETag='"a"'), 300_000))
        self.table([{"url": site.url, "sum": hashlib.sha1(NEW).hexdigest()}], "--checksum", "sum")
        self.assertEqual((self.starts(site), list(self.files().values())), ([0, 300_000] * 2, [NEW]))

    def test_a_joined_file_that_has_the_wrong_checksum_twice_is_broken(self):
        site = self.site(lambda request: cut(served(request, OLD), 300_000))
        run = self.table([{"url": site.url, "sum": "0" * 32}], "--checksum", "sum", expect=2)
        self.assertEqual((run.column("outcome"), self.starts(site), self.files()), (["broken"], [0, 300_000] * 2, {}))

    def test_it_needs_a_strong_validator_and_no_encoding(self):
        answers = {"/none": reply(200, OLD), "/weak": reply(200, OLD, ETag='W/"a"', Last_Modified=EARLIER, Date=LATER),
                   "/fresh": reply(200, OLD, Last_Modified=LATER, Date=LATER),
                   "/gzip": reply(200, gzip.compress(OLD), ETag='"a"', Content_Encoding="gzip")}
        site = self.site(lambda request: cut(answers[request.path], 300_000))
        self.fetch([site.url + path for path in answers], "--save", "out", "--retries", "1", expect=2)
        self.assertEqual((self.starts(site), self.files()), ([0] * 8, {}))

    def test_no_server_makes_it_loop(self):
        answers = {"/drip": lambda request: cut(served(request, OLD), 1),
                   "/no-ranges": lambda request: cut(reply(200, OLD, ETag='"a"'), 100_000),
                   "/changing": lambda request: cut(served(request, OLD, ETag=f'"{request.repeat // 2}"'), 100_000),
                   "/416": lambda request: reply(416) if start_of(request) else cut(served(request, OLD), 100_000)}
        site = self.site(lambda request: answers[request.path](request))
        run = self.fetch([site.url + path for path in answers], "--save", "out", "--retries", "0", expect=2)
        self.assertEqual(run.column("outcome"), ["unverified"] * 4)
        self.assertEqual([body for name, body in self.files().items() if not name.endswith(".resume")], [OLD[:1]])
        self.assertEqual(site.counts, {"/drip": 1, "/no-ranges": 3, "/changing": 4, "/416": 4})


class Columns(Downloads, Case):
    def test_a_name_cannot_leave_the_folder(self):
        site = self.site()
        (self.folder / "outside").mkdir()
        (self.folder / "out/folder").mkdir(parents=True)
        (self.folder / "out/link").symlink_to("../outside")
        (self.folder / "out/file-link").symlink_to("../outside/file")
        bad = ["../x", "a/../../x", f"{self.folder}/outside/x", "..", ".", "", " ", None, "a//b", "a/", "a\0b", "a\nb",
               "a\x9bb", "x" * 256, "x/" * 600 + "x", ".a.part", "d/.weft-1.resume"]
        blocked = ["link/x", "file-link", "folder"]
        good = ["a/b/ç d.jpg", "x" * 255, "x" * 254 + "y", "-rf", "a..b"]
        rows = [{"url": site.url, "path": name} for name in bad + blocked + good]
        run = self.table(rows, "--name", "{+path}", expect=2)
        self.assertEqual(run.column("outcome"), ["invalid"] * len(bad) + ["unverified"] * 3 + ["ok"] * len(good))
        self.assertEqual(self.files(), dict.fromkeys(good, b"fine"))
        self.assertEqual(list((self.folder / "outside").iterdir()), [])

    def test_a_name_cannot_replace_the_job_or_its_list(self):
        rows = [{"url": self.site().url, "id": name} for name in ("job.db", "job.db-wal", "list.jsonl", "job.db.jpg")]
        run = self.table(rows, "--save", ".", "--name", "{id}", expect=2)
        self.assertEqual(run.column("outcome"), ["unverified"] * 3 + ["ok"])

    def test_a_slash_in_a_cell_makes_no_folder_unasked(self):
        run = self.table([{"url": self.site().url, "id": "a/b"}], "--name", "{id}.jpg", expect=2)
        self.assertIn("{+id}", run.records[0]["error"])

    def test_bad_options_are_refused(self):
        rows = [{"url": self.site().url, "id": 1}]
        for options in (["--name", "../{id}"], ["--name", "/{id}"], ["--name", "{id"], ["--name", "{other}"],
                        ["--checksum", "other"], ["--expect-type", "image"], ["--name", "{id}", "--no-save"]):
            self.assertIn(options[0], self.table(rows, *options, expect=1).err)

    def test_checksums_as_people_write_them(self):
        site = self.site(lambda request: reply(204, b"") if request.path == "/empty" else reply())
        md5, sha1, sha256, sha512 = (hashlib.new(name, b"fine").hexdigest()
                                     for name in "md5 sha1 sha256 sha512".split())
        sums = [md5.upper(), f" SHA-1: {sha1} ", f"sha256:{sha256}", f"{sha512[:64]} {sha512[64:]}",
                "0" * 64, "", md5[1:], f"md5:{sha1}", "g" * 32]
        (self.folder / "out").mkdir()
        (self.folder / "out/4").write_bytes(b"older")
        rows = [{"url": site.url, "id": n, "sum": text} for n, text in enumerate(sums)]
        run = self.table([*rows, {"url": site.url + "/empty", "id": 9, "sum": md5}],
                         "--name", "{id}", "--checksum", "sum", expect=2)
        self.assertEqual(run.column("outcome"), ["ok"] * 4 + ["broken"] + ["invalid"] * 4 + ["broken"])
        self.assertIn(sha256, run.records[4]["error"])
        self.assertEqual(self.files(), {**dict.fromkeys("0123", b"fine"), "4": b"older"})

    def test_a_file_of_another_type_stays_out(self):
        answers = [reply(Content_Type="IMAGE/png; a=b"), reply(Content_Type="application/pdf"),
                   reply(Content_Type="text/html"), reply()]
        site = self.site(lambda request: answers[int(request.path[1:])])
        run = self.fetch(site.urls(4), "--save", "out", "--expect-type", "image/*, application/pdf", expect=2)
        self.assertEqual((run.column("outcome"), len(self.files())), (["ok", "ok", "broken", "broken"], 2))


class Jobs(Downloads):
    """For both stores."""

    def refresh(self, *arguments, expect=0):
        return self.weft("refresh", "--db", "job.db", *arguments, expect=expect)

    def echo(self):
        return self.site(lambda request: reply(body=request.path.encode()))

    def test_a_download_behind_a_redirect_goes_on_unless_it_keeps_changing(self):
        files = self.site(lambda request: cut(
            served(request, OLD, ETag=f'"{request.repeat * (request.path == "/1")}"'), 150_000))
        site = self.site(lambda request: reply(302, Location=files.url + request.path))
        run = self.fetch(site.urls(2), "--save", "out", "--retries", "0", expect=2)
        self.assertEqual((run.column("outcome"), list(self.files().values())), (["ok", "unverified"], [OLD]))
        self.assertEqual(files.counts, {"/0": 3, "/1": 3})

    def test_a_name_belongs_to_the_first_row_that_claims_it(self):
        site = self.echo()
        claims = [("1", "a"), ("2", "a"), ("1", "b/c"), ("1", "a"), ("3", "a/x"), ("3", "b"), ("3", "b.x")]
        rows = [{"url": f"{site.url}/{path}", "name": name} for path, name in claims]
        for _ in range(2):
            self.table(rows, "--name", "{+name}", expect=2)
            self.assertEqual(self.export().column("outcome"), "ok invalid ok ok invalid invalid ok".split())
        self.assertEqual(self.table([{"url": site.url + "/4", "name": "a"}], expect=2).column("outcome"), ["invalid"])
        self.assertEqual((self.files(), len(site.requests)), ({"a": b"/1", "b/c": b"/1", "b.x": b"/3"}, 3))

    def test_a_corrected_row_takes_the_place_of_the_one_that_failed(self):
        site = self.echo()
        wrong, right = ({"url": site.url, "id": 1, "sum": hashlib.md5(body).hexdigest()} for body in (b"?", b"/"))
        for _ in range(2):
            self.table([wrong, wrong, right], "--name", "{id}", "--checksum", "sum", expect=2)
            self.assertEqual(self.export().column("outcome"), ["broken", "broken", "invalid"])
        self.table([right])
        self.assertEqual((self.export().column("outcome"), self.files()), (["ok"], {"1": b"/"}))
        self.check_status("1 row: 1 ok")

    def test_options_that_are_added_to_a_finished_job_do_not_pass_unchecked(self):
        rows = [{"url": self.site().url, "sum": "0" * 32}]
        self.table(rows)
        self.assertIn("--checksum", self.table(rows, "--checksum", "sum", expect=1).err)
        self.assertIn("--name", self.table(rows, "--name", "{sum}", expect=1).err)
        self.assertIn("--expect-type", self.table(rows, "--expect-type", "image/*", expect=2).err)
        self.assertEqual(self.weft("retry", "--db", "job.db", expect=2).column("outcome"), ["broken"])

    def test_a_refresh_fetches_what_has_changed_or_is_missing_and_keeps_what_fails(self):
        names = ["same", "dated", "bare", "changed", "missing", "gone", "emptied", "moved", "same"]
        headers = {"/dated": {"Last_Modified": EARLIER}, "/bare": {"Server": "x"}}
        answers = {"/moved": reply(302, Location="/target")}
        site = self.site(lambda request: answers.get(request.path) or
                         served(request, b"old", **headers.get(request.path, {})))
        before = self.table([{"url": f"{site.url}/{name}", "id": name} for name in names], "--name", "{id}").records
        (self.folder / "out/missing").unlink()
        answers.update({"/changed": reply(body=b"new", ETag='"new"'), "/gone": reply(404), "/emptied": reply(204, b"")})
        site.requests.clear()
        run = self.refresh(expect=2)
        self.assertIn("1 changed, 6 unchanged, 2 failed", run.err)
        self.assertIn("/gone: HTTP 404", run.err)
        self.assertEqual({each.path for each in site.requests
                          if not any(name.startswith("if-") for name in each.headers)},
                         {"/bare", "/missing", "/moved"})
        self.assertEqual(self.files(), {**dict.fromkeys(names, b"old"), "changed": b"new"})
        self.assertEqual(run.records, self.export().records)
        self.assertEqual([run.records[n] for n in (0, 1, 5, 6, 7, 8)], [before[n] for n in (0, 1, 5, 6, 7, 8)])
        self.assertEqual(run.records[3]["sha256"], hashlib.sha256(b"new").hexdigest())
        self.check_status("9 rows: 9 ok")

        del answers["/gone"], answers["/emptied"]
        self.assertIn("0 changed, 9 unchanged\n", self.refresh().err)
        last = [each for each in site.requests if each.path == "/changed"][-1]
        self.assertEqual(last.headers["if-none-match"], '"new"')

    def test_a_refresh_goes_on_after_a_kill(self):
        site = self.site(lambda request: served(request, b"old"))
        self.fetch(site.urls(3), "--body", "--lease", "1s")

        def answer(request):
            if request.path == "/2":
                self.gate.wait()
            return served(request, b"new")
        site.answer = answer
        process = self.start("refresh", "--db", "job.db")
        for _ in range(2):
            process.stdout.readline()
        self.wait_until(lambda: site.counts["/2"] > 1)
        process.kill()
        process.wait()
        self.assertEqual(self.export().column("body"), ["new", "new", "old"])
        self.check_status("3 rows: 2 ok, 1 pending")
        self.gate.set()
        self.assertIn("3 changed, 0 unchanged", self.refresh().err)
        self.assertEqual((site.counts["/0"], self.export().column("body")), (2, ["new"] * 3))

    def test_a_refresh_refuses_another_method(self):
        site = self.site()
        self.fetch([site.url], "-d", "x")
        self.assertIn("POST", self.refresh(expect=1).err)
        self.assertEqual(len(site.requests), 1)


class SqliteJobs(Jobs, Case):
    def test_a_refresh_does_not_take_a_page_for_data_of_another_type(self):
        types = ["image/png", "application/json", "text/html"]
        site = self.site(lambda request: reply(body=b"old", Content_Type=types[int(request.path[1:])]))
        self.fetch(site.urls(3), "--body", "--save", "out")
        site.answer = lambda request: reply(body=b"Back soon", Content_Type="text/html; charset=utf-8")
        self.assertIn("1 changed, 0 unchanged, 2 failed", self.refresh(expect=2).err)
        self.assertEqual(self.export().column("body"), ["old", "old", "Back soon"])
        self.assertEqual(sorted(self.files().values()), [b"Back soon", b"old", b"old"])
        self.assertIn("2 changed", self.refresh("--expect-type", "*/*").err)

    def test_a_refresh_of_a_server_that_is_gone_fails_and_is_no_outage(self):
        site = self.site()
        self.fetch([site.url], "--save", "out")
        site.close()
        self.assertIn("1 failed", self.refresh("--retries", "0", expect=2).err)
        self.assertEqual(list(self.files().values()), [b"fine"])

    def test_a_refresh_refuses_a_crawl(self):
        self.weft("crawl", self.site().url, "--db", "job.db")
        self.assertIn("crawl", self.refresh(expect=1).err)
