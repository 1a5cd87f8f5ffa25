"""Looks at recorded.c with the gdb script. Usage: test_gdb.py PROGRAM"""

import re
import resource
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = sys.argv[1]
SCRIPT = Path(__file__).resolve().parents[2] / "share" / "weft-gdb.py"
COMMANDS = ["info fibers", "fiber 7", "fiber 30 backtrace full", "fiber 31", "fiber 99", "backtrace"]


class Gdb(unittest.TestCase):
    def check(self, *arguments):
        steps = [word for command in COMMANDS for word in ("-ex", "echo ====\\n", "-ex", command)]
        output = subprocess.run(["gdb", "-nx", "-batch", "-x", SCRIPT, *arguments, *steps], text=True, check=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
        _, listing, parked, full, running, unknown, own = output.split("====\n")

        waiting = r'^fiber \d+ "customer": waits for zero \(0x\w+\); task customer\(\), started in \w+'
        self.assertEqual(len(re.findall(waiting, listing, re.MULTILINE)), 30, listing)
        self.assertIn('fiber 31 "hog": on a thread; task hog()', listing)
        self.assertRegex(parked, r"(?s)waitgroup_wait .* stand_in_line .* customer .* weft__fiber_entry [^\n]*\n\Z")
        self.assertNotIn("#0 ", parked)
        self.assertIn("kept_ticket = 4711", full)
        if "ld-musl" not in running:  # a preempted fiber rests within libc, and musl has no unwinding tables
            self.assertRegex(running, r"(?s) hog \(.* weft__fiber_entry [^\n]*\n\Z")
        self.assertIn("usage: fiber ID", unknown)
        self.assertIn(" main (", own)

    def test_live_process(self):
        self.check(PROGRAM, "-ex", "run abort")

    def test_core_file(self):
        limit = resource.getrlimit(resource.RLIMIT_CORE)[1]
        if not limit or re.search("[|/]", Path("/proc/sys/kernel/core_pattern").read_text()):
            self.skipTest("this machine puts no core file in the working directory")
        with tempfile.TemporaryDirectory() as folder:
            ended = subprocess.run([PROGRAM, "abort"], cwd=folder,
                                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (limit, limit)))
            self.assertEqual(ended.returncode, -signal.SIGABRT)
            self.check(PROGRAM, *Path(folder).iterdir())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
