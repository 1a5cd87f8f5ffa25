"""Runs the commands of docs/recipes.md as the page shows them, but for their hosts."""

import hashlib
import json
import os
import re
import subprocess
from pathlib import Path

from harness import WEFT, Case
from servers import reply

PAGE = Path(__file__).parents[2] / "docs/recipes.md"


def run_recipe(case, heading, hosts, expect=0, block=0):
    """`hosts` maps each origin on the page to that of a site."""
    section = PAGE.read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    script = re.findall(r"```sh\n(.*?)```", section, re.S)[block]
    for shown, real in hosts.items():
        script = script.replace(shown, real)
    env = {**case.env, "PATH": os.path.dirname(WEFT) + os.pathsep + case.env["PATH"]}
    return case.finish(subprocess.Popen(["sh", "-ec", script], cwd=case.folder, env=env, stdin=subprocess.DEVNULL,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE), expect)


class BackFill(Case):
    def test_every_page_arrives_although_the_token_expires(self):
        def answer(request):
            if request.headers["authorization"] != ("Bearer 1" if request.number <= 2 else "Bearer 2"):
                return reply(401)
            asked = json.loads(request.body)
            return reply(body=json.dumps({**asked, "next_cursor": None if "cursor" in asked else "c2"}).encode())
        site = self.site(answer)
        self.write(["id,name", "7,Ann", "8,Bo"], "customers.csv")
        self.write(["#!/bin/sh", "echo >> runs; wc -l < runs"], "get-token")
        (self.folder / "get-token").chmod(0o700)
        run_recipe(self, "A back-fill from an API", {"https://api.example.com": site.url})
        records = map(json.loads, (self.folder / "orders.jsonl").read_text().splitlines())
        self.assertEqual([(each["input"]["name"], each["page"], json.loads(each["body"])["customer"])
                          for each in records],
                         [("Ann", 1, "7"), ("Ann", 2, "7"), ("Bo", 1, "8"), ("Bo", 2, "8")])


class Download(Case):
    def test_the_images_arrive_and_are_not_fetched_twice(self):
        site = self.site(lambda request: reply(304, b"") if "if-none-match" in request.headers else
                         reply(body=b"image", ETag='"a"', Content_Type="image/jpeg"))
        digest = hashlib.sha256(b"image").hexdigest()
        self.write(["id,label,url,sha256", f"1,cat,{site.url}/a,{digest}", f"2,dog,{site.url}/b,{digest}"],
                   "images.csv")
        self.assertIn("0 changed, 2 unchanged", run_recipe(self, "A data set download", {}).err)
        self.assertEqual([(self.folder / "images" / name).read_bytes() for name in ("cat/1.jpg", "dog/2.jpg")],
                         [b"image"] * 2)
        self.assertEqual([each.headers.get("if-none-match") for each in site.requests], [None, None, '"a"', '"a"'])


class LinkAudit(Case):
    def test_the_build_fails_and_the_report_says_why(self):
        other = self.site(lambda request: reply(404))
        links = ["/admin/", "#L7", "#intro", "#renamed", other.url + "/gone"]
        body = "<h1 id=intro>" + "".join(f'<a href="{link}">' for link in links)
        site = self.site(lambda request: reply(body=body.encode(), Content_Type="text/html"))
        run = run_recipe(self, "A link audit in CI", {"https://docs.example.com": site.url}, expect=2)
        self.assertIn("1 ok, 2 broken, 1 skipped", run.err)
        report = (self.folder / "report.html").read_text()
        self.assertEqual([link for link in links if link in report], links[3:])
