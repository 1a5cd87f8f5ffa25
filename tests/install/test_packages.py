"""scripts/need-packages, on a machine whose package manager and service commands are mocks that write a log."""
import os
import shutil

from installed import SOURCE, Case, attempt, run

# As a package's script would, it runs the commands for its service on the PATH that apt gives to dpkg.
APT_GET = """
echo "apt-get $*" >>"$LOG"
case " $* " in *" --download-only "*) exit ;; *" install "*) ;; *) exit ;; esac
for word; do case $word in DPkg::Path=*) ahead=${word#*=} ;; esac; done
PATH=${ahead%%:*}:$MOCKS
set -e
[ -z "$INTERRUPT" ] || kill -s INT -- "-$GROUP"
update-rc.d postgresql defaults 19 21
deb-systemd-helper --quiet was-enabled postgresql.service
deb-systemd-helper enable postgresql.service
pg_createcluster 15 main
invoke-rc.d postgresql start
deb-systemd-invoke restart nginx.service
"""
MOCKS = {"apt-get": APT_GET, "dpkg": "echo amd64", "sudo": 'exec "$@"',
         "dpkg-query": 'case " $ABSENT " in *" ${3%:*} "*) exit 1 ;; esac; echo installed',
         **{name: f'echo "{name} $*" >>"$LOG"' for name in
            ("update-rc.d", "deb-systemd-helper", "deb-systemd-invoke", "invoke-rc.d", "pg_createcluster")}}


class Tests(Case):
    def need(self, *groups, absent, scripts=SOURCE / "scripts", interrupt=""):
        """Returns the script's result, and the commands that reached the machine."""
        mocks, log = self.scratch / "mocks", self.scratch / "log"
        mocks.mkdir(exist_ok=True)
        log.write_text("")
        for name, text in MOCKS.items():
            (mocks / name).write_text(f"#!/bin/sh\n{text}\n")
            (mocks / name).chmod(0o755)
        result = attempt("env", "--default-signal=INT", "setsid", "sh", "-c", 'GROUP=$$ exec "$0" "$@"',
                         scripts / "need-packages", *groups, PATH=f"{mocks}:{os.environ['PATH']}", MOCKS=mocks, LOG=log,
                         ABSENT=absent, INTERRUPT=interrupt)
        return result, log.read_text().splitlines()

    def test_packages_come_without_their_services(self):
        result, (update, download, install, *others) = self.need("run", "test", absent="nginx postgresql libpq-dev")
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertRegex(install, " --no-remove nginx postgresql$")
        self.assertEqual(others, ["update-rc.d postgresql defaults-disabled",
                                  "deb-systemd-helper --quiet was-enabled postgresql.service",
                                  "deb-systemd-helper update-state postgresql.service"])

    def test_packages_are_installed_to_the_end_after_ctrl_c(self):
        result, commands = self.need("test", absent="postgresql", interrupt="yes")
        self.assertEqual((result.returncode, commands[-1]), (130, "deb-systemd-helper update-state postgresql.service"))

    def test_packages_are_not_installed_if_services_could_start(self):
        with_colon, without_mode = (shutil.copytree(SOURCE / "scripts", self.scratch / name) for name in ("a:b", "c"))
        (without_mode / "no-services/invoke-rc.d").chmod(0o644)
        for scripts in (with_colon, without_mode):
            result, commands = self.need("test", absent="nginx", scripts=scripts)
            self.assertIn("could start services", result.stdout)
            self.assertEqual((result.returncode, commands), (1, []))

    def test_make_run_installs_nothing_optional(self):
        [groups] = [line.split()[1:] for line in run("make", "-n", "-C", SOURCE, "run").splitlines()
                    if line.startswith("scripts/need-packages")]
        result, commands = self.need(*groups, absent="libpq-dev libmimalloc-dev libcurl4-openssl-dev g++ nginx")
        self.assertEqual((result.returncode, result.stdout, commands), (0, "", []))
