"""The server against curl, wrk, and nginx as a proxy in front."""

import email.utils
import os
import random
import re
import shutil
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PARTIAL_FILE = 18  # curl's exit status


class Peers(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir="/tmp"))
        self.addCleanup(shutil.rmtree, self.folder)

    def start(self, *command):
        process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def serve(self, *arguments):
        self.server = self.start(os.environ["PEER_SERVER"], *arguments)
        return self.server.stdout.readline().strip()

    def stop(self):
        self.server.terminate()
        errors = self.server.communicate()[1]
        self.assertEqual(self.server.returncode, 0, errors)
        return errors

    def curl(self, *arguments, body=b"", status=0):
        result = subprocess.run(["curl", "-qsS", "--noproxy", "*", *arguments], cwd=self.folder, input=body,
                                capture_output=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout

    def check(self, site, *flags):
        self.assertEqual(self.curl(*flags, "-w", " %{num_connects} ", f"{site}/", f"{site}/pieces"), b"hi 1 abab 0 ")
        body = random.Random(1).randbytes(2_000_000)  # so large that curl waits for 100 Continue
        self.assertTrue(self.curl(*flags, "--data-binary", "@-", f"{site}/whole", body=body) == body)
        self.assertTrue(self.curl(*flags, "-T", "-", f"{site}/whole", body=body) == body)
        self.assertIn(b"500", self.curl(*flags, f"{site}/nothing?fail=1"))
        self.curl(*flags, f"{site}/pieces?fail=1", status=PARTIAL_FILE)

    def test_curl(self):
        site = f"http://{self.serve('127.0.0.1:0')}"
        self.check(site)
        before = int(time.time())
        date = re.search(r"Date: (.*)\r", self.curl("-I", site).decode())[1]
        self.assertIn(date, [email.utils.formatdate(t, usegmt=True) for t in range(before - 1, int(time.time()) + 1)])
        self.assertIn("weft: http server: GET /nothing: the handler failed with 1", self.stop())

    def test_curl_over_tls(self):
        subprocess.run("openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test "
                       "-addext subjectAltName=IP:127.0.0.1 -keyout site.pem -out site.pem".split(),
                       cwd=self.folder, check=True, capture_output=True)
        self.check(f"https://{self.serve('127.0.0.1:0', 'site.pem')}", "--cacert", "site.pem")
        self.stop()

    def test_nginx_in_front(self):
        self.serve("unix:weft.sock")
        spools = "".join(f"{kind}_temp_path .;" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
        (self.folder / "nginx.conf").write_text(f"""
            daemon off; master_process off; pid nginx.pid; events {{}}
            http {{
                {spools} access_log off; client_max_body_size 0;
                upstream weft {{ server unix:{self.folder}/weft.sock; keepalive 4; }}
                server {{
                    listen unix:{self.folder}/nginx.sock;
                    proxy_buffering off; proxy_request_buffering off;
                    location / {{ proxy_pass http://weft; proxy_http_version 1.1; proxy_set_header Connection ""; }}
                    location /old/ {{ proxy_pass http://weft/; proxy_http_version 1.0; }}
                }}
            }}""")
        nginx = self.start(shutil.which("nginx") or "/usr/sbin/nginx", "-p", self.folder, "-c", "nginx.conf",
                           "-e", "log")
        while not (self.folder / "nginx.pid").exists():
            self.assertIsNone(nginx.poll())
            time.sleep(0.02)
        self.check("http://localhost", "--unix-socket", "nginx.sock")
        self.assertEqual(self.curl("--unix-socket", "nginx.sock", "http://localhost/old/pieces"), b"abab")
        self.stop()

    def test_wrk(self):
        site = f"http://{self.serve('127.0.0.1:0')}"
        said = subprocess.check_output(["wrk", "-t1", "-c16", "-d1s", "--timeout", "60s", f"{site}/?sleep=5"],
                                       text=True)
        self.assertIn("requests in", said)
        self.assertNotRegex(said, "errors|Non-2xx")
        self.assertEqual(self.stop(), "")

    def test_a_flood_of_failures_is_counted(self):
        host, port = self.serve("127.0.0.1:0").split(":")
        with socket.create_connection((host, int(port))) as client:
            client.sendall(b"GET /nothing HTTP/1.1\r\nHost: h\r\n\r\n" * 99 + b"GET /nothing HTTP/1.0\r\n\r\n")
            while client.recv(65536):
                pass
        errors = self.stop()
        omitted = sum(int(count) for count in re.findall(r"(\d+) more messages", errors))
        self.assertEqual(errors.count("without a reply") + omitted, 100)
