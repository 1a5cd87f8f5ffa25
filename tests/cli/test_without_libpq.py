"""The program as it is built where libpq and mimalloc are missing."""

import os
import subprocess

from harness import Case


class WithoutLibpq(Case):
    def fetch_into(self, db, url, expect):
        command = [os.environ["WEFT_WITHOUT_LIBPQ"], "fetch", url, "--db", db]
        return self.finish(subprocess.Popen(command, cwd=self.folder, env=self.env, stdin=subprocess.DEVNULL,
                                            stdout=subprocess.PIPE, stderr=subprocess.PIPE), expect)

    def test_a_job_in_a_file_works(self):
        self.assertEqual(self.fetch_into("job.db", self.site().url, expect=0).column("outcome"), ["ok"])

    def test_a_job_on_a_server_is_refused_with_the_cure(self):
        site = self.site()
        said = self.fetch_into("postgresql://me:hush@127.0.0.1:1/job", site.url, expect=1).err
        self.assertRegex(said, "cannot keep a job on PostgreSQL; install libpq")
        self.assertNotIn("hush", said)
        self.assertEqual((site.requests, os.listdir(self.folder)), ([], []))
