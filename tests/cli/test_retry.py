"""weft retry fetches what a job lacks, and never repeats a POST unasked."""

import re
import socket
from pathlib import Path

from harness import Case
from servers import HANG_UP, Site, reply

POST = ["-d", "pay=1", "--retries", "0"]


class Posts(Case):
    def retry(self, *options, expect=2):
        return self.weft("retry", "--db", "job.db", *options, expect=expect)

    def later_site(self):
        """The URL of a port that refuses, and a function that starts a site there."""
        taken = socket.socket()
        self.addCleanup(taken.close)
        taken.bind(("127.0.0.1", 0))
        port = taken.getsockname()[1]

        def start():
            taken.close()
            site = Site(lambda request: reply(), port)
            self.addCleanup(site.close)
            return site

        return f"http://127.0.0.1:{port}", start

    def test_one_that_may_have_taken_effect_needs_the_option(self):
        site = self.site(lambda request: reply() if request.repeat > 1 else reply(500) if request.path == "/0" else
                         HANG_UP)
        advice = "POST of 3 rows may have taken effect.*weft retry --db .* --retry-post\n"
        first = self.fetch(site.urls(2) + site.urls(1), *POST, expect=2)
        self.assertRegex(first.err, advice)
        self.assertNotIn("to try the failures again", first.err)
        self.assertRegex(self.retry().err, advice)
        self.assertEqual((self.export().records, len(site.requests)), (first.records, 2))
        self.assertEqual(len(self.retry("--retry-post", expect=0).records), 3)
        self.assertEqual(len(site.requests), 4)

    def test_a_stored_option_is_not_enough(self):
        site = self.site(lambda request: reply(500))
        self.fetch([site.url], *POST, "-X", "PATCH", "--retry-post", expect=2)
        self.assertIn("PATCH of 1 row may", self.retry().err)
        self.assertEqual(len(site.requests), 1)

    def test_a_put_needs_none(self):
        site = self.site(lambda request: reply(500 if request.number == 1 else 200))
        self.assertNotIn("--retry-post", self.fetch([site.url], *POST, "-X", "PUT", expect=2).err)
        self.retry(expect=0)

    def test_one_that_never_left_is_sent_unless_it_was_redirected(self):
        url, start = self.later_site()
        home = self.site(lambda request: reply(303, Location=url + "/done"))
        run = self.fetch([url + "/a", url + "/b", home.url], *POST, expect=2)
        self.assertRegex(run.err, "(?s)to try the failures again.*POST of 1 row may")
        late = start()
        self.assertEqual(self.retry().column("outcome"), ["ok", "ok"])
        self.assertEqual((late.counts, len(home.requests)), ({"/a": 1, "/b": 1}, 1))

    def check_crash(self, *options):
        """The server dies while it works on the second POST, which came over a used connection."""
        def answer(request):
            if request.number == 1:
                return reply()
            site.close()
            return HANG_UP

        site = self.site(answer)
        run = self.fetch(site.urls(2), *POST, "--per-host", "1", *options, expect=2)
        self.assertIn("POST of 1 row may", run.err)
        self.assertEqual(self.retry().records, [])

    def test_a_crash_is_not_taken_for_a_refused_connection(self):
        self.check_crash()

    def test_nor_is_it_after_further_attempts(self):
        self.check_crash("--retry-post", "--retries", "2", "--max-wait", "100ms", "--keep-going")

    def test_a_body_that_cannot_be_saved_does_not_make_the_next_run_send_it_again(self):
        site = self.site(lambda request: reply(body=bytes(2 << 20)))
        run = self.fetch([site.url], *POST, "--save", "bodies", limit="-f 1000", expect=3)
        self.assertIn("cannot save", run.err)
        self.assertIn("may have taken effect", self.weft("work", "--db", "job.db", expect=2).err)
        self.assertEqual(len(site.requests), 1)

    def test_a_stop_does_not_make_the_next_run_send_it_again(self):
        site = self.site(lambda request: reply(303, Location="/done") if request.path == "/0" else
                         self.after_gate(request))
        process = self.start("fetch", *site.urls(3), "--db", "job.db", *POST)
        self.wait_until(lambda: site.active == 3 and "/done" in site.counts)
        process.terminate()
        self.finish(process, 2)
        self.gate.set()
        self.assertIn("may have taken effect", self.weft("fetch", *site.urls(3), "--db", "job.db", expect=2).err)
        self.assertEqual(sorted(each.path for each in site.requests if each.method == "POST"), ["/0", "/1", "/2"])


class LostFiles(Case):
    def setUp(self):
        super().setUp()
        self.host = self.site()
        self.paths = [Path(path) for path in self.fetch(self.host.urls(3), "--save", "files/").column("path")]

    def test_a_file_that_is_gone_is_fetched_again(self):
        self.paths[1].unlink()
        self.assertRegex(self.fetch(self.host.urls(3), "--save", "files", expect=2).err, "1 ok row .* is gone")
        self.assertEqual(self.weft("retry", "--db", "job.db").column("line"), [2])
        self.assertEqual(self.paths[1].read_text(), "fine")
        self.fetch(self.host.urls(3))

    def test_those_of_another_directory_may_be_moved_away(self):
        (self.folder / "files").rename(self.folder / "done")
        self.fetch(self.host.urls(4), "--save", "more")
        self.weft("retry", "--db", "job.db")
        self.assertEqual(len(self.host.requests), 4)


class LackingBodies(Case):
    def follow(self, run):
        """Runs the command that the summary gives."""
        words = re.search("to fetch them.*?: weft (.*)", run.err)[1].split()
        at = words.index("--db")
        words[at + 1:at + (4 if "--job" in words else 2)] = ["job.db"]
        return self.weft(*words)

    def test_save_is_added(self):
        site = self.site(lambda request: reply(204, b"") if request.path == "/0" else reply())
        self.fetch(site.urls(3))
        for _ in range(2):
            run = self.fetch(site.urls(4), "--save", "files", expect=2)
            self.assertRegex(run.err, "2 ok rows .* --save")
        self.assertEqual(self.follow(run).column("line"), [2, 3])
        self.assertEqual([Path(each["path"]).read_text() for each in self.export().records[1:]], ["fine"] * 3)
        self.fetch(site.urls(4))
        self.assertEqual(site.counts, {"/0": 1, "/1": 2, "/2": 2, "/3": 1})

    def test_body_is_added_for_one_run(self):
        site = self.site(lambda request: reply(body=b"x" * int(request.path[1:])))
        self.fetch(site.urls(2))
        self.follow(self.weft("work", "--db", "job.db", "--body", expect=2))
        self.assertEqual(self.export().column("body"), ["", "x"])
        self.weft("work", "--db", "job.db", "--body")

    def test_a_crawl_lacks_only_those_of_its_site(self):
        outside = self.site()
        moves = {"/moved": "/a", "/away": outside.url + "/b"}
        page = f"<a href=/moved></a><a href=/away></a><a href={outside.url}/c></a>".encode()
        site = self.site(lambda request: reply(302, Location=moves[request.path]) if request.path in moves else
                         reply(body=page, Content_Type="text/html"))
        crawl = ["crawl", site.url, "--db", "job.db", "--check-outside", "--no-robots"]
        self.weft(*crawl)
        run = self.weft(*crawl, "--save", "files", expect=2)
        self.assertIn("3 ok rows", run.err)
        self.follow(run)
        self.assertEqual({each["url"] for each in self.export().records if "path" in each},
                         {site.url + path for path in ["/", "/moved", "/a"]})
        self.assertEqual(outside.counts, {"/b": 1, "/c": 1})

    def test_a_post_is_not_sent_again_for_its_body(self):
        site = self.site()
        self.fetch([site.url], *POST)
        self.assertIn("--retry-post", self.fetch([site.url], "--body", expect=2).err)
        self.weft("retry", "--db", "job.db", expect=2)
        self.assertEqual(len(site.requests), 1)
        self.assertEqual(self.weft("retry", "--db", "job.db", "--retry-post").column("body"), ["fine"])
