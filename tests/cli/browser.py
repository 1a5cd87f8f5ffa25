"""Loads a page in headless Chromium, which can look up no name and so reaches only loopback."""

import shutil
import subprocess
import tempfile
import unittest

CHROMIUM = shutil.which("chromium")
needs_chromium = unittest.skipUnless(CHROMIUM, "needs chromium")


def rendered(url: str, *flags: str) -> str:
    """The page's document once its scripts have run."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        return subprocess.run([str(CHROMIUM), "--headless", "--no-sandbox", "--disable-gpu", "--no-proxy-server",
                               "--disable-background-networking", "--disable-component-update", "--no-first-run",
                               "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                               f"--user-data-dir={profile}", *flags, "--dump-dom", url],
                              check=True, capture_output=True, text=True, timeout=120).stdout
