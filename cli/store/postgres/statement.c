/* Running statements through outages. */
#include "store/postgres/postgres.h"

#include "base/console.h"
#include "base/hash.h"

/* The delay between attempts doubles. It starts short, for a connection that was merely cut, and stays short enough for
 * a worker to return well within a lease. */
#define FIRST_RETRY (20 * WEFT_MS)
#define MAX_RETRY (500 * WEFT_MS)

/* A connection that was cut may never say so. The term's lapse is the sign to try a new one. */
static weft_ctx *limit_of_attempt(const postgres_store *self)
{
    if (weft_ctx_err(self->base.stop_ctx))
        return weft_ctx_with_timeout(NULL, STOP_GRACE);
    return weft_ctx_new(self->term && !weft_ctx_err(self->term) ? self->term : self->base.stop_ctx);
}

static bool settle_snapshot(weft_ctx *ctx, postgres_store *self)
{
    if (self->in_snapshot == (PQtransactionStatus(self->connection.db) == PQTRANS_INTRANS))
        return true;
    pg_statement change = {.sql = self->in_snapshot ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" : "ROLLBACK"};
    PQclear(pg_execute(ctx, &self->connection, &change));
    return self->connection.db != NULL;
}

static PGresult *attempt(postgres_store *self, const pg_statement *statement)
{
    weft_ctx *ctx = limit_of_attempt(self);
    PGresult *rows =
        !self->base.error && settle_snapshot(ctx, self) ? pg_execute(ctx, &self->connection, statement) : NULL;
    weft_ctx_free(ctx);
    return rows;
}

typedef struct {
    weft_duration delay;
    bool is_announced, was_last_chance;
} outage;

/* After a failed attempt. Returns whether to make another. */
static bool wait_out(postgres_store *self, outage *away)
{
    const char *problem = self->connection.problem;
    if (!self->is_open || !pg_failure_may_pass(&self->connection) || away->was_last_chance)
        store_fail(&self->base, "PostgreSQL: %s", problem);
    if (self->base.error)
        return false;
    if (away->delay && !away->is_announced)
        say("waiting for the database: %s", problem);
    away->is_announced = away->delay != 0;
    weft_sleep(self->base.stop_ctx, away->delay);
    away->delay = away->delay < MAX_RETRY / 2 ? FIRST_RETRY + 2 * away->delay : MAX_RETRY;
    away->was_last_chance = weft_ctx_err(self->base.stop_ctx) != 0;
    return true;
}

typedef struct {
    weft_ctx *ctx;
    postgres_store *self;
    row_sink sink;
    int64_t seen;           /* in this attempt */
    int64_t given, last_id; /* in all */
    bool had_enough;
} stream;

/* `out` is zeroed unless the statement takes its rows one by one. */
static PGresult *persist(postgres_store *self, const pg_statement *statement, stream *out)
{
    outage away = {.was_last_chance = weft_ctx_err(self->base.stop_ctx) != 0};
    PGresult *rows;
    self->last_used = WEFT_FOREVER;
    while (!(rows = attempt(self, statement)) && !self->base.error && !out->had_enough && !weft_ctx_err(out->ctx) &&
           wait_out(self, &away))
        out->seen = 0;
    self->last_used = weft_now();
    if (rows && away.is_announced)
        say("the database is back");
    return rows;
}

static PGresult *run(postgres_store *self, const char *sql, const char *types, va_list arguments)
{
    pg_statement statement;
    pg_bind_list(&statement, sql, types, arguments);
    return persist(self, &statement, &(stream){0});
}

PGresult *pg_read(postgres_store *self, const char *sql, const char *types, ...)
{
    va_list arguments;
    va_start(arguments, types);
    PGresult *rows = run(self, sql, types, arguments);
    va_end(arguments);
    return rows;
}

PGresult *pg_write(postgres_store *self, const char *sql, const char *types, ...)
{
    self->in_snapshot = false;
    va_list arguments;
    va_start(arguments, types);
    PGresult *rows = run(self, sql, types, arguments);
    va_end(arguments);
    return rows;
}

int64_t pg_value(PGresult *rows)
{
    int64_t value = pg_integer(rows, 0, 0);
    PQclear(rows);
    return value;
}

static cell cell_of(const PGresult *row, int column)
{
    enum { BYTEA = 17, TEXT = 25 };
    if (PQftype(row, column) != TEXT && PQftype(row, column) != BYTEA)
        return (cell){.number = pg_integer(row, 0, column)};
    return (cell){.text = pg_text(row, 0, column), .size = (size_t)PQgetlength(row, 0, column)};
}

/* An attempt after an outage passes over the rows that the sink has had. */
static bool take_row(void *arg, const PGresult *row)
{
    stream *out = arg;
    cell cells[MAX_CELLS] = {0};
    for (int i = 0; i < PQnfields(row); i++)
        cells[i] = cell_of(row, i);
    int64_t id = cells[0].text ? (int64_t)hash_text(HASH_START, cells[0].text) : cells[0].number;
    if (++out->seen == out->given && id != out->last_id)
        store_fail(&out->self->base, "the job changed while the database was away; run the command again");
    if (out->seen > out->given) {
        out->given++;
        out->last_id = id;
        out->had_enough = weft_ctx_err(out->ctx) || !out->sink.take(out->sink.arg, cells);
    }
    return !out->had_enough && !out->self->base.error;
}

bool pg_each_row(weft_ctx *ctx, postgres_store *self, const char *sql, int64_t id, const char *argument, row_sink sink)
{
    stream out = {.ctx = ctx, .self = self, .sink = sink};
    pg_statement statement;
    pg_bind(&statement, sql, argument ? "it" : "i", id, argument);
    statement.take_row = take_row;
    statement.arg = &out;
    PGresult *end = weft_ctx_err(ctx) ? NULL : persist(self, &statement, &out);
    bool whole = end != NULL;
    PQclear(end);
    return whole;
}
