"""-o report.html."""

import html
import json
import re
from html.parser import HTMLParser

from browser import needs_chromium, rendered
from harness import Case
from servers import reply
from test_crawl import page

MARKUP = "</template></td><script>document.title='taken'</script><img/src=x>\"'&lt;"


class Page(HTMLParser):
    """Its tags, its links, and the rows of its tables as lists of texts, under each heading."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.rows, self.text = [], [], {}, ""
        self.heading, self.cells = "", None
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]
        if tag == "tr":
            self.cells = []
        elif tag == "td":
            if not self.cells:
                self.rows.setdefault(self.heading, []).append(self.cells)
            self.cells.append("")
        elif tag == "tbody":
            self.heading = "list"

    def handle_endtag(self, tag):
        self.cells = None if tag in ("tr", "table") else self.cells

    def handle_data(self, data):
        self.text += data
        if self.lasttag == "h3":
            self.heading = data
        elif self.cells:
            self.cells[-1] += data


class Report(Case):
    def test_it_has_the_outcomes_the_hosts_and_the_failures(self):
        slow = self.site(lambda request: self.gate.wait(0.05) or reply())
        busy = self.site(lambda request: reply(429 if request.number <= 2 else 404 if request.path == "/1" else 200))
        run = self.fetch(slow.urls(2) + busy.urls(3) + ["javascript:alert(1)"], "-o", "report.html", expect=2)
        self.assertEqual(len(run.records), 6)
        report = Page(self.folder / "report.html")
        self.assertRegex(report.text, r"6 rows 4 ok +1 broken +1 invalid")
        self.assertIn("svg", report.tags)
        [(rows, mean)] = [row[1:3] for row in report.rows["Slowest"] if row[0] == f"127.0.0.1:{slow.port}"]
        self.assertTrue(rows == "2" and int(mean.replace(",", "")) >= 50)
        self.assertEqual(report.rows["Throttled"], [[f"127.0.0.1:{busy.port}", "2"]])
        self.assertEqual(report.rows["By cause"], [["1", "HTTP 404"], ["1", "not a usable URL"]])
        self.assertEqual([row[:2] for row in report.rows["list"]],
                         [["4", busy.url + "/1"], ["6", "javascript:alert(1)"]])
        self.assertEqual(report.links, [busy.url + "/1"])
        self.assertEqual(self.weft("export", "--db", "job.db", "--format", "html").out,
                         (self.folder / "report.html").read_text())

    def test_a_crawls_broken_links_stand_under_their_pages(self):
        pages = {"/": page("/a", "/x"), "/a": page("/x", "/y")}
        site = self.site(lambda request: pages.get(request.path, reply(404)))
        self.weft("crawl", site.url, "--db", "job.db", "-o", "report.html", expect=2)
        report = Page(self.folder / "report.html")
        self.assertEqual(report.rows["By page"], [["2", site.url + "/a"], ["1", site.url + "/"]])
        self.assertEqual([[cell.removeprefix(site.url) for cell in row[:2]] for row in report.rows["list"]],
                         [["/a", "/x"], ["/a", "/y"], ["/", "/x"]])

    def test_text_stays_text_and_passwords_stay_out(self):
        site = self.site(lambda request: reply(302, Location="x:" + MARKUP) if request.path == "/0" else reply(404))
        urls = [site.url + "/0", site.url + "/" + MARKUP, site.url.replace("//", "//ann:hunter2@") + "/1"]
        self.fetch(urls, "-o", "report.html", expect=2)
        report = Page(self.folder / "report.html")
        self.assertEqual((report.tags.count("script"), report.tags.count("img")), (1, 0))
        self.assertEqual(report.rows["list"][1][1], urls[1])
        self.assertEqual(report.links, urls[:2])
        self.assertNotIn("hunter2", (self.folder / "report.html").read_text())


class LargeReport(Case):
    def test_its_size_is_bounded_and_a_rare_cause_is_listed(self):
        rare = self.site(lambda request: reply(410)).url
        self.fetch([f"ftp://host/{n}" for n in range(21000)] + [rare], "-o", "report.html", expect=2)
        text = (self.folder / "report.html").read_text()
        self.assertEqual(text.count("<tr data-cause"), 20001)
        self.assertIn("20,001 of the 21,001", text)
        self.assertIn(f">{rare}<", text)


@needs_chromium
class InBrowser(Case):
    DRIVER = """<script>
        const seen = [], look = () => seen.push([list.rows.length, list.rows[0]?.cells[1].textContent]);
        const type = words => { input.value = words; input.dispatchEvent(new Event("input")); look(); };
        look(), type("HOST/1199 invalid"), type("nothing"), type("");
        [...document.querySelectorAll("button")].find(each => each.textContent == "HTTP 404").click(), look();
        document.body.textContent = JSON.stringify([document.title, ...seen]);
    </script>"""

    def test_the_filter_finds_rows_that_are_out_of_view(self):
        gone = self.site(lambda request: reply(404)).url + "/" + MARKUP
        self.fetch([f"ftp://host/{n}" for n in range(1200)] + [gone], "-o", "report.html", expect=2)
        report = self.folder / "report.html"
        report.write_text(report.read_text() + self.DRIVER)
        seen = json.loads(html.unescape(re.search("<body>(.*)</body>", rendered(report.as_uri()))[1]))
        self.assertEqual(seen, ["weft report", [500, "ftp://host/0"], [1, "ftp://host/1199"], [0, None],
                                [500, "ftp://host/0"], [1, gone]])
