"""Builds other people's programs against weft: installed, as a subproject, and with nothing but a compiler."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

USER = Path(__file__).resolve().parent / "user"
SOURCE = USER.parents[2]
CMAKE, CC, CXX = (os.environ[name] for name in ("CMAKE", "CC", "CXX"))
HAS_CURL = bool(os.environ["HAS_CURL"])
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wcast-qual", "-Werror"]
LANGUAGES = [[CC, "-xc", "-std=c11"], [CXX, "-xc++", "-std=c++11"]]


def attempt(*command, stdin="", **environment):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))}
    return subprocess.run(command, input=stdin, env={**inherited, **environment}, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def run(*command, **options):
    result = attempt(*command, **options)
    if result.returncode != 0:
        raise AssertionError(f"{command} ended with {result.returncode}:\n{result.stdout}")
    return result.stdout


class Users(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name)
        self.build = self.scratch / "build"
        self.prefix = self.scratch / "prefix"

    def install(self, build=os.environ["BUILD_DIR"]):
        """Returns the folder of the libraries. Moving the prefix shows that no path is baked in."""
        run(CMAKE, "--install", build, "--prefix", self.scratch / "first")
        (self.scratch / "first").rename(self.prefix)
        return next(self.prefix.rglob("libweft.a")).parent

    def configure_and_build(self, source, *flags, **environment):
        output = run(CMAKE, "-S", source, "-B", self.build, *flags, **environment)
        run(CMAKE, "--build", self.build, "--parallel", "2")
        return output

    def run_with_pkg_config(self, libraries, module, source, *flags):
        found = run("pkg-config", "--cflags", "--libs", module, PKG_CONFIG_PATH=libraries / "pkgconfig").split()
        run(CC, "-std=c11", "-O2", *flags, USER / source, *found, "-o", self.scratch / "user")
        return run(self.scratch / "user", LD_LIBRARY_PATH=libraries)

    def test_pkg_config_and_errno_after_a_wait(self):
        libraries = self.install()
        for flags in ([], ["-flto"], ["-static"]):
            self.assertEqual(self.run_with_pkg_config(libraries, "weft", "errno.c", *flags), "0 mistakes\n")
        if HAS_CURL:
            self.assertEqual(self.run_with_pkg_config(libraries, "weft-curl", "curl.c"), "ok\n")

    def test_find_package(self):
        self.install()
        self.configure_and_build(USER, f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCOMPONENTS=" + "curl" * HAS_CURL)
        self.assertEqual(run(self.build / "shared_user"), "42\n")
        self.assertEqual(run(self.build / "static_user"), "0 mistakes\n")
        if HAS_CURL:
            self.assertEqual(run(self.build / "curl_user") + run(self.build / "curl_static_user"), "ok\nok\n")

    @unittest.skipUnless(os.environ["HAS_PROGRAM"], "the program is not built")
    def test_installed_program_runs(self):
        self.install()
        self.assertIn("fetch", run(self.prefix / "bin/weft", "--help"))

    def test_subproject_is_the_core_alone_and_survives_lto(self):
        self.configure_and_build(USER, f"-DWEFT_SOURCE={SOURCE}", "-DCMAKE_C_FLAGS=-O2",
                                 "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON", "-DCMAKE_POLICY_DEFAULT_CMP0069=NEW")
        self.assertEqual(run(self.build / "shared_user"), "42\n")
        self.assertEqual(run(self.build / "static_user"), "0 mistakes\n")
        for part in ("curl", "cli", "examples", "bench", "tests"):
            self.assertFalse((self.build / "weft" / part).exists(), part)

    def test_core_builds_with_only_a_c_compiler(self):
        said = self.configure_and_build(SOURCE, "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON",
                                        "-DCMAKE_DISABLE_FIND_PACKAGE_CURL=ON", CXX="/nonexistent")
        for part in ("curl", "cli", "tests"):
            self.assertIn(f"leaving out {part}/", said)
        self.assertEqual(self.run_with_pkg_config(self.install(self.build), "weft", "errno.c"), "0 mistakes\n")
        self.assertFalse((self.prefix / "include/weft/curl.h").exists())

    def test_build_testing_off_is_respected(self):
        run(CMAKE, "-S", SOURCE, "-B", self.build, "-DBUILD_TESTING=OFF")
        self.assertFalse((self.build / "tests").exists())

    def test_exports_are_exactly_what_the_headers_declare(self):
        libraries = self.install()
        headers = "".join(header.read_text() for header in self.prefix.rglob("*.h"))
        declared = set(re.findall(r"^WEFT_API [^(]*\b(\w+)\(", headers, re.MULTILINE))

        def symbols(pattern, *flags):
            listing = run("nm", "--extern-only", "--defined-only", *flags, *libraries.glob(pattern))
            return set(re.findall(r"^\w+ [^A] (\w+)", listing, re.MULTILINE))

        self.assertEqual(symbols("*.so", "--dynamic"), declared)
        self.assertEqual({name for name in symbols("*.a") if not name.startswith("weft__")}, declared)

    def test_core_needs_only_libc_and_no_executable_stack(self):
        description = run("readelf", "--wide", "--dynamic", "--segments", self.install() / "libweft.so", LC_ALL="C")
        needed = set(re.findall(r"NEEDED.*\[(\w+)", description))
        self.assertLessEqual(needed, {"libc", "libpthread", "librt", "ld"})
        self.assertRegex(description, r"GNU_STACK.* RW ")

    def test_each_header_stands_alone(self):
        headers = [header for header in SOURCE.glob("include/weft/*.h") if HAS_CURL or header.name != "curl.h"]
        for compiler in LANGUAGES:
            sources = [self.scratch / header.stem for header in headers]
            for source in sources:
                source.write_text(f"#include <weft/{source.name}.h>\n")
            run(*compiler, *STRICT, "-fsyntax-only", f"-I{SOURCE}/include", *sources)

    def test_wrong_item_type_is_a_compile_error(self):
        uses = ["WEFT_SEND(0, typed, item)", "WEFT_RECV(0, typed, item)", "WEFT_TRY_SEND(typed, item)",
                "WEFT_TRY_RECV(typed, item)", "WEFT_CASE_SEND(typed, item)", "WEFT_CASE_RECV(typed, item)"]

        def compiles(compiler, use, item_type):
            source = f"""#include <weft/typed_chan.h>
                         typedef WEFT_CHAN(long) long_chan;
                         void use(long_chan typed, {item_type} item) {{ {use}; }}"""
            return attempt(*compiler, "-w", "-fsyntax-only", f"-I{SOURCE}/include", "-", stdin=source).returncode == 0

        for compiler in LANGUAGES:
            for use in uses:
                self.assertTrue(compiles(compiler, use, "long *"), (compiler, use))
                for wrong in ("int *", "void *", "double *", "long **", "long"):
                    self.assertFalse(compiles(compiler, use, wrong), (compiler, use, wrong))


if __name__ == "__main__":
    unittest.main()
