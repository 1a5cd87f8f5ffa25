"""Three workers, and something goes wrong. Every row must end with exactly one result."""

import random
import signal
import subprocess
import time

from cluster import PostgresCase, Relay, senders


class Trio:
    def start_three(self, lease="1s", **options_of_c):
        """Returns once each is at work. Answers are slow until the gate opens."""
        self.sites = [self.site(self.ever_slower) for _ in range(3)]
        self.urls = [url for site in self.sites for url in site.urls(250)]
        self.begin("fetch", self.write(self.urls), "--per-host", "1", "--lease", lease)
        self.worker("b")
        self.c = self.worker("c", **options_of_c)
        self.wait_until(lambda: len(senders(self.sites)) == 3)

    def sent_by_c(self):
        return sum(request.headers["user-agent"] == "c" for site in self.sites for request in list(site.requests))

    def finish_without_c(self):
        self.gate.set()
        for worker in self.workers[:2]:
            worker.finish()

    def finish_all(self):
        self.finish_without_c()
        return self.c.finish()


class LostWorkers(Trio, PostgresCase):
    def test_killed(self):
        self.start_three()
        self.c.process.kill()
        self.finish_without_c()
        self.check_one_result_each(self.urls, all_printed=False)

    def test_frozen(self):
        self.start_three()
        self.c.process.send_signal(signal.SIGSTOP)
        self.finish_without_c()
        sent, job = self.sent_by_c(), self.export()
        self.c.process.send_signal(signal.SIGCONT)
        self.c.finish()
        self.assertLessEqual(self.sent_by_c(), sent + 3)  # one to each host may have been on its way out
        self.assertEqual(self.check_one_result_each(self.urls), job)

    def test_cut_off(self):
        relay = Relay(self)
        self.start_three(url=relay.url)
        relay.passing.clear()
        self.finish_without_c()
        for site in self.sites:
            names = [request.headers["user-agent"] for request in site.requests]
            self.assertNotEqual(names[-1], "c")
        sent, job = self.sent_by_c(), self.export()
        relay.restore()
        self.assertIn("leases ran out", self.c.finish())
        self.assertEqual(self.sent_by_c(), sent)
        self.assertEqual(self.check_one_result_each(self.urls), job)

    def test_stuck_behind_a_full_pipe(self):
        self.start_three(stdout=subprocess.PIPE, pipesize=4096)
        self.finish_without_c()
        self.c.out.write_bytes(self.c.process.stdout.read())
        self.c.finish()
        self.check_one_result_each(self.urls)


class LostConnections(Trio, PostgresCase):
    def test_a_worker_that_is_cut_off_stops_sending_and_can_be_stopped(self):
        relay, site = Relay(self), self.site()
        first = self.begin("fetch", self.write(site.urls(1000)), "--per-host", "200", "--rate", "50/s",
                           "--lease", "500ms", url=relay.url)
        self.wait_until(lambda: site.requests)
        relay.passing.clear()
        time.sleep(1)
        sent = len(site.requests)
        time.sleep(0.3)
        first.process.terminate()
        self.assertRegex(first.finish(3), "(?s)does not answer.*to resume")
        self.assertEqual(len(site.requests), sent)

    def test_lost_answers(self):
        relay = Relay(self)
        relay.doomed = b"weft.look"
        self.start_three("10s", url=relay.url)
        for count, statement in enumerate([b'"results"', b"weft.produced", b"weft.renew"], 2):
            relay.doomed = statement
            self.wait_until(lambda: relay.losses == count)
        self.finish_all()
        self.check_one_result_each(self.urls)
        self.assertEqual([len(site.requests) for site in self.sites], [250] * 3)

    def test_the_same_command_finishes_after_kills(self):
        sites = [self.site() for _ in range(3)]
        urls = [url for site in sites for url in site.urls(200)] * 10
        command = ["fetch", self.write(urls), "--lease", "500ms"]
        moments = random.Random(7)
        self.env["PGAPPNAME"] = self.job
        for number in range(4):
            worker = self.worker(f"w{number}", *command, "--rate", "500/s")
            time.sleep(moments.random() * 0.4)
            worker.process.kill()
            worker.process.wait()
        # The server may still run a dead worker's last batch. One that began a reading would leave the list unread.
        self.wait_until(lambda: not self.ask(f"SELECT 1 FROM pg_stat_activity WHERE application_name = '{self.job}'"))
        self.worker("last", *command).finish()
        self.check_one_result_each(urls, all_printed=False)


class Restarts(Trio, PostgresCase):
    def test_a_crash_between_a_commit_and_its_answer(self):
        relay = Relay(self)
        self.start_three(url=relay.url)
        relay.on_loss = self.server.stop
        relay.doomed = b'"results"'
        try:
            self.wait_until(lambda: relay.losses)
            self.wait_until(lambda: all("waiting for the database" in each.err.read_text() for each in self.workers))
            time.sleep(1)
        finally:
            self.server.start()
        self.assertIn("the database is back", self.finish_all())
        self.check_one_result_each(self.urls)
