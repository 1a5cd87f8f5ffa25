"""Servers on loopback for the program's tests: scripted HTTP/1.1 and HTTP/2, DNS, and nginx."""

import shutil
import socket
import socketserver
import ssl
import struct
import subprocess
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

# Whole, or in pieces as they are to be sent. HANG_UP, also as a piece, closes the connection.
Answer = bytes | Iterable[bytes]
HANG_UP = b""


def reply(status: int = 200, body: bytes = b"fine", **headers: object) -> bytes:
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {status} -\r\nContent-Length: {len(body)}\r\n{lines}\r\n".encode("latin-1") + body


@dataclass
class Request:
    method: str
    path: str
    headers: dict[str, str]
    body: bytes
    time: float
    number: int  # among the site's requests, from 1
    repeat: int  # among those for this path, from 1


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = allow_reuse_address = True
    request_queue_size = 1024


class Site:
    """One host, whose answers come from a function. It keeps every request."""

    def __init__(self, answer: Callable[[Request], Answer], port: int = 0) -> None:
        self.answer = answer
        self.requests: list[Request] = []
        self.counts: dict[str, int] = {}
        self.active = self.peak = 0
        self.lock = threading.Lock()
        site = self

        class Connection(socketserver.StreamRequestHandler):
            disable_nagle_algorithm = True

            def handle(self) -> None:
                try:
                    while site.serve(self):
                        pass
                except OSError:
                    pass

        self.server = Server(("127.0.0.1", port), Connection)
        self.port = self.server.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def serve(self, connection: socketserver.StreamRequestHandler) -> bool:
        if connection.rfile.peek(1).startswith(b"\x16"):  # a TLS handshake
            return False
        lines = []
        while line := connection.rfile.readline().decode("latin-1").strip():
            lines.append(line)
        if not lines:
            return False
        method, path, _ = lines[0].split(" ")
        headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines[1:])}
        body = connection.rfile.read(int(headers.get("content-length", 0)))
        with self.lock:
            self.counts[path] = self.counts.get(path, 0) + 1
            request = Request(method, path, headers, body, time.monotonic(), len(self.requests) + 1, self.counts[path])
            self.requests.append(request)
            self.active += 1
            self.peak = max(self.peak, self.active)
        try:
            answer = self.answer(request)
        finally:
            with self.lock:
                self.active -= 1
        for piece in [answer] if isinstance(answer, bytes) else answer:
            if piece == HANG_UP:
                return False
            connection.wfile.write(piece)
        return True

    def urls(self, count: int) -> list[str]:
        return [f"{self.url}/{n}" for n in range(count)]

    def close(self) -> None:
        self.server.shutdown()
        self.server.server_close()


class NameServer:
    """Answers good*.test with `addresses`, flaky.test likewise once `mended`, and everything else with NXDOMAIN.
    Whenever `fails` says so, it answers SERVFAIL."""

    def __init__(self) -> None:
        self.questions: list[str] = []
        self.mended = False
        self.addresses = ["127.0.0.1"]
        self.fails: Callable[[], bool] = lambda: False
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.socket.getsockname()[1]}"
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self) -> None:
        while True:
            query, peer = self.socket.recvfrom(512)
            labels, at = [], 12
            while query[at]:
                labels.append(query[at + 1:at + 1 + query[at]].decode().lower())
                at += 1 + query[at]
            name, wants_ipv4 = ".".join(labels), query[at + 1:at + 3] == b"\0\1"
            if wants_ipv4:
                self.questions.append(name)
            if name == "silent.test":
                continue
            code = 0 if name.startswith("good") or name in ["xn--bcher-kva.test", "flaky.test"] else 3
            if self.fails() or (name == "flaky.test" and wants_ipv4 and not self.mended):
                code = 2
            found = self.addresses if code == 0 and wants_ipv4 else []
            record = b"".join(struct.pack("!HHHIH", 0xC00C, 1, 1, 60, 4) + socket.inet_aton(each) for each in found)
            header = query[:2] + struct.pack("!5H", 0x8180 | code, 1, len(found), 0, 0)
            delay = 0.1 if name == "flaky.test" and not wants_ipv4 else 0  # "no such record" then comes last
            threading.Timer(delay, self.socket.sendto, [header + query[12:at + 5] + record, peer]).start()


def make_certificate(folder: Path) -> Path:
    """For site.test, with its key in site.key."""
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", "/CN=site.test", "-addext", "subjectAltName=DNS:site.test", "-keyout", "site.key",
                    "-out", "site.pem"], cwd=folder, check=True, capture_output=True)
    return folder / "site.pem"


DATA, HEADERS, RESET, SETTINGS, PING, GOAWAY = 0, 1, 3, 4, 6, 7
END_STREAM = ACK = 1
END_HEADERS = 4


def frame(kind: int, flags: int, stream: int, payload: bytes = b"") -> bytes:
    return len(payload).to_bytes(3, "big") + struct.pack("!BBI", kind, flags, stream) + payload


def head_of_200(stream: int) -> bytes:
    return frame(HEADERS, END_HEADERS, stream, b"\x88")


class Http2Site:
    """Answers each whole HTTP/2 request with the frames of `answer(its number, its stream)`. After None, the connection
    stays silent. A client that does not offer HTTP/2 gets a plain 200."""

    def __init__(self, folder: Path, answer: Callable[[int, int], bytes | None]) -> None:
        self.protocols: list[str] = []  # of each request
        self.answer = answer
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(make_certificate(folder), folder / "site.key")
        tls.set_alpn_protocols(["h2", "http/1.1"])
        site = self

        class Connection(socketserver.BaseRequestHandler):
            def handle(self) -> None:
                with suppress(OSError), tls.wrap_socket(self.request, server_side=True) as secure:
                    with secure.makefile("rb") as reader:
                        serve = site.serve if secure.selected_alpn_protocol() == "h2" else site.serve_plainly
                        serve(reader, secure.sendall)

        self.server = Server(("127.0.0.1", 0), Connection)
        port = self.server.server_address[1]
        self.url = f"https://site.test:{port}"
        self.options = ["--resolve", f"site.test:{port}:127.0.0.1", "--cacert", "site.pem"]
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def serve(self, reader: BinaryIO, send: Callable[[bytes], None]) -> None:
        reader.read(24)
        send(frame(SETTINGS, 0, 0))
        while len(head := reader.read(9)) == 9:
            payload = reader.read(int.from_bytes(head[:3], "big"))
            kind, flags, stream = struct.unpack("!BBI", head[3:])
            if kind in (SETTINGS, PING) and not flags & ACK:
                send(frame(kind, ACK, 0, payload if kind == PING else b""))
            if kind in (HEADERS, DATA) and flags & END_STREAM:
                self.protocols.append("h2")
                frames = self.answer(len(self.protocols), stream)
                if frames is None:
                    reader.read()
                    return
                send(frames)

    def serve_plainly(self, reader: BinaryIO, send: Callable[[bytes], None]) -> None:
        for line in reader:
            if not line.strip():
                self.protocols.append("http/1.1")
                send(reply())

    def close(self) -> None:
        self.server.shutdown()
        self.server.server_close()


class Nginx:
    """Serves `locations` over TLS and HTTP/2 as site.test, and logs "protocol status path" for each request."""

    def __init__(self, folder: Path, locations: str) -> None:
        # Keeps other tests off the port. nginx can share it, since this socket does not listen.
        self.reservation = socket.socket()
        self.reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.reservation.bind(("127.0.0.1", 0))
        self.port = self.reservation.getsockname()[1]
        self.certificate, self.log = make_certificate(folder), folder / "access.log"
        spools = "".join(f"{kind}_temp_path {folder};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
        (folder / "nginx.conf").write_text(f"""
            daemon off; master_process off; pid nginx.pid; events {{}}
            http {{
                {spools} log_format brief '$server_protocol $status $uri'; access_log {self.log} brief;
                limit_req_zone all zone=ration:1m rate=50r/s; limit_req_status 429; root {folder};
                server {{
                    listen 127.0.0.1:{self.port} ssl http2; ssl_certificate site.pem; ssl_certificate_key site.key;
                    {locations}
                }}
            }}""")
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        self.process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"])
        while not (folder / "nginx.pid").exists():
            if self.process.poll() is not None:
                raise RuntimeError("nginx did not start")
            time.sleep(0.02)

    def close(self) -> None:
        self.process.kill()  # without a master, nginx sleeps through a SIGTERM that comes just before its epoll_wait
        self.process.wait()
        self.reservation.close()
