/* What the files of the PostgreSQL store share. The logic that must be atomic is in the .sql files beside them. */
#ifndef WEFT_CLI_STORE_POSTGRES_POSTGRES_H
#define WEFT_CLI_STORE_POSTGRES_POSTGRES_H

#include "store/backend.h"
#include "store/postgres/connection.h"

#include <stdatomic.h>
#include <weft/weft.h>

typedef struct {
    store base;
    pg_connection connection;
    char *url;
    bool is_open;     /* from then on, an outage is waited out */
    bool in_snapshot; /* reads are to share one snapshot */
    int64_t id, worker, serial;

    crawl_limits limits; /* of the latest admission */
    bool has_admitted;   /* an admission has run since this worker last added links */
    /* The job was found finished, and the totals stay as they were then, whatever a later worker begins. */
    bool saw_the_end;

    worker_options options;
    int64_t token;
    pg_server server; /* the server that gave the token */
    weft_ctx *term;   /* cancelled when it lapses or ends; NULL outside one */
    _Atomic weft_time holds_until;
    _Atomic weft_time last_used; /* WEFT_FOREVER during a statement */
    atomic_bool is_leaving;
    weft_waitgroup renewing;

    int64_t held;      /* leased hosts */
    int64_t additions; /* the job's `additions`, as of the latest store_lease() */
} postgres_store;

/* These take statements as pg_bind() does. Each is repeated until it is answered, so it must be idempotent. After a
 * failure they return NULL, which libpq's calls accept. */

PGresult *pg_read(postgres_store *self, const char *sql, const char *types, ...);

/** Ends the snapshot, if there is one. */
PGresult *pg_write(postgres_store *self, const char *sql, const char *types, ...);

/** Clears `rows`, and returns the first column of its first row, or 0. */
int64_t pg_value(PGresult *rows);

/** Gives `sink` the rows of `sql`, which has a fixed order, and the parameters `id` and, unless it is NULL, `argument`.
 *  Returns whether it got them all. */
bool pg_each_row(weft_ctx *ctx, postgres_store *self, const char *sql, int64_t id, const char *argument, row_sink sink);

/** The columns of QUERY_RECORDS, from weft.records as `r`. */
#define SELECT_RECORDS(referrer)                                                                                 \
    "SELECT r.id, r.url, r.line, r.input, " referrer ", r.outcome, r.status, r.attempts, r.bytes, r.elapsed_ms," \
    " r.final_url, r.content_type, r.cause, r.error, r.path, r.sha256, r.body, details, page"

/** Creates or upgrades weft's tables, as far as `mode` allows. Returns whether they are there. */
bool pg_prepare_schema(postgres_store *self, store_mode mode);

/** Brings the members of `self->base` up to date. Returns whether the job was finished at that same instant. */
bool pg_load_status(postgres_store *self);

void postgres_commit(store *store, const batch *changes, record_sink sink);
void postgres_join(store *store, worker_options options);
void postgres_leave(store *store);
bool postgres_term_holds(const store *store);
lease_status postgres_lease(store *store, const lease_query *query);
void postgres_claim(store *store, claim *claims, size_t count, request_visitor *visit, void *arg);
bool postgres_select(weft_ctx *ctx, store *store, query_id which, const char *argument, row_sink sink);

#endif
