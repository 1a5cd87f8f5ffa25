"""A SQLite job as files: who may read them, and reading them where nothing can be written."""

import os
import pwd
import shutil
import sqlite3
import subprocess
from contextlib import closing

from harness import WEFT, Case
from servers import reply


class Files(Case):
    def test_only_the_owner_can_read_a_job(self):
        site = self.site(self.after_gate)
        process = self.start("fetch", site.url, "--db", "job.db", umask=0)
        self.wait_until(lambda: site.requests)
        self.assertEqual({path.name: path.stat().st_mode & 0o777 for path in self.folder.iterdir()},
                         {"job.db": 0o600, "job.db-wal": 0o600, "job.db-shm": 0o600})
        self.gate.set()
        self.finish(process, 0)

    def test_a_job_is_read_in_a_read_only_folder(self):
        """Permissions do not bind root, and another user may not reach the program where it was built."""
        records = self.fetch(self.site().urls(3)).out
        program = shutil.copy(WEFT, self.folder)
        user = pwd.getpwnam("nobody").pw_uid if os.geteuid() == 0 else None
        self.folder.chmod(0o555)
        for mode in [0o444, 0o666]:
            (self.folder / "job.db").chmod(mode)
            status, export = (subprocess.run([program, command, "--db", "job.db"], cwd=self.folder, user=user,
                                             check=True, stdout=subprocess.PIPE, text=True).stdout
                              for command in ["status", "export"])
            self.assertIn("3 rows: 3 ok", status)
            self.assertCountEqual(export.splitlines(), records.splitlines())

    def test_a_pause_outlasts_a_kill(self):
        site = self.site(lambda request: reply(429, Retry_After=200))
        first = self.start("fetch", site.url, "--db", "job.db")
        self.wait_until(lambda: site.requests)
        with closing(sqlite3.connect(self.folder / "job.db")) as job:
            self.wait_until(lambda: job.execute("SELECT 1 FROM hosts WHERE rest_ends").fetchall())
        first.kill()
        first.wait()
        other = self.site()
        second = self.start("fetch", other.url, "--db", "job.db")
        second.stdout.readline()
        second.terminate()
        self.assertIn(f"127.0.0.1:{site.port} rests for another", self.finish(second, 3).err)
        self.assertEqual(len(site.requests), 1)
