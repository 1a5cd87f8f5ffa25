"""A Redis and a PostgreSQL that last for one `with` block."""

import contextlib
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator

from server import Server


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextlib.contextmanager
def redis() -> Iterator[int]:
    """Gives its port on 127.0.0.1. Debian's redis-tools has the server under another name, and starts no service."""
    program = shutil.which("redis-server") or "redis-check-rdb"
    log = ""
    while not log or "Address already in use" in log:
        port = free_port()
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        with tempfile.TemporaryDirectory() as folder, \
                subprocess.Popen(command, executable=program, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
            try:
                log = "Redis did not start:\n"
                for line in process.stdout or ():
                    log += line
                    if "ready to accept connections" in line.lower():
                        yield port
                        return
            finally:
                process.kill()
    raise RuntimeError(log)


@contextlib.contextmanager
def postgres() -> Iterator[str]:
    """Gives its URL. It ends the query of a client that has gone."""
    server = Server.create("fsync = off\nclient_connection_check_interval = 100")
    try:
        yield server.url()
    finally:
        server.remove()
