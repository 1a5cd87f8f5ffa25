#!/usr/bin/env python3
"""Measures workers on a private PostgreSQL with its default settings. docs/fetch-benchmarks.md explains them."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "bench/fetch"), str(ROOT / "tests/store")]

from measure import Bench, bundled_server  # noqa: E402
from server import Server  # noqa: E402


def start(bench: Bench, server: Server, job: str, *arguments: str | Path) -> "subprocess.Popen[bytes]":
    return subprocess.Popen([bench.build / "weft", *arguments, "--db", server.url(), "--job", job],
                            stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)


def finish(server: Server, job: str, rows: int, workers: list["subprocess.Popen[bytes]"]) -> float:
    """Returns when the last one ended, having checked that every row is ok."""
    messages = [worker.communicate()[1] for worker in workers]
    ended = time.monotonic()
    ok = server.sql(f"SELECT count(*) FROM weft.results WHERE job = '{job}' AND outcome = 'ok'")
    if any(worker.returncode for worker in workers) or int(ok) != rows:
        sys.exit(f"{ok} of {rows} rows are ok: {messages}")
    return ended


def scaling(bench: Bench, server: Server) -> None:
    """Timed from the start of the first process to the end of the last."""
    rows = bench.urls or 12800
    rates: dict[int, list[float]] = {1: [], 2: [], 4: []}
    with bundled_server(bench, 64, rows, 100) as urls:
        for number in range(bench.rounds):
            for count, measured in rates.items():
                job = f"{count} workers, round {number}"
                started = time.monotonic()
                workers = [start(bench, server, job, "fetch", urls, "--concurrency", "64")]
                workers += [start(bench, server, job, "work") for _ in range(count - 1)]
                measured.append(rows / (finish(server, job, rows, workers) - started))
    for count, measured in rates.items():
        gain = statistics.median(rate / alone for rate, alone in zip(measured, rates[1]))
        print(f"{count} workers: {statistics.median(measured):.0f} results/s, {gain:.2f}x")


def rough(bench: Bench, server: Server) -> None:
    """The rough web, with one worker and with three."""
    workers = """for _ in $(seq "$1"); do "$0" work --db "$2" --job "$3" & done
                 "$0" fetch "$4" --db "$2" --job "$3" && wait"""
    for number in range(bench.rounds):
        for count in [1, 3]:
            print(f"{count} workers: ", end="", flush=True)
            subprocess.run([sys.executable, ROOT / "bench/fetch/rough_web.py", "--", "sh", "-c", workers,
                            bench.build / "weft", str(count - 1), server.url(), f"rough {count}, round {number}", "{}"],
                           stderr=subprocess.DEVNULL, check=True)


def cpu_seconds(server: Server) -> float:
    """Of all the server's processes, those that have ended included."""
    main = (server.folder / "data/postmaster.pid").read_text().split()[0]
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if main in (path.parent.name, fields[1]):
            ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def ceiling(bench: Bench, server: Server) -> None:
    """Loads a list with fetching held back, and then works it off with answers that take no time."""
    rows = bench.urls or 200000

    def report(what: str, seconds: float, cpu: float) -> None:
        print(f"{what}: {rows / seconds:.0f}/s, {cpu / rows * 1e6:.0f} us of the database's CPU each")

    with bundled_server(bench, 100, rows) as urls:
        cpu, started = cpu_seconds(server), time.monotonic()
        reader = start(bench, server, "ceiling", "fetch", urls, "--rate", "1/h")
        while not (server.sql("SELECT to_regclass('weft.jobs')")
                   and server.sql("SELECT 1 FROM weft.jobs WHERE name = 'ceiling' AND NOT pass_is_open")):
            if reader.poll() is not None:
                sys.exit(f"the list was not loaded: {reader.communicate()}")
            time.sleep(0.5)
        report("rows added", time.monotonic() - started, cpu_seconds(server) - cpu)
        reader.terminate()
        reader.communicate()

        cpu, started = cpu_seconds(server), time.monotonic()
        workers = [start(bench, server, "ceiling", "work", "--rate", "1000000/s") for _ in range(2)]
        report("results", finish(server, "ceiling", rows, workers) - started, cpu_seconds(server) - cpu)
    size = server.sql("SELECT sum(pg_total_relation_size(oid)) FROM pg_class"
                      " WHERE relnamespace = 'weft'::regnamespace AND relkind = 'r'")
    print(f"on disk: {int(size) / rows:.0f} bytes a row")


def idle(bench: Bench, server: Server) -> None:
    """Workers that wait for a list."""
    count, seconds = 20, 4
    workers = [start(bench, server, "idle", "work" if number else "fetch") for number in range(count)]
    time.sleep(2)
    cpu = cpu_seconds(server)
    time.sleep(seconds)
    cpu = cpu_seconds(server) - cpu
    finish(server, "idle", 0, workers)
    print(f"{count} workers: {cpu / seconds / count:.1%} of a database's core each")


def main() -> None:
    benchmarks = {each.__name__: each for each in [scaling, rough, ceiling, idle]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", nargs="+", choices=list(benchmarks))
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--rounds", type=int, default=3, help="of scaling and rough")
    parser.add_argument("--urls", type=int, help="in place of the benchmark's own number")
    args = parser.parse_args()
    for variable in [each for each in os.environ if each.lower().endswith("_proxy") or each.startswith("PG")]:
        del os.environ[variable]
    for name in args.benchmark:
        print(f"== {name}", flush=True)
        server = Server.create()
        try:
            with tempfile.TemporaryDirectory() as folder:
                benchmarks[name](Bench(args.build.resolve(), Path(folder), args.rounds, args.urls), server)
        finally:
            server.remove()


if __name__ == "__main__":
    main()
