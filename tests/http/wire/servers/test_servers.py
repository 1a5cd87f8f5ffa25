"""weft-http's client against nginx and Apache: in the clear, over TLS, and over HTTP/2."""

import gzip
import os
import random
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import unittest
import zlib
from collections import namedtuple
from pathlib import Path

DRIVER = os.environ["HTTP_DRIVER"]
PAGE = "".join(f"{number}\n" for number in range(60000)).encode()
NOISE = random.Random(1).randbytes(1500000)
ARCHIVE = gzip.compress(PAGE, 1)
NOBODY = 65534

Answer = namedtuple("Answer", "status version reused encoding body")


def digest(data):
    return len(data), zlib.crc32(data)


class Client:
    def __init__(self, case, scheme, port, version):
        self.base, self.version = f"{scheme}://127.0.0.1:{port}", version
        direct = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        self.process = subprocess.Popen([DRIVER, "server.pem", str(version // 10)], cwd=case.folder, env=direct,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        watchdog = threading.Timer(100, self.process.kill)  # ends a read of its output
        watchdog.start()
        case.addCleanup(watchdog.cancel)
        case.addCleanup(lambda: case.assertEqual((self.process.communicate()[0], self.process.returncode), ("", 0)))

    def many(self, times, method, path, body="-", header=""):
        print(times, method, self.base + path, body, header, file=self.process.stdin, flush=True)
        answers = []
        for line in [self.process.stdout.readline() for _ in range(times)]:
            assert line[:1].isdigit(), f"{method} {self.base}{path} in version {self.version}: {line}"
            status, version, reused, encoding, size, crc = line.split()
            answers.append(Answer(int(status), int(version), reused == "1", encoding, (int(size), int(crc))))
            assert answers[-1].version == self.version, line
        return answers

    def ask(self, *request, **options):
        return self.many(1, *request, **options)[0]


class Server:
    """Each server has a plain port and one with TLS, and two more on which connections end soon."""

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        subprocess.run("openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=server -keyout "
                       "server.key -out server.pem -addext subjectAltName=IP:127.0.0.1".split(),
                       cwd=cls.folder, check=True, capture_output=True)
        for name, data in {"page.txt": PAGE, "noise": NOISE, "empty.txt": b"", "a.tar.gz": ARCHIVE,
                           "twice/a.tar.gz": ARCHIVE, "up/short": b"short", "tight/index.html": b"index"}.items():
            (cls.folder / name).parent.mkdir(exist_ok=True)
            (cls.folder / name).write_bytes(data)

        ports = []
        for _ in range(4):
            # Keeps other tests off the port. The server can share it, since this socket does not listen.
            reservation = socket.socket()
            cls.addClassCleanup(reservation.close)
            reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            reservation.bind(("127.0.0.1", 0))
            ports.append(reservation.getsockname()[1])
        cls.plain, cls.secure, cls.brief_plain, cls.brief_secure = ports
        (cls.folder / "conf").write_text(cls.configuration())

        account = {}
        if os.geteuid() == 0:  # Apache does not serve as root.
            account = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
            for path in (cls.folder, *cls.folder.rglob("*")):
                os.chown(path, NOBODY, NOBODY)
        server = subprocess.Popen(cls.command(), cwd=cls.folder, **account)
        cls.addClassCleanup(server.wait)
        cls.addClassCleanup(server.kill)
        while not (cls.folder / "pid").exists():
            assert server.poll() is None, (cls.folder / "log").read_text()
            time.sleep(0.01)

    def clients(self, brief=False):
        plain, secure = (self.brief_plain, self.brief_secure) if brief else (self.plain, self.secure)
        return [Client(self, "http", plain, 11), Client(self, "https", secure, 11), Client(self, "https", secure, 20)]

    def test_answers_of_each_kind_share_a_connection(self):
        for client in self.clients():
            self.assertEqual(client.ask("GET", "/noise"), (200, client.version, False, "-", digest(NOISE)))
            for method, path, header, status, body in (
                    ("HEAD", "/page.txt", "", 200, b""), ("GET", "/empty.txt", "", 200, b""),
                    ("GET", "/noise", "If-None-Match: *", 304, b""), ("GET", "/tight", "", 200, b"index"),
                    ("GET", "/noise", "Range: bytes=5-99", 206, NOISE[5:100])):
                answer = client.ask(method, path, header=header)
                self.assertEqual((answer.status, answer.reused, answer.body), (status, True, digest(body)))

    def test_compression(self):
        for client in self.clients():
            for encoding in self.encodings:
                answer = client.ask("GET", "/page.txt", header=f"Accept-Encoding: {encoding}")
                self.assertEqual((answer.encoding, answer.body), (encoding, digest(PAGE)))
            for path in ("/a.tar.gz", "/twice/a.tar.gz"):
                answer = client.ask("GET", path)
                self.assertRegex(answer.encoding, "^(x-)?gzip$")
                self.assertEqual((answer.reused, answer.body), (True, digest(ARCHIVE)))

    def test_uploads(self):
        for number, client in enumerate(self.clients()):
            for name, body, header in (("sized", "noise", ""), ("streamed", "<noise", ""),
                                       ("expected", "noise", "Expect: 100-continue")):
                self.assertEqual(client.ask("PUT", f"/up/{name}{number}", body, header).status, 201)
                self.assertEqual(digest((self.folder / f"up/{name}{number}").read_bytes()), digest(NOISE))

    def test_a_refusal_comes_before_the_upload_has_ended(self):
        for client in self.clients():
            self.assertEqual(client.ask("PUT", "/tight/large", "noise").status, 413)
            self.assertEqual(client.ask("GET", "/up/short").body, digest(b"short"))

    def test_many_requests_at_once(self):
        for client in self.clients():
            answers = client.many(20, "GET", "/page.txt", header="Accept-Encoding: identity")
            self.assertEqual({answer.body for answer in answers}, {digest(PAGE)})

    def test_connections_that_end_after_a_few_requests(self):
        for client in self.clients(brief=True):
            answers = [client.ask("GET", "/up/short") for _ in range(10)] + client.many(8, "GET", "/up/short")
            self.assertEqual({answer.body for answer in answers}, {digest(b"short")})
            if client.version == 11:
                self.assertGreater([answer.reused for answer in answers[:10]].count(False), 1)

    def test_connections_that_end_while_idle(self):
        clients = self.clients(brief=True)
        for client in clients:
            self.assertEqual(client.ask("GET", "/up/short").status, 200)
        with socket.create_connection(("127.0.0.1", self.brief_plain), 60) as later:
            later.sendall(b"GET /up/short HTTP/1.1\r\nHost: a\r\n\r\n")
            later.makefile("rb").read()  # By the end of this one, the others have been idle for longer.
        for number, client in enumerate(clients):
            self.assertEqual(client.ask("PUT", f"/up/late{number}", "<page.txt").status, 201)


class Nginx(Server, unittest.TestCase):
    encodings = ["gzip"]

    @classmethod
    def command(cls):
        return [os.environ["NGINX"], "-p", cls.folder, "-c", "conf", "-e", "log"]

    @classmethod
    def configuration(cls):
        spools = "".join(f"{kind}_temp_path up;" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
        return f"""
            daemon off; master_process off; pid pid; events {{}}
            http {{
                {spools} access_log off; root {cls.folder}; types {{ text/plain txt; }} default_type a/b;
                ssl_protocols TLSv1.3; ssl_certificate server.pem; ssl_certificate_key server.key;
                gzip on; gzip_types text/plain; dav_methods PUT; client_max_body_size 10m;
                server {{
                    listen 127.0.0.1:{cls.plain}; listen 127.0.0.1:{cls.secure} ssl http2;
                    location /a.tar.gz {{ add_header Content-Encoding gzip; }}
                    location /twice/ {{ gzip_types *; }}
                    location /tight/ {{ client_max_body_size 1k; }}
                }}
                server {{
                    listen 127.0.0.1:{cls.brief_plain}; listen 127.0.0.1:{cls.brief_secure} ssl http2;
                    keepalive_requests 4; keepalive_timeout 200ms;
                }}
            }}"""


class Apache(Server, unittest.TestCase):
    encodings = ["gzip", "br"]

    @classmethod
    def command(cls):
        return [os.environ["APACHE"], "-X", "-d", cls.folder, "-f", "conf"]

    @classmethod
    def configuration(cls):
        modules = "mpm_event authz_core mime dir filter deflate brotli ssl http2 dav dav_fs reflector".split()
        tls = "SSLEngine on\nSSLCertificateFile server.pem\nSSLCertificateKeyFile server.key\nProtocols h2 http/1.1"
        brief = "MaxKeepAliveRequests 3\nKeepAliveTimeout 200ms"
        hosts = {cls.plain: "", cls.secure: tls, cls.brief_plain: brief, cls.brief_secure: f"{tls}\n{brief}"}
        return "\n".join([
            *(f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so" for name in modules),
            *(f"Listen 127.0.0.1:{port}\n<VirtualHost 127.0.0.1:{port}>\n{lines}\n</VirtualHost>"
              for port, lines in hosts.items()),
            "ServerName 127.0.0.1", "PidFile pid", "ErrorLog log", "DefaultRuntimeDir .", "DocumentRoot .",
            "KeepAliveTimeout 100", "TypesConfig /dev/null", "AddType text/plain .txt", "DavLockDB locks",
            "AddOutputFilterByType BROTLI_COMPRESS;DEFLATE text/plain", "BrotliCompressionQuality 1",
            "DeflateCompressionLevel 1",
            "<Location /a.tar.gz>\nAddEncoding x-gzip .gz\n</Location>",
            "<Location /twice/>\nSetOutputFilter DEFLATE\n</Location>",
            "<Location /up/>\nDav on\n</Location>",
            "<Location /tight/large>\nDav on\nLimitRequestBody 1000\n</Location>",
            "<Location /echo>\nSetHandler reflector\n</Location>", ""])

    def test_an_answer_that_flows_during_the_upload(self):
        for client in self.clients()[:2]:  # Over HTTP/2, mod_reflector sends nothing back.
            for body in ("noise", "<noise"):
                self.assertEqual(client.ask("POST", "/echo", body).body, digest(NOISE))
