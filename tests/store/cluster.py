"""Runs the program on the PostgreSQL that server.py has started, whose pointer the variable WEFT_TEST_SERVER names."""

import json
import os
import socket
import subprocess
import threading
import time
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness import Case, Record, Run
from server import Server
from servers import Request, Site, reply

SOCKET = ".s.PGSQL.5432"


def senders(sites: Iterable[Site]) -> set[str]:
    """The names of the workers that have sent something."""
    return {request.headers["user-agent"] for site in sites for request in list(site.requests)}


class Worker:
    """A running process, whose output goes to files so that it never waits for the test. It appends, and so
    prints only its own records."""

    def __init__(self, case: Case, name: str, *arguments: str, **options: Any) -> None:
        self.case, self.name = case, name
        self.out, self.err = case.folder / f"{name}.out", case.folder / f"{name}.err"
        with open(self.out, "ab") as out, open(self.err, "wb") as err:
            self.process = case.start(*arguments, "-A", name, **{"stdout": out, "stderr": err, **options})

    def printed(self) -> list[Record]:
        return [json.loads(line) for line in self.out.read_text().split("\n")[:-1]]

    def finish(self, expect: int = 0) -> str:
        """Returns its messages."""
        try:
            self.case.finish(self.process, expect)
        except (AssertionError, subprocess.TimeoutExpired) as failure:
            raise AssertionError(f"{self.name}: {self.err.read_text()}") from failure
        self.case.assertNotRegex(self.err.read_text(), "Sanitizer|runtime error")
        return self.err.read_text()


class PostgresCase(Case):
    """Wherever a test says --db job.db, it gets a job of its own on the server."""

    def setUp(self) -> None:
        super().setUp()
        self.env = {name: value for name, value in self.env.items() if not name.startswith("PG")}
        self.server = Server(Path(Path(os.environ["WEFT_TEST_SERVER"]).read_text()))
        self.job = uuid.uuid4().hex
        self.workers: list[Worker] = []

    def start(self, *arguments: str, url: str = "", limit: str = "", **streams: Any) -> "subprocess.Popen[bytes]":
        place = [url or self.server.url(), "--job", self.job]
        words = [word for given in arguments for word in (place if given == "job.db" else [given])]
        return super().start(*words, limit=limit, **streams)

    def ever_slower(self, request: Request) -> bytes:
        """Keeps a site busy until `gate` opens, however long a loaded machine takes to get there."""
        self.gate.wait(0.01 + request.number / 1000)
        return reply()

    def worker(self, name: str, *arguments: str, **options: Any) -> Worker:
        """Without a command, it joins the job."""
        self.workers.append(Worker(self, name, *(arguments or ["work"]), "--db", "job.db", **options))
        return self.workers[-1]

    def begin(self, *arguments: str, **options: Any) -> Worker:
        """Starts the job with a worker called a, and waits until others can join."""
        first = self.worker("a", *arguments, **options)
        self.wait_until(lambda: self.ask("SELECT to_regclass('weft.jobs')"))
        self.wait_until(lambda: self.ask(f"SELECT 1 FROM weft.jobs WHERE name = '{self.job}' AND is_started"))
        return first

    def ask(self, query: str) -> str:
        """For polling, which costs two processes each time."""
        time.sleep(0.05)
        return self.server.sql(query)

    def ask_workers(self, expression: str) -> str:
        return self.ask(f"SELECT {expression} FROM weft.workers WHERE token IS NOT NULL"
                        f" AND job = (SELECT id FROM weft.jobs WHERE name = '{self.job}')")

    def wait_for_workers(self, count: int) -> None:
        self.wait_until(lambda: self.ask_workers("count(*) FILTER (WHERE wanted > 0)") == str(count))

    def check_one_result_each(self, urls: list[str], all_printed: bool = True) -> Run:
        job = self.export()
        self.assertEqual(job.column("url"), urls)
        self.assertEqual(set(job.column("outcome")), {"ok"})
        self.assertIn(f"{len(urls)} rows: {len(urls)} ok\n", self.weft("status", "--db", "job.db").out)
        printed = sorted((record for worker in self.workers for record in worker.printed()), key=lambda r: r["line"])
        lines = {record["line"] for record in printed}
        self.assertEqual(printed, [record for record in job.records if all_printed or record["line"] in lines])
        return job


class Relay:
    """A way to the server that a test can cut. While `passing` is clear, bytes vanish and nothing says so. An answer to
    a request that holds `doomed` is dropped with its connection, after `on_loss` has run."""

    def __init__(self, case: PostgresCase) -> None:
        self.target = case.server.folder / SOCKET
        self.url = Server(case.folder).url()
        self.passing = threading.Event()
        self.passing.set()
        self.doomed = b""
        self.on_loss: Callable[[], None] = lambda: None
        self.on_request: Callable[[bytes], None] = lambda data: None
        self.losses = 0
        self.clients: list[socket.socket] = []
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(str(case.folder / SOCKET))
        self.listener.listen()
        case.addCleanup(self.listener.close)
        case.addCleanup(self.listener.shutdown, socket.SHUT_RDWR)
        threading.Thread(target=self.accept, daemon=True).start()

    def restore(self) -> None:
        """Connections that have lost bytes end, as they would when TCP gave up."""
        self.passing.set()
        for client in self.clients:
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def accept(self) -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=self.serve, args=(self.listener.accept()[0],), daemon=True).start()

    def serve(self, client: socket.socket) -> None:
        with client, socket.socket(socket.AF_UNIX) as server, suppress(OSError):
            self.clients.append(client)
            server.connect(str(self.target))
            is_doomed = threading.Event()
            threading.Thread(target=self.carry_requests, args=(client, server, is_doomed), daemon=True).start()
            while (data := server.recv(65536)) and not is_doomed.is_set():
                if self.passing.is_set():
                    client.sendall(data)
            if data:
                self.on_loss()
                self.losses += 1
            client.shutdown(socket.SHUT_RDWR)

    def carry_requests(self, client: socket.socket, server: socket.socket, is_doomed: threading.Event) -> None:
        with suppress(OSError):
            while data := client.recv(65536):
                self.on_request(data)
                if self.doomed and self.doomed in data:
                    self.doomed = b""
                    is_doomed.set()
                if self.passing.is_set():
                    server.sendall(data)
            server.shutdown(socket.SHUT_WR)
