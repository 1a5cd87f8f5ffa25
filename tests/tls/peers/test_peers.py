"""weft-tls against openssl s_server, openssl s_client and nginx."""

import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

CAT = os.environ["TLS_CAT"]
EXAMPLE = os.environ["EXAMPLE"]
VERSIONS = {"-tls1_2": "TLSv1.2", "-tls1_3": "TLSv1.3"}
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
folder = Path(tempfile.mkdtemp())


def openssl(command):
    subprocess.run(["openssl", *command.split()], cwd=folder, check=True, capture_output=True)


def setUpModule():
    unittest.addModuleCleanup(shutil.rmtree, folder)
    curve = "ec -pkeyopt ec_paramgen_curve:P-256"
    openssl(f"req -x509 -nodes -newkey {curve} -subj /CN=root -keyout root.key -out root.pem")
    for name, key in (("server", "rsa:2048"), ("alice", curve)):
        openssl(f"req -x509 -nodes -newkey {key} -subj /CN={name} -CA root.pem -CAkey root.key -out {name}.pem "
                f"-keyout {name}.key -addext basicConstraints=CA:FALSE "
                "-addext subjectAltName=DNS:site.test,IP:127.0.0.1")
        with open(folder / f"{name}.pem", "a") as both:
            both.write((folder / f"{name}.key").read_text())
    (folder / "trusted").mkdir()
    shutil.copy(folder / "root.pem", folder / "trusted")
    openssl("rehash trusted")


def read_until(stream, part):
    for line in stream:
        if part in line:
            return line.strip()
    raise AssertionError(f"no line had {part!r}")


class Case(unittest.TestCase):
    def start(self, *command, **environment):
        plain = {name: value for name, value in os.environ.items() if not name.startswith("SSL_CERT_")}
        process = subprocess.Popen(command, cwd=folder, env={**plain, **environment}, **PIPES)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        watchdog = threading.Timer(60, process.kill)  # ends a read of its output
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        return process

    def tell(self, process, text):
        process.stdin.write(text)
        process.stdin.flush()

    def ask(self, address, name, text, times=1, **environment):
        """Returns the answers, and a line for each connection."""
        answer, said = self.start(CAT, "client", address, name, str(times), **environment).communicate(text, 60)
        return answer, said.splitlines()


class OpenSslServer(Case):
    def serve(self, *flags):
        server = self.start("openssl", "s_server", "-accept", "127.0.0.1:0", "-cert", "server.pem", *flags)
        return server, read_until(server.stdout, "ACCEPT").split()[1]

    def test_versions_alpn_client_certificate_and_resumption(self):
        for flag, version in VERSIONS.items():
            _, address = self.serve(flag, "-rev", "-alpn", "echo", "-Verify", "1", "-verify_return_error",
                                    "-CAfile", "root.pem")
            answer, said = self.ask(address, "site.test", "warp\nCLOSE\n", 3, CA_FILE="root.pem", OWN="alice.pem")
            self.assertEqual(answer, "praw\n" * 3)
            self.assertEqual(said, [f"{version}|site.test|echo|CN=server|{how}"
                                    for how in ("new", "resumed", "resumed")])

    def test_trust(self):
        _, address = self.serve("-rev")
        for trust in ({"SSL_CERT_FILE": "root.pem"}, {"SSL_CERT_DIR": "trusted"}, {"CA_DIR": "trusted"}):
            self.assertEqual(self.ask(address, "127.0.0.1", "CLOSE\n", **trust)[1], ["TLSv1.3|||CN=server|new"])
        for trust in ({}, {"SSL_CERT_FILE": "missing.pem"}, {"SSL_CERT_FILE": "root.pem", "CA_FILE": "alice.pem"}):
            self.assertIn("not trusted", self.ask(address, "127.0.0.1", "CLOSE\n", **trust)[1][0])

    def test_old_version_is_refused(self):
        _, address = self.serve("-tls1_1", "-cipher", "DEFAULT@SECLEVEL=0", "-rev")
        self.assertRegex(self.ask(address, "site.test", "", CA_FILE="root.pem")[1][0], "error: .*protocol")

    def test_key_update_and_then_a_cut(self):
        server, address = self.serve("-state")
        client = self.start(CAT, "client", address, "site.test", CA_FILE="root.pem")
        self.tell(client, "hello\n")
        client.stdin.close()
        read_until(server.stdout, "hello")
        self.tell(server, "K\n")
        read_until(server.stderr, "key update")
        self.tell(server, "after the update\n")
        read_until(client.stdout, "after the update")
        server.kill()
        self.assertRegex(client.stderr.read(), "error: (stream truncated|Connection reset)")


class OpenSslClient(Case):
    def serve(self, **environment):
        self.server = self.start(CAT, "server", "server.pem", **environment)
        self.address = self.server.stdout.readline().strip()

    def s_client(self, *flags):
        return self.start("openssl", "s_client", "-connect", self.address, "-CAfile", "root.pem",
                          "-verify_return_error", *flags)

    def visit(self, *flags):
        """Returns the server's line."""
        self.output, _ = self.s_client("-ign_eof", *flags).communicate("bye\n", 60)
        return self.server.stderr.readline().strip()

    def test_a_ticket_is_for_its_name(self):
        self.serve(CA_FILE="root.pem")
        for flag, version in VERSIONS.items():
            for name, session, how in (("site.test", "-sess_out", "new"), ("site.test", "-sess_in", "resumed"),
                                       ("other.test", "-sess_in", "new")):
                said = self.visit(flag, "-servername", name, session, "session", "-alpn", "http/1.1,echo",
                                  "-cert", "alice.pem")
                self.assertEqual(said, f"{version}|{name}|echo|CN=alice|{how}")
                self.assertLessEqual({"bye", "closed"}, set(self.output.splitlines()))
        self.assertIn("did not return a certificate", self.visit())

    def test_a_name_that_is_no_host_name_is_dropped(self):
        self.serve()
        for name in ("../../key", "a b", "x\x1b[2J"):
            self.assertEqual(self.visit("-servername", name), "TLSv1.3||||new")

    def test_key_update(self):
        self.serve()
        client = self.s_client()
        self.tell(client, "K\n")
        read_until(client.stderr, "KEYUPDATE")
        self.tell(client, "bye\n")
        read_until(client.stdout, "bye")
        self.assertEqual(self.server.stderr.readline().strip(), "TLSv1.3||||new")

    def test_renegotiation_is_refused(self):
        self.serve()
        client = self.s_client("-tls1_2")
        self.tell(client, "R\n")
        read_until(client.stderr, "no renegotiation")


class Nginx(Case):
    def setUp(self):
        # Keeps other tests off the port. nginx can share it, since this socket does not listen.
        reservation = socket.socket()
        self.addCleanup(reservation.close)
        reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reservation.bind(("127.0.0.1", 0))
        self.port = reservation.getsockname()[1]
        self.page = "".join(f"{number}\n" for number in range(300000))
        (folder / "index.html").write_text(self.page)
        spools = "".join(f"{kind}_temp_path {folder};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
        (folder / "nginx.conf").write_text(f"""
            daemon off; master_process off; pid {self.port}.pid; events {{}}
            http {{
                {spools} access_log off; root {folder};
                ssl_protocols TLSv1.2 TLSv1.3; ssl_certificate server.pem; ssl_certificate_key server.key;
                server {{ listen 127.0.0.1:{self.port} ssl; add_header Name "[$ssl_server_name]"; }}
            }}""")
        nginx = self.start(shutil.which("nginx") or "/usr/sbin/nginx", "-p", folder, "-c", "nginx.conf", "-e", "log")
        while not (folder / f"{self.port}.pid").exists():
            self.assertIsNone(nginx.poll())
            time.sleep(0.02)

    def test_pages_and_resumption(self):
        answer, said = self.ask(f"127.0.0.1:{self.port}", "site.test", "GET / HTTP/1.0\r\n\r\n", 2, CA_FILE="root.pem")
        self.assertEqual((answer.count(self.page), answer.count("Name: [site.test]")), (2, 2))
        self.assertEqual(said, [f"TLSv1.3|site.test|http/1.1|CN=server|{how}" for how in ("new", "resumed")])

    def test_the_example(self):
        answer, said = self.start(EXAMPLE, "127.0.0.1", str(self.port), SSL_CERT_FILE="root.pem").communicate(None, 60)
        self.assertEqual(said, "")
        self.assertTrue("Name: []" in answer and answer.endswith(self.page))
        self.assertIn("not trusted", self.start(EXAMPLE, "127.0.0.1", str(self.port)).communicate(None, 60)[1])
