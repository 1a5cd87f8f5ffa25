"""Answers that are cut, oddly labelled or hostile, and requests that a server turns away."""

import gzip
import itertools
import random
import socket
import struct
from pathlib import Path

from harness import Case
from servers import DATA, END_STREAM, GOAWAY, HANG_UP, HEADERS, RESET, Http2Site, frame, head_of_200, reply

TEXT = random.Random(1).randbytes(3000).hex().encode()
PACKED = gzip.compress(TEXT)
CHUNKED = b"HTTP/1.1 200 -\r\nTransfer-Encoding: chunked\r\n"


def encoded(body, label="gzip"):
    return reply(body=body, Content_Encoding=label)


class Bodies(Case):
    def save(self, answers, *options, expect=0):
        site = self.site(lambda request: answers[request.path])
        return self.fetch([site.url + path for path in answers], "--save", "out", "--retries", "0", *options,
                          expect=expect)

    def check_saved(self, cases):
        run = self.save({path: answer for path, (answer, _) in cases.items()})
        self.assertEqual([Path(path).read_bytes() for path in run.column("path")], [body for _, body in cases.values()])

    def test_a_cut_gzip_stream_is_not_ok_and_not_saved(self):
        half = PACKED[:len(PACKED) // 2]
        answers = {"/length": encoded(half), "/a.tar.gz": encoded(half), "/no-checksum": encoded(PACKED[:-8]),
                   "/closed": [b"HTTP/1.1 200 -\r\nContent-Encoding: gzip\r\n\r\n" + half, HANG_UP],
                   "/chunked": CHUNKED + b"Content-Encoding: gzip\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(half), half)}
        self.assertEqual(set(self.save(answers, expect=2).column("outcome")), {"unverified"})
        self.assertEqual(list((self.folder / "out").iterdir()), [])

    def test_the_published_bytes_are_saved(self):
        twice = encoded(gzip.compress(PACKED))
        files = {"/a.tar.gz": (encoded(PACKED), PACKED), "/b.TGZ?v=1": (encoded(PACKED, "x-gzip"), PACKED),
                 "/twice.gz": (twice, PACKED), "/plain.gz": (reply(body=PACKED), PACKED),
                 "/a.txt?from=a.gz": (encoded(PACKED), TEXT), "/a.gz/b": (encoded(PACKED), TEXT)}
        self.check_saved(files)

    def test_the_name_counts_on_both_sides_of_a_redirect(self):
        moves = {"/latest": "/v2.tar.gz", "/v1.tar.gz": "/blob"}
        site = self.site(lambda request: reply(302, Location=moves[request.path]) if request.path in moves
                         else encoded(PACKED))
        run = self.fetch([site.url + path for path in moves], "--save", "out")
        self.assertEqual([Path(path).read_bytes() for path in run.column("path")], [PACKED] * 2)

    def test_odd_encodings_are_read_as_browsers_do(self):
        self.check_saved({"/utf-8": (encoded(TEXT, "UTF-8"), TEXT), "/aws": (encoded(TEXT, "aws-chunked"), TEXT),
                          "/members": (encoded(PACKED * 2), TEXT * 2), "/newline": (encoded(PACKED + b"\n"), TEXT),
                          "/closed": ([b"HTTP/1.1 200 -\r\n\r\n" + TEXT, HANG_UP], TEXT)})

    def test_a_part_is_ok_only_if_it_was_asked_for_or_is_not_wanted(self):
        url = self.site(lambda request: reply(206, Content_Range="bytes 0-3/100")).url
        self.assertIn("only a part", self.weft("fetch", url, expect=2).records[0]["error"])
        for options in [["-H", "Range: bytes=0-3"], ["--accept", "206"], ["--skip-body"]]:
            self.assertEqual(self.weft("fetch", url, *options).column("status"), [206])

    def test_answers_without_end_are_given_up(self):
        empty_blocks = gzip.compress(b"")[:10] + b"\0\0\0\xff\xff" * 200000
        layers = gzip.compress(gzip.compress(empty_blocks) + gzip.compress(empty_blocks[10:]) * 20000)
        trailers = itertools.chain([CHUNKED + b"\r\n0\r\n"], itertools.repeat(b"X-More: " + TEXT + b"\r\n", 20000))
        run = self.save({"/layers": encoded(layers, "gzip, gzip, gzip"), "/trailers": trailers}, expect=2)
        self.assertEqual([error.split(":")[0] for error in run.column("error")], ["too large"] * 2)


class Requests(Case):
    def test_421_and_425_are_retried_even_for_a_post(self):
        site = self.site(lambda request: reply(int(request.path[1:]) if request.repeat == 1 else 200))
        self.assertEqual(self.fetch([site.url + "/421", site.url + "/425"], "-d", "x").column("attempts"), [2, 2])
        always = self.site(lambda request: reply(421)).url
        self.assertEqual(self.weft("fetch", always, "--retries", "0", expect=2).column("outcome"), ["unverified"])

    def test_a_body_keeps_its_type_as_far_as_it_goes(self):
        other = self.site()
        home = self.site(lambda request: reply(int(request.path[1:]), Location=other.url + request.path))
        for options, kind in [([], "application/x-www-form-urlencoded"),
                              (["--host-header", f"127.0.0.1:{home.port}=Content-Type: a/b"], "a/b")]:
            self.weft("fetch", home.url + "/307", home.url + "/303", "-d", "x", *options)
            self.assertEqual({each.path: each.headers.get("content-type") for each in other.requests[-2:]},
                             {"/307": kind, "/303": None})

    def test_a_link_audit_asks_for_html(self):
        site = self.site(lambda request: reply(200 if "text/html" in request.headers.get("accept", "") else 404))
        self.weft("fetch", site.url, "--skip-body")
        self.weft("crawl", site.url)
        self.weft("fetch", site.url, "--skip-body", "-H", "Accept: a/b", expect=2)
        self.weft("fetch", site.url, "--body", expect=2)
        self.assertEqual([each.headers["accept"] for each in site.requests[-2:]], ["a/b", "*/*"])

    def test_silent_addresses_hide_no_other(self):
        site = self.site()
        silent = [f"127.0.0.{n}" for n in (2, 3)]
        for address in silent:  # the kernel drops what comes for a listener whose queue is full
            self.addCleanup(socket.create_server((address, site.port), backlog=0).close)
            self.addCleanup(socket.create_connection((address, site.port)).close)
        run = self.fetch([f"http://site.test:{site.port}/"], "--retries", "0",
                         "--resolve", f"site.test:{site.port}:{','.join(silent)},127.0.0.1")
        self.assertEqual(run.column("attempts"), [1])


def whole(stream):
    return head_of_200(stream) + frame(DATA, END_STREAM, stream, b"whole")


def reset(stream, code):
    return frame(RESET, 0, stream, struct.pack("!I", code))


class Http2(Case):
    def ask(self, answer, *options, expect=0):
        self.server = Http2Site(self.folder, answer)
        self.addCleanup(self.server.close)
        return self.weft("fetch", self.server.url, *self.server.options, *options, expect=expect).records[0]

    def test_a_stream_that_is_reset_in_its_body_is_not_ok(self):
        for code in [0, 8]:
            record = self.ask(lambda _, stream: head_of_200(stream) + frame(DATA, 0, stream, b"half")
                              + reset(stream, code), "--save", "out", "--retries", "0", expect=2)
            self.assertEqual((record["outcome"], record.get("sha256")), ("unverified", None))

    def test_a_post_is_sent_again_only_if_it_was_not_processed(self):
        for refusal in [lambda stream: reset(stream, 7), lambda _: frame(GOAWAY, 0, 0, bytes(8))]:
            self.ask(lambda number, stream: refusal(stream) if number == 1 else whole(stream), "-d", "x")
            self.assertEqual(len(self.server.protocols), 2)
        self.ask(lambda _, stream: reset(stream, 2), "-d", "x", expect=2)
        self.assertEqual(len(self.server.protocols), 1)

    def test_a_broken_server_gets_http1(self):
        self.ask(lambda _, stream: frame(HEADERS, 5, stream, b"\xff" * 8))
        self.assertEqual(self.server.protocols, ["h2", "http/1.1"])

    def test_a_silent_connection_is_not_used_again(self):
        self.ask(lambda number, stream: None if number == 1 else whole(stream), "--timeout", "1s", "--retries", "9")
        self.assertGreater(len(self.server.protocols), 1)
