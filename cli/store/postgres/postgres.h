/* What the files of the PostgreSQL store share. The logic that must be atomic is in the .sql files beside them. */
#ifndef WEFT_CLI_STORE_POSTGRES_POSTGRES_H
#define WEFT_CLI_STORE_POSTGRES_POSTGRES_H

#include "store/backend.h"
#include "store/postgres/connection.h"

#include <stdatomic.h>
#include <sys/queue.h>
#include <weft/weft.h>

/* The members of weft.batch that are arrays. */
typedef enum {
    PART_SETTINGS,
    PART_ROWS,
    PART_STARTS,
    PART_RESULTS,
    PART_TRAILS,
    PART_HOST_NOTES,
    PART_LINKS,
    PART_REDIRECTS,
    PART_ROBOTS,
    PART_COUNT
} batch_part;

typedef struct {
    strbuf parts[PART_COUNT]; /* JSON objects, with commas between them */
    strbuf data;
    bool replaces_settings, retries, begins_pass, ends_pass, abandons_pass, admits;
} batch;

typedef TAILQ_HEAD(holding_list, holding) holding_list;

struct postgres_store {
    weft_ctx *patience;
    pg_connection link;
    char *url, *error;
    bool is_open;     /* from then on, an outage is waited out */
    bool in_snapshot; /* reads are to share one */
    int64_t id, worker, serial;

    batch changes;
    record_sink sink;
    crawl_limits limits;
    bool has_limits;
    totals rows;
    bool pass_is_open;
    bool saw_the_end; /* these two are as they were then, whatever a later worker has begun since */

    worker_terms terms;
    int64_t token;
    weft_ctx *term; /* cancelled when it lapses or ends; NULL outside one */
    _Atomic weft_time holds_until;
    _Atomic weft_time last_used; /* WEFT_FOREVER during a statement */
    atomic_bool is_leaving;
    weft_waitgroup renewing;

    void *by_host;
    holding_list offered, taken;
    int64_t held;      /* on both lists */
    int64_t additions; /* the job's, as of the latest look */
};

/* Statements, as pg_bind() takes them. Each is repeated until it is answered, so it must bear that. After a failure
 * they return NULL, which libpq's calls accept. */

/** Keeps the first failure. `message` becomes the store's. */
void pg_fail(postgres_store *job, char *message);

PGresult *pg_read(postgres_store *job, const char *sql, const char *types, ...);

/** Ends the snapshot, if there is one. */
PGresult *pg_write(postgres_store *job, const char *sql, const char *types, ...);

/** Clears `rows`, and returns the first column of its first row, or 0. */
int64_t pg_value(PGresult *rows);

/** The start of a query on weft.records as `r`. The referrer's column is still to come. */
#define SELECT_RECORDS                                                                                          \
    "SELECT r.id, r.url, r.line, r.input, r.outcome, r.status, r.attempts, r.bytes, r.elapsed_ms, r.final_url," \
    " r.content_type, r.cause, r.error, r.path, r.sha256, r.body,"

/** Gives `sink` the records of `sql`, which starts with SELECT_RECORDS, has a fixed order, and has `id` as its one
 *  parameter. Returns as store_each_record() does. */
bool pg_emit(weft_ctx *ctx, postgres_store *job, const char *sql, int64_t id, record_sink sink);

/** Loads the totals, and whether a list is being read. Returns whether the job was finished at that same instant. */
bool pg_load_standing(postgres_store *job);

/** Adds to the batch what has become of a leased host. */
typedef struct {
    int64_t host;
    weft_duration pause, gap;
    bool answered, released, set_aside;
} host_note;

void pg_note_host(postgres_store *job, host_note note);

/** Adds a result to the batch. */
void pg_note_result(postgres_store *job, int64_t id, const result *ending);

void pg_clear_batch(postgres_store *job);
void pg_forget_leases(postgres_store *job);

#endif
