#!/usr/bin/env python3
"""Measures weft fetch on loopback. docs/fetch-benchmarks.md explains each benchmark."""

import argparse
import contextlib
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
Command = Sequence[str | Path]


@dataclass
class Bench:
    build: Path
    folder: Path
    rounds: int
    urls: int | None

    def fetch(self, *arguments: str | Path) -> Command:
        """A command for a new job."""
        for old in self.folder.glob("job.db*"):
            old.unlink()
        return [self.build / "weft", "fetch", "--db", self.folder / "job.db", *arguments]


def on_cpu(index: int, command: Command) -> Command:
    return ["taskset", "-c", str(sorted(os.sched_getaffinity(0))[index]), *command]


def measure(command: Command, stdin: Path = Path(os.devnull)) -> tuple[float, float]:
    """Seconds and peak MiB of a command that must succeed. time(1) keeps our own memory out of the figure."""
    with stdin.open() as source:
        started = time.monotonic()
        done = subprocess.run(["time", "-f", "%M", *command], stdin=source, stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{command} failed: {done.stderr}")
    return time.monotonic() - started, int(done.stderr.split()[-1]) / 1024


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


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


def rivals(folder: Path, urls: list[str], workers: int) -> dict[str, Command]:
    subprocess.run(["go", "build", "-buildvcs=false", "-o", folder / "go-fetch", "."], cwd=HERE / "go", check=True)
    clients: dict[str, Command] = {"go/fetch": [folder / "go-fetch", str(workers)]}
    for name, output in [("curl -Z -o", f"output={os.devnull}\n"), ("curl -Z", "")]:
        (folder / name).write_text("".join(f"url={url}\n{output}" for url in urls))
        clients[name] = ["curl", "-qsSfZ", "--parallel-max", str(workers), "--no-progress-meter", "-K", folder / name]
    return clients


def race(bench: Bench, log: Path, urls: list[str], flags: Command, others: dict[str, Command]) -> None:
    """Runs the clients in turn on the first CPU, and checks that each one sent every request."""
    listed = bench.folder / "urls.txt"
    listed.write_text("".join(f"{url}\n" for url in urls))
    runs: dict[str, list[tuple[float, float]]] = {}
    for _ in range(bench.rounds):
        for name, command in {"weft": bench.fetch(listed, *flags), **others}.items():
            before = log.stat().st_size
            seconds, peak = measure(on_cpu(0, command), listed)
            time.sleep(0.3)
            sent = log.stat().st_size - before
            if name == "wrk":  # it takes a time and no list
                seconds *= len(urls) / sent
            elif sent < len(urls):
                sys.exit(f"{name} sent only {sent} of {len(urls)} requests")
            runs.setdefault(name, []).append((seconds, peak))
    for name, results in runs.items():
        ratios = sorted(theirs[0] / ours[0] for theirs, ours in zip(results, runs["weft"]))
        print(f"{name:10} {statistics.median(seconds for seconds, _ in results):6.2f} s "
              f"{max(peak for _, peak in results):5.0f} MiB   weft is {statistics.median(ratios):.2f}x as fast "
              f"({ratios[0]:.2f} to {ratios[-1]:.2f})")


def speed(bench: Bench) -> None:
    port = free_port()
    urls = [f"http://127.0.0.1:{port}/{n}" for n in range(bench.urls or 50_000)]
    others = rivals(bench.folder, urls, 64)
    others["wget2"] = ["wget2", "--no-config", "-q", "--max-threads=64", "-O", os.devnull, "-i",
                       bench.folder / "urls.txt"]
    others["bare-curl"] = [bench.build / "bench/bare-curl", "64"]
    others["wrk"] = ["wrk", "-t1", "-c64", "-d1s", urls[0]]
    with nginx(bench.folder, f"listen 127.0.0.1:{port};") as log:
        race(bench, log, urls, ["--concurrency", "64", "--per-host", "64"], others)


def https(bench: Bench) -> None:
    port = free_port()
    addresses = [f"127.3.{n // 250}.{n % 250 + 1}" for n in range(500)]
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", "/CN=bench", "-addext", "subjectAltName=" + ",".join(f"IP:{each}" for each in addresses),
                    "-keyout", "site.key", "-out", "site.pem"], cwd=bench.folder, check=True, capture_output=True)
    os.environ["SSL_CERT_FILE"] = os.environ["CURL_CA_BUNDLE"] = str(bench.folder / "site.pem")
    listeners = "".join(f"listen {each}:{port} ssl http2;\n" for each in addresses)
    urls = [f"https://{addresses[n % len(addresses)]}:{port}/{n}" for n in range(bench.urls or 10_000)]
    with nginx(bench.folder, f"{listeners} ssl_certificate site.pem; ssl_certificate_key site.key;") as log:
        race(bench, log, urls, ["--cacert", bench.folder / "site.pem"], rivals(bench.folder, urls, 256))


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
    benchmarks = {each.__name__: each for each in [rough, speed, https, start, wide, memory]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", nargs="+", choices=list(benchmarks))
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--rounds", type=int, default=5, help="of rough, speed and https")
    parser.add_argument("--urls", type=int, help="in place of the benchmark's own number, except for rough")
    args = parser.parse_args()
    for name in args.benchmark:
        for variable in [each for each in os.environ if each.lower().endswith("_proxy") or each == "SSL_CERT_FILE"]:
            del os.environ[variable]
        with tempfile.TemporaryDirectory() as folder:
            print(f"== {name}", flush=True)
            benchmarks[name](Bench(args.build.resolve(), Path(folder), args.rounds, args.urls))


if __name__ == "__main__":
    main()
