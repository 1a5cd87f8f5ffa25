#!/usr/bin/env python3
"""Runs the runtime's workloads on weft and on a rival in turn, checks their checksums, and prints the ratios.

A ratio is the rival's figure over weft's, so more is better for weft. It is the median over pairs of neighbouring
runs, because a machine's speed drifts. The rival x10 is weft itself, at ten times the size.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from chart import draw

HERE = Path(__file__).resolve().parent
OLDEST_GO = (1, 22)
IN_MEAN = ["spawn", "yield", "pingpong", "mpmc", "fanin", "mutex", "workers", "limited", "skynet", "deadlines"]
SCALABLE = IN_MEAN + ["limited-pool", "crunch", "echo", "hogged"]
WORKLOADS = {
    "go": SCALABLE + ["parked", "idle-p50", "idle-p99", "busy-p50", "busy-p99", "light-load"],
    "boost": ["spawn", "yield", "pingpong", "mpmc", "mutex", "workers", "skynet"],
    "pthreads": ["spawn", "limited", "crunch"],
    "x10": SCALABLE,
}


@dataclass
class Run:
    figure: float
    unit: str
    checksum: int


def run(*command: Path | str) -> Run:
    _, figure, unit, checksum = subprocess.check_output(command, text=True, timeout=300).split()
    return Run(float(figure), unit, int(checksum))


def go_version(go: Path | str) -> str:
    """The version of that command, or "" if it is missing or too old."""
    version = subprocess.check_output([go, "env", "GOVERSION"], text=True).strip() if shutil.which(go) else ""
    return version if tuple(int(number) for number in re.findall(r"\d+", version)[:2]) >= OLDEST_GO else ""


def build_go(programs: Path) -> str:
    """Returns the version of Go."""
    go: Path | str = "go"
    if not go_version(go):
        go = programs / "go" / "bin" / "go"
    if not go_version(go) and shutil.which("micromamba"):
        print(f"installing Go from conda-forge into {programs / 'go'}", file=sys.stderr)
        subprocess.run(["micromamba", "create", "-qy", "-p", programs / "go", "-c", "conda-forge", "go-nocgo"],
                       stdout=sys.stderr, check=True)
    if not (version := go_version(go)):
        sys.exit("this needs Go {}.{} or later on PATH, or micromamba to install it".format(*OLDEST_GO))
    subprocess.run([go, "build", "-buildvcs=false", "-o", programs / "yardstick-go"], cwd=HERE / "runtime" / "go",
                   check=True)
    return version


def build_boost(programs: Path) -> None:
    subprocess.run([HERE.parent / "scripts" / "need-packages", "boost"], check=True)
    subprocess.run(["c++", "-std=c++17", "-O2", "-DNDEBUG", HERE / "runtime" / "boost_fiber.cc", "-pthread",
                    "-lboost_fiber", "-lboost_context", "-o", programs / "yardstick-boost"], check=True)


def run_pair(programs: Path, rival: str, workload: str) -> tuple[Run, Run]:
    ours = run(programs / "yardstick", workload)
    if rival == "x10":
        return ours, run(programs / "yardstick", workload, rival)
    theirs = run(programs / f"yardstick-{rival}", workload.removesuffix("-pool"))
    if (ours.checksum, ours.unit) != (theirs.checksum, theirs.unit):
        sys.exit(f"{workload}: weft gave {ours}, but {rival} gave {theirs}")
    return ours, theirs


def compare(programs: Path, rival: str, workload: str, pairs: int) -> float:
    """Prints the workload's row, and returns its ratio."""
    runs = [run_pair(programs, rival, workload) for _ in range(pairs)]
    ratios = [theirs.figure / ours.figure for ours, theirs in runs]
    ratio = statistics.median(ratios)
    our_figure, their_figure = (statistics.median(each.figure for each in side) for side in zip(*runs))
    print(f"| {workload:12} | {our_figure:9.1f} | {their_figure:9.1f} | {runs[0][0].unit:11} | {ratio:6.2f}× "
          f"| {min(ratios):5.2f} to {max(ratios):5.2f} |", flush=True)
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS["go"]))
    parser.add_argument("--against", choices=WORKLOADS, default="go", help="the rival (default: go)")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build", help="weft's build directory")
    parser.add_argument("--pairs", type=int, default=5, help="runs of each side")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw the ratios as SVG")
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(WORKLOADS[args.against]):
        parser.error(f"{args.against} has no such workload: {', '.join(sorted(unknown))}")

    programs = args.build.resolve() / "bench"
    title = build_go(programs) if args.against == "go" else args.against
    if args.against == "boost":
        build_boost(programs)
    print(f"| {'workload':12} | {'weft':>9} | {title:>9} | {'unit':11} | {'ratio':>7} | {'range':14} |")
    print("|--------------|----------:|----------:|-------------|--------:|----------------|")
    ratios = {name: compare(programs, args.against, name, args.pairs)
              for name in args.workloads or WORKLOADS[args.against]}
    if all(name in ratios for name in IN_MEAN):
        print(f"\ngeometric mean of the first ten: {statistics.geometric_mean(ratios[name] for name in IN_MEAN):.2f}×")
    if args.chart:
        args.chart.write_text(draw(ratios, title))


if __name__ == "__main__":
    main()
