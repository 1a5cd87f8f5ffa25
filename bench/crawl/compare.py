#!/usr/bin/env python3
"""Crawls a site on loopback with weft and with other crawlers. docs/fetch-benchmarks.md explains the figures."""

import argparse
import contextlib
import os
import random
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
AT_ONCE = "8"


def generate(root: Path, pages: int) -> None:
    """Pages of about 2 KB, each with ten links, of which two make a tree that reaches them all."""
    chance = random.Random(1)
    root.mkdir()
    for n in range(pages):
        targets = [(2 * n) % pages, (2 * n + 1) % pages, *chance.choices(range(pages), k=8)]
        links = "".join(f'<p>{"Some words. " * 14}<a href="{to}.html">page {to}</a></p>\n' for to in targets)
        (root / f"{n}.html").write_text(f"<!DOCTYPE html><title>Page {n}</title>\n{links}")
    shutil.copy(root / "0.html", root / "index.html")


@contextlib.contextmanager
def serve(root: Path, folder: Path) -> Iterator[str]:
    """Yields the site's URL. nginx logs "status path" for each request."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    spools = "".join(f"{kind}_temp_path {folder};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            {spools} log_format brief '$status $uri'; access_log {folder}/log brief;
            types {{ text/html html; text/css css; }} default_type application/octet-stream;
            keepalive_requests 1000000; server {{ listen {address}; root {root}; }}
        }}""")
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-p", str(folder), "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            while not (folder / "nginx.pid").exists() and process.poll() is None:
                time.sleep(0.02)
            yield f"http://{address}/"
        finally:
            process.terminate()


def commands(build: Path, url: str) -> dict[str, list[str]]:
    """None keeps the files. Each stays on the host, and obeys robots.txt."""
    return {"weft": [str(build / "weft"), "crawl", url, "--db", "job.db", "--per-host", AT_ONCE],
            "wget2": ["wget2", "-q", "-r", "-l", "0", "--delete-after", f"--max-threads={AT_ONCE}", url],
            "scrapy": ["scrapy", "runspider", str(HERE / "spider.py"), "-a", f"start={url}"],
            "wget": ["wget", "-q", "-r", "-l", "inf", "--delete-after", url]}


def crawl(command: list[str], log: Path) -> tuple[float, set[str]]:
    """The seconds that it took, and the paths that it was served."""
    log.write_text("")
    direct = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    with tempfile.TemporaryDirectory() as scratch:
        started = time.monotonic()
        subprocess.run(command, cwd=scratch, env=direct, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        seconds = time.monotonic() - started
    return seconds, {line[4:] for line in log.read_text().splitlines() if line.startswith("200 ")}


def report(seconds: dict[str, list[float]], served: dict[str, set[str]]) -> bool:
    """Returns whether weft found every page that another did."""
    complete = bool(served["weft"])
    for name, times in seconds.items():
        ratio = statistics.median(theirs / ours for theirs, ours in zip(times, seconds["weft"]))
        missed = sorted(served[name] - served["weft"])
        print(f"{name:7} {statistics.median(times):6.2f} s  {ratio:5.2f} times weft's  {len(served[name])} files"
              + (f"  not found by weft: {' '.join(missed[:10])}" if missed else ""))
        complete &= not any(path.endswith(".html") for path in missed)
    return complete


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", help="a folder to serve, or a number of pages to generate")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--against", nargs="*", choices=["wget2", "scrapy", "wget"], default=["wget2", "scrapy"])
    options = parser.parse_args()
    seconds: dict[str, list[float]] = {name: [] for name in ["weft", *options.against]}
    served: dict[str, set[str]] = {}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        root = folder / "site" if options.site.isdigit() else Path(options.site).resolve()
        if options.site.isdigit():
            generate(root, int(options.site))
        with serve(root, folder) as url:
            for _ in range(options.rounds):
                for name, times in seconds.items():
                    took, served[name] = crawl(commands(options.build.resolve(), url)[name], folder / "log")
                    times.append(took)
    sys.exit(0 if report(seconds, served) else "weft missed pages")


if __name__ == "__main__":
    main()
