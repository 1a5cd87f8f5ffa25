"""--save never trades a good file for something less."""

from pathlib import Path

from harness import Case
from servers import reply

PDF = b"%PDF-1.4 good"
LOGIN = b"<!DOCTYPE html><form><input type=password></form>"


class OlderFiles(Case):
    def setUp(self):
        super().setUp()
        self.answers = {}
        self.host = self.site(lambda request: self.answers[request.path])

    def save(self, answer, *options, path="/report.pdf", redirected=False, expect=0):
        self.answers = {path: reply(302, Location="/there"), "/there": answer} if redirected else {path: answer}
        run = self.weft("fetch", self.host.url + path, "--save", "files", *options, expect=expect)
        return run.records[0]

    def files(self):
        return [path.read_bytes() for path in (self.folder / "files").iterdir()]

    def test_an_answer_without_content_saves_nothing(self):
        empty = [(reply(304, b""), "--accept", "304"), (reply(204, b""),), (reply(205, b""),),
                 (reply(body=PDF).removesuffix(PDF), "-X", "HEAD"), (reply(301, Location="/x"), "--accept", "3xx")]
        for files in [[], [PDF]]:
            for answer, *options in empty:
                with self.subTest(answer=answer, files=files):
                    self.assertNotIn("path", self.save(answer, *options))
                    self.assertEqual(self.files(), files)
            self.save(reply(body=PDF))

    def test_only_the_whole_resource_replaces_a_file(self):
        self.save(reply(body=PDF))
        for answer, options, expect in [
            (reply(206, b"%PD"), ["-H", "Range: bytes=0-2"], 2), (reply(206, b"%PD"), [], 2),
            (reply(202, b"soon"), [], 2), (reply(body=b""), ["-X", "OPTIONS"], 2),
            (reply(404, b"gone"), ["--accept", "404"], 0),
        ]:
            with self.subTest(answer=answer, options=options):
                self.assertNotIn("path", self.save(answer, *options, expect=expect))
                self.assertEqual(self.files(), [PDF])
        self.save(reply(body=b"%PDF-1.5 newer"))
        self.assertEqual(self.files(), [b"%PDF-1.5 newer"])

    def test_a_part_is_saved_only_if_it_was_asked_for(self):
        self.assertEqual(self.save(reply(206, b"%PD"), expect=2)["outcome"], "unverified")
        self.assertEqual(self.files(), [])
        for _ in range(2):
            self.assertEqual(Path(self.save(reply(206, b"%PD"), "-H", "range: bytes=0-2")["path"]).read_bytes(), b"%PD")

    def test_a_redirect_to_html_replaces_no_other_type(self):
        pages = [reply(body=b"Sign in", Content_Type="TEXT/HTML; charset=utf-8"), reply(body=LOGIN)]
        for path, good in [("/report.pdf", PDF), ("/42", b'{"id": 42}'), ("/logo", b"<?xml version='1.0'?><svg/>")]:
            file = Path(self.save(reply(body=good), path=path)["path"])
            for page in pages:
                with self.subTest(path=path, page=page):
                    record = self.save(page, path=path, redirected=True, expect=2)
                    self.assertRegex(record["error"], f"^redirected to HTML: .*{file.name}")
                    self.assertEqual(file.read_bytes(), good)

    def test_a_redirect_may_bring_a_newer_file_of_the_same_type(self):
        for path, kind, older, newer in [("/a", "application/pdf", PDF, b"%PDF-2"),
                                         ("/b.html", "text/html", b"1", b"2"),
                                         ("/c", "text/html", b"\n<!-- x --><HTML>1", LOGIN)]:
            for body in [older, newer]:
                record = self.save(reply(body=body, Content_Type=kind), path=path, redirected=True)
                self.assertEqual(Path(record["path"]).read_bytes(), body)
        self.assertEqual(len(self.files()), 3)
