"""Builds other people's programs against weft: installed, packaged, fetched, and with nothing but a compiler."""
import shutil
import unittest
from pathlib import Path

from installed import BUILD, CMAKE, CXX, EXAMPLE, HAS_CURL, HAS_PROGRAM, SOURCE, USER, Case, needs, run


def is_no_source(folder, names):
    """For copytree(): hidden files, and the folders of builds."""
    return [name for name in names if name.startswith(".") or Path(folder, name, "CMakeCache.txt").exists()
            or Path(folder) == SOURCE and name.startswith("build")]


class Tests(Case):
    def check_users(self):
        self.assertEqual(run(self.build / "shared_user"), "42\n")
        self.assertEqual(run(self.build / "static_user"), "0 mistakes\n")
        self.check_example(self.build / "example")
        for library in ("weft", "weft_static"):
            self.assert_overflows(self.build / f"large_frame_{library}")

    def test_pkg_config_and_errno_after_a_wait(self):
        libraries = self.install()
        for flags in ([], ["-flto"], ["-static"]):
            self.assertEqual(run(self.compile(libraries, "weft", "errno.c", "-std=c11", *flags)), "0 mistakes\n")
        if HAS_CURL:
            self.assertEqual(run(self.compile(libraries, "weft-curl", "curl.c")), "ok\n")
        self.assertEqual(run(self.compile(libraries, "weft", "user.cpp", compiler=CXX)), "42\n")
        self.check_example(self.compile(libraries, "weft", EXAMPLE))

    def test_static_program_dumps_its_stacks(self):
        source = SOURCE / "examples/deadlock.c"
        self.check_example(self.compile(self.install(), "weft", source, "-static"), source)

    def test_find_package(self):
        self.install()
        self.configure_and_build(USER, f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCOMPONENTS=" + "curl" * HAS_CURL)
        self.check_users()
        if HAS_CURL:
            self.assertEqual(run(self.build / "curl_user") + run(self.build / "curl_static_user"), "ok\nok\n")

    def test_core_builds_with_only_a_c_compiler(self):
        release = ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_C_FLAGS_RELEASE=-DNDEBUG"]  # without -g, and quick to compile
        said = self.configure_and_build(SOURCE, *release, "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON",
                                        "-DBUILD_TESTING=OFF", "-DCMAKE_DISABLE_FIND_PACKAGE_CURL=ON", CXX="/nonexistent")
        for part in ("curl", "cli"):
            self.assertIn(f"leaving out {part}/", said)
        libraries = self.install(self.build)
        self.assertEqual(run(self.compile(libraries, "weft", "errno.c")), "0 mistakes\n")
        self.check_gdb_script(libraries)
        self.assertFalse((self.prefix / "include/weft/curl.h").exists())

    def test_build_testing_off_is_respected(self):
        run(CMAKE, "-S", SOURCE, "-B", self.build, "-DBUILD_TESTING=OFF")
        self.assertFalse((self.build / "tests").exists())

    @unittest.skipUnless(HAS_PROGRAM, "the program is not built")
    def test_installed_program_runs_a_job(self):
        self.install()
        self.check_main_job(self.prefix / "bin/weft")

    def test_fetch_content_is_the_core_alone_and_survives_lto(self):
        repository = self.scratch / "repository"
        shutil.copytree(SOURCE, repository, ignore=is_no_source)
        for command in ("init", "checkout -b main", "add .", "-c user.name=test -c user.email= commit -m all"):
            run("git", "-C", repository, *command.split(), GIT_CONFIG_GLOBAL="/dev/null")
        hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("CURL", "SQLite3", "PostgreSQL")]
        self.configure_and_build(USER, f"-DWEFT_URL={repository.as_uri()}", *hidden, "-DCMAKE_C_FLAGS=-O2",
                                 "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON", "-DCMAKE_POLICY_DEFAULT_CMP0069=NEW",
                                 PKG_CONFIG_LIBDIR=self.scratch, PKG_CONFIG_PATH="")
        self.check_users()
        parts = {entry.name for entry in (self.build / "_deps/weft-build").iterdir() if entry.is_dir()}
        self.assertEqual(parts, {"CMakeFiles", "src"})

    @needs("dpkg-shlibdeps", "file")
    @unittest.skipUnless(HAS_PROGRAM, "the program is not built")
    def test_debian_package(self):
        run(Path(CMAKE).with_name("cpack"), "--config", BUILD / "CPackConfig.cmake", "-B", self.scratch)
        [package] = self.scratch.glob("weft_*.deb")
        depends = run("dpkg-deb", "--field", package, "Depends")
        for library in "c6 curl4 sqlite3 pq5 c-?ares ssl jansson idn2 csv expat".split():
            self.assertRegex(depends, rf"\blib{library}")
        self.assertNotRegex(depends, "weft|-dev")
        self.assertIn("libsqlite3-0 (>= 3.35)", depends)
        self.assertRegex(run("dpkg-deb", "--field", package, "Maintainer"), r"^.+ <\S+@\S+>$")

        run("dpkg-deb", "--extract", package, self.prefix)
        self.check_main_job(self.prefix / "usr/bin/weft")
        libraries = next(self.prefix.rglob("libweft.a")).parent
        self.check_example(self.compile(libraries, "weft", EXAMPLE))
        self.assertEqual(run(self.compile(libraries, "weft-curl", "curl.c")), "ok\n")
        self.check_gdb_script(libraries)
        self.assertTrue((self.prefix / "usr/share/zsh/vendor-completions/_weft").exists())
