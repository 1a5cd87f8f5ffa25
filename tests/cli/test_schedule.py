"""Limits, retries, and hosts that throttle or die."""

import socket
import time
from email.utils import formatdate

from harness import Case
from servers import HANG_UP, reply


def slowly(request):
    time.sleep(0.02)
    return reply()


class Limits(Case):
    def test_a_host_gets_its_limit_and_holds_up_no_other(self):
        slow, fast = self.site(self.after_gate), self.site()
        self.start("fetch", self.write(slow.urls(20000) + fast.urls(100)), "--per-host", "3", "--concurrency", "5")
        self.wait_until(lambda: len(fast.requests) == 100 and len(slow.requests) >= 3)
        self.assertEqual(len(slow.requests), 3)

    def test_the_job_has_a_limit(self):
        site = self.site(slowly)
        self.fetch(site.urls(30), "--concurrency", "2")
        self.assertLessEqual(site.peak, 2)

    def test_rates_count_retries_and_redirects(self):
        site = self.site(lambda request: reply(302, Location=request.path + "x") if len(request.path) < 4 else
                         reply(500 if request.repeat == 1 else 200))
        started = time.monotonic()
        self.fetch(site.urls(10), "--rate-per-host", "1200/m")
        self.assertEqual(len(site.requests), 40)
        self.assertGreaterEqual(time.monotonic() - started, 39 / 20)

    def test_the_jobs_rate_spans_hosts(self):
        started = time.monotonic()
        self.fetch(self.site().urls(10) + self.site().urls(10), "--rate", "20/s")
        self.assertGreaterEqual(time.monotonic() - started, 19 / 20)

    def test_redirects_pass_the_limit_of_their_target(self):
        target = self.site(slowly)
        sources = [self.site(lambda request: reply(301, Location=target.url + request.path)) for _ in range(4)]
        self.fetch([url for site in sources for url in site.urls(8)], "--per-host", "2")
        self.assertEqual(len(target.requests), 32)
        self.assertLessEqual(target.peak, 2)

    def test_more_hosts_than_are_leased_at_once(self):
        site = self.site()
        urls = [f"http://host{n}.test:{site.port}/{page}" for page in range(2) for n in range(150)]
        run = self.fetch(urls, "--concurrency", "4", "--resolve", f"*:{site.port}:127.0.0.1")
        self.assertEqual((run.column("url"), len(site.requests)), (urls, 300))

    def test_few_descriptors_lower_the_concurrency_and_blame_no_url(self):
        urls = [url for _ in range(20) for url in self.site(slowly).urls(10)]
        run = self.fetch(urls, "--retries", "0", "--save", "bodies", limit="-n 48")
        self.assertIn("lowering the concurrency", run.err)
        self.assertEqual(run.column("attempts"), [1] * 200)


class Retries(Case):
    def test_failures_that_may_pass_are_retried(self):
        first = {"/500": reply(500), "/408": reply(408), "/short": [reply()[:-2], HANG_UP], "/reset": HANG_UP}
        sites = [self.site(lambda request: first[request.path] if request.number == 1 else reply()) for _ in first]
        run = self.fetch(site.url + path for site, path in zip(sites, first))
        self.assertEqual(run.column("attempts"), [2] * 4)
        self.assertGreaterEqual(min(site.requests[1].time - site.requests[0].time for site in sites), 0.2)

    def test_the_job_ends_when_everything_fails(self):
        site = self.site(lambda request: reply(500))
        run = self.fetch(site.urls(100), "--retries", "1", "--per-host", "50", expect=2)
        self.assertEqual((run.column("attempts"), len(site.requests)), ([2] * 100, 200))

    def test_statuses_can_be_set(self):
        site = self.site(lambda request: reply(int(request.path[1:])))
        run = self.fetch([f"{site.url}/{status}" for status in [403, 404, 500]],
                         "--accept", "403,999", "--retry-on", "400-404", "--retries", "1", expect=2)
        self.assertEqual(run.column("outcome"), ["ok", "broken", "unverified"])
        self.assertEqual(site.counts, {"/403": 1, "/404": 2, "/500": 1})

    def test_a_post_is_retried_only_on_request(self):
        answers = {"/0": reply(), "/1": HANG_UP, "/2": reply(500), "/3": reply(429)}
        site = self.site(lambda request: answers[request.path] if request.repeat < 3 else reply())
        self.fetch(site.urls(4), "-d", "a=1", "--per-host", "1", expect=2)
        self.assertEqual([(each.method, each.body, each.repeat) for each in site.requests], [("POST", b"a=1", 1)] * 4)
        self.weft("retry", "--db", "job.db", "--retry-post")

    def test_a_dead_host_is_given_up(self):
        dead = self.refusing_url()
        run = self.fetch([f"{dead}/{n}" for n in range(20000)] + [self.site().url], expect=2)
        self.assertEqual(run.column("outcome"), ["unverified"] * 20000 + ["ok"])
        self.assertEqual(max(run.column("attempts")), 4)
        self.assertLess(sum(run.column("attempts")), 1000)
        self.assertIn("gave up", run.records[-2]["error"])


class SilentHost(Case):
    def test_a_host_whose_connections_time_out_is_given_up(self):
        with socket.create_server(("127.0.0.1", 0)) as never_accepting:
            url = f"https://127.0.0.1:{never_accepting.getsockname()[1]}"
            run = self.fetch([f"{url}/{n}" for n in range(1000)], "--timeout", "3s", expect=2)
        self.assertEqual(run.column("outcome"), ["unverified"] * 1000)
        self.assertLess(sum(run.column("attempts")), 30)


class Throttling(Case):
    def check_pause(self, refusal):
        paused, other = self.site(lambda request: refusal() if request.number == 1 else reply()), self.site()
        run = self.fetch(paused.urls(5) + other.urls(5), "--per-host", "1", "--retries", "0")
        self.assertGreaterEqual(paused.requests[1].time - paused.requests[0].time, 1)
        self.assertEqual(run.column("attempts"), [1] * 10)

    def test_retry_after_in_seconds(self):
        self.check_pause(lambda: reply(429, Retry_After=1))

    def test_retry_after_as_a_date_on_a_wrong_clock(self):
        self.check_pause(lambda: reply(503, Date=formatdate(1e9, usegmt=True),
                                       Retry_After=formatdate(1e9 + 1, usegmt=True)))

    def test_a_pause_holds_only_its_host(self):
        paused, other = self.site(lambda request: reply(429, Retry_After=200)), self.site()
        self.start("fetch", self.write(paused.urls(500) + other.urls(50)), "--concurrency", "1")
        self.wait_until(lambda: len(other.requests) == 50)
        self.assertEqual(len(paused.requests), 1)

    def test_a_url_that_is_always_refused_uses_its_attempts(self):
        site = self.site(lambda request: reply(429 if request.path == "/5" else 200))
        # With several at once, the others could all begin before the refusal comes, which a spent quota explains too.
        run = self.fetch(site.urls(50), "--retries", "1", "--per-host", "1", expect=2)
        self.assertEqual(run.column("outcome"), ["ok"] * 5 + ["unverified"] + ["ok"] * 44)

    def test_half_of_the_urls_are_always_refused(self):
        site = self.site(lambda request: reply(503 if int(request.path[1:]) % 2 else 200))
        run = self.fetch(site.urls(200), "--retries", "0", expect=2)
        self.assertEqual(run.column("outcome"), ["ok", "unverified"] * 100)
        self.assertEqual(len(site.counts), 200)

    def test_good_urls_are_found_behind_many_that_are_always_refused(self):
        site = self.site(lambda request: reply(503 if int(request.path[1:]) < 1000 else 200))
        self.start("fetch", self.write(site.urls(3000)))
        self.wait_until(lambda: any(int(each.path[1:]) >= 1000 for each in site.requests))
        self.assertLess(len(site.requests), 1000)

    def test_a_host_that_refuses_every_url_at_first(self):
        site = self.site(lambda request: reply(503 if request.repeat <= 2 else 200))
        self.assertEqual(self.fetch(site.urls(40)).column("attempts"), [1] * 40)

    def test_a_host_that_never_serves_keeps_its_rows(self):
        site = self.site(lambda request: reply(503))
        run = self.fetch(site.urls(500), "--max-wait", "1s", expect=3)
        self.assertEqual(run.records, [])
        self.assertNotIn("credential", run.err)
        self.assertLess(len(site.requests), 250)


class PendingRows(Case):
    def check_rows_stay_pending(self, refusal, message, *options):
        site = self.site(lambda request: reply() if request.number <= 30 or self.gate.is_set() else refusal)
        urls = site.urls(1000) + self.site().urls(20)
        run = self.fetch(urls, *options, expect=3)
        self.assertRegex(run.err, f"(?s){site.port} .*{message}.*weft work --db job.db")
        self.assertEqual(run.column("outcome"), ["ok"] * 50)
        self.assertLess(len(site.requests), 300)
        self.assertEqual(self.weft("work", "--db", "job.db", expect=3).records, [])
        self.gate.set()
        self.assertEqual(self.weft("work", "--db", "job.db").column("outcome"), ["ok"] * 970)

    def test_an_expired_token(self):
        self.check_rows_stay_pending(reply(401), "401")

    def test_a_wait_past_the_cap(self):
        self.check_rows_stay_pending(reply(429, Retry_After=86400), "86400")

    def test_a_quota_that_names_no_time(self):
        self.check_rows_stay_pending(reply(429), "--max-wait", "--max-wait", "500ms")

    def test_pages_that_need_a_login_are_no_expiry(self):
        site = self.site(lambda request: reply(401) if int(request.path[1:]) % 2 else slowly(request))
        self.assertEqual(self.fetch(site.urls(200), expect=2).column("outcome"), ["ok", "unverified"] * 100)

    def test_a_host_that_never_answered_is_no_expiry(self):
        site = self.site(lambda request: reply(401))
        self.assertEqual(self.fetch(site.urls(50), expect=2).column("outcome"), ["unverified"] * 50)

    def test_keep_going_leaves_nothing_pending(self):
        denying = self.site(lambda request: reply(200 if request.number < 5 else 401))
        spent = self.site(lambda request: reply(429, Retry_After=86400))
        run = self.fetch(denying.urls(100) + spent.urls(100), "--keep-going", expect=2)
        self.assertEqual(run.column("outcome").count("unverified"), 196)
