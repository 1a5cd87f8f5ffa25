#!/usr/bin/env python3
"""Measures weft fetch on loopback. docs/fetch-benchmarks.md explains each benchmark."""

import argparse
import contextlib
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
Command = Sequence[str | Path]

# For each list: the options of wide_web.py, how many requests the other clients have at once, and weft's options.
LISTS = {"one": ("--plain --hosts 1 --urls 50000", 64, "--concurrency 64 --per-host 64"),
         "one-http2": ("--hosts 1 --urls 50000", 64, "--concurrency 64 --per-host 64"),
         "many": ("--plain --hosts 20000 --urls 50000", 256, ""),
         "wide": ("", 256, ""),
         "wide-http1": ("--http1", 256, "")}


@dataclass
class Bench:
    build: Path
    folder: Path
    rounds: int
    urls: int | None
    lists: Sequence[str] = ()

    def fetch(self, *arguments: str | Path) -> Command:
        """A command for a new job."""
        for old in self.folder.glob("job.db*"):
            old.unlink()
        return [self.build / "weft", "fetch", "--db", self.folder / "job.db", *arguments]


def on_cpu(index: int, command: Command) -> Command:
    return ["taskset", "-c", str(sorted(os.sched_getaffinity(0))[index]), *command]


def measure(command: Command) -> tuple[float, float]:
    """Seconds and peak MiB of a command that must succeed. time(1) keeps our own memory out of the figure."""
    started = time.monotonic()
    done = subprocess.run(["time", "-f", "%M", *command], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{command} failed: {done.stderr}")
    return time.monotonic() - started, int(done.stderr.split()[-1]) / 1024


@contextlib.contextmanager
def nginx(folder: Path, server: str) -> Iterator[Path]:
    """Serves 1 KiB for every path, on the last CPU, and yields its log, which has one byte for each request."""
    spools = "".join(f"{kind}_temp_path {folder};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{ worker_connections 8192; }}
        http {{
            {spools} log_format tick ''; access_log {folder}/ticks tick buffer=64k flush=100ms;
            keepalive_requests 1000000; server {{ {server} return 200 {"x" * 1024}; }}
        }}""")
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen(on_cpu(-1, [program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"])) as process:
        try:
            while not (folder / "nginx.pid").exists() and process.poll() is None:
                time.sleep(0.02)
            yield folder / "ticks"
        finally:
            process.terminate()


@contextlib.contextmanager
def bundled_server(bench: Bench, hosts: int, urls: int, delay_ms: int = 0) -> Iterator[Path]:
    """Yields the list of its URLs."""
    command = [str(bench.build / "weft-test-server"), str(hosts), str(urls), str(delay_ms)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process, open(bench.folder / "urls.txt", "wb") as listed:
        try:
            assert process.stdout
            shutil.copyfileobj(process.stdout, listed)
            listed.flush()
            yield Path(listed.name)
        finally:
            process.terminate()


def speed(bench: Bench) -> None:
    """Races weft and wget2 against the Go pool, which comes first, on each list."""
    go = bench.folder / "go-fetch"
    subprocess.run(["go", "build", "-buildvcs=false", "-o", go, "."], cwd=HERE / "go", check=True)
    for name, (shape, at_once, options) in LISTS.items():
        if bench.lists and name not in bench.lists:
            continue
        print(f"-- {name}", flush=True)
        commands = [f"{shlex.quote(str(go))} {at_once}",
                    f"{shlex.quote(str(bench.build / 'weft'))} fetch {{}} --db job.db {options}"]
        if name in ("one", "wide-http1"):
            commands.append(f"wget2 --no-config -q --max-threads={at_once} --ca-certificate=$SSL_CERT_FILE --no-ocsp"
                            f" -O {os.devnull} -i {{}}")
        subprocess.run([HERE / "wide_web.py", "--rounds", str(bench.rounds), *shape.split(), *commands], check=True)


def rough(bench: Bench) -> None:
    for _ in range(bench.rounds):
        subprocess.run([sys.executable, HERE / "rough_web.py", "--", *bench.fetch("{}")], stderr=subprocess.DEVNULL,
                       check=True)


def memory(bench: Bench) -> None:
    for count in [bench.urls] if bench.urls else [50_000, 5_000_000]:
        with bundled_server(bench, 100, count) as urls:
            seconds, peak = measure(bench.fetch(urls))
        print(f"{count} URLs: {seconds:.1f} s, {peak:.0f} MiB, "
              f"database {(bench.folder / 'job.db').stat().st_size / 2**20:.0f} MiB")


def start(bench: Bench) -> None:
    count = bench.urls or 5_000_000
    with socket.create_server(("127.0.0.1", 0)) as listener, (bench.folder / "urls.txt").open("w") as urls:
        port = listener.getsockname()[1]
        urls.writelines(f"http://127.0.0.1:{port}/{n}\n" for n in range(count))
        urls.flush()
        listener.settimeout(30)
        started = time.monotonic()
        with subprocess.Popen(bench.fetch(urls.name), stderr=subprocess.DEVNULL) as process:
            try:
                with listener.accept()[0] as connection:
                    connection.recv(1)
                    print(f"{count} URLs: the first request came after {time.monotonic() - started:.3f} s")
                    time.sleep(2)
            finally:
                started = time.monotonic()
                process.terminate()
        print(f"SIGTERM ended it after {time.monotonic() - started:.2f} s, with status {process.returncode}")


def wide(bench: Bench) -> None:
    count = bench.urls or 30_000
    with bundled_server(bench, 5000, count, delay_ms=3000) as urls:
        seconds, peak = measure(bench.fetch(urls, "--concurrency", "10000", "--per-host", "2"))
    print(f"{count} URLs of 3 s each on 5000 hosts: {seconds:.1f} s, {peak:.0f} MiB")


def main() -> None:
    benchmarks = {each.__name__: each for each in [rough, speed, start, wide, memory]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", nargs="+", choices=list(benchmarks))
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--rounds", type=int, default=5, help="of rough and speed")
    parser.add_argument("--urls", type=int, help="in place of the benchmark's own number, except for rough and speed")
    parser.add_argument("--lists", nargs="+", choices=list(LISTS), default=[], help="only these, for speed")
    args = parser.parse_args()
    for name in args.benchmark:
        for variable in [each for each in os.environ if each.lower().endswith("_proxy") or each == "SSL_CERT_FILE"]:
            del os.environ[variable]
        with tempfile.TemporaryDirectory() as folder:
            print(f"== {name}", flush=True)
            benchmarks[name](Bench(args.build.resolve(), Path(folder), args.rounds, args.urls, args.lists))


if __name__ == "__main__":
    main()
