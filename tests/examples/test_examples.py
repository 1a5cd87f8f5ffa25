"""Runs one example and checks what it does. Usage: test_examples.py NAME COMMAND..."""

import collections
import contextlib
import http.client
import http.server
import os
import pathlib
import re
import resource
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import threading
import unittest

NAME, *COMMAND = sys.argv[1:]


class Site(http.server.BaseHTTPRequestHandler):
    """/KIND/N has N words. Its kind gives the statuses of its first requests, and the last of them stays."""

    STATUSES = {"good": [200], "flaky": [500, 502, 200], "busy": [429, 200], "gone": [404], "dead": [500]}

    def do_GET(self):
        _, kind, words = self.path.split("/")
        statuses = self.STATUSES[kind]
        self.server.requests[self.path] += 1
        self.send_response(statuses[min(self.server.requests[self.path], len(statuses)) - 1])
        self.end_headers()
        self.wfile.write(b"word \n" * int(words))

    def log_message(self, *_):
        pass


class Examples(unittest.TestCase):
    @contextlib.contextmanager
    def started(self, *arguments):
        environment = {**os.environ, "no_proxy": "*"}
        with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, text=True, env=environment) as process:
            try:
                yield process
            finally:
                process.kill()

    def lines_of(self, process, status=0):
        lines = process.stdout.read().splitlines()
        self.assertEqual(process.wait(), status)
        return lines

    def output(self, *arguments):
        with self.started(*arguments) as process:
            return self.lines_of(process)

    def test_hello(self):
        self.assertCountEqual(self.output(), [f"found {name}" for name in ("warp", "weft", "shuttle", "loom")])
        root = pathlib.Path(__file__).parents[2]
        for shown in ("hello.c", "service.c"):
            self.assertIn(f"```c\n{(root / 'examples' / shown).read_text()}```", (root / "README.md").read_text())

    def test_worker_pool(self):
        self.assertEqual(self.output(), [f"100 results, sum {sum(n * n for n in range(101))}"])

    def test_deadlock(self):
        ended = subprocess.run(COMMAND, stderr=subprocess.PIPE, text=True,
                               preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)))
        self.assertEqual(ended.returncode, -signal.SIGABRT)
        self.assertEqual(ended.stderr.splitlines()[0],
                         "weft: deadlock: 5 fibers wait to send on the channel made in crawl(), and none receives")
        self.assertRegex(ended.stderr, r"task work\(\), started in crawl\(\)\n    weft_chan_send .*\n    work ")

    def test_payment(self):
        ended = subprocess.run(COMMAND, capture_output=True, text=True)
        self.assertEqual(ended.returncode, 0, ended.stderr)
        seed = re.search(r"the simulation failed with seed (\d+)", ended.stderr)[1]
        self.assertEqual(ended.stdout.splitlines(), [
            "a bank that applies every request:", "  paid 60 for 30",
            "a bank that remembers payments:", "  10000 seeds pass"])
        replayed = subprocess.run([*COMMAND, seed], capture_output=True, text=True)
        self.assertEqual(replayed.returncode, 1)
        self.assertEqual(replayed.stdout.count("bank: applies payment 1"), 2)

    def test_word_count(self):
        root = pathlib.Path(__file__).parents[2]
        files = sorted((root / "docs").glob("*.md"))
        self.assertEqual(self.output(*files), [f"{sum(len(file.read_bytes().split()) for file in files)} words"])
        ended = subprocess.run([*COMMAND, *files, root / "missing", *files], capture_output=True, text=True)
        self.assertEqual((ended.returncode, ended.stdout, ended.stderr), (1, "", f"cannot read {root}/missing\n"))

    def test_chat(self):
        with self.started() as process:
            address = ("127.0.0.1", int(process.stdout.readline().rsplit(":", 1)[1]))
            with socket.create_connection(address) as first, socket.create_connection(address) as second:
                self.assertEqual((first.recv(8), second.recv(8)), (b"welcome\n", b"welcome\n"))
                first.sendall(b"a")
                self.assertEqual((first.recv(1), second.recv(1)), (b"a", b"a"))
                first.close()
                second.sendall(b"b")
                self.assertEqual(second.recv(1), b"b")
                process.send_signal(signal.SIGINT)
                self.assertEqual(second.recv(1), b"")
            self.assertEqual(self.lines_of(process), ["stopped"])

    def test_semaphore(self):
        [line] = self.output()
        self.assertIn(int(re.fullmatch(r"started (\d+), then: .*cancel.*", line)[1]), range(20, 23))

    def test_pool(self):
        self.assertEqual(self.output(), ["offered 6, shed 2", "offered 4, shed 0", "panic: cannot parse request 9",
                                         "completed 9, panicked 1"])

    def test_group(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            address = f"127.0.0.1:{listener.getsockname()[1]}"
            with self.started(*[address] * 10) as process:
                first, second, third = (listener.accept()[0] for _ in range(3))
                with second, third:
                    first.close()
                    *requests, result = self.lines_of(process, status=1)
        self.assertEqual(result, "failed: no greeting")
        self.assertEqual(len(requests), 3)
        self.assertEqual(sum("cancel" in line for line in requests), 2)

    def test_server(self):
        with self.started() as process:
            address = ("127.0.0.1", int(process.stdout.readline().rsplit(":", 1)[1]))
            diagnostics = process.stdout.readline().split("//")[1].strip()
            with contextlib.closing(http.client.HTTPConnection(diagnostics)) as own:
                own.request("GET", "/metrics")
                self.assertIn(b"\nweft_fibers ", own.getresponse().read())
            with contextlib.closing(http.client.HTTPConnection(*address)) as idle, \
                    contextlib.closing(http.client.HTTPConnection(*address)) as busy:
                idle.request("GET", "/hello?name=Ann+Lee")
                self.assertEqual(idle.getresponse().read(), b"hello, Ann Lee\n")
                busy.request("POST", "/echo", b"a", {"Content-Length": "2"})
                echo = busy.getresponse()
                process.send_signal(signal.SIGINT)
                self.assertEqual(idle.sock.recv(1), b"")
                busy.send(b"b")
                self.assertEqual(echo.read(), b"ab")
            self.assertEqual(self.lines_of(process), [])

    def test_crawler_by_hand(self):
        # The flaky pages outnumber the workers, which therefore all fail at once.
        good = [f"/{kind}/{n}" for kind, count in (("good", 5), ("flaky", 10), ("busy", 1)) for n in range(count)]
        with http.server.HTTPServer(("127.0.0.1", 0), Site) as server, tempfile.TemporaryDirectory() as folder:
            server.requests = collections.Counter()
            threading.Thread(target=server.serve_forever, daemon=True).start()
            site = f"http://127.0.0.1:{server.server_port}"
            lines = self.output(f"{folder}/pages.db", *(site + path for path in [*good, "/gone/1", "/dead/1"]))
            server.shutdown()
            with contextlib.closing(sqlite3.connect(f"{folder}/pages.db")) as db:
                saved = dict(db.execute("SELECT url, words FROM pages"))
        self.assertEqual(saved, {site + path: int(path.rsplit("/", 1)[1]) for path in good})
        self.assertCountEqual(lines, [f"gave up on {site}/gone/1 at attempt 1",
                                      f"gave up on {site}/dead/1 at attempt 4"])
        self.assertEqual(sum(server.requests.values()), 5 + 10 * 3 + 2 + 1 + 4)

    test_crawler_on_queue = test_crawler_by_hand


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], f"Examples.test_{NAME}"])
