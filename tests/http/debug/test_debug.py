"""The diagnostics of watched.cpp, as clients and a browser see them."""

import contextlib
import html
import http.client
import json
import os
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from browser import needs_chromium, rendered
from pprof import Profile, source_of

NAME = '<img src=x onerror=alert(1)> "&\ufffd'
WAITERS = 50
SOURCE = Path(__file__).with_name("watched.cpp")


class Case(unittest.TestCase):
    is_stopping = False

    def start(self, address="127.0.0.1:0"):
        self.program = subprocess.Popen([os.environ["WATCHED"], address, str(WAITERS)], text=True,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(self.stop, self.program)
        self.address = self.program.stdout.readline().strip()

    def stop(self, program):
        if not self.is_stopping:
            program.terminate()
        self.assertEqual((program.communicate(timeout=120), program.returncode), (("", ""), 0))

    def setUp(self):
        self.start()

    def send(self, path, method="GET", **headers):
        connection = http.client.HTTPConnection(self.address, timeout=120)
        self.addCleanup(connection.close)
        connection.request(method, path, headers={name.replace("_", "-"): value for name, value in headers.items()})
        return connection

    def status(self, *arguments, **headers):
        with contextlib.closing(self.send(*arguments, **headers)) as connection:
            return connection.getresponse().status

    def body(self, connection):
        response = connection.getresponse()
        self.assertEqual(response.status, 200)
        return response.read()

    def get(self, path):
        return self.body(self.send(f"/debug/{path}"))

    def until(self, attempt):
        give_up = time.monotonic() + 50
        while not (result := attempt()):
            self.assertLess(time.monotonic(), give_up)
            time.sleep(0.02)
        return result

    def long_wait(self):
        return self.until(lambda: next((each for each in json.loads(self.get("longest-waits"))
                                        if each["task"] == "stand_in_line()" and each["count"] == WAITERS), None))


class Routes(Case):
    def test_snapshots(self):
        wait = self.long_wait()
        self.assertEqual((wait["name"], wait["stack"][-1]), (NAME, "stand_in_line()"))
        self.assertGreaterEqual(wait["milliseconds"], 100)
        self.assertIn(f"{WAITERS} fibers wait on the wait group gate", wait["summary"])
        self.assertIn(wait["summary"], self.get("dump").decode())
        self.assertRegex(self.get("metrics").decode(), r"(?m)^weft_procs \d+$")

        profile = Profile(self.get("fibers"))
        [line] = profile.within("stand_in_line")
        self.assertEqual(line.values, [WAITERS])
        self.assertIn("// the long wait", source_of(line.frames[-1], SOURCE))
        [receiver] = self.until(lambda: [each for each in Profile(self.get("fibers")).within("weft_chan_recv")
                                         if each.label == "waiting"])
        self.assertRegex(receiver.frames[-1].function, r"^main::(\{lambda|\$_)")
        self.assertIn(f"task {receiver.frames[-1].function}", self.get("dump").decode())
        self.assertIn("// through the wrapper", source_of(receiver.frames[1], SOURCE))
        self.assertRegex(profile.build_ids[0], "^([0-9a-f]{2})+$")

    def test_paths_and_bad_input(self):
        self.assertEqual(self.send("/debug?a=/b").getresponse().getheader("Location"), "./debug/")
        for path in ("/", "/metrics", "/debugger", "/debug/other", "/debug/dump/"):
            self.assertEqual(self.status(path), 404, path)
        self.assertEqual(self.status("/debug/trace", "POST"), 405)
        for seconds in ("", "0", "-1", "1s", "nan", "1e1", ".", "1.2.3", "300.001", "9" * 40):
            self.assertEqual(self.status(f"/debug/waits?seconds={seconds}"), 400, seconds)
        self.assertEqual(self.status("/debug/trace?seconds=61"), 400)

    def test_strangers_are_refused(self):
        for path in ("/debug/", "/debug/dump"):
            self.assertEqual(self.status(path, Host="rebound.test:80"), 403)
            self.assertEqual(self.status(path, X_Forwarded_For="192.0.2.1"), 403)
            self.assertEqual(self.status(path, Host="localhost:80", Sec_Fetch_Site="none"), 200)
        self.assertEqual(self.status("/debug/trace", Sec_Fetch_Site="cross-site"), 403)
        self.assertEqual(self.status("/debug/", Sec_Fetch_Site="cross-site"), 200)

    def test_unix_socket(self):
        with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as client:
            self.start(f"unix:{folder}/socket")
            client.connect(f"{folder}/socket")
            client.sendall(b"GET /debug/metrics HTTP/1.0\r\n\r\n")
            with client.makefile() as reply:
                self.assertIn("\nweft_procs ", reply.read())


class Recordings(Case):
    def begin_long_trace(self):
        connection = self.send("/debug/trace?seconds=60")
        self.until(lambda: any(each.frames[0].function == "weft_sleep"
                               for each in Profile(self.get("fibers")).within("weft__debug_capture")))
        return connection

    def test_both_kinds_at_once_outlast_the_request_timeout(self):
        self.long_wait()
        waits, trace = self.send("/debug/waits?seconds=0.2"), self.send("/debug/trace?seconds=.2")
        profile = Profile(self.body(waits))
        self.assertGreaterEqual(profile.duration, 200_000_000)
        self.assertEqual(profile.totals("stand_in_line"), [WAITERS, WAITERS * profile.duration])
        self.assertIn("X", {event["ph"] for event in json.loads(self.body(trace))["traceEvents"]})

    def test_a_second_client_is_refused_until_the_first_goes(self):
        first = self.begin_long_trace()
        self.assertEqual(self.status("/debug/trace?seconds=0.01"), 409)
        self.assertIn(b"unfinished tasks", self.get("dump"))
        first.close()
        self.until(lambda: self.status("/debug/trace?seconds=0.01") == 200)

    def test_a_shutdown_delivers_what_there_is(self):
        began = time.monotonic()
        connection = self.begin_long_trace()
        self.is_stopping = True
        self.program.terminate()
        self.assertIn("traceEvents", json.loads(self.body(connection)))
        self.assertLess(time.monotonic() - began, 60)


@needs_chromium
class InBrowser(Case):
    def test_the_page_follows_the_program(self):
        self.long_wait()
        page = rendered(f"http://{self.address}/debug", "--virtual-time-budget=2500").split("<script>")[0]
        self.assertIn(f"{self.address}, live", page)
        for section in ("queues", "threads", "throttling", "tasks"):
            self.assertRegex(page, rf'id="{section}"((?!<section).)*points="[\d.]+,[\d.]+ [\d.]+,[\d.]+')
        self.assertNotIn("NaN", page)
        self.assertIn(f"{WAITERS} fibers wait on the wait group gate", page)
        self.assertIn(f">{html.escape(NAME, quote=False)}<", page)
        self.assertNotIn("<img", page)
        self.assertNotRegex(self.get("").decode().replace("http://www.w3.org/2000/svg", ""), r"\w://|[\"'(]//")
