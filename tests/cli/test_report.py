"""What people see: terminals and spreadsheets."""

import csv
import io
import json
import os
import pty
import re
import subprocess
import termios

from harness import Case
from servers import reply


class Spreadsheets(Case):
    def test_text_is_intact_and_no_cell_runs(self):
        site = self.site(lambda request: reply(Content_Type="=1+1"))
        notes = ["Zoë 東京", '=SUM("A1")', "+cmd", "@x", "-2+3", "-5", "a,b\nc"]
        with open(self.folder / "list.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["url", "=note", "status"], *([site.url, note, "mine"] for note in notes)])
        self.weft("fetch", "list.csv", "-o", "OUT.CSV")
        saved = (self.folder / "OUT.CSV").read_bytes()
        self.assertTrue(saved.startswith(b"\xef\xbb\xbfurl,line,outcome,"))
        rows = list(csv.DictReader(io.StringIO(saved.decode("utf-8-sig"), newline="")))
        self.assertEqual([row["'=note"] for row in rows],
                         ["Zoë 東京", '\'=SUM("A1")', "'+cmd", "'@x", "'-2+3", "-5", "a,b\nc"])
        self.assertEqual({(row["status"], row["input_status"], row["content_type"]) for row in rows},
                         {("200", "mine", "'=1+1")})

    def test_rows_of_json_lines_may_differ(self):
        a, b = self.site().urls(2)
        name = self.write([f'{{"url": "{a}", "n": 0.1}}', f'{{"url": "{b}", "tags": [1, "x"]}}'], "list.jsonl")
        rows = csv.DictReader(io.StringIO(self.weft("fetch", name, "--format", "csv").out))
        self.assertEqual([(row["n"], row["tags"]) for row in rows], [("0.1", ""), ("", '[1,"x"]')])

    def test_keys_past_the_limit_share_a_column(self):
        url = self.site().url
        rows = [json.dumps({"url": url} | {f"{row}-{key}": 1 for key in range(3000)}) for row in range(2)]
        run = self.weft("fetch", self.write(rows, "list.jsonl"), "--format", "csv")
        header, first, second = csv.reader(io.StringIO(run.out))
        self.assertEqual((len(header), header[-1], first[-1]), (10 + 4096 + 1, "other_input", ""))
        self.assertEqual(json.loads(second[-1]), {f"1-{key}": 1 for key in range(4096 - 3000, 3000)})


class Terminals(Case):
    def show(self, urls, expect, *options, **how):
        return self.on_terminal("fetch", self.write(urls), *options, expect=expect, **how)

    def on_terminal(self, *arguments, expect, columns=120, opens_gate=None, **streams):
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, columns))
        process = self.start(*arguments, **{"stdout": theirs, "stderr": theirs, **streams})
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as terminal, self.assertRaises(OSError):
            while True:
                shown += terminal.read(4096)
                if opens_gate and re.search(opens_gate, shown):
                    self.gate.set()
        self.finish(process, expect)
        return shown.decode()

    def test_progress_names_hosts_that_throttle(self):
        site = self.site(lambda request: reply(429, Retry_After=2) if request.number == 3 else reply())
        self.assertRegex(self.show(site.urls(50), 0),
                         rf"\d+/50 [\d.]+/s ETA .* \d+ ok \| throttled: 127.0.0.1:{site.port}")

    def test_a_narrow_bar_has_the_failures_and_the_bytes_of_a_body_that_is_arriving(self):
        def in_two_parts():
            whole = reply(body=bytes(3 << 20))
            yield whole[:-(1 << 20)]
            self.gate.wait()
            yield whole[-(1 << 20):]
        site = self.site(lambda request: in_two_parts() if request.path == "/0" else reply(404))
        wanted = rb"\x1b\[K1/2 [^\r]*2\.0MiB [\d.]+[KMG]?i?B/s[^\r]* 1 (failed|broken)\r"
        self.assertRegex(self.show(site.urls(2), 2, columns=40, opens_gate=wanted).encode(), wanted)

    def test_there_is_no_bar_while_records_go_into_a_pipe(self):
        self.assertRegex(self.show(self.site().urls(3), 0, stdout=subprocess.PIPE), r"\Aweft: 3 rows: 3 ok[^\x1b]*\Z")

    def test_a_crawl_lists_broken_links_under_their_pages(self):
        pages = {"/": b"<a href=/a></a><a href=/gone>", "/a": b"<a href=/gone></a><a href=#lost>"}
        site = self.site(lambda request: reply(body=pages[request.path], Content_Type="text/html")
                         if request.path in pages else reply(404))
        self.env["NO_COLOR"] = "1"
        wanted = ("@/\n  broken     @/gone  HTTP 404\n\n@/a\n  broken     @/gone  HTTP 404\n"
                  "  broken     @/a#lost  missing anchor\n\n").replace("@", site.url).replace("\n", "\r\n")
        self.assertIn(wanted, self.on_terminal("crawl", site.url, "--check-anchors", "--db", "job.db", expect=2))
        self.assertEqual(self.on_terminal("export", "--db", "job.db", "--broken-links", expect=0), wanted)

    def test_bodies_that_are_kept_nowhere_else_are_shown(self):
        self.assertIn('"body":"fine"', self.show([self.site().url], 0, "--body"))

    def test_failures_are_readable_lines(self):
        site = self.site(lambda request: reply(404 if request.path == "/1" else 200))
        shown = self.show(site.urls(2) + ["bad\x1b]0;title"], 2)
        self.assertRegex(shown, rf"\x1b\[31mbroken *\x1b\[0m line 2: {site.url}/1  HTTP 404")
        self.assertNotRegex(shown, r"\{|\x1b\]|/0")
        self.env["NO_COLOR"] = "1"
        self.assertNotRegex(self.show(site.urls(2), 2), r"\x1b\[\d*m")
