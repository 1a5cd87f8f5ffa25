"""Hosts that hang, stay silent, ration or share an address. tests/hosts has the same rules on virtual time."""

import socket
import threading
import time

from harness import Case
from servers import Site, reply


class Neighbours(Case):
    def silent_url(self):
        """One connection fills the backlog, and the kernel then ignores all others."""
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0), backlog=0))
        self.enterContext(socket.create_connection(listener.getsockname()))
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    def test_hanging_hosts_leave_room_for_a_fast_one(self):
        """They could use 48 slots, but get at most half and then one each, in whatever order the hosts connect."""
        hanging, fast = [self.site(self.after_gate) for _ in range(6)], self.site()
        self.start("fetch", self.write([url for site in hanging for url in site.urls(50)] + fast.urls(300)),
                   "--concurrency", "16", "--timeout", "0")
        self.wait_until(lambda: len(fast.requests) == 300)

    def test_a_silent_connection_gives_up_its_slot(self):
        fast = self.site()
        urls = [f"{self.silent_url()}/{n}" for _ in range(3) for n in range(30)] + fast.urls(20)
        self.start("fetch", self.write(urls), "--concurrency", "2", "--timeout", "0", "--connect-timeout", "1h")
        self.wait_until(lambda: len(fast.requests) == 20)

    def test_connecting_has_a_time_out_of_its_own(self):
        run = self.fetch([self.silent_url()], "--timeout", "0", "--connect-timeout", "300ms", "--retries", "0",
                         expect=2)
        self.assertEqual(run.column("error"), ["cannot connect: timed out after 0.3 s"])

    def test_a_row_with_the_wrong_scheme_fails_alone(self):
        site = self.site()
        run = self.fetch([site.url.replace("http", "https")] + site.urls(5), "--per-host", "1", "--retries", "0",
                         expect=2)
        self.assertEqual(run.column("outcome"), ["unverified"] + ["ok"] * 5)

    def test_a_server_that_starts_late_loses_nothing(self):
        with socket.socket() as reserved:
            reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            reserved.bind(("127.0.0.1", 0))
            port = reserved.getsockname()[1]
            process = self.start("fetch", self.write(f"http://127.0.0.1:{port}/{n}" for n in range(100)),
                                 "--retries", "100")
            time.sleep(1)
            self.addCleanup(Site(lambda request: reply(), port).close)
        self.assertEqual(self.finish(process, 0).column("attempts"), [1] * 100)


class Addresses(Case):
    def names(self, site):
        return [f"http://name{n}.test:{site.port}/" for n in range(60)]

    def slowly(self, request):
        time.sleep(0.05)
        return reply()

    def test_names_share_the_limit_of_their_address(self):
        site = self.site(self.slowly)
        self.fetch(self.names(site), "--resolve", f"*:{site.port}:127.0.0.1", "--per-address", "4")
        self.assertLessEqual(site.peak, 4)

    def test_a_long_host_passes_hanging_names_also_if_a_batch_ends_within_it(self):
        site = self.site(lambda request: reply() if request.path.startswith("/fast") else self.after_gate(request))
        hanging = [f"http://name{n}.test:{site.port}/{page}" for n in range(20) for page in range(25)]
        fast = [f"http://fast.test:{site.port}/fast{n}" for n in range(2000)]
        self.start("fetch", self.write(hanging + fast), "--resolve", f"*:{site.port}:127.0.0.1", "--per-address", "16",
                   "--timeout", "0")
        self.wait_until(lambda: "/fast100" in site.counts)

    def test_the_limit_is_not_for_a_proxy(self):
        proxy = self.site(self.after_gate)
        self.start("fetch", self.write(self.names(proxy)), "--proxy", proxy.url, "--per-address", "4")
        self.wait_until(lambda: proxy.active == 60)

    def test_refusals_of_many_names_slow_their_address(self):
        site = self.site(lambda request: reply(429) if site.active > 3 else self.slowly(request))
        self.fetch(self.names(site) + [url + "2" for url in self.names(site)], "--resolve", f"*:{site.port}:127.0.0.1")
        self.assertLess(len(site.requests), 120 + 150)


class Quotas(Case):
    def rationed(self, size, answer):
        """Serves `size` requests a second. `answer` gets what is left, which is negative past the quota."""
        lock, window = threading.Lock(), {"left": 0, "end": 0}

        def serve(request):
            with lock:
                if request.time >= window["end"]:
                    window.update(left=size, end=request.time + 1)
                window["left"] -= 1
                return answer(window["left"])
        return self.site(serve)

    def test_the_last_rows_wait_for_the_quota(self):
        site = self.rationed(20, lambda left: reply(200 if left >= 0 else 429))
        self.assertEqual(self.fetch(site.urls(25), "--retries", "0").column("attempts"), [1] * 25)

    def test_a_403_can_name_a_pause(self):
        site = self.rationed(20, lambda left: reply() if left >= 0 else reply(403, Retry_After=1))
        self.fetch(site.urls(25), "--retries", "0")

    def check_the_quota_is_not_passed(self, headers):
        site = self.rationed(10, lambda left: reply(200 if left >= 0 else 429, **headers(max(left, 0))))
        self.fetch(site.urls(25), "--per-host", "1")
        self.assertEqual(len(site.requests), 25)

    def test_a_reset_in_seconds(self):
        self.check_the_quota_is_not_passed(lambda left: {"RateLimit": f'"default";r={left};t=1'})

    def test_a_reset_as_an_epoch(self):
        self.check_the_quota_is_not_passed(
            lambda left: {"X_RateLimit_Remaining": left, "X_RateLimit_Reset": int(time.time()) + 2})

    def test_a_pause_survives_a_restart(self):
        site = self.site(lambda request: reply(429, Retry_After=200))
        first = self.start("fetch", site.url, "--db", "job.db")
        self.wait_until(lambda: site.requests)
        time.sleep(0.5)
        first.terminate()
        self.finish(first, 3)
        second = self.start("work", "--db", "job.db")
        self.assertIn(b"rests for another", second.stderr.readline())
        time.sleep(0.3)
        self.assertEqual(len(site.requests), 1)


class Refusals(Case):
    def test_a_few_last_503s_use_their_attempts(self):
        site = self.site(lambda request: reply(503 if int(request.path[1:]) >= 100 else 200))
        run = self.fetch(site.urls(120), "--retries", "1", expect=2)
        self.assertEqual(run.column("outcome"), ["ok"] * 100 + ["unverified"] * 20)

    def test_a_url_that_names_pauses_stops_its_host_only_once(self):
        def answer(request):
            if request.path == "/0":
                return reply(503, Retry_After=1 if request.repeat == 1 else 200)
            time.sleep(0.05 if site.counts["/0"] < 2 else 0)
            return reply()
        site = self.site(answer)
        self.start("fetch", self.write(site.urls(200)), "--per-host", "1")
        self.wait_until(lambda: len(site.counts) == 200 and site.counts["/0"] == 2)

    def test_502s_among_503s_do_not_keep_a_host_going(self):
        site = self.site(lambda request: reply(502 + request.number % 2))
        self.fetch(site.urls(2000), "--max-wait", "1s", expect=3)
        self.assertLess(len(site.requests), 1000)

    def test_each_resume_tries_other_rows(self):
        site = self.site(lambda request: reply(503))
        self.fetch(site.urls(3000), "--max-wait", "300ms", expect=3)
        first = len(site.requests)
        self.weft("work", "--db", "job.db", expect=3)
        self.assertNotIn(site.requests[first].path, {request.path for request in site.requests[:first]})

    def test_keep_going_tries_every_row(self):
        site = self.site(lambda request: reply(503))
        self.fetch(site.urls(100), "--max-wait", "300ms", "--keep-going", expect=2)
        self.assertEqual(len(site.counts), 100)

    def test_a_credential_that_is_wrong_from_the_start(self):
        site = self.site(lambda request: reply(401))
        self.assertEqual(self.fetch(site.urls(500), "-H", "Authorization: Bearer old", expect=3).records, [])
        self.assertLess(len(site.requests), 100)
