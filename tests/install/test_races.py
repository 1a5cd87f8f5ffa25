"""A program built with ThreadSanitizer, against a library that was not. user/races* have the scenes."""
import os
import re
import unittest

from installed import CXX, EXAMPLE, HAS_HTTP, USER, Case, attempt, needs, run

QUICK = "atexit_sleep_ms=0:symbolize=0"
MODES = [("1", ()), ("4", ()), ("1", ("simulated",))]


class Tests(Case):
    def check_scenes(self, program, scenes, modes):
        for scene in scenes:
            for procs, arguments in modes:
                with self.subTest(scene=scene, procs=procs, arguments=arguments):
                    result = attempt(program, scene, *arguments, WEFT_PROCS=procs, TSAN_OPTIONS=QUICK)
                    if scene.startswith("racy_"):
                        self.assertEqual(set(re.findall(r"WARNING: ThreadSanitizer: ([a-z ]+) ", result.stdout)),
                                         {"data race"}, result.stdout)
                        self.assertEqual(result.stdout.count("WARNING"), result.stdout.count("Location is global"))
                    else:
                        self.assertEqual((result.stdout, result.returncode), ("", 0))

    def check_report(self, program):
        """It has both stacks, and the lines that started the two tasks."""
        said = attempt(program, "racy_after_start", TSAN_OPTIONS="atexit_sleep_ms=0").stdout
        self.assertEqual(len(re.findall(r"#0 touch ", said)), 2, said)
        lines = (USER / "races.c").read_text().splitlines()
        starts = [lines[int(line) - 1] for line in re.findall(r"(?s)created by.*?races\.c:(\d+)", said)]
        calls = [re.search(r"weft_\w+", line)[0] for line in starts]
        self.assertCountEqual(calls, ["weft_group_go", "weft_run"], said)

    def check(self, cc):
        libraries = self.install()
        program = self.compile(libraries, "weft", "races.c", "-g", "-fsanitize=thread", compiler=cc)
        scenes = run(program).split()
        self.check_scenes(program, [each for each in scenes if not each.startswith("long_")], MODES)
        self.check_report(program)
        if os.environ.get("WEFT_TEST_LONG"):
            self.check_scenes(program, [each for each in scenes if each.startswith("long_")], MODES[1:2])
        run(cc, "-O2", "-fsanitize=thread", f"-I{self.prefix / 'include'}", USER / "races.c", libraries / "libweft.a",
            "-pthread", "-o", program)
        self.check_scenes(program, ["racy_group", "racy_reused_stack", "channel", "worker_state_and_panics"], MODES[:1])

    @needs("gcc")
    def test_tsan_of_gcc_reports_only_races(self):
        self.check("gcc")

    @needs("clang")
    def test_tsan_of_clang_reports_only_races(self):
        self.check("clang")

    def test_tsan_sees_cxx_tasks(self):
        program = self.compile(self.install(), "weft", "races.cpp", "-std=c++17", "-O0", "-fsanitize=thread",
                               compiler=CXX)
        self.check_scenes(program, run(program).split(), MODES)

    @unittest.skipUnless(HAS_HTTP, "weft-http is not built")
    def test_tsan_sees_http_handlers(self):
        program = self.compile(self.install(), "weft-http", "races_http.c", "-fsanitize=thread")
        self.check_scenes(program, run(program).split(), MODES)

    def test_empty_annotations_are_no_sanitizer(self):
        """Abseil and others define these."""
        source = self.scratch / "annotations.c"
        source.write_text("".join(f"void AnnotateIgnore{what}{when}(const char *file, int line) {{}}\n"
                                  for what in ("Reads", "Sync") for when in ("Begin", "End")))
        self.check_example(self.compile(self.install(), "weft", EXAMPLE, source))
