"""The filters of export and retry, and status as JSON."""

import json

from harness import Case
from servers import reply


class Filters(Case):
    def setUp(self):
        super().setUp()
        self.a, self.b = (self.site(lambda request: reply(int(request.path[1:]))) for _ in range(2))
        self.named = f"http://api.shop.test:{self.b.port}"
        urls = [self.a.url + "/200", self.a.url + "/404", self.named + "/404", self.named + "/500", "not a URL"]
        self.fetch(urls, "--retries", "0", "--resolve", f"api.shop.test:{self.b.port}:127.0.0.1", expect=2)

    def test_export_gives_the_rows_that_match_every_filter(self):
        for options, lines in [("--outcome broken,OK", [1, 2, 3]), ("--outcome invalid --outcome unverified", [4, 5]),
                               ("--host API.shop.test", [3, 4]), ("--host *.shop.test --cause 5xx", [4]),
                               (f"--host 127.0.0.1:{self.a.port},shop.test", [1, 2]), ("--cause 404,timeout", [2, 3]),
                               ("--host 127.0.0.1:1", []), ("--outcome ok --cause 404", [])]:
            with self.subTest(options):
                run = self.weft("export", "--db", "job.db", *options.split())
                self.assertEqual((run.column("line"), "no row matches" in run.err), (lines, not lines))
        report = self.weft("export", "--db", "job.db", "--cause", "http 500", "--format", "html").out
        self.assertEqual((self.named + "/500" in report, self.named + "/404" in report), (True, False))
        self.assertIn("unverified", self.weft("export", "--db", "job.db", "--outcome", "ok,brokn", expect=1).err)

    def test_retry_sends_only_the_rows_that_match(self):
        self.weft("retry", "--db", "job.db", "--host", self.named, "--outcome", "broken", "-o", "all.jsonl", expect=2)
        self.assertEqual(len((self.folder / "all.jsonl").read_text().splitlines()), 5)
        self.assertIn("matches the filter", self.weft("retry", "--db", "job.db", "--cause", "410", expect=2).err)
        self.assertEqual((self.a.counts, self.b.counts), ({"/200": 1, "/404": 1}, {"/404": 2, "/500": 1}))

    def test_status_as_json(self):
        none = dict.fromkeys(["ok", "broken", "unverified", "skipped", "invalid", "pending"], 0)
        self.assertEqual(json.loads(self.weft("status", "--db", "job.db", "--json").out), {
            **none, "finished": True, "rows": 5, "ok": 1, "broken": 2, "unverified": 1, "invalid": 1,
            "causes": [{"cause": "HTTP 404", "outcome": "broken", "rows": 2},
                       {"cause": "HTTP 500", "outcome": "unverified", "rows": 1},
                       {"cause": "not a usable URL", "outcome": "invalid", "rows": 1}],
            "hosts": [{**none, "host": f"api.shop.test:{self.b.port}", "rows": 2, "broken": 1, "unverified": 1},
                      {**none, "host": f"127.0.0.1:{self.a.port}", "rows": 2, "ok": 1, "broken": 1}]})
