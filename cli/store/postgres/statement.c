/* Running statements through outages. */
#include "store/postgres/postgres.h"

#include "base/console.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_RETRY (20 * WEFT_MS)
#define SLOWEST_RETRY (500 * WEFT_MS)
#define LAST_CHANCE (300 * WEFT_MS) /* for each statement, once the user wants to stop */

void pg_fail(postgres_store *job, char *message)
{
    if (job->error)
        free(message);
    else
        job->error = message;
}

/* A connection that was cut may never say so. The term's lapse is the sign to try a new one. */
static weft_ctx *limit_of_attempt(const postgres_store *job)
{
    if (weft_ctx_err(job->patience))
        return weft_ctx_with_timeout(NULL, LAST_CHANCE);
    return weft_ctx_new(job->term && !weft_ctx_err(job->term) ? job->term : job->patience);
}

static bool settle_snapshot(weft_ctx *ctx, postgres_store *job)
{
    if (job->in_snapshot == (PQtransactionStatus(job->link.db) == PQTRANS_INTRANS))
        return true;
    pg_statement change = {.sql = job->in_snapshot ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" : "ROLLBACK"};
    PQclear(pg_execute(ctx, &job->link, &change));
    return job->link.db != NULL;
}

static PGresult *attempt(postgres_store *job, const pg_statement *statement)
{
    weft_ctx *ctx = limit_of_attempt(job);
    PGresult *rows = !job->error && settle_snapshot(ctx, job) ? pg_execute(ctx, &job->link, statement) : NULL;
    weft_ctx_free(ctx);
    return rows;
}

typedef struct {
    weft_duration delay;
    bool is_announced, was_last_chance;
} outage;

/* After a failed attempt. Returns whether to make another. */
static bool wait_out(postgres_store *job, outage *away)
{
    const char *problem = job->link.problem;
    if (!job->is_open || !pg_failure_may_pass(&job->link) || away->was_last_chance)
        pg_fail(job, formatted("PostgreSQL: %s", problem));
    if (job->error)
        return false;
    if (away->delay && !away->is_announced)
        say("waiting for the database: %s", problem);
    away->is_announced = away->delay != 0;
    weft_sleep(job->patience, away->delay);
    away->delay = away->delay < SLOWEST_RETRY / 2 ? FIRST_RETRY + 2 * away->delay : SLOWEST_RETRY;
    away->was_last_chance = weft_ctx_err(job->patience) != 0;
    return true;
}

/* `*had_enough` is set by the statement's own callback. */
static PGresult *persist(postgres_store *job, const pg_statement *statement, const bool *had_enough, int64_t *rows_seen)
{
    outage away = {.was_last_chance = weft_ctx_err(job->patience) != 0};
    PGresult *rows;
    job->last_used = WEFT_FOREVER;
    while (!(rows = attempt(job, statement)) && !job->error && !*had_enough && wait_out(job, &away))
        *rows_seen = 0;
    job->last_used = weft_now();
    if (rows && away.is_announced)
        say("the database is back");
    return rows;
}

static PGresult *run(postgres_store *job, const char *sql, const char *types, va_list arguments)
{
    pg_statement statement;
    pg_bind_list(&statement, sql, types, arguments);
    return persist(job, &statement, &(bool){false}, &(int64_t){0});
}

PGresult *pg_read(postgres_store *job, const char *sql, const char *types, ...)
{
    va_list arguments;
    va_start(arguments, types);
    PGresult *rows = run(job, sql, types, arguments);
    va_end(arguments);
    return rows;
}

PGresult *pg_write(postgres_store *job, const char *sql, const char *types, ...)
{
    job->in_snapshot = false;
    va_list arguments;
    va_start(arguments, types);
    PGresult *rows = run(job, sql, types, arguments);
    va_end(arguments);
    return rows;
}

int64_t pg_value(PGresult *rows)
{
    int64_t value = pg_integer(rows, 0, 0);
    PQclear(rows);
    return value;
}

typedef struct {
    weft_ctx *ctx;
    postgres_store *job;
    record_sink sink;
    int64_t seen;           /* in this attempt */
    int64_t given, last_id; /* in all */
    bool had_enough;
} emission;

/* The columns of SELECT_RECORDS. */
enum {
    ID,
    URL,
    LINE,
    INPUT,
    OUTCOME,
    STATUS,
    ATTEMPTS,
    BYTES,
    ELAPSED,
    FINAL_URL,
    CONTENT_TYPE,
    CAUSE,
    ERROR,
    PATH,
    SHA256,
    BODY,
    REFERRER
};

static bool give_record(const PGresult *row, record_sink sink)
{
    result stored = {.outcome = outcome_named(pg_text(row, 0, OUTCOME)),
                     .status = (int)pg_integer(row, 0, STATUS),
                     .attempts = (unsigned)pg_integer(row, 0, ATTEMPTS),
                     .bytes = pg_integer(row, 0, BYTES),
                     .elapsed_ms = pg_integer(row, 0, ELAPSED),
                     .final_url = pg_text(row, 0, FINAL_URL),
                     .content_type = pg_text(row, 0, CONTENT_TYPE),
                     .cause = pg_text(row, 0, CAUSE),
                     .error = pg_text(row, 0, ERROR),
                     .path = pg_text(row, 0, PATH),
                     .sha256 = pg_text(row, 0, SHA256),
                     .body = pg_text(row, 0, BODY),
                     .body_size = (size_t)PQgetlength(row, 0, BODY)};
    return sink.take(sink.arg, &(record){.url = pg_text(row, 0, URL),
                                         .line = pg_integer(row, 0, LINE),
                                         .input = pg_text(row, 0, INPUT),
                                         .referrer = pg_text(row, 0, REFERRER),
                                         .result = &stored});
}

/* An attempt after an outage passes over the rows that the sink has had. */
static bool take_row(void *arg, const PGresult *row)
{
    emission *out = arg;
    int64_t id = pg_integer(row, 0, ID);
    if (++out->seen == out->given && id != out->last_id)
        pg_fail(out->job, copy_of("the job changed while the database was away; run the command again"));
    if (out->seen > out->given) {
        out->given++;
        out->last_id = id;
        out->had_enough = weft_ctx_err(out->ctx) || !give_record(row, out->sink);
    }
    return !out->had_enough && !out->job->error;
}

bool pg_emit(weft_ctx *ctx, postgres_store *job, const char *sql, int64_t id, record_sink sink)
{
    emission out = {.ctx = ctx, .job = job, .sink = sink};
    pg_statement statement;
    pg_bind(&statement, sql, "i", id);
    statement.take_row = take_row;
    statement.arg = &out;
    PGresult *end = persist(job, &statement, &out.had_enough, &out.seen);
    bool whole = end != NULL;
    PQclear(end);
    return whole;
}
