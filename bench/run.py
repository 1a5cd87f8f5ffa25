#!/usr/bin/env python3
"""Runs the runtime's workloads on weft and on a rival in turn, checks their checksums, and prints the ratios.

A ratio is the rival's figure over weft's, so more is better for weft. It is the median over pairs of neighbouring
runs, because a machine's speed drifts. The rival x10 is weft itself, at ten times the size. With --baseline the rival
is another build of weft, and the exit status is 1 if a workload has become more than 5% worse.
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
DEBIAN_CRATES = "/usr/share/cargo/registry"
MOST_SLOWDOWN = 1.05
IN_MEAN = ["spawn", "yield", "pingpong", "mpmc", "fanin", "mutex", "workers", "limited", "skynet", "deadlines"]
SCALABLE = IN_MEAN + ["limited-pool", "crunch", "echo", "hogged"]
WORKLOADS = {
    "go": SCALABLE + ["parked", "idle-p50", "idle-p99", "busy-p50", "busy-p99", "light-load"],
    "tokio": [name for name in IN_MEAN if name != "deadlines"] + ["crunch", "echo"],
    "boost": ["spawn", "yield", "pingpong", "mpmc", "mutex", "workers", "skynet"],
    "pthreads": ["spawn", "limited", "crunch"],
    "x10": SCALABLE,
}
BASELINE_WORKLOADS = SCALABLE + ["parked"]


@dataclass
class Run:
    figure: float
    unit: str
    checksum: int


@dataclass
class Rival:
    title: str
    program: Path
    is_weft: bool = False
    size: str = ""

    def command(self, workload: str) -> list[Path | str]:
        name = workload if self.is_weft else workload.removesuffix("-pool")
        return [self.program, name, *self.size.split()]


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


def build_tokio(programs: Path) -> str:
    """Builds offline from Debian's crates, in a copy, since cargo writes beside the source. Returns tokio's version."""
    subprocess.run([HERE.parent / "scripts" / "need-packages", "tokio"], check=True)
    folder = programs / "tokio"
    shutil.copytree(HERE / "runtime" / "tokio", folder, dirs_exist_ok=True)
    sources = ['source.crates-io.replace-with="debian"', f'source.debian.directory="{DEBIAN_CRATES}"']
    subprocess.run(["cargo", "build", "--release", "--offline", "--quiet", *(f"--config={each}" for each in sources)],
                   cwd=folder, check=True)
    shutil.copy(folder / "target" / "release" / "yardstick-tokio", programs)
    [version] = re.findall(r'name = "tokio"\nversion = "(\d+\.\d+)', (folder / "Cargo.lock").read_text())
    return f"tokio {version}"


def build_boost(programs: Path) -> str:
    subprocess.run([HERE.parent / "scripts" / "need-packages", "boost"], check=True)
    subprocess.run(["c++", "-std=c++17", "-O2", "-DNDEBUG", HERE / "runtime" / "boost_fiber.cc", "-pthread",
                    "-lboost_fiber", "-lboost_context", "-o", programs / "yardstick-boost"], check=True)
    return "boost"


def prepare(programs: Path, name: str) -> Rival:
    if name == "x10":
        return Rival(name, programs / "yardstick", is_weft=True, size=name)
    builders = {"go": build_go, "tokio": build_tokio, "boost": build_boost}
    return Rival(builders[name](programs) if name in builders else name, programs / f"yardstick-{name}")


def run_pair(programs: Path, rival: Rival, workload: str, rival_first: bool) -> tuple[Run, Run]:
    if rival_first:
        theirs, ours = run(*rival.command(workload)), run(programs / "yardstick", workload)
    else:
        ours, theirs = run(programs / "yardstick", workload), run(*rival.command(workload))
    if not rival.size and (ours.checksum, ours.unit) != (theirs.checksum, theirs.unit):
        sys.exit(f"{workload}: weft gave {ours}, but {rival.title} gave {theirs}")
    return ours, theirs


def compare(programs: Path, rival: Rival, workload: str, pairs: int) -> float:
    """Prints the workload's row, and returns its ratio. The sides take turns to go first."""
    runs = [run_pair(programs, rival, workload, rival_first=pair % 2 == 1) for pair in range(pairs)]
    ratios = [theirs.figure / ours.figure for ours, theirs in runs]
    ratio = statistics.median(ratios)
    our_figure, their_figure = (statistics.median(each.figure for each in side) for side in zip(*runs))
    print(f"| {workload:12} | {our_figure:10.1f} | {their_figure:10.1f} | {runs[0][0].unit:11} | {ratio:6.2f}× "
          f"| {min(ratios):5.2f} to {max(ratios):5.2f} |", flush=True)
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS["go"]))
    rivals = parser.add_mutually_exclusive_group()
    rivals.add_argument("--against", choices=WORKLOADS, default="go", help="the rival (default: go)")
    rivals.add_argument("--baseline", type=Path, metavar="BUILD", help="the build directory of another weft")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build", help="weft's build directory")
    parser.add_argument("--pairs", type=int, default=5, help="runs of each side")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw the ratios as SVG")
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(WORKLOADS[args.against]):
        parser.error(f"the rival has no such workload: {', '.join(sorted(unknown))}")
    for build in (args.build, args.baseline):
        if build and not (build / "bench" / "yardstick").exists():
            parser.error(f"{build} has no bench/yardstick: build it first")

    programs = args.build.resolve() / "bench"
    if args.baseline:
        rival, workloads = Rival("baseline", args.baseline / "bench" / "yardstick", is_weft=True), BASELINE_WORKLOADS
    else:
        rival, workloads = prepare(programs, args.against), WORKLOADS[args.against]
    print(f"| {'workload':12} | {'weft':>10} | {rival.title:>10} | {'unit':11} | {'ratio':>7} | {'range':14} |")
    print("|--------------|-----------:|-----------:|-------------|--------:|----------------|")
    ratios = {name: compare(programs, rival, name, args.pairs) for name in args.workloads or workloads}
    if all(name in ratios for name in IN_MEAN):
        print(f"\ngeometric mean of the first ten: {statistics.geometric_mean(ratios[name] for name in IN_MEAN):.2f}×")
    if args.chart:
        args.chart.write_text(draw(ratios, rival.title))
    if args.baseline and (worse := [name for name, ratio in ratios.items() if 1 / ratio > MOST_SLOWDOWN]):
        sys.exit(f"more than 5% worse than the baseline: {' '.join(worse)}")


if __name__ == "__main__":
    main()
