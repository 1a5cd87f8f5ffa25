/* The schema, the job in it, and the job's settings. */
#include "store/postgres/postgres.h"

#include "base/json.h"
#include "base/memory.h"
#include "store/postgres/url.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, MAX_NAME = 200 };

/* A worker that starts together with the job's first command finds the job within this time. */
#define JOB_GRACE (2 * WEFT_SECOND)

/* The .sql files, which the build joins. */
extern const char postgres_schema[];

typedef enum { SCHEMA_MISSING, SCHEMA_EMPTY, SCHEMA_IN_USE } schema_state;

static void check_format(postgres_store *job, bool has_marker)
{
    int64_t version =
        has_marker ? pg_value(pg_read(job, "SELECT version FROM weft.format WHERE product = $1", "t", "weft")) : 0;
    if (version < 1)
        pg_fail(job, copy_of("the schema 'weft' of this database is not weft's, and was left as it is; choose another "
                             "database"));
    if (version > FORMAT_VERSION)
        pg_fail(job, formatted("this database was set up by a newer release of weft (format %lld; this one knows %d)",
                               (long long)version, FORMAT_VERSION));
}

static schema_state examine_schema(postgres_store *job)
{
    PGresult *found = pg_read(job,
                              "SELECT EXISTS (SELECT FROM pg_depend"
                              "  WHERE refclassid = 'pg_namespace'::regclass AND refobjid = n.oid AND deptype = 'n'),"
                              " (SELECT count(*) = 2 FROM pg_class c JOIN pg_attribute ON attrelid = c.oid"
                              "  WHERE relnamespace = n.oid AND relname = 'format' AND relkind = 'r' AND"
                              "  (attname, atttypid) IN (('product', 'text'::regtype), ('version', 'int4'::regtype)))"
                              " FROM pg_namespace n WHERE nspname = $1",
                              "t", "weft");
    schema_state state = PQntuples(found) ? SCHEMA_EMPTY : SCHEMA_MISSING;
    if (pg_integer(found, 0, 0)) {
        state = SCHEMA_IN_USE;
        check_format(job, pg_integer(found, 0, 1));
    }
    PQclear(found);
    return state;
}

static void create_schema(postgres_store *job, schema_state state)
{
    const char *encoding = PQparameterStatus(job->link.db, "server_encoding");
    if (strcmp(encoding, "UTF8") != 0 && strcmp(encoding, "SQL_ASCII") != 0) {
        pg_fail(job, formatted("this database's encoding is %s, and weft needs UTF8", encoding));
        return;
    }
    char *script = formatted("%s%s", state == SCHEMA_MISSING ? "CREATE SCHEMA weft;" : "", postgres_schema);
    PQclear(pg_execute(job->patience, &job->link, &(pg_statement){.sql = script}));
    free(script);
    /* It also fails when another process has just done the same. */
    char *problem = job->link.db ? NULL : formatted("cannot create weft's tables: %s", job->link.problem);
    if (problem && examine_schema(job) != SCHEMA_IN_USE)
        pg_fail(job, copy_of(problem));
    free(problem);
}

static void create_job(postgres_store *job, const char *name)
{
    schema_state state = examine_schema(job);
    if (state != SCHEMA_IN_USE && !job->error)
        create_schema(job, state);
    PQclear(pg_write(job, "INSERT INTO weft.jobs (name) VALUES ($1) ON CONFLICT DO NOTHING", "t", name));
    job->id = pg_value(pg_read(job, "SELECT id FROM weft.jobs WHERE name = $1", "t", name));
}

static void find_job(postgres_store *job, const char *name, weft_duration grace)
{
    bool has_schema = false;
    for (weft_time end = weft_now() + grace;;) {
        has_schema = examine_schema(job) == SCHEMA_IN_USE;
        if (has_schema)
            job->id = pg_value(pg_read(job, "SELECT id FROM weft.jobs WHERE name = $1 AND is_started", "t", name));
        if (job->id || job->error)
            return;
        if (weft_now() >= end || weft_sleep(job->patience, 50 * WEFT_MS) != 0)
            break;
    }
    PGresult *others = has_schema ? pg_read(job,
                                            "SELECT string_agg(name, ', ') FROM (SELECT name FROM weft.jobs"
                                            " WHERE is_started ORDER BY id DESC LIMIT $1) AS latest",
                                            "i", (int64_t)20)
                                  : NULL;
    const char *names = pg_text(others, 0, 0);
    pg_fail(job, names ? formatted("this database has no job named '%s'; choose one with --job: %s", name, names)
                       : copy_of("this database holds no job yet; start one with weft fetch"));
    PQclear(others);
}

static void register_worker(postgres_store *job)
{
    char machine[HOST_NAME_MAX + 1] = "";
    gethostname(machine, sizeof machine - 1);
    char *name = copy_as_utf8(machine);
    job->worker =
        pg_value(pg_write(job, "INSERT INTO weft.workers (job, name) VALUES ($1, $2 || ':' || $3) RETURNING id", "iti",
                          job->id, name, (int64_t)getpid()));
    free(name);
}

postgres_store *postgres_open(weft_ctx *patience, const char *url, const char *name, store_mode mode)
{
    postgres_store *job = allocate(sizeof *job);
    job->patience = patience;
    job->link.url = job->url = copy_of(url);
    TAILQ_INIT(&job->offered);
    TAILQ_INIT(&job->taken);
    if (!postgres_url_is_sound(url))
        pg_fail(job, copy_of("--db is not a URL like postgresql://USER:PASSWORD@HOST:PORT/DATABASE?PARAMETER=VALUE; "
                             "in a password, write @ as %40, / as %2F and % as %25"));
    if (!*name || strlen(name) > MAX_NAME || !is_utf8(strview_of(name)))
        pg_fail(job, formatted("--job needs a name of 1 to %d bytes of UTF-8", MAX_NAME));

    job->in_snapshot = mode == STORE_READ;
    if (mode >= STORE_CREATE)
        create_job(job, name);
    else
        find_job(job, name, mode == STORE_WRITE ? JOB_GRACE : 0);
    if (mode != STORE_READ)
        register_worker(job);
    pg_load_standing(job);
    job->is_open = true;
    return job;
}

const char *postgres_error(const postgres_store *job)
{
    return job->error;
}

void postgres_close(postgres_store *job, bool destroy)
{
    postgres_leave(job);
    job->is_open = false;
    if (destroy)
        PQclear(pg_write(job, "SELECT weft.drop_job(name) FROM weft.jobs WHERE id = $1", "i", job->id));
    if (job->worker)
        PQclear(pg_write(job, "DELETE FROM weft.workers WHERE id = $1 AND token IS NULL", "i", job->worker));
    pg_disconnect(&job->link);
    pg_clear_batch(job);
    free(job->url);
    free(job->error);
    free(job);
}

void postgres_each_setting(postgres_store *job, setting_visitor *visit, void *arg)
{
    PGresult *rows =
        pg_read(job, "SELECT name, value FROM weft.settings WHERE job = $1 ORDER BY position", "i", job->id);
    for (int i = 0; i < PQntuples(rows); i++)
        visit(arg, pg_text(rows, i, 0), pg_text(rows, i, 1), (size_t)PQgetlength(rows, i, 1));
    PQclear(rows);
}

int64_t postgres_list(postgres_store *job, const char *name)
{
    char *storable = name ? copy_as_utf8(name) : NULL;
    int64_t id = pg_value(pg_write(job, "SELECT weft.list($1, $2)", "it", job->id, storable));
    free(storable);
    return id;
}
