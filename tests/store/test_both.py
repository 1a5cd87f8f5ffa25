"""One suite for both stores. What a user sees of a job must not depend on where it is kept."""

import gzip
import json
import random
import sqlite3
from contextlib import closing
import threading

import test_addresses
import test_backfill
import test_anchors
import test_cookies
import test_crawl
import test_crawl_starts
import test_crawl_widening
import test_filters
import test_html_report
import test_download
from cluster import PostgresCase
from harness import Case
from servers import reply
from test_crawl import moved, page


class Rows:
    def lines_and_urls(self):
        return [(record["line"], record["url"]) for record in map(json.loads, self.export().out.splitlines())]

    def test_every_field_comes_back_as_it_was_printed(self):
        answers = {"/text": reply(body="naïve\0'\"\\".encode(), Content_Type="text/x; a='b'"), "/gone": reply(410),
                   "/bytes": reply(body=bytes(range(256))), "/empty": reply(body=b""),
                   "/moved": reply(302, Location="/text")}
        site = self.site(lambda request: answers.get(request.path, reply()))
        noise = random.Random(1).randbytes(6000).hex()
        urls = [site.url + path for path in [*answers, "/text", f"/{noise}"]] + ["'); DROP TABLE weft.jobs; --"]
        note = "$1 \\u0000 {\"a\"} 日本"
        name = self.write([json.dumps({"url": url, "note": note, "n": 1}) for url in urls], "list.jsonl")
        run = self.weft("fetch", name, "--db", "job.db", "--body", expect=2)
        self.assertEqual(run.records, self.export().records)
        self.assertEqual(run.column("url"), urls)
        self.assertEqual(run.column("outcome"), ["ok", "broken", "ok", "ok", "ok", "ok", "ok", "invalid"])
        self.assertEqual(run.column("input"), [{"note": note, "n": 1}] * len(urls))
        self.assertEqual([run.records[n]["body"] for n in (0, 3)], ["naïve\0'\"\\", ""])
        self.assertEqual(self.weft("status", "--db", "job.db").out.split(),
                         "8 rows: 6 ok, 1 broken, 1 invalid By error: 1 broken HTTP 410 1 invalid not a usable URL "
                         f"By host: 7 127.0.0.1:{site.port}: 6 ok, 1 broken".split())

    def test_a_row_is_known_by_its_content_and_occurrence(self):
        site = self.site()
        a, b, c, d = site.urls(4)
        self.fetch([a, b, a])
        self.assertIn("already finished", self.fetch([a]).err)
        self.assertEqual(self.fetch([c, b, a, a, a]).column("line"), [1, 5])
        self.assertEqual(self.weft("fetch", self.write([d, b], "caf\udce9.txt"), "--db", "job.db").column("url"), [d])
        self.assertEqual(self.lines_and_urls(), [(1, c), (2, b), (3, a), (4, a), (5, a), (1, d)])
        self.assertEqual(len(site.requests), 4)

    def test_a_list_in_another_encoding_gives_the_clean_job_once_that_is_named(self):
        site = self.site()
        table = f"id;url;caption\n1;{site.url}/a;Café\n2;{site.url}/b;plain\n3;{site.url}/münchen;it’s 5 €\n"
        (self.folder / "list.csv").write_text(table, encoding="cp1252")
        self.assertRegex(self.weft("fetch", "list.csv", "--db", "job.db", expect=2).err, "not valid UTF-8.*--encoding")
        run = self.weft("fetch", "list.csv", "--db", "job.db", "--encoding", "windows-1252")
        self.assertIn("3 rows: 3 ok; 2 in this run", run.err)
        self.assertEqual(len(site.requests), 3)
        clean = self.weft("fetch", self.write([table], "clean.csv"))
        for field in ["line", "url", "input", "outcome", "final_url"]:
            self.assertEqual(self.export().column(field), clean.column(field))
        self.assertNotIn("invalid", self.weft("status", "--db", "job.db").out)

    def test_equal_rows_are_counted_across_batches(self):
        site = self.site()
        urls = random.Random(2).choices(site.urls(3), k=5000)
        self.assertEqual(self.fetch(urls[:4000]).column("url"), urls[:4000])
        self.assertEqual(self.fetch(urls).column("url"), urls[4000:])
        self.assertEqual(self.lines_and_urls(), list(enumerate(urls, 1)))
        self.assertEqual(len(site.requests), 3)

    def test_retry_uses_the_stored_settings_and_needs_the_secrets(self):
        site = self.site(lambda request: reply(404 if request.path == "/1" and request.repeat == 1 else 200))
        (self.folder / "data").write_bytes(b"\0\xff")
        self.fetch(site.urls(3) + site.urls(2), "-d", "@data", "-H", "X-Key: hush", expect=2)
        self.assertIn("X-Key", self.weft("retry", "--db", "job.db", "--retry-post", expect=1).err)
        self.assertIn("3 ok, 2 broken", self.weft("status", "--db", "job.db").out)
        run = self.weft("retry", "--db", "job.db", "-H", "X-Key: hush", "--retry-post")
        self.assertEqual(run.column("line"), [2, 5])
        self.assertEqual([(request.method, request.body) for request in site.requests], [("POST", b"\0\xff")] * 4)
        self.assertIn("5 rows: 5 ok\n", self.weft("status", "--db", "job.db").out)
        self.assertIn("another method", self.fetch(site.urls(3), "-d", "other", expect=1).err)

    def test_a_host_that_is_set_aside_gets_another_chance_in_the_next_run(self):
        site = self.site(lambda request: reply() if self.gate.is_set() else reply(429, Retry_After=86400))
        self.assertIn("pending for 1 host", self.fetch(site.urls(50) + self.site().urls(2), expect=3).err)
        self.gate.set()
        self.assertEqual(len(self.weft("work", "--db", "job.db").records), 50)

    def test_a_crawl_delay_ends_with_the_robots_txt_that_named_it(self):
        """At that pace the list would outlast the test's patience."""
        site = self.site(lambda request: reply(body=b"User-agent: *\nCrawl-delay: 1" if request.number == 1 else b""))
        self.fetch(site.urls(1), "--robots")
        self.expire_robots_in(3)
        self.fetch(site.urls(200), "--robots")
        self.assertEqual(site.counts["/robots.txt"], 2)

    def test_a_list_that_breaks_off_leaves_the_job_open(self):
        urls = self.site().urls(3000)
        packed = gzip.compress("\n".join(urls).encode())
        (self.folder / "cut.txt.gz").write_bytes(packed[:200])
        self.weft("fetch", "cut.txt.gz", "--db", "job.db", expect=1)
        self.assertIn("never read to its end", self.weft("work", "--db", "job.db", expect=3).err)

    def test_a_running_job_can_be_read(self):
        held, missing = self.site(self.after_gate), self.site(lambda request: reply(404))
        process = self.start("fetch", self.write([held.url, missing.url]), "--db", "job.db", "-o", "all.csv")
        process.stdout.readline()
        self.assertEqual(self.export().column("outcome"), ["pending", "broken"])
        self.gate.set()
        self.finish(process, 2)
        self.assertRegex((self.folder / "all.csv").read_text(), "(?s),ok,200,.*,broken,404,")


class RowsOnSQLite(Rows, Case):
    def expire_robots_in(self, seconds):
        with closing(sqlite3.connect(self.folder / "job.db", isolation_level=None)) as job:
            job.execute("UPDATE robots SET saved = unixepoch() - 86400 + ?", [seconds])


class RowsOnPostgres(Rows, PostgresCase):
    def expire_robots_in(self, seconds):
        self.server.sql(f"UPDATE weft.robots SET saved = now() - interval '24 h' + interval '{seconds} s'"
                        f" WHERE job = (SELECT id FROM weft.jobs WHERE name = '{self.job}')")


# The crawl's own tests run these on SQLite.


class CrawlLinks(test_crawl.Links, PostgresCase):
    pass


class CrawlRedirects(test_crawl.Redirects, PostgresCase):
    pass


class CrawlLimits(test_crawl.Limits, PostgresCase):
    pass


class CrawlSitemaps(test_crawl_starts.Sitemaps, PostgresCase):
    pass


class CrawlWidening(test_crawl_widening.Widening, PostgresCase):
    pass


class Anchors(test_anchors.Anchors, PostgresCase):
    def test_every_worker_learns_of_an_anchor_that_another_missed(self):
        def held(request):
            self.gate.wait()
            return page(site.url + "/#gone")
        other = self.web({"/": held})
        site = self.web({"/": page(other.url + "/#lost")})
        first = self.begin("crawl", site.url, "--allow-host", other.url, "--check-anchors")
        second = self.worker("b", "work")
        self.wait_for_workers(2)
        self.gate.set()
        first.finish(2)
        second.finish(2)
        self.assertEqual(self.broken(site), [("/", other.url + "/#lost"), (other.url + "/", "/#gone")])
        self.assertIn("4 rows: 2 ok, 2 broken", self.weft("status", "--db", "job.db").out)


class Filters(test_filters.Filters, PostgresCase):
    pass


class Addresses(test_addresses.Addresses, PostgresCase):
    pass


class HtmlReport(test_html_report.Report, PostgresCase):
    pass


class Bodies(test_backfill.Bodies, PostgresCase):
    pass


class Pages(test_backfill.Pages, PostgresCase):
    pass


class Details(test_backfill.Details, PostgresCase):
    pass


class Downloads(test_download.Jobs, PostgresCase):
    pass


class Cookies(test_cookies.Cookies, PostgresCase):
    pass


class CrawlMovedSites(test_crawl_starts.MovedSites, PostgresCase):
    def test_a_worker_learns_of_a_move_that_another_saw(self):
        def once_joined(request):
            joined.wait()
            return moved(self.www + "/")

        def not_for_the_first(request):
            if request.headers["user-agent"] == "a":
                self.gate.wait()
            return page("/a")
        joined = threading.Event()
        self.addCleanup(joined.set)
        self.pages.update({"shop.test/": once_joined, "www.shop.test/": not_for_the_first, "www.shop.test/a": page()})
        first = self.begin("crawl", self.apex, *self.resolve)
        self.wait_until(lambda: "/" in self.host.counts)
        second = self.worker("b", "work", *self.resolve)
        self.wait_for_workers(2)
        joined.set()
        self.wait_until(lambda: self.host.counts["/"] > 1)
        first.process.terminate()
        second.finish()
        self.assertEqual(self.export().column("outcome"), ["ok"] * 3)
