"""Getting into the database: URLs, passwords, job names, and other people's tables."""

import socket
import subprocess
from urllib.parse import quote

from cluster import PostgresCase, Relay
from server import PASSWORD_USER, clean_environment, program
from servers import reply


class Access(PostgresCase):
    def test_no_mistake_shows_the_password(self):
        place = f"host={self.server.folder}"
        unreadable = "is not a URL like"
        for url, message in [(f"postgresql://{PASSWORD_USER}:hush@/postgres?{place}", "password authentication failed"),
                             (f"postgres://weft:hush@/nowhere?{place}", '"nowhere" does not exist'),
                             (f"postgresql://weft:hush@/postgres?host={self.folder}", "No such file"),
                             (f"postgresql://weft:hush@{self.refusing_url()[7:]}/postgres", "refused"),
                             (f"postgresql://weft:hush%zz@/postgres?{place}", unreadable),
                             (f"postgresql://weft:a@hush@/postgres?{place}", unreadable),
                             (f"postgresql://weft:hush/a@/postgres?{place}", unreadable),
                             (f"postgresql://weft:12/hush@/postgres?{place}", unreadable),
                             (f"postgresql://?password=a@hush?{place}", unreadable),
                             (f"postgresql:///postgres?{place}&password=a&hush", unreadable),
                             ("mysql://weft:hush@localhost/weft", "postgresql://"),
                             ("postgresql:/weft:hush@localhost/weft", "postgresql://"),
                             (f"{place} password=hush", "postgresql://")]:
            with self.subTest(url):
                run = self.weft("work", "--db", url, expect=1)
                self.assertIn(message, run.err)
                self.assertNotIn("hush", run.err)

    def test_secrets_are_neither_stored_nor_shown(self):
        password = quote("hush@/?&%", safe="")
        self.server.sql(f"CREATE ROLE {PASSWORD_USER} LOGIN PASSWORD 'hush@/?&%'")
        self.addCleanup(self.server.sql, f"DROP ROLE {PASSWORD_USER}")
        self.server.sql(f"CREATE DATABASE j{self.job} OWNER {PASSWORD_USER}")
        self.addCleanup(self.server.sql, f"DROP DATABASE j{self.job} WITH (FORCE)")
        site = self.site(lambda request: reply(404))
        for url in [self.server.url(f"j{self.job}", f"{PASSWORD_USER}:{password}"),
                    self.server.url(f"j{self.job}", PASSWORD_USER) + f"&password={password}&application_name=x"]:
            run = self.fetch([site.url], "-H", "X-Key: hush", url=url, expect=2)
            self.assertIn(f"weft retry --db '{url.replace(password, '...')}' --job {self.job} -H 'X-Key: ...'", run.err)
        dump = subprocess.run([program("pg_dump"), self.server.url(f"j{self.job}")], env=self.env, check=True,
                              capture_output=True, text=True).stdout
        self.assertIn(b"X-Key".hex(), dump)
        self.assertNotRegex(dump, f"hush|{b'hush'.hex()}")

    def test_every_secret_parameter_is_masked(self):
        url = self.server.url() + "&sslpassword=hush&%70assword=hush"
        shown = self.fetch([self.site(lambda request: reply(404)).url], url=url, expect=2).err
        self.assertIn(url.replace("hush", "..."), shown)
        # A libpq before version 18 refuses these.
        for name in ["oauth_client_secret", "scram_client_key"]:
            run = self.start("retry", "--db", "job.db", url=f"{self.server.url()}&{name}=hush")
            self.assertNotIn(b"hush", b"".join(run.communicate()))

    def test_a_worker_that_is_refused_its_second_connection_says_so(self):
        name = f"j{self.job}"
        self.server.sql(f"CREATE ROLE {name} LOGIN CONNECTION LIMIT 1")
        self.addCleanup(self.server.sql, f"DROP ROLE {name}")
        self.server.sql(f"CREATE DATABASE {name} OWNER {name}")
        self.addCleanup(self.server.sql, f"DROP DATABASE {name} WITH (FORCE)")
        worker = self.worker("a", "fetch", self.site(self.after_gate).url, "--lease", "500ms",
                             url=self.server.url(name, name))
        self.wait_until(lambda: "too many connections" in worker.err.read_text())

    def test_options_that_do_not_fit(self):
        self.assertIn("postgresql://", self.weft("status", "--db", "a.db", "--job", "a", expect=1).err)
        self.assertIn("500ms", self.weft("work", "--db", "job.db", "--lease", "1ms", expect=1).err)
        self.assertIn("--job", self.weft("status", "--db", self.server.url(), "--job", "x" * 201, expect=1).err)


class Hosts(PostgresCase):
    def silent_host(self):
        """It takes connections, and never answers."""
        listener = socket.create_server(("127.0.0.1", 0))
        self.addCleanup(listener.close)
        return listener

    def url_after(self, first_host):
        return f"postgresql://weft@{first_host},{quote(str(self.server.folder), safe='')}/postgres?connect_timeout=2"

    def test_a_silent_first_host_is_passed_over_also_to_renew_leases(self):
        site = self.site(self.after_gate)
        url = self.url_after(f"127.0.0.1:{self.silent_host().getsockname()[1]}")
        worker = self.begin("fetch", site.url, "--lease", "3s", url=url)
        self.wait_until(lambda: site.requests)
        first = self.ask_workers("token, expires").split("|")
        self.wait_until(lambda: self.ask_workers(f"token = {first[0]} AND expires > '{first[1]}'") == "t")
        self.gate.set()
        worker.finish()

    def test_a_first_host_that_falls_silent_is_left(self):
        relay, site = Relay(self), self.site(self.ever_slower)
        worker = self.begin("fetch", *site.urls(300), "--per-host", "1", "--lease", "1s",
                            url=self.url_after(quote(str(self.folder), safe="")))
        self.wait_until(lambda: site.requests)
        relay.passing.clear()
        self.gate.set()
        worker.finish()
        self.check_one_result_each(site.urls(300))

    def test_a_stop_ends_the_wait_for_a_silent_host(self):
        listener = self.silent_host()
        run = self.start("work", "--db", f"postgresql://127.0.0.1:{listener.getsockname()[1]}/weft?connect_timeout=0")
        with listener.accept()[0]:
            run.terminate()
            self.assertIn("does not answer", self.finish(run, 3).err)

    def test_the_trouble_of_each_host_is_named(self):
        url = self.url_after(self.refusing_url()[7:]).replace("/postgres?", "/nowhere?")
        self.assertRegex(self.weft("status", "--db", url, expect=1).err, 'refused; .*"nowhere" does not exist')

    def test_the_time_limits_of_a_session_are_lifted(self):
        """A worker waits for a lock, for longer than any of them."""
        self.fetch([self.site().url])
        names = self.server.sql("SELECT name FROM pg_settings WHERE name ~ '^(statement|transaction)_timeout'").split()
        self.env.update(PGOPTIONS=" ".join(f"-c {name}=1s" for name in names), PGAPPNAME=self.job)
        with subprocess.Popen([program("psql"), "-XqAt", self.server.url()], text=True, env=clean_environment(),
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as blocker:
            print(f"BEGIN; SELECT weft.lock_job(id, true) FROM weft.jobs WHERE name = '{self.job}';",
                  file=blocker.stdin, flush=True)
            blocker.stdout.readline()
            run = self.start("work", "--db", "job.db")
            self.wait_until(lambda: self.ask(f"SELECT 1 FROM pg_stat_activity WHERE application_name = '{self.job}'"
                                             " AND state = 'active' AND xact_start < now() - interval '1.5 s'"))
        self.finish(run, 0)


class Schema(PostgresCase):
    def database(self, options=""):
        self.name = f"j{self.job}"
        self.server.sql(f"CREATE DATABASE {self.name} {options}")
        self.addCleanup(self.server.sql, f"DROP DATABASE {self.name} WITH (FORCE)")
        return self.server.url(self.name)

    def dump(self, url):
        text = subprocess.run([program("pg_dump"), url], env=self.env, check=True, capture_output=True).stdout
        return [line for line in text.splitlines() if b"restrict" not in line]  # those hold a random key

    def check_refused_untouched(self, url, message):
        before = self.dump(url)
        for command in [["fetch", self.site().url], ["retry"], ["export"]]:
            self.assertIn(message, self.weft(*command, "--db", url, expect=1).err)
        self.assertEqual(self.dump(url), before)

    def test_someone_elses_tables_and_a_newer_release(self):
        url = self.database()
        self.server.sql("CREATE SCHEMA weft; CREATE TABLE weft.format (version integer)", self.name)
        self.check_refused_untouched(url, "not weft's")
        self.server.sql("DROP TABLE weft.format; CREATE TABLE public.jobs (precious text)", self.name)
        self.weft("fetch", self.site().url, "--db", url)
        self.server.sql("UPDATE weft.format SET version = 3", self.name)
        self.check_refused_untouched(url, "newer release")

    def test_an_encoding_that_would_lose_text(self):
        url = self.database("TEMPLATE template0 ENCODING LATIN1")
        self.assertIn("needs UTF8", self.weft("fetch", self.site().url, "--db", url, expect=1).err)

    def test_named_jobs_start_together_and_stay_apart(self):
        url, site = self.database(), self.site()
        self.assertIn("no job yet", self.weft("status", "--db", url, expect=1).err)
        names = ["default", "it's", "höher"]
        started = [self.start("fetch", *site.urls(n + 1), "--db", url, "--job", name) for n, name in enumerate(names)]
        self.assertEqual([len(self.finish(process, 0).records) for process in started], [1, 2, 3])
        self.assertEqual(len(self.weft("export", "--db", url).records), 1)
        self.assertIn("höher", self.weft("status", "--db", url, "--job", "hoher", expect=1).err)

        self.server.sql("SELECT weft.drop_job('höher')", self.name)
        query = "SELECT job, host, outcome, count(*) FROM weft.results GROUP BY 1, 2, 3 ORDER BY 1"
        self.assertEqual(self.server.sql(query, self.name).split(),
                         [f"default|127.0.0.1:{site.port}|ok|1", f"it's|127.0.0.1:{site.port}|ok|2"])
        self.assertEqual(self.server.sql("SELECT count(*) FROM weft.answers", self.name), "3")
