#!/usr/bin/env python3
"""Measures weft's HTTP server beside Go's net/http, both answering "hello". It needs wrk and Go on PATH, and two CPUs.

speed: the server on one CPU, and `wrk -t1 -c256` on another, in alternating runs.
idle:  the resident memory with 10,000 open connections, before and after each has made a request.
"""

import argparse
import contextlib
import os
import re
import resource
import socket
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
IDLE_CONNECTIONS = 10000
MILLISECONDS = {"us": 0.001, "ms": 1, "s": 1000}


@contextlib.contextmanager
def serving(program: Path, cpu: int) -> Iterator[tuple[int, int]]:
    """Gives the port and the process id."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen(["taskset", "-c", str(cpu), program, f"127.0.0.1:{port}"]) as server:
        try:
            for _ in range(500):
                with contextlib.suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.01)
            yield port, server.pid
        finally:
            server.kill()


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def load(program: Path, seconds: int) -> tuple[float, float, float]:
    """Requests a second, their p99 in ms, and the server's CPU time for each in µs."""
    server_cpu, client_cpu = sorted(os.sched_getaffinity(0))[:2]
    with serving(program, server_cpu) as (port, pid):
        output = subprocess.check_output(["taskset", "-c", str(client_cpu), "wrk", "-t1", "-c256", f"-d{seconds}s",
                                          "--latency", f"http://127.0.0.1:{port}/"], text=True)
        used = cpu_seconds(pid)
    found = re.search(r"99%\s+([\d.]+)(\w+)\s+(\d+) requests.*Requests/sec:\s+([\d.]+)", output, re.DOTALL)
    if not found or "errors" in output or "Non-2xx" in output:
        raise RuntimeError(output)
    return float(found[4]), float(found[1]) * MILLISECONDS[found[2]], used / int(found[3]) * 1e6


def speed(programs: dict[str, Path], pairs: int, seconds: int) -> None:
    runs = [[load(program, seconds) for program in programs.values()] for _ in range(pairs)]
    print("| server | requests a second | p99 ms | CPU µs a request |\n|---|--:|--:|--:|")
    for name, side in zip(programs, zip(*runs)):
        rate, p99, cpu = (statistics.median(column) for column in zip(*side))
        print(f"| {name} | {rate:,.0f} | {p99:.1f} | {cpu:.1f} |")
    ratios = [weft[0] / go[0] for weft, go in runs]
    print(f"\nweft over Go: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")


def resident_mib(pid: int) -> float:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status["VmRSS"].split()[0]) / 1024


def ask(connections: list[socket.socket]) -> None:
    for connection in connections:
        connection.sendall(b"GET / HTTP/1.1\r\nHost: bench\r\n\r\n")
    for connection in connections:
        if not connection.recv(4096).endswith(b"hello\n"):
            raise RuntimeError("a request got no answer")


def idle(programs: dict[str, Path]) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    print("| server | MiB, connected | MiB, after a request on each |\n|---|--:|--:|")
    for name, program in programs.items():
        with serving(program, min(os.sched_getaffinity(0))) as (port, pid), contextlib.ExitStack() as stack:
            connections = [stack.enter_context(socket.create_connection(("127.0.0.1", port), timeout=30))
                           for _ in range(IDLE_CONNECTIONS)]
            ask(connections[-1:])  # so all have been accepted
            time.sleep(0.2)
            connected = resident_mib(pid)
            ask(connections)
            print(f"| {name} | {connected:.0f} | {resident_mib(pid):.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["speed", "idle"])
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--pairs", type=int, default=5, help="runs of each side")
    parser.add_argument("--seconds", type=int, default=3, help="length of a run")
    args = parser.parse_args()
    programs = {"weft": args.build / "bench" / "serve-hello", "Go": args.build.resolve() / "bench" / "serve-go"}
    subprocess.run(["go", "build", "-buildvcs=false", "-o", programs["Go"]], cwd=HERE / "go", check=True)
    if args.what == "speed":
        speed(programs, args.pairs, args.seconds)
    else:
        idle(programs)


if __name__ == "__main__":
    main()
