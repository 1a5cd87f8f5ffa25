"""Output is whole, is on disk before its job goes, and never replaces an input."""

import json
import os
import re
import resource
import signal
import subprocess

from harness import WEFT, Case
from servers import reply


class Resuming(Case):
    def into(self, mode, *arguments, expect=0):
        """Runs with standard output in a file, opened as the shell's > (w) or >> (a) does."""
        with open(self.folder / "results.jsonl", mode) as file:
            run = self.weft(*arguments, "--db", "job.db", stdout=file, expect=expect)
        run.out = (self.folder / "results.jsonl").read_text()
        return run

    def test_an_emptied_file_gets_the_whole_job(self):
        site = self.site(lambda request: reply() if int(request.path[1:]) < 10 else self.after_gate(request))
        urls = site.urls(30) + ["no url"]
        process = self.start("fetch", self.write(urls), "--db", "job.db")
        self.wait_until(lambda: len(site.requests) == 18)
        process.terminate()
        self.finish(process, 3)
        self.gate.set()
        for _ in range(2):
            run = self.into("w", "fetch", "urls.txt", expect=2)
            self.assertEqual(run.column("url"), urls)
            self.assertEqual(run.records, self.export().records)
            self.assertNotIn("weft export", run.err)

    def test_so_does_that_of_a_crawl(self):
        site = self.site(lambda request: reply(body=b"<a href=/a></a><a href=/b></a>", Content_Type="text/html"))
        self.assertEqual(len(self.into("w", "crawl", site.url, "--max-pages", "1").records), 1)
        self.assertEqual(self.into("w", "crawl", site.url, "--no-max-pages").column("line"), [1, 2, 3])

    def test_a_pipe_an_append_and_work_get_only_what_is_new(self):
        a, b, c = self.site().urls(3)
        self.assertNotIn("weft export", self.fetch([a]).err)
        runs = [self.fetch([a, b]), self.into("a", "fetch", a, b, c), self.into("w", "work"), self.into("w", "retry")]
        self.assertEqual([run.column("url") for run in runs], [[b], [c], [], []])
        for run in runs:
            self.assertIn("to get them all: weft export --db ", run.err)
        self.assertRegex(self.fetch([a], "-o", "report.html").err, r"to get them all: weft export --db (?!.*report)")

    def test_a_table_on_standard_output_is_not_mixed_with_records(self):
        url = self.site().url
        self.fetch([url])
        self.assertEqual(len(self.into("w", "fetch", url, "--format", "csv").out.splitlines()), 2)


class Destinations(Case):
    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if not path.name.startswith("job")}

    def test_no_output_replaces_an_input_of_this_run_or_an_earlier_one(self):
        url = self.site().url
        self.write(["url", url], "list.csv"), self.write([url], "piped"), self.write(["A: b"], "headers")
        self.write(["x"], "data")
        os.symlink("list.csv", self.folder / "link.csv")
        os.link(self.folder / "list.csv", self.folder / "twin.csv")
        before = self.contents()
        fetch = ["fetch", "list.csv", "-", "-H", "@headers", "-d", "@data"]
        inputs = ["./list.csv", "link.csv", "twin.csv", "piped", "headers", "data"]
        with open(self.folder / "piped") as piped:
            for name in inputs:
                self.assertIn("input of the job", self.weft(*fetch, "-o", name, stdin=piped, expect=1).err)
            self.weft(*fetch, "--db", "job.db", stdin=piped)
        for command in [["export"], ["work"], ["retry"], ["fetch", url, "-H", "A: b"]]:
            for name in inputs:
                with self.subTest(command=command, name=name):
                    self.assertIn("input of the job", self.weft(*command, "--db", "job.db", "-o", name, expect=1).err)
        with open(self.folder / "list.csv", "a") as appended:
            self.assertIn("standard output", self.weft("fetch", "list.csv", stdout=appended, expect=1).err)
        self.assertEqual(self.contents(), before)

    def test_no_output_replaces_the_job(self):
        url = self.site().url
        self.assertIn("database", self.weft("fetch", url, "--db", "job", "-o", "./job", expect=1).err)
        self.fetch([url])
        for name in ["./job.db", "job.db-wal", "job.db-shm"]:
            self.assertIn("database", self.weft("export", "--db", "job.db", "-o", name, "--format=csv", expect=1).err)
        with open(self.folder / "job.db", "a") as appended:
            self.weft("status", "--db", "job.db", stdout=appended, expect=1)
        self.assertEqual(self.export().column("outcome"), ["ok"])

    def test_a_name_never_promises_another_format(self):
        self.fetch([self.site().url])
        for name in ["r.xhtml", "r.MD", "r.warc", "r.json", "r.xml", "r.csv.zst", "r.sqlite", "r.parquet"]:
            self.assertIn(".csv, .jsonl and .html", self.weft("export", "--db", "job.db", "-o", name, expect=1).err)
            self.assertFalse((self.folder / name).exists())
        for name, *options in [["r"], ["r.out"], ["r.2026-01-02"], ["r.ndjson"], ["r.json", "--format", "jsonl"]]:
            self.weft("export", "--db", "job.db", "-o", name, *options)
            self.assertEqual(json.loads((self.folder / name).read_text())["outcome"], "ok")


class Durability(Case):
    def calls(self, *arguments, stdout=subprocess.DEVNULL):
        """The run's system calls that bear on files, in order, one a line."""
        self.env["ASAN_OPTIONS"] = "detect_leaks=0"  # LeakSanitizer cannot run under strace
        traced = "trace=fsync,syncfs,linkat,rename,renameat,renameat2,unlink,unlinkat,write"
        subprocess.run(["strace", "-fqy", "-e", traced, "-o", "trace", WEFT, *arguments], check=True, cwd=self.folder,
                       env=self.env, stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.DEVNULL)
        return (self.folder / "trace").read_text()

    def assert_in_order(self, calls, *patterns):
        for pattern in patterns:
            found = re.search(pattern, calls)
            self.assertTrue(found, f"{pattern} does not follow in\n{calls}")
            calls = calls[found.end():]

    def test_output_is_on_disk_before_the_temporary_job_goes(self):
        url = self.site().url
        self.write(["older"], "all.csv")
        folder = rf"fsync\(\d+<{re.escape(str(self.folder.resolve()))}>"
        self.assert_in_order(self.calls("fetch", url, "-o", "all.csv"), r"fsync\(\d+<[^>]*(#|\.part)",
                             r"rename.*all\.csv", folder, r'unlink.*weft-\w+\.db"')
        with open(self.folder / "printed", "w") as printed:
            self.assert_in_order(self.calls("fetch", url, stdout=printed), r"write\(1<", r"fsync\(1<", folder,
                                 r'unlink.*weft-\w+\.db"')

    def test_saved_files_are_on_disk_before_their_results_and_in_groups(self):
        urls = self.site().urls(300)
        self.weft("fetch", urls[0], "--save", "files")
        calls = self.calls("fetch", urls[0], "--save", "files")
        self.assert_in_order(calls, r"linkat.*\.part", r"syncfs\(\d+<[^>]*files>", r"rename.*\.part",
                             r"syncfs\(\d+<[^>]*files>", r"write\(1<")
        self.assertLess(self.calls("fetch", *urls, "--save", "files").count("syncfs("), len(urls))


class Memory(Case):
    LIMIT = "-d 120000"

    def setUp(self):
        super().setUp()
        self.env["WEFT_PROCS"] = "2"
        if self.start("--version", limit=self.LIMIT).wait() != 0:
            self.skipTest("a sanitizer cannot start within the limit")

    def test_running_out_keeps_the_job_and_says_how_to_resume(self):
        site = self.site(lambda request: reply(body=bytes(130 << 20)) if request.number == 1 else reply())
        run = self.weft("fetch", site.url, "--body", "--max-size", "0", limit=self.LIMIT, expect=3)
        self.assertRegex(run.err, "(?s)memory.*the job is kept in")
        again = re.search("to resume.*: weft (.*)", run.err)[1].split()
        self.assertEqual(self.weft(*again).column("body"), ["fine"])

    def test_running_out_of_stacks_is_not_taken_for_an_outage(self):
        site = self.site(lambda request: reply() if request.number == 1 else self.after_gate(request))
        run = self.fetch(site.urls(1000), "--concurrency", "500", "--per-host", "500", limit=self.LIMIT, expect=3)
        self.assertRegex(run.err, "^weft: stopping: out of memory\n.*to resume")

    def test_an_abort_counts_as_that_only_if_memory_is_short(self):
        """The runtime aborts when it has waited in vain for a stack."""
        for limit, expect in [(resource.RLIM_INFINITY, -signal.SIGABRT), (1 << 20, 3)]:
            site = self.site(self.after_gate)
            process = self.start("fetch", site.url, limit="-c 0")
            self.wait_until(lambda: site.active)
            resource.prlimit(process.pid, resource.RLIMIT_DATA, (limit, limit))
            process.send_signal(signal.SIGABRT)
            self.assertEqual("to resume" in self.finish(process, expect).err, expect == 3)
