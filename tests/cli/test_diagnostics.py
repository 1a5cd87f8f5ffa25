"""--diagnostics."""

import contextlib
import http.client

from harness import Case


class Diagnostics(Case):
    def test_a_run_is_watched_without_its_secrets(self):
        site = self.site(self.after_gate)
        process = self.start("fetch", self.write([f"{site.url}/?key=hunter2"]), "--db", "job.db",
                             "-H", "Authorization: Bearer hunter2", "--diagnostics", "0")
        address = process.stderr.readline().decode().removeprefix("weft: diagnostics on http://").strip()
        self.assertRegex(address, r"^127\.0\.0\.1:\d+$")
        self.wait_until(lambda: site.requests)
        with contextlib.closing(http.client.HTTPConnection(address)) as connection:
            for path, part in (("/", b"<title>"), ("/metrics", b"weft_procs"), ("/dump", b'"fetch"'),
                               ("/fibers", b"waiting"), ("/longest-waits", b"["), ("/waits?seconds=0.01", b"delay"),
                               ("/trace?seconds=0.01", b"traceEvents")):
                connection.request("GET", path)
                body = connection.getresponse().read()
                self.assertIn(part, body)
                self.assertNotIn(b"hunter2", body)
            self.gate.set()
            self.finish(process, 0)  # an open connection does not keep it running
        self.assertNotIn("diagnostics", self.weft("work", "--db", "job.db").err)
        self.assertNotIn(b"diagnostics", self.stored_bytes())

    def test_addresses(self):
        site = self.site()
        for address in ("0.0.0.0:0", "192.0.2.1:0", "example.test:0", "localhost:"):
            self.assertIn("a loopback address", self.fetch([site.url], "--diagnostics", address, expect=1).err)
        taken = site.url.removeprefix("http://")
        self.assertIn("cannot listen", self.fetch([site.url], "--diagnostics", taken, expect=1).err)
        self.assertIn("cannot listen", self.fetch([site.url], "--diagnostics", "unix:urls.txt", expect=1).err)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["urls.txt"])

        self.assertIn("diagnostics on unix:watch", self.fetch([site.url], "--diagnostics", "unix:watch").err)
        self.assertFalse((self.folder / "watch").exists())
