#!/usr/bin/env python3
"""Counts what the scheduler executes for one operation, at several numbers of processors.

Many cores cannot be timed on a small machine, but work that grows with their number shows in these counts. The
library is compiled with a count of its locks, and runs under Callgrind, which adds up all threads.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

HERE = Path(__file__).resolve().parent
OPERATIONS = ["wake-up", "search", "io"]
PROCS = [2, 16, 64]
ROUNDS = 300


def build(source: Path, folder: Path) -> Path:
    compiler = ["cc", "-std=c11", "-O2", "-D_GNU_SOURCE", "-fno-strict-aliasing", f"-I{source / 'include'}"]
    scheduler = [each for each in source.glob("src/*/*.c") if each.parent.name != "os"]
    subprocess.run([*compiler, f"-I{source / 'src'}", "-include", HERE / "count_locks.h", "-r", *scheduler,
                    "-o", folder / "scheduler.o"], check=True)
    subprocess.run([*compiler, f"-I{source / 'src'}", *source.glob("src/os/*.c"),
                    *source.glob(f"src/os/*{os.uname().machine.replace('aarch64', 'arm64')}.S"), *folder.glob("*.o"),
                    HERE / "counts.c", "-pthread", "-o", folder / "counts"], check=True)
    return folder / "counts"


def add_up(profile: Path) -> Counter[str]:
    """The events of a Callgrind profile, less the counting of locks and the system calls that read the clock."""
    totals: Counter[str] = Counter()
    events: list[str] = []
    function = previous = ""
    for line in profile.read_text().splitlines():
        if line.startswith("events:"):
            events = line.split()[1:]
        elif line.startswith("fn="):
            function = line[3:]
        elif line[:1].isdigit() and not previous.startswith("calls=") and function != "count_lock":
            costs = dict(zip(events, map(int, line.split()[1:])))
            totals["Ir"] += costs.get("Ir", 0)
            totals["sysCount"] += 0 if "clock_gettime" in function else costs.get("sysCount", 0)
        previous = line
    return totals


def count(program: Path, operation: str, procs: int) -> tuple[float, float, float]:
    """Instructions, shared locks and system calls for one round."""
    profile = program.with_name("profile")
    output = subprocess.check_output(
        ["valgrind", "-q", "--tool=callgrind", "--instr-atstart=no", "--collect-systime=yes", "--fair-sched=yes",
         "--compress-strings=no", "--compress-pos=no", f"--callgrind-out-file={profile}", program, operation,
         str(ROUNDS)], env=os.environ | {"WEFT_PROCS": str(procs)}, timeout=300)
    locks, busy = map(int, output.split())
    if abs(busy - (procs // 2 if operation == "search" else 0)) > procs // 8:
        sys.exit(f"{operation}: {busy} of {procs} processors were busy; try again on a quieter machine")
    totals = add_up(profile)
    return totals["Ir"] / ROUNDS, locks / ROUNDS, totals["sysCount"] / ROUNDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--source", type=Path, default=HERE.parent.parent, help="the checkout of weft to count")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        program = build(args.source.resolve(), Path(folder))
        print(f"At {' / '.join(map(str, PROCS))} processors:\n")
        print("| operation | instructions | shared locks | system calls |\n|---|--:|--:|--:|")
        for operation in OPERATIONS:
            columns = zip(*(count(program, operation, procs) for procs in PROCS))
            cells = (" / ".join(f"{figure:,.{digits}f}" for figure in column)
                     for column, digits in zip(columns, (0, 1, 1)))
            print(f"| {operation} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
