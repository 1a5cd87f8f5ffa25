"""The plain job, its records and the command line."""

import gzip
import json
import sqlite3
import subprocess
from contextlib import closing

from harness import Case
from servers import reply


class Records(Case):
    def test_a_record_has_every_field(self):
        site = self.site(lambda request: reply(body=b"12345", Content_Type="text/plain"))
        [record] = self.fetch(["# a comment", "", f"  {site.url}/a b#top "]).records
        self.assertGreaterEqual(record.pop("elapsed_ms"), 0)
        self.assertEqual(record, {"url": f"{site.url}/a b#top", "line": 3, "outcome": "ok", "status": 200,
                                  "final_url": f"{site.url}/a%20b", "error": None, "attempts": 1, "bytes": 5,
                                  "content_type": "text/plain", "input": {}})
        self.assertRegex(site.requests[0].headers["user-agent"], r"^weft/\d")

    def test_outcomes_follow_the_status(self):
        site = self.site(lambda request: reply(int(request.path[1:]), b""))
        expected = {200: "ok", 204: "ok", 302: "broken", 400: "broken", 404: "broken", 410: "broken",
                    401: "unverified", 403: "unverified", 408: "unverified", 500: "unverified", 999: "unverified"}
        run = self.fetch([f"{site.url}/{status}" for status in expected], "--retries", "0", expect=2)
        self.assertEqual(dict(zip(run.column("status"), run.column("outcome"))), expected)
        self.assertRegex(run.err, r"1 +broken +HTTP 404")

    def test_bad_rows_stop_nothing(self):
        run = self.fetch(["file:///nowhere", "just words", "ftp://127.0.0.1/", self.site().url], expect=2)
        self.assertEqual(run.column("outcome"), ["invalid"] * 3 + ["ok"])
        self.assertTrue(all(run.column("error")[:3]))
        self.assertEqual(run.records, self.export().records)

    def test_duplicates_are_fetched_once_and_each_row_gets_the_result(self):
        site = self.site()
        run = self.fetch(site.urls(10) * 100 + [f"{site.url.upper()}/0#again"])
        self.assertEqual(run.column("line"), list(range(1, 1002)))
        self.assertEqual(len(site.requests), 10)

    def test_a_servers_bytes_cannot_spoil_a_record(self):
        site = self.site(lambda request: reply(Content_Type='a/"b"\\\xff\x1b[31m'))
        self.assertEqual(self.fetch([site.url]).column("content_type"), ['a/"b"\\??[31m'])

    def test_the_view_can_be_queried(self):
        site = self.site(lambda request: reply(404))
        self.fetch([site.url, "nonsense"], expect=2)
        with closing(sqlite3.connect(self.folder / "job.db")) as db:
            rows = db.execute("SELECT line, host, outcome, status, cause FROM results ORDER BY line").fetchall()
        self.assertEqual(rows, [(1, f"127.0.0.1:{site.port}", "broken", 404, "HTTP 404"),
                                (2, None, "invalid", None, "not a usable URL")])


class Sources(Case):
    def test_urls_and_files_mix_in_order(self):
        a, b, c, d = self.site().urls(4)
        (self.folder / "more.txt.gz").write_bytes(gzip.compress(c.encode()))
        self.weft("fetch", a, self.write([b]), "more.txt.gz", d, "-o", "all.jsonl")
        self.assertEqual([json.loads(line)["url"] for line in (self.folder / "all.jsonl").read_text().splitlines()],
                         [a, b, c, d])

    def test_a_slow_pipe_is_fetched_as_it_arrives(self):
        process = self.start("fetch", "-", stdin=subprocess.PIPE)
        for url in self.site().urls(3):
            process.stdin.write(url.encode() + b"\n")
            process.stdin.flush()
            self.assertEqual(json.loads(process.stdout.readline())["url"], url)
        self.finish(process, 0)

    def test_columns_build_urls_and_come_back(self):
        site = self.site()
        name = self.write(["id;name", "a/1;Zoë"], "ids.csv")
        run = self.weft("fetch", name, "--url", site.url + "/orders/{id}")
        self.assertEqual(site.requests[0].path, "/orders/a%2F1")
        self.assertEqual(run.column("input"), [{"id": "a/1", "name": "Zoë"}])

    def test_an_ambiguous_table_fetches_nothing(self):
        site = self.site()
        name = self.write(["old,new", f"{site.url}/a,{site.url}/b"], "two.csv")
        self.assertIn("--column", self.weft("fetch", site.url, name, "--db", "job.db", expect=1).err)
        self.assertIn("/b", self.weft("fetch", name, "--column", "new", "--dry-run").out)
        self.assertEqual((site.requests, self.stored_bytes()), ([], b""))

    def test_a_damaged_list_is_an_error_that_loses_no_row(self):
        whole = gzip.compress("\n".join(self.site().urls(300)).encode())
        (self.folder / "cut.txt.gz").write_bytes(whole[:-8])
        self.weft("fetch", "cut.txt.gz", "--db", "job.db", expect=1)
        (self.folder / "cut.txt.gz").write_bytes(whole)
        self.weft("fetch", "cut.txt.gz", "--db", "job.db")
        self.assertEqual(self.export().column("outcome"), ["ok"] * 300)

    def test_an_empty_list_is_fine(self):
        self.assertIn("no URLs", self.fetch([]).err)


class Usage(Case):
    def test_mistakes_are_named(self):
        site = self.site()
        name = self.write([site.url])
        for arguments, message in [
            (["missing.txt"], "missing.txt"), (["--db", "no/job.db"], "no/job.db"), (["--db", "."], "directory"),
            (["--concurrency", "0"], "--concurrency"), (["--rate", "10/x"], "10/x"), (["--timeout", "-1"], "--timeout"),
            (["--max-size", "1e9"], "--max-size"), (["--accept", "20"], "--accept"), (["--retries"], "needs a value"),
            (["--frob"], "--frob"), (["-H", "A: b\r\nC: d"], "--header"), (["--resolve", "a:80"], "--resolve"),
            (["--cacert", name], "no certificate"), (["--dns-servers", "a b"], "--dns-servers"), (["-o", name], "list"),
            (["-o", "no/such.csv"], "no/such.csv"), (["-o", "a.xlsx"], ".csv"), (["--save", name], "--save"),
            (["--body", "--skip-body"], "--skip-body"), (["--encoding", "klingon"], "--encoding"),
            (["--user", "me:hush"], "option --user;"), (["--conc=2"], "option --conc;"), (["-kz"], "option -z;"),
            (["--body=1"], "takes no value"), (["--time"], "option --time;"),
            (["-H", "@/dev/null"], "holds no header"),
        ]:
            with self.subTest(arguments):
                self.assertIn(message, self.weft("fetch", name, *arguments, expect=1).err)
        self.assertEqual(site.requests, [])
        self.assertEqual([path.name for path in self.folder.iterdir()], [name])

    def test_repeated_lists_of_statuses_add_up(self):
        site = self.site(lambda request: reply(int(request.path[1:])))
        run = self.fetch([f"{site.url}/{status}" for status in (403, 404, 999)], "--accept", "403", "--accept", "999",
                         expect=2)
        self.assertEqual(run.column("outcome"), ["ok", "broken", "ok"])

    def test_a_list_has_no_links_to_export(self):
        self.fetch([self.site(lambda request: reply(404)).url], expect=2)
        self.assertIn("weft crawl", self.weft("export", "--db", "job.db", "--broken-links", expect=1).err)

    def test_other_commands_need_a_job(self):
        for command in ["work", "retry", "status", "export"]:
            self.assertIn("--db", self.weft(command, expect=1).err)
            self.assertIn("job.db", self.weft(command, "--db", "job.db", expect=1).err)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_help_has_examples(self):
        self.assertIn("weft status", self.weft("--help").out)
        self.assertRegex(self.weft("fetch", "--help").out, r"(?s)--per-host N .*\[8\].*Examples:")
        self.assertIn("unknown command", self.weft("fecth", expect=1).err)

    def test_procs_follows_the_variable(self):
        self.env["WEFT_PROCS"] = "3"
        self.assertRegex(self.weft("procs").out, r"(?s)CPUs: +\d+.*Quota:.*Processors: +3 .set by.*nr_throttled \d+")

    def test_a_temporary_job_is_kept_only_if_it_is_needed(self):
        site = self.site(lambda request: reply(404 if request.number == 1 else 200))
        run = self.weft("fetch", site.url, expect=2)
        [kept] = self.folder.iterdir()
        self.assertIn(f"weft retry --db {kept}", run.err)
        self.assertEqual(self.weft("retry", "--db", str(kept)).column("outcome"), ["ok"])
        self.weft("fetch", site.url)
        self.assertEqual(list(self.folder.iterdir()), [kept])
