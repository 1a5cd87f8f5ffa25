"""Runs the built program, which the variable WEFT names, in a folder of its own."""

import contextlib
import json
import os
import signal
import socket
import sqlite3
import subprocess
import tempfile
import threading
import time
import unittest
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any

from servers import Answer, Request, Site, reply

WEFT = os.path.abspath(os.environ.get("WEFT", Path(__file__).parents[2] / "build/weft"))
PATIENCE = 120
Record = dict[str, Any]

# A shell starts a background job with SIGINT ignored, and nohup with SIGHUP, which the program would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def records(self) -> list[Record]:
        """In input order."""
        return sorted((json.loads(line) for line in self.out.split("\n") if line), key=itemgetter("line"))

    def column(self, field: str) -> list[Any]:
        return [record[field] for record in self.records]


class Case(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.env = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        self.env.update(TMPDIR=folder.name, TERM="xterm", NO_COLOR="")
        self.gate = threading.Event()
        self.addCleanup(self.gate.set)

    def site(self, answer: Callable[[Request], Answer] = lambda request: reply()) -> Site:
        site = Site(answer)
        self.addCleanup(site.close)
        return site

    def after_gate(self, request: Request) -> bytes:
        """An answer that is held until the test opens `gate`."""
        self.gate.wait()
        return reply()

    def refusing_url(self) -> str:
        taken = socket.socket()
        self.addCleanup(taken.close)
        taken.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{taken.getsockname()[1]}"

    def write(self, lines: Iterable[str], name: str = "urls.txt") -> str:
        (self.folder / name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        return name

    def start(self, *arguments: str, limit: str = "", **streams: Any) -> "subprocess.Popen[bytes]":
        """`limit` holds options of ulimit."""
        prefix = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh"] if limit else []
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        process = subprocess.Popen([*prefix, WEFT, *arguments], cwd=self.folder, env=self.env, **streams)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process: "subprocess.Popen[bytes]", expect: int) -> Run:
        out, err = process.communicate(timeout=PATIENCE)
        run = Run(process.returncode, (out or b"").decode(), (err or b"").decode())
        self.assertNotRegex(run.err, "Sanitizer|runtime error")
        self.assertEqual(run.status, expect, run.err)
        return run

    def weft(self, *arguments: str, expect: int = 0, **options: Any) -> Run:
        return self.finish(self.start(*arguments, **options), expect)

    def fetch(self, urls: Iterable[str], *arguments: str, expect: int = 0, **options: Any) -> Run:
        return self.weft("fetch", self.write(urls), "--db", "job.db", *arguments, expect=expect, **options)

    def export(self) -> Run:
        return self.weft("export", "--db", "job.db")

    def stored_bytes(self) -> bytes:
        return b"".join(path.read_bytes() for path in self.folder.glob("job.db*"))

    def wait_until_read(self, times: int) -> None:
        """Requests start while the lists are being read, and a stop before their end has them read again."""
        with contextlib.closing(sqlite3.connect(self.folder / "job.db")) as db:
            self.wait_until(lambda: db.execute("SELECT pass, pass_is_open FROM job").fetchall() == [(times, 0)])

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline, "the condition never held")
            time.sleep(0.005)
