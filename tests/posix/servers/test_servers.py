"""Runs clients.c and the examples against real servers."""

import contextlib
import http.client
import os
import ssl
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from private_servers import postgres, redis
from server import clean_environment, program

BUILD = Path(os.environ["BUILD_DIR"])


class Servers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        stack = contextlib.ExitStack()
        cls.addClassCleanup(stack.close)
        cls.port = str(stack.enter_context(redis()))
        cls.url = stack.enter_context(postgres())

    def lines_of(self, path, *arguments, **environment):
        result = subprocess.run([BUILD / path, *arguments], env={**clean_environment(), **environment}, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=200)
        self.assertEqual(result.returncode, 0, result.stdout)
        return result.stdout.splitlines()

    def test_unchanged_clients(self):
        self.lines_of("tests/posix/servers/test_posix_clients", REDIS_PORT=self.port, POSTGRES_URL=self.url)

    def test_redis_example(self):
        self.assertEqual(self.lines_of("examples/redis_on_poll", "127.0.0.1", self.port),
                         ["200 clients got their jobs", "one more: deadline exceeded"])

    def test_postgres_example(self):
        self.assertEqual(self.lines_of("examples/postgres_on_poll", self.url),
                         ["42"] * 10 + ["a slow query: deadline exceeded"])

    def start(self, *command):
        process = subprocess.Popen(command, env=clean_environment(), text=True, stdin=subprocess.PIPE,
                                   stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    @unittest.skipUnless((BUILD / "examples/service").exists(), "it needs weft-http")
    def test_service_example(self):
        source = Path(__file__).parents[3] / "examples/service.c"
        self.assertLess(len(source.read_text().splitlines()), 100)
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        pem = f"{folder.name}/site.pem"
        subprocess.run("openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test "
                       "-addext subjectAltName=IP:127.0.0.1".split() + ["-keyout", pem, "-out", pem],
                       check=True, capture_output=True)
        psql = self.start(program("psql"), "-XqAt", self.url)
        service = self.start(BUILD / "examples/service", "127.0.0.1:0", pem, f"{self.url}&application_name=service")
        port = int(service.stdout.readline().rsplit(":", 1)[1])
        trust = ssl.create_default_context(cafile=pem)

        def sql(statements):
            print(f"{statements};", file=psql.stdin, flush=True)
            return psql.stdout.readline().strip()

        def visit(page):
            client = http.client.HTTPSConnection("127.0.0.1", port, context=trust)
            self.addCleanup(client.close)
            client.request("POST", f"/visits?page={page}")
            return client

        sql("CREATE TABLE visits (page text PRIMARY KEY, count bigint NOT NULL); SELECT 1")
        # On a loaded machine, any request may meet its deadline.
        answers = [client.getresponse() for client in [visit("it%27s") for _ in range(12)]]
        counts = [int(answer.read()) for answer in answers if answer.status != 503]
        self.assertTrue(counts and len(set(counts)) == len(counts), counts)
        self.assertEqual(sql("SELECT string_agg(page, ',') FROM visits"), "it's")
        if len(counts) == 12:
            self.assertEqual(max(counts), 12)
            connections = sql("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'service'")
            self.assertLessEqual(int(connections), 8)

        # A query that cannot go on is in flight at the SIGTERM, and is ended by its deadline.
        sql("BEGIN; LOCK visits; SELECT 1")
        start = time.monotonic()
        stuck = visit("home")
        while sql("SELECT count(*) FROM pg_locks WHERE NOT granted") == "0" and time.monotonic() < start + 2:
            time.sleep(0.01)
        service.terminate()
        self.assertEqual(stuck.getresponse().status, 503)
        self.assertGreaterEqual(time.monotonic() - start, 2)
        said = service.communicate()[0]
        self.assertEqual(service.returncode, 0, said)
        self.assertNotIn("grace", said)
