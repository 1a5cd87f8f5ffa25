/* Finding the job, or creating it. */
#include "store/postgres/postgres.h"

#include "base/json.h"
#include "store/postgres/url.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { MAX_NAME = 200 }; /* bytes of a job's name, which must fit in an index */

/* A worker that starts together with the job's first command finds the job within this time. */
#define JOB_GRACE (2 * WEFT_SECOND)

static void create_job(postgres_store *self, const char *name)
{
    pg_prepare_schema(self, STORE_CREATE);
    PQclear(pg_write(self, "INSERT INTO weft.jobs (name) VALUES ($1) ON CONFLICT DO NOTHING", "t", name));
    self->id = pg_value(pg_read(self, "SELECT id FROM weft.jobs WHERE name = $1", "t", name));
}

static void find_job(postgres_store *self, const char *name, store_mode mode)
{
    bool has_schema = false;
    for (weft_time end = weft_now() + (mode == STORE_WRITE ? JOB_GRACE : 0);;) {
        has_schema = pg_prepare_schema(self, mode);
        if (has_schema)
            self->id = pg_value(pg_read(self, "SELECT id FROM weft.jobs WHERE name = $1 AND is_started", "t", name));
        if (self->id || self->base.error)
            return;
        if (weft_now() >= end || weft_sleep(self->base.stop_ctx, 50 * WEFT_MS) != 0)
            break;
    }
    PGresult *others = has_schema ? pg_read(self,
                                            "SELECT string_agg(name, ', ') FROM (SELECT name FROM weft.jobs"
                                            " WHERE is_started ORDER BY id DESC LIMIT $1) AS latest",
                                            "i", (int64_t)20)
                                  : NULL;
    const char *names = pg_text(others, 0, 0);
    if (names)
        store_fail(&self->base, "this database has no job named '%s'; choose one with --job: %s", name, names);
    else
        store_fail(&self->base, "this database holds no job yet; start one with weft fetch");
    PQclear(others);
}

static void register_worker(postgres_store *self)
{
    char machine[HOST_NAME_MAX + 1] = "";
    gethostname(machine, sizeof machine - 1);
    char *name = copy_as_utf8(machine);
    self->worker = pg_value(
        pg_write(self, "INSERT INTO weft.workers (job, name, format) VALUES ($1, $2 || ':' || $3, $4) RETURNING id",
                 "itii", self->id, name, (int64_t)getpid(), (int64_t)STORE_FORMAT));
    free(name);
}

static store *postgres_open(weft_ctx *stop_ctx, const char *url, const char *name, store_mode mode)
{
    postgres_store *self = allocate(sizeof *self);
    self->base = (struct store){.backend = &postgres_backend, .stop_ctx = stop_ctx};
    self->connection.url = self->url = copy_of(url);
    if (!postgres_url_is_sound(url))
        store_fail(&self->base, "--db is not a URL like postgresql://USER:PASSWORD@HOST:PORT/DATABASE?PARAMETER=VALUE; "
                                "in a password, write @ as %%40, / as %%2F and %% as %%25");
    if (!*name || strlen(name) > MAX_NAME || !is_utf8(strview_of(name)))
        store_fail(&self->base, "--job needs a name of 1 to %d bytes of UTF-8", MAX_NAME);

    self->in_snapshot = mode == STORE_READ;
    if (mode >= STORE_CREATE)
        create_job(self, name);
    else
        find_job(self, name, mode);
    if (mode != STORE_READ)
        register_worker(self);
    pg_load_status(self);
    self->is_open = true;
    return &self->base;
}

static void postgres_close(store *store, bool destroy)
{
    postgres_store *self = (postgres_store *)store;
    postgres_leave(store);
    self->is_open = false;
    if (destroy)
        PQclear(pg_write(self, "SELECT weft.drop_job(name) FROM weft.jobs WHERE id = $1", "i", self->id));
    if (self->worker)
        PQclear(pg_write(self, "DELETE FROM weft.workers WHERE id = $1 AND token IS NULL", "i", self->worker));
    pg_disconnect(&self->connection);
    free(self->url);
}

const store_backend postgres_backend = {
    .is_shared = true,
    .full_batch = 2048,
    .open = postgres_open,
    .close = postgres_close,
    .commit = postgres_commit,
    .join = postgres_join,
    .leave = postgres_leave,
    .term_holds = postgres_term_holds,
    .lease = postgres_lease,
    .claim = postgres_claim,
    .select = postgres_select,
};
