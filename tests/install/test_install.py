"""Builds other people's programs against weft: installed, packaged, fetched, and with nothing but a compiler."""
import re
import shutil
import unittest
from pathlib import Path

from installed import (BUILD, CMAKE, CXX, EXAMPLE, HAS_CURL, HAS_HTTP, HAS_POSIX, HAS_PROGRAM, HAS_TLS, SOURCE, USER,
                       Case, attempt, needs, run)

# The further libraries that were built, and what user/NAME.c prints with each.
COMPONENTS = {name: said for name, built, said in [("curl", HAS_CURL, "^ok$"), ("http", HAS_HTTP, "^hello$"),
                                                   ("posix", HAS_POSIX, "^gave way$"),
                                                   ("tls", HAS_TLS, "does not speak TLS")] if built}
ALL_COMPONENTS = "-DCOMPONENTS=" + ";".join(COMPONENTS)


def is_no_source(folder, names):
    """For copytree(): hidden files, and the folders of builds."""
    return [name for name in names if name.startswith(".") or Path(folder, name, "CMakeCache.txt").exists()
            or Path(folder) == SOURCE and name.startswith("build")]


class Tests(Case):
    def check_users(self):
        self.assertEqual(run(self.build / "shared_user"), "42\n")
        self.assertEqual(run(self.build / "wrappers_user"), "42\n")
        self.assertEqual(run(self.build / "static_user"), "0 mistakes\n")
        self.check_example(self.build / "example")
        for library in ("weft", "weft_static"):
            self.assert_overflows(self.build / f"large_frame_{library}")

    def check_component(self, name, program):
        self.assertRegex(run(program, no_proxy="*"), COMPONENTS[name])

    def check_components_by_pkg_config(self, libraries):
        for name in COMPONENTS:
            others = [USER / "posix_library.c"] if name == "posix" else []
            self.check_component(name, self.compile(libraries, f"weft-{name}", f"{name}.c", *others))

    def test_pkg_config_and_errno_after_a_wait(self):
        libraries = self.install()
        for flags in ([], ["-flto"], ["-static"]):
            self.assertEqual(run(self.compile(libraries, "weft", "errno.c", "-std=c11", *flags)), "0 mistakes\n")
        self.assertEqual(run(self.compile(libraries, "weft", "user.cpp", compiler=CXX)), "42\n")
        self.check_example(self.compile(libraries, "weft", EXAMPLE))

    def test_pkg_config_links_each_library_shared_and_static(self):
        libraries = self.install()
        self.check_components_by_pkg_config(libraries)
        for shared in libraries.glob("libweft*.so"):
            shared.unlink()
        self.check_components_by_pkg_config(libraries)

    def test_static_program_dumps_its_stacks(self):
        source = SOURCE / "examples/deadlock.c"
        self.check_example(self.compile(self.install(), "weft", source, "-static"), source)

    def test_find_package(self):
        self.install()
        self.configure_and_build(USER, f"-DCMAKE_PREFIX_PATH={self.prefix}", ALL_COMPONENTS,
                                 "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--as-needed")
        self.check_users()
        for name in COMPONENTS:
            self.check_component(name, self.build / f"{name}_user")
            self.check_component(name, self.build / f"{name}_static_user")

    def test_core_builds_with_only_a_c_compiler(self):
        release = ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_C_FLAGS_RELEASE=-DNDEBUG"]  # without -g, and quick to compile
        said = self.configure_and_build(SOURCE, *release, "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON",
                                        "-DBUILD_TESTING=OFF", CXX="/nonexistent")
        for part in ("curl", "cli"):
            self.assertIn(f"leaving out {part}/", said)
        libraries = self.install(self.build)
        self.assertEqual(run(self.compile(libraries, "weft", "errno.c")), "0 mistakes\n")
        self.check_gdb_script(libraries)
        self.assertFalse((self.prefix / "include/weft/curl.h").exists())

    @unittest.skipUnless(HAS_PROGRAM, "the program is not built")
    def test_optional_libraries_are_left_out_with_a_message(self):
        modules = self.scratch / "modules"
        modules.mkdir()
        for folder in reversed(run("pkg-config", "--variable=pc_path", "pkg-config").strip().split(":")):
            for file in Path(folder).glob("*.pc"):
                if file.stem not in ("libpq", "libcurl"):
                    shutil.copy(file, modules)
        said = run(CMAKE, "-S", SOURCE, "-B", self.build, "--log-level=NOTICE", "-DBUILD_TESTING=OFF",
                   "-DMIMALLOC_LIBRARY=OFF", PKG_CONFIG_LIBDIR=modules)
        self.assertEqual(sorted(re.findall(r"leaving out .* needs (\w+)", said)), ["libcurl", "libpq", "mimalloc"])
        self.assertFalse((self.build / "tests").exists())

    @unittest.skipUnless(HAS_PROGRAM, "the program is not built")
    def test_installed_program_runs_a_job(self):
        self.install()
        self.check_main_job(self.prefix / "bin/weft")

    def test_fetch_content_gives_what_is_asked_for_and_survives_lto(self):
        repository = self.scratch / "repository"
        shutil.copytree(SOURCE, repository, ignore=is_no_source)
        for command in ("init", "checkout -b main", "add .", "-c user.name=test -c user.email= commit -m all"):
            run("git", "-C", repository, *command.split(), GIT_CONFIG_GLOBAL="/dev/null")
        self.configure_and_build(USER, f"-DWEFT_URL={repository.as_uri()}", "-DCMAKE_C_FLAGS=-O2",
                                 "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON", "-DCMAKE_POLICY_DEFAULT_CMP0069=NEW",
                                 PKG_CONFIG_LIBDIR=self.scratch, PKG_CONFIG_PATH="")
        self.check_users()
        parts = {entry.name for entry in (self.build / "_deps/weft-build").iterdir() if entry.is_dir()}
        self.assertEqual(parts, {"CMakeFiles", "src"})
        sizes = run("nm", "--print-size", "--radix=d", self.build / "_deps/weft-build/src/libweft.so")
        self.assertLess(max(map(int, re.findall(r" (\d+) [tT] ", sizes))), 64 << 10, "LTO has blown up a function")

        self.assertIn("names htpp", attempt(CMAKE, self.build, "-DCOMPONENTS=htpp").stdout)
        run(CMAKE, self.build, ALL_COMPONENTS)
        run(CMAKE, "--build", self.build, "--parallel", "2", "--target", "example",
            *(f"{name}_user" for name in COMPONENTS))
        for name in COMPONENTS:
            self.check_component(name, self.build / f"{name}_user")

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
        self.assertEqual(run(self.compile(libraries, "weft", "wrappers.cpp", "-O0", compiler=CXX)), "42\n")
        self.check_components_by_pkg_config(libraries)
        run(CMAKE, "-S", USER, "-B", self.build, f"-DCMAKE_PREFIX_PATH={self.prefix}/usr", ALL_COMPONENTS)
        self.assertEqual((self.prefix / "usr/share/doc/weft/CHANGELOG.md").read_text(),
                         (SOURCE / "CHANGELOG.md").read_text())
        self.check_gdb_script(libraries)
        self.assertTrue((self.prefix / "usr/share/zsh/vendor-completions/_weft").exists())
