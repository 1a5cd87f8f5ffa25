#!/usr/bin/env python3
"""Usage: check_includes.py [ROOT]

Checks that includes point one way: a folder includes only folders below it, the modules (x.c with x.h) of a folder
form no cycle, and no part of the project includes another part's private headers.
"""
import graphlib
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# The folders of each part, from the lowest layer up. A folder may include those of earlier layers, but not the others
# of its own. A folder's subfolders count as the folder, and "." is the files at the top of the part.
LAYERS = {
    "src": ["os", "util", "sched", "sync", "work queue net", "io simnet", "inspect", "sim"],
    "http": [".", "url wire", "cookies dial", "client server", "h2 debug"],
    "cli": ["base", "model markup", "host input store", "options", "save", "http", "paging crawl",
            "schedule report", "run", "demo ."],
}
# Each of these may include only its own headers and the public ones. The tests may include any.
PARTS = ["src", "tls", "posix", "http", "curl", "cli", "include", "examples", "bench"]
# It counts the runtime's own locks and wake-ups, which no public header shows.
MAY_INCLUDE_SRC = "bench/counts"
# Each scheduler is one state machine: a fiber that is woken wakes a thread, which runs fibers; a request that ends
# frees a window, which claims requests. Their .c files call each other, so there only the headers must form no cycle.
HEADERS_ONLY = ("src/sched", "cli/schedule")
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def includes(part: str) -> Iterator[tuple[Path, Path]]:
    """Yields each file of a part with each file of the project that it includes."""
    for source in sorted(Path(part).rglob("*")):
        if source.suffix not in (".c", ".h", ".cpp", ".hpp", ".S"):
            continue
        search_path = [str(source.parent), part, "src", "."]
        for name in INCLUDE.findall(source.read_text(encoding="utf-8")):
            places = (Path(os.path.normpath(Path(folder, name))) for folder in search_path)
            if header := next((place for place in places if place.is_file()), None):
                yield source, header


def folder_of(path: Path) -> str:
    return path.parts[1] if len(path.parts) > 2 else "."


def findings(part: str) -> Iterator[str]:
    layer = {folder: level for level, folders in enumerate(LAYERS.get(part, [])) for folder in folders.split()}
    uses: dict[Path, list[Path]] = defaultdict(list)

    for source, header in includes(part):
        here, there = folder_of(source), folder_of(header)
        if header.parts[0] != part:
            exempt = header.parts[0] == "src" and source.is_relative_to(MAY_INCLUDE_SRC)
            if header.parts[0] != "include" and not exempt:
                yield f"{source} includes {header}, which is private to {header.parts[0]}/"
        elif not layer:
            continue
        elif here == there:
            exempt = source.suffix == ".c" and any(map(source.is_relative_to, HEADERS_ONLY))
            if source.with_suffix("") != header.with_suffix("") and not exempt:
                uses[source.with_suffix("")].append(header.with_suffix(""))
        elif here not in layer or there not in layer:
            yield f"{source} includes {header}, but LAYERS lacks {part}/{there if here in layer else here}"
        elif layer[there] >= layer[here]:
            yield f"{source} includes {header}, but {part}/{there} is not below {part}/{here}"

    while True:
        try:
            graphlib.TopologicalSorter(uses).prepare()
            return
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            yield "these modules include each other: " + " -> ".join(map(str, cycle))
            uses[cycle[0]].remove(cycle[1])


def main() -> int:
    os.chdir(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parent.parent)
    found = list(dict.fromkeys(finding for part in PARTS for finding in findings(part)))
    for finding in found:
        print(finding)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
