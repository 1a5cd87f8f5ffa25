"""A job's options hold from run to run, and no option goes out with a {column} in it."""

import re
import subprocess

from harness import Case
from servers import reply


class Inheriting(Case):
    def test_options_hold_and_are_named(self):
        site = self.site()
        a, b, c, d = site.urls(4)
        self.fetch([a], "--save", "files", "--body", "--rate", "500/s", "-A", "first", "-d", "hush")
        run = self.fetch([a, b])
        self.assertRegex(run.err, r"stored options: --save /\S+/files --body --rate 500/s --user-agent first --data \.")
        self.assertIn("overrides the job's --user-agent first\n", self.fetch([c], "-A", "second", "--body").err)
        self.assertIn("--user-agent second", self.fetch([d]).err)
        self.assertEqual([(each.headers["user-agent"], each.body) for each in site.requests],
                         [("first", b"hush")] * 2 + [("second", b"hush")] * 2)
        self.assertEqual(len(list((self.folder / "files").iterdir())), 4)
        self.assertEqual(self.export().column("body"), ["fine"] * 4)
        for change in [["-d", "other"], ["-X", "PUT"]]:
            self.assertIn("another method", self.fetch([a], *change, expect=1).err)

    def test_the_same_command_inherits_nothing(self):
        command = ["crawl", self.site().url, "--db", "job.db", "--exclude", "a", "--exclude", "b", "--save", "files"]
        self.weft(*command)
        self.assertNotRegex(self.weft(*command).err, "stored options|overrides")
        self.assertRegex(self.weft(*command[:4]).err, r"options: --exclude a --exclude b --save \S+\n")

    def test_every_stored_flag_can_be_switched_off(self):
        url = self.site(lambda request: reply(body=b"<urlset></urlset>")).url
        text = self.weft("crawl", "--help").out
        flags = set(re.findall(r"^  (?:-., )?--([a-z-]+)  ", text, re.MULTILINE)) - {"help", "verbose"}
        flags -= {"robots", "no-robots"}
        self.assertLessEqual({"insecure", "keep-going", "retry-post", "body", "skip-body", "sitemaps"}, flags)
        for name, *value in [[flag] for flag in flags] + [["save", "files"], ["rate", "99/s"], ["exclude", "x"]]:
            with self.subTest(name):
                self.assertIn(f" --no-{name}", text)
                command = ["crawl", url, "--db", name + ".db", "--max-depth", "0"]
                self.weft(*command, "--" + name, *value)
                self.assertIn("stored options: --" + name, self.weft(*command).err)
                self.weft(*command, "--no-" + name)
                self.assertNotIn("stored options", self.weft(*command).err)

    def test_switching_off_takes_effect(self):
        site = self.site(lambda request: reply(body=b"User-agent: *\nDisallow: /"))
        a, b, c = site.urls(3)
        self.assertEqual(self.fetch([a], "--robots", "--save", "files", "--body").column("outcome"), ["skipped"])
        self.assertEqual(self.fetch([b], "--no-robots", "--no-save").column("outcome"), ["ok"])
        self.assertNotIn("body", self.fetch([c], "--skip-body").records[0])
        self.assertEqual(list((self.folder / "files").iterdir()), [])
        self.assertIn("unknown option", self.fetch([a], "--no-retries", expect=1).err)

    def test_a_refused_run_changes_nothing(self):
        site = self.site(lambda request: reply(404))
        self.fetch([site.url], expect=2)
        self.fetch([site.url], "--cacert", "urls.txt", expect=1)
        self.weft("retry", "--db", "job.db", "--save", "urls.txt", expect=1)
        self.assertNotIn("stored options", self.fetch([site.url], expect=2).err)
        self.assertEqual(len(site.requests), 1)

    def test_a_header_may_end_as_a_line_of_a_file_does(self):
        site = self.site()
        self.fetch([site.url], "-H", "X-Key: a\r", "--host-header", "*=X-Team: b\r\n")
        self.assertEqual([site.requests[0].headers[name] for name in ["x-key", "x-team"]], ["a", "b"])
        self.assertIn("one line", self.fetch([site.url], "-H", "X-Key: a\r\nX-Team: b", expect=1).err)

    def test_advice_that_is_pasted_with_its_masks_is_refused(self):
        site = self.site()
        for option in [["-H", "X-Key: ..."], ["--host-header", "127.0.0.1:80=X-Key: ..."], ["--proxy", "..."]]:
            self.assertIn("real value", self.fetch([site.url], *option, expect=1).err)
        self.assertEqual(site.requests, [])

    def test_a_missing_header_or_proxy_is_refused(self):
        site = self.site()
        a, b, c = site.urls(3)
        self.fetch([a], "-H", "Authorization: one", "--proxy", "")
        self.assertRegex(self.fetch([b], expect=1).err, "(?s)--header 'Authorization: ...'.*--proxy")
        self.fetch([b], "--host-header", "127.0.0.1=authorization: two", "--no-proxy")
        run = self.fetch([c], "--host-header", "a.test=Authorization: x", expect=1)
        self.assertIn("127.0.0.1=authorization", run.err)
        self.fetch([c], "--without-header", "Authorization")
        self.fetch([c])
        self.assertEqual([each.headers.get("authorization") for each in site.requests], ["one", "two", None])


class Placeholders(Case):
    def setUp(self):
        super().setUp()
        self.host = self.site()
        self.write(["url,Id", f"{self.host.url},1"], "list.csv")

    def test_a_real_column_is_refused(self):
        self.write(['{"id": "{id}"}'], "body.json")
        for options in [["-d", '{"id":"{Id}"}'], ["-d", "@body.json"], ["-H", "X-Id: {+id}"], ["--save", "out/{id}"],
                        ["--host-header", "*=X: {{id}}"], ["-d", "link={url}"], ["-d", "{id}", "--dry-run"]]:
            with self.subTest(options):
                self.assertIn("nothing fills it in there", self.weft("fetch", "list.csv", *options, expect=1).err)
        self.assertEqual((self.host.requests, (self.folder / "out").exists()), ([], False))

    def test_so_is_the_column_of_the_urls(self):
        self.assertIn("{link}", self.weft("fetch", self.write(["link,n", self.host.url + ",1"], "links.csv"),
                                          "-d", "u={link}", expect=1).err)

    def test_so_is_a_key_that_only_a_late_row_has(self):
        rows = [f'{{"url": "{self.host.url}"}}'] * 2000 + [f'{{"url": "{self.host.url}", "id": 1}}']
        self.weft("fetch", self.write(rows, "list.jsonl"), "-d", "{id}", expect=1)
        self.assertEqual(self.host.requests, [])

    def test_so_is_a_column_of_a_pipe(self):
        for options in [[], ["--dry-run"]]:
            process = self.start("fetch", "-d", "{id}", *options, stdin=subprocess.PIPE)
            process.stdin.write((self.folder / "list.csv").read_bytes())
            self.assertIn("{Id}", self.finish(process, 1).err)
        self.assertEqual(self.host.requests, [])

    def test_so_is_a_column_of_the_job(self):
        self.weft("fetch", "list.csv", "--db", "job.db")
        self.assertIn("{Id}", self.weft("retry", "--db", "job.db", "--save", "out/{id}", expect=1).err)
        self.assertFalse((self.folder / "out").exists())

    def test_a_column_of_bodies_is_not_dropped_in_silence(self):
        name = self.write([f'{{"url": "{self.host.url}", "body": {{"id": {n}}}}}' for n in range(3)], "list.jsonl")
        self.assertIn("'body' would not be sent", self.weft("fetch", name, "-X", "POST", expect=1).err)
        self.assertEqual(self.host.requests, [])
        self.weft("fetch", name, "-X", "POST", "-d", "", "--db", "job.db")
        self.weft("fetch", name, "--db", "job.db")
        self.weft("fetch", name)

    def test_other_braces_go_out_as_typed(self):
        body = '{"query": "{user { id } {name}}", "1": {}}'
        self.weft("fetch", "list.csv", "-d", body)
        self.assertEqual(self.host.requests[0].body.decode(), body)
