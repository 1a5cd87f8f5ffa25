#!/usr/bin/env python3
"""A private PostgreSQL that listens only on a Unix socket.

    server.py start POINTER    starts one, and writes the name of its folder to the file POINTER
    server.py stop POINTER     stops it, and removes both
"""

import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

PASSWORD_USER = "guarded"


def program(name: str) -> Path:
    """Debian keeps the server's programs off the PATH, in a folder for each major version."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = str(found[-1]) if found else shutil.which("initdb")
    if not initdb:
        sys.exit("PostgreSQL's initdb is not installed; see scripts/packages.txt")
    return Path(initdb).resolve().with_name(name)


def clean_environment() -> dict[str, str]:
    """Without the variables that could lead to the user's own server."""
    return {name: value for name, value in os.environ.items() if not name.startswith("PG")}


class Server:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def create(cls, settings: str = "") -> "Server":
        """It lives in /tmp, where the path of a socket is short enough, and within reach of any user."""
        server = cls(Path(tempfile.mkdtemp(prefix="weft-pg-", dir="/tmp")))
        if os.geteuid() == 0:
            shutil.chown(server.folder, "nobody")
        server.as_owner("initdb", "-D", "data", "-U", "weft", "-E", "UTF8", "--locale=C", "--no-sync", "-A", "trust")
        rules = f"local all {PASSWORD_USER} scram-sha-256\nlocal all all trust\n"
        (server.folder / "data/pg_hba.conf").write_text(rules)
        with open(server.folder / "data/postgresql.conf", "a") as conf:
            conf.write(f"listen_addresses = ''\nunix_socket_directories = '{server.folder}'\n{settings}\n")
        server.start()
        return server

    def as_owner(self, name: str, *arguments: str) -> None:
        """PostgreSQL refuses to run as root."""
        owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
        subprocess.run([program(name), *arguments], cwd=self.folder, env=clean_environment(), check=True,
                       stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, user=owner.pw_uid if owner else None,
                       group=owner.pw_gid if owner else None, extra_groups=[] if owner else None)

    def start(self) -> None:
        self.as_owner("pg_ctl", "start", "-D", "data", "-l", "log", "-w")

    def stop(self, mode: str = "immediate") -> None:
        """"immediate" is a crash, from which the next start recovers."""
        self.as_owner("pg_ctl", "stop", "-D", "data", "-m", mode, "-w")

    def remove(self) -> None:
        if (self.folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def url(self, database: str = "postgres", user: str = "weft") -> str:
        return f"postgresql://{user}@/{database}?host={quote(str(self.folder))}"

    def sql(self, statement: str, database: str = "postgres") -> str:
        return subprocess.run([program("psql"), "-XqAt", "-c", statement, self.url(database)], env=clean_environment(),
                              check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def main() -> None:
    if len(sys.argv) != 3 or sys.argv[1] not in ("start", "stop"):
        sys.exit(__doc__)
    pointer = Path(sys.argv[2])
    if pointer.exists():
        old = Server(Path(pointer.read_text()))
        pointer.unlink()
        if old.folder.exists():
            old.remove()
    if sys.argv[1] == "start":
        pointer.write_text(str(Server.create("fsync = off").folder))


if __name__ == "__main__":
    main()
