"""The jobs of every format on PostgreSQL, and upgrading a database that others are using.

To write the jobs of the program's own format, on both stores: PYTHONPATH=tests/cli python3 tests/store/test_upgrade.py
"""

import gzip
import os
import re
import subprocess
import sys
import tempfile
import unittest
import uuid

from cluster import PostgresCase
from server import Server, program
import test_released


class OnPostgres(test_released.Jobs, PostgresCase):
    store = "postgres"

    def create_database(self):
        self.database = f"j{uuid.uuid4().hex}"
        self.server.sql(f"CREATE DATABASE {self.database}")
        self.addCleanup(self.server.sql, f"DROP DATABASE {self.database} WITH (FORCE)")
        self.url = self.server.url(self.database)

    def start(self, *arguments, **options):
        return super().start(*arguments, url=self.url, **options)

    def psql(self, script):
        return subprocess.run([program("psql"), "-XqAt", "-v", "ON_ERROR_STOP=1", self.url], env=self.env, text=True,
                              input=script, capture_output=True)

    def sql(self, statement):
        return self.server.sql(f"SET search_path = weft; {statement}", self.database)

    def begin_job(self, name):
        self.job = name

    def open_job(self, folder, name):
        self.begin_job(name)
        self.create_database()
        self.assertEqual(self.psql(gzip.decompress((folder / "postgres.sql.gz").read_bytes()).decode()).stderr, "")
        # Gone whatever the date, and also on a server that has just started, where workers get a lease to return.
        self.sql("UPDATE workers SET expires = '2000-01-01', lease = '0' WHERE token IS NOT NULL")

    def test_an_upgrade_that_is_stopped_half_way_loses_nothing(self):
        before = next(self.each_format("half-crawl"))
        with subprocess.Popen([program("psql"), "-XqAt", self.url], env=self.env, text=True, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE) as blocker:
            print("BEGIN; SELECT count(*) FROM weft.pages;", file=blocker.stdin, flush=True)
            blocker.stdout.readline()
            upgrade = self.start("work", "--db", "job.db", "--proxy", self.proxy.url)
            waiting = f"FROM pg_stat_activity WHERE datname = '{self.database}' AND wait_event_type = 'Lock'"
            self.wait_until(lambda: self.ask(f"SELECT 1 {waiting}"))
            upgrade.terminate()
            self.assertIn("stopped before", self.finish(upgrade, 3).err)
            self.wait_until(lambda: not self.ask(f"SELECT pg_terminate_backend(pid) {waiting}"))
        self.assertEqual(self.sql("SELECT version FROM format"), "1")
        self.check_has(before)
        self.resume("work")
        self.check_kept(before)

    def test_a_worker_of_format_1_is_left_to_work_or_else_locked_out(self):
        before = next(self.each_format("half-list"))
        alive = self.sql("UPDATE workers SET lease = '1 h', expires = now() + '1 h' RETURNING id, token")
        worker, token = alive.split("|")
        renew = f"SELECT weft.renew({worker}, {token}, false)"
        upgrade = self.start("work", "--db", "job.db", "--proxy", self.proxy.url)
        self.wait_until(lambda: self.sql(renew) == "t" and upgrade.poll() is not None)
        self.assertIn("an earlier release of weft is at work", self.finish(upgrade, 1).err)
        self.assertEqual(self.sql("SELECT version FROM format"), "1")

        self.sql("UPDATE workers SET expires = now()")
        self.resume("work")
        self.assertEqual(self.sql(renew), "f")
        self.assertIn("upgraded", self.psql(f"SELECT weft.commit({worker}, {token}, 99, '{{}}', '')").stderr)
        self.assertIn("not-null", self.psql("INSERT INTO weft.workers (job, name) VALUES (1, 'old')").stderr)
        self.check_kept(before)

    def write_all(self):
        def folder():
            return test_released.JOBS / f"format-{self.sql('SELECT version FROM format')}"

        self.create_database()
        list(self.write_jobs(folder))
        dump = subprocess.run([program("pg_dump"), "--no-owner", self.url], env=self.env, check=True,
                              capture_output=True).stdout
        portable = re.sub(rb"(?m)^(\\(un)?restrict |SET transaction_timeout ).*\n", b"", dump)
        anonymous = portable.replace(b"\t%s:" % os.uname().nodename.encode(), b"\tmachine:")
        (folder() / "postgres.sql.gz").write_bytes(gzip.compress(anonymous, mtime=0))


if __name__ == "__main__":
    server = Server.create()
    try:
        with tempfile.NamedTemporaryFile("w") as pointer:
            print(server.folder, end="", file=pointer, flush=True)
            os.environ["WEFT_TEST_SERVER"] = pointer.name
            writers = unittest.TestSuite([test_released.OnSQLite("write_all"), OnPostgres("write_all")])
            sys.exit(not unittest.TextTestRunner().run(writers).wasSuccessful())
    finally:
        server.remove()
