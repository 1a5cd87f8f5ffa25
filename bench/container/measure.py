#!/usr/bin/env python3
"""Measures the scheduler against CPU-bound work.

quota:      200 hashing tasks and a stream of short requests in a cpu group with a quota of one CPU, with 64 processors
            and with the automatic count. It makes and removes a group of its own, which usually needs root.
preemption: 200 tasks that never yield, against 200 plain threads.
"""

import argparse
import contextlib
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def group_of_one_cpu() -> Iterator[Path]:
    lines = [line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines()]
    v1 = [path for _, controllers, path in lines if "cpu" in controllers.split(",")]
    parent = f"/sys/fs/cgroup/cpu{v1[0]}" if v1 else f"/sys/fs/cgroup{lines[-1][2]}"
    group = Path(parent) / f"weft-bench-{os.getpid()}"
    group.mkdir()
    try:
        (group / ("cpu.cfs_quota_us" if v1 else "cpu.max")).write_text("100000")
        yield group
    finally:
        group.rmdir()


def incident(program: Path, procs: int, seconds: int) -> list[float]:
    with group_of_one_cpu() as group:
        output = subprocess.check_output([program, "incident", str(seconds)], env={"WEFT_PROCS": str(procs)}, text=True,
                                         preexec_fn=lambda: (group / "cgroup.procs").write_text(str(os.getpid())))
    return [float(figure) for figure in output.split()]


def quota(program: Path, pairs: int, seconds: int) -> None:
    try:
        runs = [(incident(program, 64, seconds), incident(program, 0, seconds)) for _ in range(pairs)]
    except OSError as error:
        sys.exit(f"cannot make a cpu group with a quota: {error}")
    print("| processors | million hashes a second | p50 ms | p99 ms | throttled periods | seconds throttled |")
    print("|---|--:|--:|--:|--:|--:|")
    for side, how in zip(zip(*runs), ["set", "automatic"]):
        procs, rate, p50, p99, throttled, periods, lost = (statistics.median(column) for column in zip(*side))
        print(f"| {procs:.0f}, {how} | {rate:.0f} | {p50:.1f} | {p99:.1f} | {throttled:.0f} of {periods:.0f} "
              f"| {lost:.2f} |")


def preemption(program: Path, pairs: int) -> None:
    runs = [[float(subprocess.check_output([program, side])) for side in ("fibers", "threads")] for _ in range(pairs)]
    ratios = [fibers / threads for fibers, threads in runs]
    fibers, threads = (statistics.median(side) for side in zip(*runs))
    print(f"fibers {fibers:.2f} s, threads {threads:.2f} s, "
          f"ratio {statistics.median(ratios):.3f} ({min(ratios):.3f} to {max(ratios):.3f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["quota", "preemption"])
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    parser.add_argument("--pairs", type=int, default=3, help="runs of each side")
    parser.add_argument("--seconds", type=int, default=4, help="length of a run under the quota")
    args = parser.parse_args()
    if args.what == "quota":
        quota(args.build / "bench" / "hashers", args.pairs, args.seconds)
    else:
        preemption(args.build / "bench" / "hashers", args.pairs)


if __name__ == "__main__":
    main()
