#!/usr/bin/env python3
"""Runs the runtime's workloads on weft and on Go in turn, checks their checksums, and prints the ratios.

Each ratio is the median over pairs of neighbouring runs, because a machine's speed drifts.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
OLDEST_GO = (1, 22)
IN_MEAN = ["spawn", "yield", "pingpong", "mpmc", "fanin", "mutex", "workers", "limited", "skynet", "deadlines"]
WORKLOADS = IN_MEAN + ["limited-pool", "crunch", "echo", "parked", "hogged"]


@dataclass
class Run:
    figure: float
    unit: str
    checksum: int


def run(program: Path, workload: str) -> Run:
    _, figure, unit, checksum = subprocess.check_output([program, workload], text=True, timeout=300).split()
    return Run(float(figure), unit, int(checksum))


def build_go(output: Path) -> str:
    """Builds the Go side, and returns the version of Go."""
    advice = "install Go {}.{} or later (conda-forge calls it go-nocgo), and put it on PATH".format(*OLDEST_GO)
    if not shutil.which("go"):
        sys.exit(f"no go command: {advice}")
    version = subprocess.check_output(["go", "env", "GOVERSION"], text=True).strip()
    if tuple(int(number) for number in re.findall(r"\d+", version)[:2]) < OLDEST_GO:
        sys.exit(f"{version} is too old: {advice}")
    subprocess.run(["go", "build", "-buildvcs=false", "-o", output], cwd=HERE / "runtime" / "go", check=True)
    return version


def compare(weft: Path, go: Path, workload: str, pairs: int) -> float:
    """Prints the workload's row, and returns Go's figure over weft's."""
    runs = [(run(weft, workload), run(go, workload.removesuffix("-pool"))) for _ in range(pairs)]
    for ours, theirs in runs:
        if (ours.checksum, ours.unit) != (theirs.checksum, theirs.unit):
            sys.exit(f"{workload}: weft gave {ours}, but Go gave {theirs}")
    ratios = [theirs.figure / ours.figure for ours, theirs in runs]
    ratio = statistics.median(ratios)
    weft_figure, go_figure = (statistics.median(each.figure for each in side) for side in zip(*runs))
    print(f"| {workload:12} | {weft_figure:9.1f} | {go_figure:9.1f} | {runs[0][0].unit:11} | {ratio:6.2f}× "
          f"| {min(ratios):5.2f} to {max(ratios):5.2f} |", flush=True)
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=WORKLOADS, metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--build", type=Path, default=HERE.parent / "build", help="weft's build directory")
    parser.add_argument("--pairs", type=int, default=5, help="runs of each side")
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(WORKLOADS):
        parser.error(f"no such workload: {', '.join(sorted(unknown))}")

    programs = args.build.resolve() / "bench"
    version = build_go(programs / "yardstick-go")
    print(f"| {'workload':12} | {'weft':>9} | {version:>9} | {'unit':11} | {'ratio':>7} | {'range':14} |")
    print("|--------------|----------:|----------:|-------------|--------:|----------------|")
    ratios = {name: compare(programs / "yardstick", programs / "yardstick-go", name, args.pairs)
              for name in args.workloads}
    if all(name in ratios for name in IN_MEAN):
        print(f"\ngeometric mean of the first ten: {statistics.geometric_mean(ratios[name] for name in IN_MEAN):.2f}×")


if __name__ == "__main__":
    main()
