"""weft-posix takes effect however a program links it, or else says so."""
import unittest

from installed import CC, HAS_POSIX, USER, Case, run


@unittest.skipUnless(HAS_POSIX, "weft-posix is not built")
class Tests(Case):
    def test_posix_is_kept_by_pkg_config(self):
        libraries = self.install()
        library = self.scratch / "libnap.so"
        run(CC, "-shared", "-fPIC", USER / "posix_library.c", "-o", library)
        flags = ["-Wl,--no-as-needed", library, "-Wl,--as-needed"]
        self.assertEqual(run(self.compile(libraries, "weft", "posix.c", *flags)), "blocked\n")
        self.assertEqual(run(self.compile(libraries, "weft-posix", "posix.c", *flags)), "gave way\n")
        (libraries / "libweft-posix.so").unlink()
        self.assertEqual(run(self.compile(libraries, "weft-posix", "posix.c", "-flto", *flags)), "gave way\n")

    def test_posix_warns_if_it_comes_too_late(self):
        libraries = self.install()
        library = libraries / "libweft-posix.so"
        program = self.compile(libraries, "weft", "posix_late.c", "-Wl,--no-as-needed", "-ldl")
        self.assertIn("weft-posix was loaded after libc", run(program, library))
        self.assertEqual(run(program, library, LD_PRELOAD=library), "")
