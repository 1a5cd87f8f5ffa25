#!/usr/bin/env python3
"""Measures what silent hosts cost the healthy ones, on a list shaped like a real one.

Every host has its own name and address, and one or two URLs. Of nine hosts, one has no name, one refuses connections
and one is silent. Each program fetches that list, and the same without its silent hosts. nginx and dnsmasq have the
last CPU and the program the first, in a network namespace that has only loopback.
"""

import argparse
import os
import random
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from measure import nginx, on_cpu

KINDS = ["healthy"] * 6 + ["nameless", "refusing", "silent"]
PORTS = {"healthy": 80, "nameless": 80, "refusing": 81, "silent": 82}


@dataclass
class Run:
    rows_a_second: float
    peak_mib: float
    seconds: float | None  # to the job's end, unless it was stopped


def write_lists(hosts: int) -> int:
    """Returns the number of healthy rows."""
    kinds = random.Random(1).choices(KINDS, k=hosts)
    Path("hosts").write_text("".join(f"127.{1 + n // 62500}.{n // 250 % 250}.{1 + n % 250} site{n}.test\n"
                                     for n, kind in enumerate(kinds) if kind != "nameless"))
    rows = [(kind, f"http://site{n}.test:{PORTS[kind]}/{page}\n")
            for n, kind in enumerate(kinds) for page in range(1 + n % 2)]
    random.Random(2).shuffle(rows)
    Path("with.txt").write_text("".join(url for _, url in rows))
    Path("without.txt").write_text("".join(url for kind, url in rows if kind != "silent"))
    return sum(kind == "healthy" for kind, _ in rows)


def peak_mib(pid: int) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return max((int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM")), default=0)


def fetch(program: Path, listed: str, ticks: Path, healthy: int, limit: float) -> Run:
    before, started = ticks.stat().st_size, time.monotonic()
    served, serving, peak = 0, 0.0, 0.0
    with tempfile.TemporaryDirectory() as folder:
        command = [str(program), "fetch", listed, "--db", f"{folder}/job.db", "--dns-servers", "127.0.0.1"]
        with subprocess.Popen(on_cpu(0, command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and time.monotonic() - started < limit:
                peak = max(peak, peak_mib(process.pid))
                time.sleep(0.1)
                if served < healthy:
                    served, serving = ticks.stat().st_size - before, time.monotonic() - started
            seconds = None if process.poll() is None else time.monotonic() - started
            process.kill()
    time.sleep(0.3)
    if seconds and ticks.stat().st_size - before < healthy:
        sys.exit(f"{program} ended after only {ticks.stat().st_size - before} of {healthy} healthy rows")
    return Run(served / serving, peak, seconds)


def report(program: Path, rounds: list[tuple[Run, Run]]) -> None:
    print(program)
    for name, runs in [("without", [pair[0] for pair in rounds]), ("with", [pair[1] for pair in rounds])]:
        ends = [run.seconds for run in runs if run.seconds]
        pace, peak = statistics.median(run.rows_a_second for run in runs), max(run.peak_mib for run in runs)
        print(f"  {name:7} silent hosts: {pace:6.0f} healthy rows a second, {peak:4.0f} MiB, "
              + (f"ended after {statistics.median(ends):.0f} s" if len(ends) == len(runs) else "stopped"))
    ratios = sorted(second.rows_a_second / first.rows_a_second for first, second in rounds)
    print(f"  with over without: {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})")


def compare(args: argparse.Namespace) -> None:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    healthy = write_lists(args.hosts)
    dnsmasq = [shutil.which("dnsmasq") or "/usr/sbin/dnsmasq", "-d", "-C", os.devnull, "-R", "-h", "--local=/test/",
               "-H", os.path.abspath("hosts")]
    # One connection fills the backlog, and the kernel then ignores all others.
    with (socket.create_server(("", PORTS["silent"]), backlog=0),
          socket.create_connection(("127.0.0.1", PORTS["silent"])),
          nginx(Path.cwd(), "listen 80 backlog=4096;") as ticks,
          subprocess.Popen(on_cpu(-1, dnsmasq), stderr=subprocess.PIPE, text=True) as names):
        try:
            assert names.stderr
            next(line for line in names.stderr if "read" in line)
            rounds = [[(fetch(program, "without.txt", ticks, healthy, args.limit),
                        fetch(program, "with.txt", ticks, healthy, args.limit)) for program in args.program]
                      for _ in range(args.rounds)]
        finally:
            names.kill()
    for n, program in enumerate(args.program):
        report(program, [each[n] for each in rounds])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", nargs="+", type=lambda path: Path(path).resolve(), help="a build of weft")
    parser.add_argument("--hosts", type=int, default=200_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--limit", type=float, default=180, help="seconds after which a run is stopped")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if not args.inside:
        # As root, nginx would change to a user that the namespace lacks.
        os.execvp("unshare", ["unshare", "--net", "--map-user=1", "--map-group=1", "--keep-caps", sys.executable,
                              *sys.argv, "--inside"])
    for variable in [each for each in os.environ if each.lower().endswith("_proxy")]:
        del os.environ[variable]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        compare(args)


if __name__ == "__main__":
    main()
