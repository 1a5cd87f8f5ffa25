"""weft-http links in each way that the docs name."""
import unittest

from installed import HAS_HTTP, USER, Case, run


@unittest.skipUnless(HAS_HTTP, "weft-http is not built")
class Tests(Case):
    def test_http_links_shared_and_static(self):
        libraries = self.install()
        self.configure_and_build(USER, f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCOMPONENTS=http")
        for program in (self.build / "http_user", self.build / "http_static_user",
                        self.compile(libraries, "weft-http", "http.c")):
            self.assertEqual(run(program, no_proxy="*"), "hello\n")
        (libraries / "libweft-http.so").unlink()
        self.assertEqual(run(self.compile(libraries, "weft-http", "http.c"), no_proxy="*"), "hello\n")
