"""A program built with AddressSanitizer, against a library that was not."""
import re

from installed import Case, attempt, needs

CORRECT = ["reuse", "simulator", "exit_while_parked", "exit_while_running", "exit_while_queued", "exit_at_deadlock"]
BUGS = {"bug_leak": "detected memory leaks", "bug_overflow": "stack-buffer-overflow",
        "bug_use_after_free": "heap-use-after-free"}
LOST_BLOCK_SIZE = 77
MODES = ["detect_stack_use_after_return=0", "detect_stack_use_after_return=1"]


class Tests(Case):
    def assert_clean(self, *command):
        for mode in MODES:
            result = attempt(*command, ASAN_OPTIONS=mode)
            self.assertNotRegex(result.stdout, "Sanitizer|ASan", (command, mode))
            self.assertEqual(result.returncode, 0, (command, mode, result.stdout))

    def check(self, cc, cxx):
        libraries = self.install()
        self.assert_clean(self.compile(libraries, "weft", "user.cpp", "-fsanitize=address", compiler=cxx))
        program = self.compile(libraries, "weft", "sanitized.c", "-fsanitize=address", compiler=cc)
        for scene in CORRECT:
            self.assert_clean(program, scene)
        for scene, report in BUGS.items():
            for mode in MODES:
                said = attempt(program, scene, ASAN_OPTIONS=mode + ":symbolize=0").stdout
                self.assertRegex(said, report)
                for size, count in re.findall(r"leak of (\d+) byte\(s\) in (\d+)", said):
                    self.assertEqual(int(size), LOST_BLOCK_SIZE * int(count), said)

    @needs("gcc", "g++")
    def test_asan_of_gcc_reports_only_bugs(self):
        self.check("gcc", "g++")

    @needs("clang", "clang++")
    def test_asan_of_clang_reports_only_bugs(self):
        self.check("clang", "clang++")
