"""weft crawl --check-anchors, and --exclude-from."""

import signal

from harness import Case
from servers import reply
from test_crawl import Crawling, html, moved, page, text


class Anchors(Crawling, Case):
    def broken(self, site):
        """Pairs of a page and the link that it has."""
        run = self.weft("export", "--db", "job.db", "--broken-links")
        return sorted((link["referrer"].removeprefix(site.url), link["url"].removeprefix(site.url))
                      for link in run.records)

    def test_anchors_are_found_as_browsers_find_them(self):
        there = ["one", "old", "", "top", "ToP", "%74op", "café", "caf%C3%A9", "a b", "50%25", "x&amp;y", "bare",
                 ":~:text=words", "one:~:text=words", "outer", "after"]
        missing = ["One", "field", "second", "comment", "script", "tops", "one%00", "none:~:text=words", "inert"]
        target = html("<h1 ID='one' id=second><a name=old></a><input name=field><p id=café><p id='a b'><p id='50%25'>"
                      "<p id='x&amp;y'><br id=bare><!-- <p id=comment> --><script>'<p id=script>'</script>"
                      "</template><template id=outer><template></template><p id=inert></template><p id=after>"
                      "<a href=#one></a><a href=#self></a><a href=/#back></a><a href=/#One></a>")
        site = self.web({"/": page(*(f"/a#{name}" for name in there + missing), "/b"), "/a": target,
                         "/b": html("<base href=/a><p id=own><a href=#own></a><a href=#One></a><a href=#one></a>"
                                    "<p style='fill: url(#paint)'><iframe src=#parameter></iframe>")})
        records = self.crawl(site, "--check-anchors", "--max-depth", "1", "--max-pages", "3", expect=2)
        expected = [("/", f"/a#{name}") for name in missing]
        expected += [("/a", "/a#self"), ("/a", "/#back"), ("/a", "/#One"), ("/b", "/a#own"), ("/b", "/a#One")]
        self.assertEqual(self.broken(site), sorted(expected))
        self.assertEqual({path for path, record in records.items() if record["outcome"] == "broken"},
                         {link for _, link in expected})
        self.assertEqual((records["/a#self"]["error"], records["/a#self"]["referrer"]),
                         ("missing anchor", site.url + "/a"))
        self.assertEqual(self.export().records, self.last.records)
        self.assertEqual(self.crawl(site, expect=2), {})
        self.assert_fetched_once(site, "/robots.txt / /a /b")
        self.assertIn("/a#self", self.weft("export", "--db", "job.db", "--format", "html").out)

    def test_a_fragment_survives_a_redirect_unless_it_is_replaced(self):
        site = self.web({"/": page("/keep#here", "/keep#gone", "/swap#gone", "/spoil#here", "/drop#gone", "/plain",
                                   "/loop#gone"),
                         "/keep": moved("/on"), "/on": moved("/a"), "/swap": moved("/on#here"),
                         "/spoil": moved("/a#gone"), "/drop": moved("/a#"), "/plain": moved("/a#lost"),
                         "/loop": moved("/loop#on"), "/a": html("<p id=here>")})
        self.crawl(site, "--check-anchors", expect=2)
        self.assertEqual(self.broken(site),
                         [("/", "/keep#gone"), ("/", "/loop"), ("/", "/spoil#here"), ("/plain", "/a#lost")])

    def test_only_whole_pages_of_html_are_judged_also_outside(self):
        other = self.web({"/a": html("<p id=here><a href=/unseen#x></a><a href=#own>"),
                          "/pdf": text("", "application/pdf"), "/huge": html(" " * (10 << 20) + "<p id=x>")})
        pages = {"/text": text("words"), "/untyped": reply(body=b"%PDF"), "/empty": html(""),
                 "/bare": reply(body=b"<!DOCTYPE html>"), "/denied": reply(403, b"<p>", Content_Type="text/html")}
        site = self.web(pages)
        pages["/"] = page(*(path + "#x" for path in [*pages, "/404"]),
                          *(other.url + link for link in ["/a#here", "/a#x", "/pdf#page=2", "/huge#x"]))
        inside = [("/", "/404"), ("/", "/bare#x"), ("/", "/empty#x")]
        self.crawl(site, "--check-anchors", "--accept", "403", "--skip-body", expect=2)
        self.assertEqual(self.broken(site), inside)
        self.crawl(site, "--check-outside", expect=2)
        self.assertEqual(self.broken(site), inside + [("/", other.url + "/a#x")])
        self.assert_fetched_once(other, "/robots.txt /a /pdf /huge")

    def test_the_check_outlives_a_kill(self):
        def held(request):
            self.gate.wait()
            return page("/#gone", "/#here")
        site = self.web({"/": html("<a id=here href=/a#gone>"), "/a": held})
        process = self.start("crawl", site.url, "--db", "job.db", "--check-anchors", "--lease", "1s")
        self.wait_until(lambda: "/a" in site.counts)
        process.kill()
        self.finish(process, -signal.SIGKILL)
        self.gate.set()
        self.weft("work", "--db", "job.db", expect=2)
        self.assertEqual(self.broken(site), [("/", "/a#gone"), ("/a", "/#gone")])
        self.assertEqual(site.counts["/"], 1)

    def test_it_is_switched_on_and_off_for_a_finished_job_and_retry_sees_a_repair(self):
        pages = {"/": page("/old#new", "/logo"), "/old": moved("/a"), "/a": page(), "/logo": text("", "image/png")}
        site = self.web(pages)
        self.crawl(site)
        self.assertEqual(self.crawl(site, "--check-anchors", expect=2)["/old#new"]["outcome"], "broken")
        self.assertEqual(self.weft("work", "--db", "job.db", "--no-check-anchors").column("outcome"), ["skipped"])
        self.weft("retry", "--db", "job.db", "--cause", "timeout", expect=2)
        self.weft("retry", "--db", "job.db", expect=2)
        pages["/a"] = html("<p id=new>")
        self.assertEqual(self.weft("retry", "--db", "job.db").column("url"), [site.url + "/a", site.url + "/old#new"])
        self.assertEqual(site.counts, {"/robots.txt": 1, "/": 2, "/old": 2, "/a": 4, "/logo": 1})
        self.assertIn("5 rows: 5 ok\n", self.weft("status", "--db", "job.db").out)

    def test_a_file_of_patterns_skips_urls_and_silences_anchors(self):
        site = self.web({"/": page("/private/a", "/a#L12", "/a#gone", "/b"), "/a": page(), "/b": page()})
        patterns = self.folder / "ignored.txt"
        patterns.write_bytes(b"\xef\xbb\xbf/private/\r\n\r\n# (why\r\n#/b\r\n  \\#L\\d+$  # lines\r\n")
        records = self.crawl(site, "--check-anchors", "--exclude-from", "ignored.txt", expect=2)
        self.assertEqual(self.broken(site), [("/", "/a#gone")])
        self.assertEqual((records["/private/a"]["outcome"], records["/b"]["outcome"]), ("skipped", "ok"))
        patterns.write_bytes("/private/\r\n/a#".encode("utf-16"))
        self.assertEqual(self.crawl(site, "--exclude-from", "ignored.txt")["/a#gone"]["outcome"], "skipped")
        patterns.write_bytes(b"# nothing\n")
        self.crawl(site, "--exclude-from", "ignored.txt", expect=2)
        self.assertEqual(self.broken(site), [("/", "/a#L12"), ("/", "/a#gone"), ("/", "/private/a")])
        for contents, problem in [(b"a\r\n\r\n(b\r\n", "line 3 of ignored.txt"), ("é".encode("cp1252"), "UTF-8")]:
            patterns.write_bytes(contents)
            self.assertIn(problem, self.weft("crawl", site.url, "--exclude-from", "ignored.txt", expect=1).err)
