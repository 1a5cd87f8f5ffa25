"""What the tests of an installed weft share. CMakeLists.txt sets the variables."""
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

USER = Path(__file__).resolve().parent / "user"
SOURCE = USER.parents[2]
EXAMPLE = SOURCE / "examples/worker_pool.c"
CMAKE, CC, CXX = (os.environ[name] for name in ("CMAKE", "CC", "CXX"))
HAS_CURL = bool(os.environ["HAS_CURL"])
HAS_POSIX = bool(os.environ["HAS_POSIX"])
HAS_TLS = bool(os.environ["HAS_TLS"])
HAS_HTTP = bool(os.environ["HAS_HTTP"])
HAS_PROGRAM = bool(os.environ["HAS_PROGRAM"])
BUILD = Path(os.environ["BUILD_DIR"])


def needs(*programs):
    return unittest.skipUnless(all(map(shutil.which, programs)), f"needs {' and '.join(programs)}")


def attempt(*command, stdin="", **environment):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS", "GIT_"))}
    return subprocess.run(command, input=stdin, env={**inherited, **environment}, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def run(*command, **options):
    result = attempt(*command, **options)
    if result.returncode != 0:
        raise AssertionError(f"{command} ended with {result.returncode}:\n{result.stdout}")
    return result.stdout


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name)
        self.build = self.scratch / "build"
        self.prefix = self.scratch / "prefix"

    def install(self, build=BUILD):
        """Returns the folder of the libraries. Moving the prefix shows that no path is baked in."""
        run(CMAKE, "--install", build, "--prefix", self.scratch / "first")
        (self.scratch / "first").rename(self.prefix)
        return next(self.prefix.rglob("libweft.a")).parent

    def configure_and_build(self, source, *flags, **environment):
        output = run(CMAKE, "-S", source, "-B", self.build, *flags, **environment)
        run(CMAKE, "--build", self.build, "--parallel", "2")
        return output

    def compile(self, libraries, module, source, *flags, compiler=CC):
        """Builds a program with pkg-config."""
        found = run("pkg-config", "--cflags", "--libs", module, PKG_CONFIG_PATH=libraries / "pkgconfig").split()
        run(compiler, "-O2", *flags, USER / source, *found, f"-Wl,-rpath,{libraries}", "-o", self.scratch / "user")
        return self.scratch / "user"

    def assert_overflows(self, program):
        result = attempt(program)
        self.assertIn("stack overflow in fiber", result.stdout)
        self.assertEqual(result.returncode, -signal.SIGSEGV)

    def check_example(self, program, source=EXAMPLE):
        run(sys.executable, SOURCE / "tests/examples/test_examples.py", source.stem, program)

    def check_gdb_script(self, libraries):
        """With the installed script, where there is a gdb."""
        if not shutil.which("gdb"):
            return
        program = self.compile(libraries, "weft", SOURCE / "tests/inspect/recorded.c")
        said = run("gdb", "-nx", "-batch", "-x", next(self.prefix.rglob("weft-gdb.py")), program, "-ex", "run abort",
                   "-ex", "info fibers", "-ex", "fiber 7", DEBUGINFOD_URLS="")
        self.assertIn('fiber 30 "customer": waits for zero', said)
        self.assertRegex(said, r"(?s)\n#\d+ [^\n]* stand_in_line.* customer .*fiber_entry ")

    def check_main_job(self, program):
        urls = 200
        with subprocess.Popen([BUILD / "weft-test-server", "4", str(urls)], stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL, text=True) as server:
            try:
                run(program, "fetch", "--db", self.scratch / "job.db", "--proxy", "", stdin=server.stdout.read())
            finally:
                server.terminate()
        self.assertEqual(run(program, "export", "--db", self.scratch / "job.db").count('"outcome":"ok"'), urls)
