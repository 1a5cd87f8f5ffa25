"""Nothing is lost: kills, signals, full disks, changed lists and other people's files."""

import fcntl
import json
import os
import random
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

from harness import Case
from servers import reply


class Kills(Case):
    def test_kills_at_random_moments(self):
        sites = [self.site() for _ in range(4)]
        urls = [url for site in sites for url in site.urls(500)] * 10 + ["not a url"] * 3
        moments = random.Random(5)
        moments.shuffle(urls)
        command = ["fetch", self.write(urls), "--db", "job.db"]
        with open(self.folder / "printed", "ab") as printed:
            for _ in range(12):
                process = self.start(*command, "--rate", "1000/s", stdout=printed)
                time.sleep(moments.random() ** 2 * 0.4)
                process.kill()
                process.wait()
                printed.write(b"\n")
                printed.flush()
            self.weft(*command, stdout=printed, expect=2)
        job = self.export()
        self.assertEqual(job.column("url"), urls)
        self.assertEqual(job.column("outcome"), ["invalid" if url == "not a url" else "ok" for url in urls])
        whole = [line for line in (self.folder / "printed").read_text().split("\n") if line.endswith("{}}")]
        lines = [json.loads(line)["line"] for line in whole]
        self.assertEqual(len(lines), len(set(lines)))
        self.assertIn("20003 rows: 20000 ok, 3 invalid", self.weft("status", "--db", "job.db").out)

    def test_work_knows_that_a_list_was_not_read_to_its_end(self):
        process = self.start("fetch", "--db", "job.db", stdin=subprocess.PIPE, bufsize=0)
        process.stdin.write(self.site().url.encode() + b"\n")
        process.stdout.readline()
        process.kill()
        process.wait()
        self.assertIn("never read to its end", self.weft("work", "--db", "job.db", expect=3).err)


class Stops(Case):
    def test_a_signal_stops_cleanly_and_says_how_to_resume(self):
        site = self.site(lambda request: reply() if int(request.path[1:]) < 10 else self.after_gate(request))
        for run, number in enumerate([signal.SIGINT, signal.SIGTERM, signal.SIGHUP], 1):
            process = self.start("fetch", self.write(site.urls(100)), "--db", "job.db",
                                 "-H", "X-Key: hush", "-o", "a.csv")
            self.wait_until(lambda: len(site.requests) == 10 + 8 * run)
            self.wait_until_read(run)
            process.send_signal(number)
            self.assertIn("weft work --db job.db -H 'X-Key: ...' -o a.csv", self.finish(process, 3).err)
        self.assertEqual(self.export().column("outcome"), ["ok"] * 10 + ["pending"] * 90)
        self.gate.set()
        self.assertIn("X-Key", self.weft("work", "--db", "job.db", expect=1).err)
        self.assertEqual(len(self.weft("work", "--db", "job.db", "-H", "x-key: new", "-o", "a.csv").records), 90)
        self.assertEqual((self.folder / "a.csv").read_text().count(",ok,"), 100)

    def test_a_hangup_that_was_ignored_stays_so(self):
        site = self.site(self.after_gate)
        process = self.start("fetch", self.write(site.urls(20)),
                             preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        self.wait_until(lambda: site.active)
        process.send_signal(signal.SIGHUP)
        self.gate.set()
        self.assertNotIn("stopping", self.finish(process, 0).err)

    def test_a_second_signal_stops_at_once(self):
        site = self.site(self.after_gate)
        process = self.start("fetch", site.url)
        self.wait_until(lambda: site.active)
        process.send_signal(signal.SIGINT)
        self.assertIn(b"stopping", process.stderr.readline())
        process.send_signal(signal.SIGINT)
        self.finish(process, -signal.SIGINT)

    def test_the_two_signals_of_timeout_count_as_one(self):
        """Like timeout(1), the sender leads the process group. Two kinds of signal cannot merge on their way."""
        site = self.site(self.after_gate)
        script = "read pid && for name in STOP TERM INT CONT; do kill -$name $pid; done"
        with subprocess.Popen(["sh", "-c", script], stdin=subprocess.PIPE, preexec_fn=os.setpgrp) as leader:
            process = self.start("fetch", site.url, preexec_fn=lambda: os.setpgid(0, leader.pid))
            self.wait_until(lambda: site.active)
            leader.communicate(b"%d\n" % process.pid)
        self.assertIn("to resume", self.finish(process, 3).err)

    def test_a_signal_ends_a_wait_for_input_and_for_output(self):
        site = self.site()
        process = self.start("fetch", "--db", "job.db", stdin=subprocess.PIPE, bufsize=0)
        process.stdin.write(f"{site.url}\n".encode() * 2000)
        process.stdout.read(1)
        process.terminate()
        self.assertEqual(process.wait(60), 3)
        self.assertIn(b"weft fetch - --db job.db", process.stderr.read())

    def check_resumes(self, urls, *options):
        self.fetch(urls, *options)
        self.assertEqual(self.export().column("outcome"), ["ok"] * len(urls))

    def test_a_signal_ends_a_run_whose_messages_nobody_reads(self):
        site = self.site(self.after_gate)
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
        process = self.start("fetch", *site.urls(1), "--timeout", "0", stdout=writer, stderr=writer)
        self.wait_until(lambda: site.requests)
        process.send_signal(signal.SIGTERM)
        self.finish(process, 3)

    def test_a_named_pipe_as_output_waits_for_a_reader_or_a_signal(self):
        os.mkfifo(self.folder / "out")
        command = ["fetch", *self.site().urls(1), "-o", "out"]
        process = self.start(*command)
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
        self.assertIn("to get the results", self.finish(process, 3).err)

        process = self.start(*command)
        record = process.stdout.readline()
        self.assertEqual((self.folder / "out").read_bytes(), record)
        self.finish(process, 0)

    def test_a_closed_pipe(self):
        urls = self.site().urls(1000)
        process = self.start("fetch", self.write(urls), "--db", "job.db")
        process.stdout.close()
        self.assertEqual(process.wait(60), 3)
        self.assertIn(b"Broken pipe", process.stderr.read())
        self.check_resumes(urls)

    def test_a_full_disk_under_the_output(self):
        urls = self.site().urls(100)
        with open("/dev/full", "wb") as full:
            self.assertIn("No space", self.fetch(urls, stdout=full, expect=3).err)
        self.check_resumes(urls)

    def test_a_database_that_cannot_grow(self):
        urls = self.site(lambda request: reply(body=b"x" * 10000)).urls(300)
        run = self.fetch(urls, "--body", limit="-f 1000", expect=3)
        self.assertIn("to resume", run.err)
        stored = [record for record in self.export().records if record["outcome"] != "pending"]
        self.assertEqual(run.records, stored)
        self.check_resumes(urls, "--body")

    def test_a_body_that_cannot_be_saved(self):
        urls = self.site(lambda request: reply(body=b"x" * 2000000)).urls(2)
        run = self.fetch(urls, "--save", "bodies", limit="-f 1000", expect=3)
        self.assertIn("cannot save", run.err)
        self.assertEqual((run.records, list((self.folder / "bodies").iterdir())), ([], []))
        self.check_resumes(urls, "--save", "bodies")


class SameJobAgain(Case):
    def test_a_finished_job_fetches_nothing(self):
        site = self.site()
        self.fetch(site.urls(5))
        run = self.fetch(site.urls(5), "-o", "all.jsonl")
        self.assertIn("already finished", run.err)
        self.assertEqual((run.out, len(site.requests)), ("", 5))
        self.assertEqual((self.folder / "all.jsonl").read_text(), self.export().out)

    def test_a_changed_or_further_list_adds_its_new_rows(self):
        site = self.site()
        a, b, c, d = site.urls(4)
        self.fetch([a, b, a])
        self.assertEqual(self.fetch([c, b, a, a, a]).column("line"), [1, 5])
        self.assertEqual(self.weft("fetch", self.write([d, b], "more.txt"), "--db", "job.db").column("url"), [d])
        self.assertEqual([json.loads(line)["url"] for line in self.export().out.splitlines()], [c, b, a, a, a, d])
        self.assertEqual(len(site.requests), 4)

    def test_equal_rows_keep_their_lines_after_a_reading_that_was_cut_short(self):
        url = self.site().url
        for count in [3, 1, 1, 2]:
            self.fetch([url] * count)
            self.assertEqual(self.export().column("line"), [1, 2, 3])

    def test_retry_runs_only_the_failures_with_the_stored_settings(self):
        site = self.site(lambda request: reply(404 if request.path == "/1" and request.repeat == 1 else 200))
        self.fetch(site.urls(3), "--body", "-X", "put", expect=2)
        self.assertEqual(self.weft("retry", "--db", "job.db").column("body"), ["fine"])
        self.assertEqual([request.method for request in site.requests], ["PUT"] * 4)
        self.assertIn("3 rows: 3 ok", self.weft("status", "--db", "job.db").out)
        self.assertIn("another method", self.fetch(site.urls(3), "-X", "GET", expect=1).err)

    def test_a_running_job_can_be_read_but_not_written(self):
        held, missing = self.site(self.after_gate), self.site(lambda request: reply(404))
        process = self.start("fetch", self.write([held.url, missing.url]), "--db", "job.db")
        process.stdout.readline()
        self.assertEqual(self.export().column("outcome"), ["pending", "broken"])
        self.assertRegex(self.weft("status", "--db", "job.db").out, f"(?s)HTTP 404.*:{held.port}: 0 ok, 1 pending")
        self.assertIn("another weft process", self.weft("work", "--db", "job.db", expect=1).err)
        self.gate.set()
        self.finish(process, 2)

    def check_refused_untouched(self, message):
        before = self.stored_bytes()
        for command in [["fetch", self.site().url], ["work"], ["retry"], ["status"], ["export"]]:
            self.assertIn(message, self.weft(*command, "--db", "job.db", expect=1).err)
        self.assertEqual(self.stored_bytes(), before)

    def test_someone_elses_database(self):
        with closing(sqlite3.connect(self.folder / "job.db")) as db:
            db.execute("CREATE TABLE results (precious)")
        self.check_refused_untouched("not a weft job")

    def test_a_file_that_is_no_database(self):
        self.write(["notes"], "job.db")
        self.check_refused_untouched("not a weft job")

    def test_a_database_of_a_newer_release(self):
        self.fetch([self.site().url])
        with closing(sqlite3.connect(self.folder / "job.db")) as db:
            db.execute("PRAGMA user_version = 3")
        self.check_refused_untouched("newer release")
