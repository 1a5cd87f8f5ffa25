"""The program's own tests run these on SQLite."""

import test_login
import test_outputs
import test_retry
import test_secrets
import test_stored_options
from cluster import PostgresCase


class Logins(test_login.Logins, PostgresCase):
    pass


class Posts(test_retry.Posts, PostgresCase):
    pass


class LackingBodies(test_retry.LackingBodies, PostgresCase):
    pass


class Resuming(test_outputs.Resuming, PostgresCase):
    pass


class Credentials(test_secrets.Credentials, PostgresCase):
    pass


class Inheriting(test_stored_options.Inheriting, PostgresCase):
    test_every_stored_flag_can_be_switched_off = None  # it names files for its jobs
