#!/usr/bin/env python3
"""Measures a web service under a quota of one CPU: weft's server and Go's, with 64 processors and the automatic count.

Some clients ask for a heavy page without pause, and a light request is due every 5 ms. The server runs in a cpu group
that this script makes and removes, which usually needs root. It needs Go 1.25 or later on PATH.
"""

import argparse
import asyncio
import socket
import statistics
import subprocess
import time
from pathlib import Path

from measure import group_of_one_cpu

HERE = Path(__file__).resolve().parent
LIGHT_EVERY = 0.005
WARM_UP = 0.5


class Client:
    """Makes each request on a connection that is free, or on a new one."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.free: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []
        self.answers = 0

    async def get(self, path: str) -> int:
        reader, writer = self.free.pop() if self.free else await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(f"GET {path} HTTP/1.1\r\nHost: bench\r\n\r\n".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(head.decode())
        number = int(await reader.readline())
        self.free.append((reader, writer))
        self.answers += 1
        return number

    async def keep_asking(self, path: str) -> None:
        while True:
            await self.get(path)

    async def lateness(self, due: float) -> float:
        await self.get("/light")
        return (time.monotonic() - due) * 1000


def seconds_throttled(group: Path) -> float:
    stat = dict(line.split() for line in (group / "cpu.stat").read_text().splitlines())
    return int(stat["throttled_usec"]) / 1e6 if "throttled_usec" in stat else int(stat["throttled_time"]) / 1e9


async def load(port: int, group: Path, args: argparse.Namespace) -> list[float]:
    light, heavy = Client(port), Client(port)
    for _ in range(500):
        try:
            await light.get("/light")
            break
        except ConnectionRefusedError:
            await asyncio.sleep(0.01)
    procs = await light.get("/procs")
    hashers = [asyncio.create_task(heavy.keep_asking("/heavy")) for _ in range(args.clients)]
    await asyncio.sleep(WARM_UP)

    start, heavy.answers, throttled = time.monotonic(), 0, seconds_throttled(group)
    requests = []
    for i in range(round(args.seconds / LIGHT_EVERY)):
        due = start + (i + 1) * LIGHT_EVERY
        await asyncio.sleep(due - time.monotonic())
        requests.append(asyncio.create_task(light.lateness(due)))
    rate, throttled = heavy.answers / (time.monotonic() - start), seconds_throttled(group) - throttled
    latencies = sorted(await asyncio.wait_for(asyncio.gather(*requests), 60))
    for hasher in hashers:
        if not hasher.cancel():
            hasher.result()
    return [procs, rate, latencies[len(latencies) // 2], latencies[len(latencies) * 99 // 100], throttled]


def run(program: Path, environment: dict[str, str], args: argparse.Namespace) -> list[float]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with group_of_one_cpu() as group, \
            subprocess.Popen([program, f"127.0.0.1:{port}"], env=environment,
                             preexec_fn=lambda: (group / "cgroup.procs").write_text("0")) as server:
        try:
            return asyncio.run(load(port, group, args))
        finally:
            server.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each row")
    parser.add_argument("--seconds", type=float, default=2, help="length of a run")
    parser.add_argument("--clients", type=int, default=32, help="how many ask for the heavy page")
    args = parser.parse_args()
    weft, go = (args.build.resolve() / "bench" / name for name in ("hashing-server", "hashing-go"))
    subprocess.run(["go", "build", "-buildvcs=false", "-o", go], cwd=HERE / "go", check=True)

    rows: list[tuple[str, Path, dict[str, str]]] = [
        ("weft", weft, {"WEFT_PROCS": "64"}), ("Go", go, {"GOMAXPROCS": "64"}), ("weft", weft, {}), ("Go", go, {})]
    rounds = [[run(program, environment, args) for _, program, environment in rows] for _ in range(args.rounds)]
    print("| server | processors | heavy requests a second | light p50 ms | light p99 ms | seconds throttled |")
    print("|---|---|--:|--:|--:|--:|")
    for (name, _, environment), runs in zip(rows, zip(*rounds)):
        procs, rate, p50, p99, throttled = (statistics.median(column) for column in zip(*runs))
        print(f"| {name} | {procs:.0f}, {'set' if environment else 'automatic'} | {rate:.0f} | {p50:.1f} | {p99:.1f} "
              f"| {throttled:.2f} |")


if __name__ == "__main__":
    main()
