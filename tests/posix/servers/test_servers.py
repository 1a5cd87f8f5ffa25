"""Runs clients.c and the examples against real servers."""

import contextlib
import os
import subprocess
import unittest
from pathlib import Path

from private_servers import postgres, redis
from server import clean_environment

BUILD = Path(os.environ["BUILD_DIR"])


class Servers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        stack = contextlib.ExitStack()
        cls.addClassCleanup(stack.close)
        cls.port = str(stack.enter_context(redis()))
        cls.url = stack.enter_context(postgres())

    def lines_of(self, program, *arguments, **environment):
        result = subprocess.run([BUILD / program, *arguments], env={**clean_environment(), **environment}, text=True,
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
