#!/usr/bin/env python3
"""Runs service.c against a private Redis and PostgreSQL, and a listener that never answers.

`served` and `direct` compare unchanged calls under weft-posix with announced and unannounced ones, as the median
ratio of neighbouring runs. `limits` gives the worst lateness at a deadline, and the longest shutdown with 500 ms of
grace.
"""

import argparse
import socket
import statistics
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "tests/store"), str(ROOT / "tests/posix/servers")]

from private_servers import postgres, redis  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["served", "direct", "limits"])
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    def run(backend: str, address: str, manner: str, measure: str) -> float:
        program = options.build / "bench" / ("service-posix" if manner == "unchanged" else "service")
        return float(subprocess.check_output([program, backend, address, manner, measure], timeout=120))

    with redis() as port, postgres() as url, socket.create_server(("127.0.0.1", 0), backlog=4096) as silent:
        backends = {"redis": str(port), "postgres": url}
        if options.what == "limits":
            for backend, address in {**backends, "curl": f"http://127.0.0.1:{silent.getsockname()[1]}/"}.items():
                late, stop = (max(run(backend, address, "unchanged", measure) for _ in range(options.rounds))
                              for measure in ("deadline", "shutdown"))
                print(f"{backend:13} at most {late:.1f} ms past a deadline; shutdown in at most {stop:.1f} ms")
            return
        for backend, address in {**backends, "postgres-2ms": url}.items():
            rounds = [[run(backend, address, manner, options.what)
                       for manner in ("announced", "unchanged", "unannounced")] for _ in range(options.rounds)]
            announced = statistics.median(each[0] for each in rounds)
            unchanged, unannounced = ([each[i] / each[0] for each in rounds] for i in (1, 2))
            print(f"{backend:13} announced {announced:.0f}/s; unchanged {statistics.median(unchanged):.2f} times that "
                  f"({min(unchanged):.2f} to {max(unchanged):.2f}); unannounced {statistics.median(unannounced):.2f}")


if __name__ == "__main__":
    main()
