"""Several workers on one job, without faults: shares, and the limits that hold across them."""

import signal
import subprocess
import threading
import time

from cluster import PostgresCase, Relay, senders
from servers import reply


class Shares(PostgresCase):
    def test_late_workers_get_their_share_and_nothing_is_fetched_twice(self):
        sites = [self.site(self.ever_slower) for _ in range(6)]
        urls = [url for site in sites for url in site.urls(400)]
        self.begin("fetch", self.write(urls), "--per-host", "2")
        self.wait_until(lambda: all(site.peak >= 2 for site in sites))
        self.worker("b", "work", "-o", "all.jsonl")
        self.worker("c")
        self.wait_until(lambda: self.ask_workers("array_agg(held)") == "{2,2,2}" and len(senders(sites)) == 3)
        self.gate.set()
        for worker in self.workers:
            worker.finish()
        self.assertEqual((self.folder / "all.jsonl").read_text(), self.check_one_result_each(urls).out)
        self.assertEqual([(len(site.requests), site.peak) for site in sites], [(400, 2)] * 6)
        sent_by = {site.url + sent.path: sent.headers["user-agent"] for site in sites for sent in site.requests}
        for worker in self.workers:
            self.assertEqual({sent_by[record["url"]] for record in worker.printed()}, {worker.name})

    def test_a_worker_leases_only_a_few_hosts_for_each_slot(self):
        sites = [self.site(self.after_gate) for _ in range(40)]
        first = self.begin("fetch", self.write(url for site in sites for url in site.urls(9)),
                           "--concurrency", "4", "--per-host", "2")
        self.wait_until(lambda: sum(site.active for site in sites) == 4)
        time.sleep(0.3)
        self.assertLessEqual(int(self.ask_workers("held")), 20)
        self.gate.set()
        first.finish()

    def test_workers_wait_for_a_list_that_is_still_being_read(self):
        urls = self.site().urls(2)
        first = self.begin("fetch", "-H", "X-Key: hush", stdin=subprocess.PIPE, bufsize=0)
        self.assertIn("X-Key", self.weft("work", "--db", "job.db", expect=1).err)
        second = self.worker("b", "work", "-H", "X-Key: hush")
        self.wait_for_workers(2)
        for count, url in enumerate(urls, 1):
            first.process.stdin.write(f"{url}\n".encode())
            self.wait_until(lambda: len(first.printed() + second.printed()) == count)
            time.sleep(0.2)
            self.assertIsNone(second.process.poll())
        first.finish()
        second.finish()
        self.check_one_result_each(urls)

    def test_a_worker_that_got_nothing_to_do_has_not_found_the_job_finished(self):
        site = self.site(self.after_gate)
        first = self.begin("fetch", site.url)
        self.wait_until(lambda: site.requests)
        second = self.worker("b")
        self.wait_for_workers(2)
        self.gate.set()
        first.finish()
        self.assertIn("1 row: 1 ok; 0 in this run", second.finish())
        self.assertIn("already finished", self.worker("c").finish())

    def test_the_same_command_on_several_machines_at_once(self):
        sites = [self.site() for _ in range(3)]
        urls = [url for site in sites for url in site.urls(100)] * 15
        name = self.write(urls)
        for worker in [self.worker(each, "fetch", name) for each in "abc"]:
            worker.finish()
        self.check_one_result_each(urls)
        self.assertEqual([len(site.requests) for site in sites], [100] * 3)

    def test_a_reader_that_arrives_as_a_worker_ends(self):
        has_begun, is_ending = threading.Event(), threading.Event()
        relay, site, statements = Relay(self), self.site(lambda request: has_begun.wait() and reply()), [b""]

        def delay_the_last_count(data):
            if b"weft.tally" in data and b"weft.look" in statements[-1] and has_begun.is_set() and first.printed():
                is_ending.set()
                self.gate.wait()
            if b"weft.renew" not in data:
                statements.append(data)

        relay.on_request = delay_the_last_count
        first = self.begin("fetch", site.url, url=relay.url)
        has_begun.set()
        self.wait_until(is_ending.is_set)
        late = self.worker("b", "fetch", stdin=subprocess.PIPE)
        self.wait_until(lambda: self.ask_workers("count(pass)") == "1")
        count = len(statements)
        self.gate.set()
        self.wait_until(lambda: len(statements) > count + 1)
        late.finish()
        self.assertIn("1 row: 1 ok", first.finish())

    def test_a_crawl(self):
        def page(request):
            if request.path == "/robots.txt":
                return reply(body=b"User-agent: *\nDisallow: /9$\n")
            self.gate.wait()
            n = int(request.path[1:])
            links = "".join(f"<a href={site.url}/{k}>" for site in sites for k in (2 * n, 2 * n + 1) if k < 64)
            return reply(body=links.encode(), Content_Type="text/html")

        sites = [self.site(page) for _ in range(3)]
        self.begin("crawl", *(f"{site.url}/1" for site in sites))
        self.worker("b")
        self.worker("c")
        self.wait_for_workers(3)
        self.gate.set()
        for worker in self.workers:
            worker.finish()
        reached = [n for n in range(1, 64) if not f"{n:b}".startswith("1001")]
        for site in sites:
            self.assertEqual(site.counts, {"/robots.txt": 1} | {f"/{n}": 1 for n in reached})
        self.assertEqual(sum(len(worker.printed()) for worker in self.workers), 3 * len(reached) + 3)


class Limits(PostgresCase):
    def feed_three(self, urls, *options):
        """The list arrives once all three have joined. Returns when that was."""
        first = self.begin("fetch", *options, stdin=subprocess.PIPE, bufsize=0)
        for name in "bc":
            self.worker(name, "work", *options)
        self.wait_for_workers(3)
        fed = time.monotonic()
        first.process.stdin.write("".join(f"{url}\n" for url in urls).encode())
        return fed

    def test_the_jobs_rate_holds_across_workers(self):
        sites = [self.site() for _ in range(6)]
        fed = self.feed_three([url for site in sites for url in site.urls(15)], "--rate", "60/s")
        for worker in self.workers:
            worker.finish()
        self.assertGreater(len(senders(sites)), 1)
        self.assertGreater(max(site.requests[-1].time for site in sites) - fed, (90 - 3) / 60)

    def test_a_redirect_obeys_the_limits_of_a_host_that_another_worker_holds(self):
        target = self.site(lambda request: time.sleep(0.01) or reply(500 if request.path == "/moved/0" else 200))
        sources = [self.site(lambda request: reply(303, Location=f"{target.url}/moved{request.path}")) for _ in "1234"]
        urls = [url for site in [target, *sources] for url in site.urls(10)]
        self.feed_three(urls, "--per-host", "1", "--retries", "1", "-H", "X-Key: hush")
        for worker in self.workers:
            worker.finish(2)
        self.assertGreater(len(senders(sources)), 1)
        self.assertEqual(target.peak, 1)
        self.assertEqual([len(site.requests) for site in [target, *sources]], [10 + 40 + 4] + [10] * 4)
        self.assertEqual({"x-key" in sent.headers for sent in target.requests if "moved" in sent.path}, {False})
        self.assertEqual([(record["final_url"], record["attempts"]) for record in self.export().records[10:12]],
                         [(f"{target.url}/moved/0", 2), (f"{target.url}/moved/1", 1)])

    def test_a_host_does_not_run_far_ahead_of_the_one_that_it_redirects_to(self):
        target = self.site(lambda request: self.after_gate(request) and reply(429, Retry_After=86400))
        source = self.site(lambda request: reply(302, Location=target.url + request.path))
        first = self.begin("fetch", self.write(source.urls(4000)))
        self.wait_until(lambda: len(source.requests) >= 1024)
        self.gate.set()
        self.assertIn("4000 pending", first.finish(3))
        self.assertLess(len(source.requests), 3000)


class HandOvers(PostgresCase):
    def stop_after(self, site, count, *arguments):
        """Worker a sends `count` requests, and then leaves the rest to b."""
        held = self.site(self.after_gate)
        first = self.begin("fetch", *arguments, held.url)
        self.wait_until(lambda: len(site.requests) >= count)
        second = self.worker("b")
        self.wait_for_workers(2)
        first.process.send_signal(signal.SIGTERM)
        self.gate.set()
        return second

    def test_a_hosts_rate(self):
        site = self.site()
        started = time.monotonic()
        self.stop_after(site, 1, *site.urls(2), "--rate-per-host", "40/m").finish()
        self.assertGreater(site.requests[1].time - started, 1.5)

    def test_retry_after_outlives_a_killed_worker(self):
        site = self.site(lambda request: reply(429, Retry_After=2) if request.number == 1 else reply())
        first = self.begin("fetch", *site.urls(3), "--per-host", "1", "--lease", "1s")
        paused = f"SELECT 1 FROM weft.hosts WHERE name = '127.0.0.1:{site.port}' AND not_before > now()"
        self.wait_until(lambda: self.ask(paused) or len(site.requests) > 1)
        first.process.kill()
        self.worker("b").finish()
        self.assertGreater(site.requests[1].time - site.requests[0].time, 2)

    def test_retry_after_that_comes_during_a_stop(self):
        def answer(request):
            self.gate.wait()
            if request.number > 1:
                return reply()
            first.process.terminate()
            return reply(429, Retry_After=2)

        site = self.site(answer)
        first = self.begin("fetch", *site.urls(2), "--per-host", "1")
        self.gate.set()
        first.finish(3)
        self.worker("b").finish()
        self.assertGreater(site.requests[1].time - site.requests[0].time, 2)

    def test_crawl_delay_that_is_learnt_just_before_a_stop(self):
        def answer(request):
            self.gate.wait()
            if request.number == 2:
                first.process.terminate()
                self.wait_until(lambda: "stopping" in first.err.read_text())
            return reply(body=b"User-agent: *\nCrawl-delay: 1.5\n")

        site = self.site(answer)
        first = self.begin("crawl", *site.urls(2), "--per-host", "1")
        learnt = time.monotonic()
        self.gate.set()
        first.finish(3)
        self.worker("b").finish()
        self.assertGreater(site.requests[2].time - learnt, 1.5)

    def test_a_long_rest_is_explained(self):
        site = self.site()
        first = self.begin("fetch", *site.urls(2), "--rate-per-host", "1/h")
        self.wait_until(first.printed)
        first.process.terminate()
        self.assertNotIn("rests for", first.finish(3))
        second = self.worker("b")
        self.wait_until(lambda: "rests for" in second.err.read_text())
        self.assertRegex(second.err.read_text(), rf"127.0.0.1:{site.port} rests for another 3[56]\d\d s")
        self.assertEqual(len(site.requests), 1)

    def test_attempts_are_counted_on(self):
        site = self.site(lambda request: reply(500))
        self.stop_after(site, 1, site.url, "--retries", "2").finish(2)
        self.assertEqual((self.export().column("attempts")[0], len(site.requests)), (3, 3))

    def test_a_host_that_one_worker_sets_aside_is_left_by_all(self):
        spent, slow = self.site(lambda request: reply(429, Retry_After=86400)), self.site(self.after_gate)
        first = self.begin("fetch", *spent.urls(5), slow.url, "--per-host", "1")
        self.wait_until(lambda: spent.requests)
        second = self.worker("b")
        self.wait_for_workers(2)
        self.gate.set()
        for worker in [first, second]:
            self.assertIn("rows are pending for 1 host", worker.finish(3))
        self.assertEqual(len(spent.requests), 1)
