/* The schema `weft`, which all the jobs of a database share: recognising it, creating it and upgrading it. */
#include "store/postgres/postgres.h"

#include "base/console.h"

#include <string.h>

/* The .sql files, which the build embeds. */
extern const char postgres_format1[], postgres_format2[], postgres_routines[];

enum { SCHEMA_MISSING = -1, SCHEMA_EMPTY = 0 }; /* or a format */

/* Runs before an upgrade, in its transaction. Readers hold weft.format, and every call of a worker begins with
 * weft.workers. A worker that was frozen or cut off finds itself gone, and stops. */
static const char lock_out_workers[] =
    "LOCK weft.format, weft.workers;"
    "DO $$ BEGIN"
    " IF (SELECT version FROM weft.format) <> %lld OR EXISTS (SELECT FROM weft.workers WHERE expires > now()) THEN"
    "  RAISE lock_not_available;"
    " END IF; "
    "END $$;"
    "SELECT weft.leave(id) FROM weft.workers; DELETE FROM weft.workers;";

static int64_t format_in_use(postgres_store *self, bool has_marker)
{
    int64_t version =
        has_marker ? pg_value(pg_read(self, "SELECT version FROM weft.format WHERE product = $1", "t", "weft")) : 0;
    if (version < 1)
        store_fail(&self->base,
                   "the schema 'weft' of this database is not weft's, and was left as it is; choose another database");
    if (version > STORE_FORMAT)
        store_fail(&self->base, "this database was set up by a newer release of weft (format %lld; this one knows %d)",
                   (long long)version, STORE_FORMAT);
    return version;
}

static int64_t examine(postgres_store *self)
{
    PGresult *found = pg_read(self,
                              "SELECT EXISTS (SELECT FROM pg_depend"
                              "  WHERE refclassid = 'pg_namespace'::regclass AND refobjid = n.oid AND deptype = 'n'),"
                              " (SELECT count(*) = 2 FROM pg_class c JOIN pg_attribute ON attrelid = c.oid"
                              "  WHERE relnamespace = n.oid AND relname = 'format' AND relkind = 'r' AND"
                              "  (attname, atttypid) IN (('product', 'text'::regtype), ('version', 'int4'::regtype)))"
                              " FROM pg_namespace n WHERE nspname = $1",
                              "t", "weft");
    int64_t state = PQntuples(found) ? SCHEMA_EMPTY : SCHEMA_MISSING;
    if (pg_integer(found, 0, 0))
        state = format_in_use(self, pg_integer(found, 0, 1));
    PQclear(found);
    return state;
}

/* A worker that was killed has its lease run out. One that renews it is alive, and is left to do its work. Returns
 * whether none is left. */
static bool workers_are_gone(postgres_store *self, int64_t *latest_expiry)
{
    PGresult *live = pg_read(self,
                             "SELECT (extract(epoch FROM expires) * 1000)::bigint, workers.name, jobs.name"
                             " FROM weft.workers JOIN weft.jobs ON jobs.id = job"
                             " WHERE expires > now() AND (SELECT version FROM weft.format) < $1"
                             " ORDER BY expires DESC LIMIT 1",
                             "i", (int64_t)STORE_FORMAT);
    int64_t expiry = pg_integer(live, 0, 0);
    if (*latest_expiry && expiry > *latest_expiry)
        store_fail(&self->base,
                   "this database must be upgraded, but an earlier release of weft is at work in it (%s, on the job "
                   "'%s'); let those workers finish, or stop them, and run this again",
                   pg_text(live, 0, 1), pg_text(live, 0, 2));
    if (expiry && !*latest_expiry)
        say("waiting for the leases of an earlier release of weft to run out, to upgrade the database");
    *latest_expiry = expiry ? expiry : *latest_expiry;
    PQclear(live);
    return !expiry;
}

/* One transaction. It also fails when another process has just done the same. */
static void bring_up_to_date(postgres_store *self, int64_t state)
{
    static const char *const formats[STORE_FORMAT] = {postgres_format1, postgres_format2};
    const char *encoding = PQparameterStatus(self->connection.db, "server_encoding");
    if (strcmp(encoding, "UTF8") != 0 && strcmp(encoding, "SQL_ASCII") != 0) {
        store_fail(&self->base, "this database's encoding is %s, and weft needs UTF8", encoding);
        return;
    }
    strbuf script = {0};
    if (state == SCHEMA_MISSING)
        strbuf_add_string(&script, "CREATE SCHEMA weft;");
    if (state > 0)
        strbuf_printf(&script, lock_out_workers, (long long)state);
    for (int64_t version = state > 0 ? state : 0; version < STORE_FORMAT; version++)
        strbuf_add_string(&script, formats[version]);
    strbuf_add_string(&script, postgres_routines);
    PQclear(pg_execute(self->base.stop_ctx, &self->connection, &(pg_statement){.sql = script.data}));
    strbuf_free(&script);

    if (!self->connection.db && weft_ctx_err(self->base.stop_ctx))
        store_fail(&self->base, "stopped before weft's tables were ready");
    bool may_pass = self->connection.db || (*self->connection.state && pg_failure_may_pass(&self->connection));
    char *problem = may_pass ? NULL : copy_of(self->connection.problem);
    if (problem && examine(self) == state)
        store_fail(&self->base, "cannot %s weft's tables: %s", state > 0 ? "upgrade" : "create", problem);
    free(problem);
}

bool pg_prepare_schema(postgres_store *self, store_mode mode)
{
    int64_t latest_expiry = 0;
    for (;;) {
        int64_t state = examine(self);
        if (self->base.error || state == STORE_FORMAT || mode < (state > 0 ? STORE_WRITE : STORE_CREATE))
            return state > 0;
        if (state > 0 && !workers_are_gone(self, &latest_expiry)) {
            if (weft_sleep(self->base.stop_ctx, 50 * WEFT_MS) != 0)
                store_fail(&self->base, "stopped before weft's tables were ready");
        } else if (!self->base.error) {
            bring_up_to_date(self, state);
        }
    }
}
