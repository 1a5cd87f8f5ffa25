"""Checks that the runner notices each way in which a case can go wrong. Usage: test_runner.py COMMAND..."""
import subprocess
import sys

ENDINGS = [("passes", 0, ""),
           ("skips", 77, ""),
           ("fails_with_its_output_closed", 1, "expected 1 + 1 == 3, but got 2 and 3"),
           ("fails_in_a_child", 1, "in the child"),
           ("fails_only_on_a_fiber", 1, "failed on a fiber"),
           ("is_killed", 1, "killed"),
           ("exits", 1, "exited with status 3"),
           ("leaves_a_process", 0, ""),  # which would keep the pipe open
           ("fails_in_a_child passes", 1, "in the child"),
           ("--simulate 2 fails_in_simulation", 1, "failed with seed 1"),
           ("--no-fork fails_only_on_a_fiber", 1, "endings.c:"),
           ("--no-fork skips", 77, "")]

for arguments, status, text in ENDINGS:
    ended = subprocess.run([*sys.argv[1:], *arguments.split()], capture_output=True, text=True)
    if ended.returncode != status or text not in ended.stdout:
        sys.exit(f"expected {status} and '{text}': {ended}")
