"""Trouble of our own: no network, no DNS, a resolver that is overloaded, and a process that was stopped."""

import signal
import time

from harness import Case
from servers import HANG_UP, NameServer, Site, reply


class Outage(Case):
    def wait_for_message(self, process, text):
        for line in process.stderr:
            if text in line.decode():
                return
        self.fail(f"it ended without saying {text!r}")

    def answered_once(self, *options):
        """A job whose only host has answered, and is now out of reach."""
        site = Site(lambda request: reply())
        self.fetch([site.url + "/earlier"], *options)
        site.close()
        return site


class Network(Outage):
    def test_no_row_is_spent_while_it_is_down(self):
        gone = self.answered_once("--retries", "0")
        process = self.start("fetch", self.write(gone.urls(50)), "--db", "job.db")
        self.wait_for_message(process, "the network seems to be down")
        back = Site(lambda request: reply(), gone.port)
        self.addCleanup(back.close)
        self.assertEqual(self.finish(process, 0).column("attempts"), [1] * 50)
        self.assertEqual(len(back.requests), 50, "a probe is no request")

    def test_the_wait_ends_with_the_rows_pending(self):
        gone = self.answered_once("--max-wait", "1s")
        run = self.fetch(gone.urls(5) + [self.refusing_url()], expect=3)
        self.assertEqual(run.records, [])
        self.assertIn("--keep-going", run.err)
        self.assertEqual(len(self.weft("work", "--db", "job.db", "--keep-going", expect=2).records), 6)

    def test_a_dead_tail_is_no_outage(self):
        run = self.fetch(self.site().urls(5) + [self.refusing_url() for _ in range(5)], "--retries", "0", expect=2)
        self.assertNotIn("seems to be down", run.err)

    def test_a_stopped_process_blames_no_url(self):
        site = self.site(lambda request: reply() if request.repeat > 1 else self.after_gate(request) and HANG_UP)
        process = self.start("fetch", self.write(site.urls(1)), "--retries", "0", "--timeout", "0")
        self.wait_until(lambda: site.requests)
        process.send_signal(signal.SIGSTOP)
        time.sleep(2.5)
        self.gate.set()
        process.send_signal(signal.SIGCONT)
        self.assertEqual(self.finish(process, 0).column("attempts"), [1])


class Names(Outage):
    def setUp(self):
        super().setUp()
        self.dns, self.port = NameServer(), self.site().port

    def urls(self, count):
        return [f"http://good{n}.test:{self.port}/" for n in range(count)]

    def test_no_row_is_spent_while_the_dns_is_down(self):
        self.fetch(self.urls(1), "--dns-servers", self.dns.address, "--retries", "0")
        self.dns.fails = lambda: True
        process = self.start("fetch", self.write(self.urls(20)), "--db", "job.db")
        self.wait_for_message(process, "the DNS seems to be down")
        self.dns.fails = lambda: False
        self.assertEqual(self.finish(process, 0).column("attempts"), [1] * 19)

    def test_a_resolver_is_asked_at_its_pace(self):
        answered = []

        def is_over_its_rate():
            now = time.monotonic()
            is_over = len(answered) >= 200 and now - answered[-200] < 1
            answered.extend([] if is_over else [now])
            return is_over
        self.dns.fails = is_over_its_rate
        self.fetch(self.urls(300), "--dns-servers", self.dns.address)
