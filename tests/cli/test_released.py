"""The jobs of every format still open, export and resume. tests/store/test_upgrade.py runs the same on PostgreSQL, and
writes the jobs of both stores."""

import gzip
import json
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

from harness import Case, Run
from servers import reply

JOBS = Path(__file__).with_name("jobs")
# The stored URLs cannot know the port of a later run's server, so that server is a proxy.
ORIGIN = "http://localhost"
OTHER = "http://localhost:81"
HELD = "/held"


def page(*links):
    return reply(body="".join(f'<a href="{link}">x</a>' for link in links).encode(), Content_Type="text/html")


PAGES = {"/robots.txt": reply(body=b"User-agent: *\nDisallow: /private\n"),
         "/": page("/done", "/gone", "/private/a", "/moved", HELD), "/done": page("/", "/gone"),
         "/moved": reply(301, Location=HELD), HELD: page("/done", "/gone", "/late", "/private/b"), "/late": page(),
         "/away": reply(302, Location=OTHER + HELD), ":81" + HELD: reply(body=bytes(range(256))),
         "/first": reply(Link=f"<{HELD}>; rel=next"), "/file": reply(body=b"text", ETag='"1"')}
HALF = {"/": "ok", "/done": "ok", "/gone": "broken", "/private/a": "skipped", "/moved": "pending", HELD: "pending"}
WHOLE = {**HALF, "/moved": "ok", HELD: "ok", "/late": "ok", "/private/b": "skipped"}

ROWS = [(ORIGIN + "/done", "ok"), (ORIGIN + HELD, "pending"), ("HTTP://LOCALHOST/done#again", "ok"),
        ("no url", "invalid"), (ORIGIN + "/gone", "broken"), (ORIGIN + "/away", "pending"), ("no url", "invalid"),
        (ORIGIN + HELD, "pending")]
LIST = ["url,note", *(f"{url},naïve" for url, _ in ROWS)]

# Release 1.0 made the finished jobs in jobs/old-spellings of these: it fetched ODD_LIST, and crawled to depth 1.
ODD = ["/100%", "/100%25", "/?q=it's", "/?q=it%27s", "/?it's%", "/{a}^`", "/a/%2e%2e/done", "/done", "/1,http://2"]
ODD_LIST = ["url", *(f'"{ORIGIN}{path}"' for path in ODD * 2), "http://:@localhost/b", "http:/localhost/c"]
ODD_PAGES = {"/": page(*ODD, "/near"), "/near": page("/far", "/far%"), "/far": page(*ODD, "/far%", "/moved", "/new%"),
             "/moved": reply(301, Location="/?it's%")}


def odd_answer(request):
    return ODD_PAGES.get(request.path.removeprefix(ORIGIN), reply())


def answer(request):
    return PAGES.get(request.path.removeprefix(ORIGIN), reply(404))


def outcomes(run):
    return {record["url"].removeprefix(ORIGIN): record["outcome"] for record in run.records}


class Jobs:
    """A class for one store adds `store`, open_job(), sql() and begin_job()."""

    def each_format(self, name):
        """Makes that job of each format the test's own in turn, and yields what its release exported."""
        folders = sorted(path.parent for path in JOBS.glob(f"format-*/{name}.{self.store}.jsonl"))
        self.assertTrue(folders)
        for folder in folders:
            self.open_job(folder, name)
            self.proxy = self.site(answer)
            yield Run(0, (folder / f"{name}.{self.store}.jsonl").read_text(), "").records

    def check_has(self, records):
        """Later releases may add fields."""
        found = self.export().records
        self.assertEqual(len(found), len(records))
        for old, new in zip(records, found):
            self.assertEqual(old, {field: new[field] for field in old})

    def check_status(self, first_line):
        self.assertIn(first_line + "\n", self.weft("status", "--db", "job.db").out)

    def resume(self, *command, expect=2):
        """Returns the paths that were fetched. Whether the stored robots.txt is still fresh depends on the date."""
        self.proxy.requests.clear()
        self.weft(*command, "--db", "job.db", "--proxy", self.proxy.url, expect=expect)
        self.assertLessEqual({request.headers["user-agent"] for request in self.proxy.requests}, {"stored-agent"})
        return sorted(each.path.removeprefix(ORIGIN) for each in self.proxy.requests if "robots" not in each.path)

    def check_kept(self, before):
        after = self.export().records
        self.check_has([old if old["outcome"] != "pending" else new for old, new in zip(before, after)]
                       + after[len(before):])

    def check_list_resumes(self, *command):
        for before in self.each_format("half-list"):
            self.check_has(before)
            self.check_status("8 rows: 2 ok, 1 broken, 2 invalid, 3 pending")
            self.sql(f"UPDATE lists SET name = '{(self.folder / self.write(LIST, 'list.csv')).resolve()}'")
            self.assertEqual(self.resume(*command), ["/away", HELD, ":81" + HELD])
            self.check_kept(before)
            self.check_status("8 rows: 5 ok, 1 broken, 2 invalid")

    def test_half_a_list(self):
        self.check_list_resumes("work")

    def test_half_a_list_that_is_read_again(self):
        self.check_list_resumes("fetch", "list.csv")

    def test_filters_and_json_need_no_upgrade_and_anchors_can_be_added(self):
        for _ in self.each_format("whole-crawl"):
            run = self.weft("export", "--db", "job.db", "--host", "localhost", "--outcome", "broken", "--cause", "404")
            self.assertEqual(outcomes(run), {"/gone": "broken"})
            self.assertEqual(json.loads(self.weft("status", "--db", "job.db", "--json").out)["hosts"][0]["rows"], 6)
            self.assertEqual(self.resume("work", "--check-anchors"), ["/", "/done", HELD, "/moved"])

    def test_a_whole_list(self):
        for before in self.each_format("whole-list"):
            self.check_has(before)
            self.assertEqual(self.resume("fetch", self.write(LIST, "moved.csv")), [])
            self.check_has(before)
            self.assertEqual(self.resume("retry"), ["/gone"])
            self.assertEqual(self.resume("fetch", self.write([*LIST, ORIGIN + "/late,new"], "moved.csv")), ["/late"])
            self.check_status("9 rows: 6 ok, 1 broken, 2 invalid")

    def check_broken_links(self, *referrers):
        links = self.weft("export", "--db", "job.db", "--broken-links")
        self.assertCountEqual(links.column("referrer"), [ORIGIN + path for path in referrers])

    def test_half_a_crawl(self):
        for before in self.each_format("half-crawl"):
            self.check_has(before)
            self.check_broken_links("/", "/done")
            self.assertEqual(self.resume("work"), [HELD, "/late"])
            self.check_kept(before)
            self.assertEqual(outcomes(self.export()), WHOLE)
            self.check_broken_links("/", "/done", HELD)

    def test_a_crawl_that_ended_at_its_depth(self):
        for before in self.each_format("whole-crawl"):
            self.check_has(before)
            self.assertEqual(self.resume("crawl", ORIGIN), [])
            self.check_has(before)
            self.assertEqual(self.resume("crawl", ORIGIN, "--max-depth", "2"), ["/late"])
            self.check_kept(before)
            self.assertEqual(outcomes(self.export()), WHOLE)

    def test_half_the_pages_of_a_row_with_a_body(self):
        for before in self.each_format("half-pages"):
            self.check_has(before)
            self.assertEqual(self.resume("work", expect=0), [HELD])
            sent, = self.proxy.requests
            self.assertEqual((json.loads(sent.body), sent.headers["x-id"]), ({"id": "7"}, "7"))
            self.check_kept(before)

    def test_named_files_are_refreshed(self):
        for before in self.each_format("whole-files"):
            self.check_has(before)
            self.assertEqual(self.resume("refresh", "--save", "files", expect=0), ["/file"])
            self.assertEqual((self.folder / "files/7/text").read_text(), "text")

    def open_odd_job(self, name):
        self.open_job(JOBS / "old-spellings", name)
        self.proxy = self.site(odd_answer)
        return self.export().records

    def test_rows_that_are_now_spelt_otherwise_are_recognised(self):
        before = self.open_odd_job("list")
        self.assertEqual(self.resume("fetch", self.write([*ODD_LIST, ORIGIN + "/new%"], "moved.csv")), ["/new%"])
        self.assertEqual(len(before), len(ODD_LIST) - 1)
        self.check_has(before + [{"outcome": "ok"}])

    def test_pages_that_are_now_spelt_otherwise_are_recognised(self):
        before = self.open_odd_job("crawl")
        self.assertEqual(self.resume("crawl", ORIGIN, "--max-depth", "3", expect=0),
                         ["/far", "/far%25", "/moved", "/new%"])
        self.check_has(before + [{"outcome": "ok"}] * 4)

    def answer_or_hold(self, request):
        return self.after_gate(request) if request.path.endswith(HELD) else answer(request)

    def write_jobs(self, folder):
        """Yields the name of each job once it is made. Half a crawl is stopped, and other halves are killed."""
        listing = ["fetch", self.write(LIST, "list.csv")]
        by_id = ["fetch", self.write(["id", "7"], "ids.csv"), "--url"]
        pages = [*by_id, ORIGIN + "/first", "--json", '{"id": "{id}"}', "--header-column", "X-Id=id", "--next", "link",
                 "--keep-header", "link"]
        files = [*by_id, ORIGIN + "/file", "--save", "files", "--name", "{id}/text"]
        for name, command in {"whole-list": listing, "whole-crawl": ["crawl", ORIGIN, "--max-depth", "1"],
                              "whole-files": files, "half-pages": pages, "half-crawl": ["crawl", ORIGIN],
                              "half-list": listing}.items():
            self.begin_job(name)
            site = self.site(self.answer_or_hold if "half" in name else answer)
            run = self.start(*command, "--db", "job.db", "--proxy", site.url, "--body", "-A", "stored-agent")
            if name == "half-crawl":
                self.wait_until(lambda: len(site.counts) == 6 and self.sql("SELECT * FROM redirects")
                                and outcomes(self.export()) == HALF)
                run.send_signal(signal.SIGINT)
            if name == "half-list":
                self.wait_until(lambda: len(site.counts) == 5
                                and self.export().column("outcome") == [outcome for _, outcome in ROWS])
                run.kill()
            if name == "half-pages":
                self.wait_until(lambda: len(site.counts) == 2 and self.export().column("outcome") == ["ok", "pending"])
                run.kill()
            self.finish(run, {"whole-files": 0, "half-crawl": 3}.get(name, -signal.SIGKILL if "half" in name else 2))
            (folder() / f"{name}.{self.store}.jsonl").write_text(self.export().out)
            yield name


class OnSQLite(Jobs, Case):
    store = "sqlite"

    def begin_job(self, name):
        for path in self.folder.glob("job.db*"):
            path.unlink()

    def open_job(self, folder, name):
        self.begin_job(name)
        (self.folder / "job.db").write_bytes(gzip.decompress((folder / f"{name}.db.gz").read_bytes()))

    def sql(self, statement):
        with closing(sqlite3.connect(self.folder / "job.db", isolation_level=None)) as job:
            return job.execute(statement).fetchall()

    def test_an_upgrade_that_fails_half_way_loses_nothing(self):
        before = next(self.each_format("half-list"))
        self.weft("work", "--db", "job.db", "--proxy", self.proxy.url, limit="-f 80", expect=1)
        self.assertGreater((self.folder / "job.db-wal").stat().st_size, 0)
        self.check_has(before)
        self.assertEqual(self.sql("PRAGMA user_version"), [(1,)])
        self.resume("work")
        self.check_kept(before)

    def write_all(self):
        def folder():
            path = JOBS / f"format-{self.sql('PRAGMA user_version')[0][0]}"
            path.mkdir(exist_ok=True)
            return path

        for name in self.write_jobs(folder):
            (folder() / f"{name}.db.gz").write_bytes(gzip.compress(self.stored_bytes(), mtime=0))
