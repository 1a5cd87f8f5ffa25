"""A job from each released format still opens, exports and resumes.

To write the job of a format that is not released yet: python3 tests/cli/test_released.py
"""

import gzip
import signal
import sqlite3
import unittest
from contextlib import closing
from pathlib import Path

from harness import Case
from servers import reply

JOBS = Path(__file__).with_name("jobs")
# The stored URLs cannot know the port of a later run's server, so that server is a proxy.
ORIGIN = "http://localhost"
HELD = "/held"


def page(*links):
    return reply(body="".join(f'<a href="{link}">x</a>' for link in links).encode(), Content_Type="text/html")


PAGES = {"/robots.txt": reply(body=b"User-agent: *\nDisallow: /private\n"),
         "/": page("/done", "/gone", "/private/a", "/moved", HELD), "/done": page("/", "/gone"),
         "/moved": reply(301, Location=HELD), HELD: page("/done", "/gone", "/late", "/private/b"), "/late": page()}
HALF = {"/": "ok", "/done": "ok", "/gone": "broken", "/private/a": "skipped", "/moved": "pending", HELD: "pending"}
WHOLE = {**HALF, "/moved": "ok", HELD: "ok", "/late": "ok", "/private/b": "skipped"}


def answer(request):
    return PAGES.get(request.path.removeprefix(ORIGIN), reply(404))


def outcomes(run):
    return {record["url"].removeprefix(ORIGIN): record["outcome"] for record in run.records}


class Formats(Case):
    def test_format_1(self):
        (self.folder / "job.db").write_bytes(gzip.decompress((JOBS / "format-1.db.gz").read_bytes()))
        before = self.export()
        self.assertEqual(outcomes(before), HALF)
        gone = next(record for record in before.records if record["outcome"] == "broken")
        self.assertEqual((gone["status"], gone["attempts"], gone["referrer"]), (404, 1, ORIGIN + "/"))
        self.assertEqual(before.records[0]["body"].encode(), PAGES["/"].partition(b"\r\n\r\n")[2])

        site = self.site(answer)
        self.weft("work", "--db", "job.db", "--proxy", site.url, expect=2)
        # Whether the stored robots.txt is still fresh depends on the date.
        self.assertEqual([request.path for request in site.requests if "robots" not in request.path],
                         [ORIGIN + HELD, ORIGIN + "/late"])
        self.assertEqual({request.headers["user-agent"] for request in site.requests}, {"stored-agent"})
        after = self.export()
        self.assertEqual(outcomes(after), WHOLE)
        for record in before.records:
            self.assertTrue(record["outcome"] == "pending" or record in after.records, record)
        links = self.weft("export", "--db", "job.db", "--broken-links")
        self.assertCountEqual(links.column("referrer"), [ORIGIN + path for path in ("/", "/done", HELD)])

    def write_job(self):
        site = self.site(lambda request: self.after_gate(request) if request.path.endswith(HELD) else answer(request))
        crawl = self.start("crawl", ORIGIN, "--db", "job.db", "--proxy", site.url, "--body", "-A", "stored-agent")
        self.wait_until(lambda: len(site.counts) == 6)
        with closing(sqlite3.connect(self.folder / "job.db")) as job:
            self.wait_until(lambda: job.execute("SELECT * FROM redirects").fetchall()
                            and outcomes(self.export()) == HALF)
            [[version]] = job.execute("PRAGMA user_version")
        crawl.send_signal(signal.SIGINT)
        self.finish(crawl, 3)
        self.assertEqual([path.name for path in self.folder.glob("job.db*")], ["job.db"])
        (JOBS / f"format-{version}.db.gz").write_bytes(gzip.compress(self.stored_bytes(), mtime=0))


if __name__ == "__main__":
    unittest.main(defaultTest="Formats.write_job")
