"""weft-tls links in each way that the docs name."""
import unittest

from installed import HAS_TLS, USER, Case, run


@unittest.skipUnless(HAS_TLS, "weft-tls is not built")
class Tests(Case):
    def test_tls_links_shared_and_static(self):
        libraries = self.install()
        self.configure_and_build(USER, f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCOMPONENTS=tls")
        for program in (self.build / "tls_user", self.build / "tls_static_user",
                        self.compile(libraries, "weft-tls", "tls.c")):
            self.assertIn("does not speak TLS", run(program))
        (libraries / "libweft-tls.so").unlink()
        self.assertIn("does not speak TLS", run(self.compile(libraries, "weft-tls", "tls.c")))
