#include "store/postgres/connection.h"

#include "base/memory.h"
#include "base/strbuf.h"

#include <assert.h>
#include <limits.h>
#include <string.h>
#include <weft/weft.h>

#define SET_UP_TIMEOUT (10 * WEFT_SECOND) /* as for connecting, so that a server that falls silent is given up */

void pg_bind_list(pg_statement *statement, const char *sql, const char *types, va_list arguments)
{
    *statement = (pg_statement){.sql = sql, .count = (int)strlen(types)};
    assert(statement->count <= PG_MAX_PARAMETERS);
    for (int i = 0; types[i]; i++) {
        char *number = statement->numbers[i];
        if (types[i] == 'i')
            snprintf(number, sizeof *statement->numbers, "%lld", (long long)va_arg(arguments, int64_t));
        if (types[i] == 'f')
            snprintf(number, sizeof *statement->numbers, "%.17g", va_arg(arguments, double));
        statement->values[i] = *number ? number : va_arg(arguments, const char *);
        if (types[i] == 'b') {
            size_t size = va_arg(arguments, size_t);
            statement->sizes[i] = size < INT_MAX / 2 ? (int)size : INT_MAX / 2;
            statement->formats[i] = 1;
        }
    }
}

void pg_bind(pg_statement *statement, const char *sql, const char *types, ...)
{
    va_list arguments;
    va_start(arguments, types);
    pg_bind_list(statement, sql, types, arguments);
    va_end(arguments);
}

void pg_disconnect(pg_connection *connection)
{
    PQfinish(connection->db);
    connection->db = NULL;
    replace(&connection->problem, NULL);
}

/* libpq writes a line for each host that it has tried, and indents its hints. */
static char *as_one_line(const char *message)
{
    strbuf joined = {0};
    for (const char *line = message; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        if (*line != '\t')
            strbuf_printf(&joined, "%s%.*s", joined.length ? "; " : "", length, line);
        line += length;
    }
    return joined.data ? joined.data : copy_of("the connection has failed");
}

/* Returns false. */
static bool fail(pg_connection *connection, const char *message, const char *state)
{
    char *problem = as_one_line(message);
    snprintf(connection->state, sizeof connection->state, "%s", state ? state : "");
    pg_disconnect(connection);
    connection->problem = problem;
    return false;
}

static bool fail_as_libpq(pg_connection *connection)
{
    return fail(connection, PQerrorMessage(connection->db), NULL);
}

static bool fail_as_server(pg_connection *connection, const PGresult *refusal)
{
    const char *message = PQresultErrorField(refusal, PG_DIAG_MESSAGE_PRIMARY);
    return message ? fail(connection, message, PQresultErrorField(refusal, PG_DIAG_SQLSTATE))
                   : fail_as_libpq(connection);
}

bool pg_failure_may_pass(const pg_connection *connection)
{
    /* The connection; a shutdown; a deadlock; a standby that is not promoted yet; a wait for a lock cut short. */
    static const char *const passing[] = {"08", "57P0", "40", "25006", "55P03"};
    bool may_pass = !*connection->state;
    for (size_t i = 0; i < COUNT_OF(passing); i++)
        may_pass |= starts_with(connection->state, passing[i]);
    return may_pass;
}

static bool fail_to_wait(weft_ctx *ctx, pg_connection *connection, int err)
{
    return fail(connection, weft_ctx_err(ctx) ? "the server does not answer" : weft_strerror(err), NULL);
}

static bool read_more(weft_ctx *ctx, pg_connection *connection, int events)
{
    int err = weft_fd_wait(ctx, PQsocket(connection->db), events);
    return err ? fail_to_wait(ctx, connection, err) : PQconsumeInput(connection->db) || fail_as_libpq(connection);
}

static bool send_statement(weft_ctx *ctx, pg_connection *connection, const pg_statement *statement)
{
    int sent = statement->count ? PQsendQueryParams(connection->db, statement->sql, statement->count, NULL,
                                                    statement->values, statement->sizes, statement->formats, 1)
                                : PQsendQuery(connection->db, statement->sql);
    if (!sent || (statement->take_row && !PQsetSingleRowMode(connection->db)))
        return fail_as_libpq(connection);
    for (int unsent; (unsent = PQflush(connection->db));)
        if (unsent < 0 ? !fail_as_libpq(connection) : !read_more(ctx, connection, WEFT_READABLE | WEFT_WRITABLE))
            return false;
    return true;
}

/* Returns NULL at the end, and after a failure. */
static PGresult *next_result(weft_ctx *ctx, pg_connection *connection)
{
    while (connection->db && PQisBusy(connection->db))
        read_more(ctx, connection, WEFT_READABLE);
    return connection->db ? PQgetResult(connection->db) : NULL;
}

static PGresult *exchange(weft_ctx *ctx, pg_connection *connection, const pg_statement *statement)
{
    PGresult *last = NULL;
    send_statement(ctx, connection, statement);
    /* Rows come before the commit, which is known to have succeeded only at the end. */
    for (PGresult *next; (next = next_result(ctx, connection)); last = next) {
        PQclear(last);
        if (PQresultStatus(next) == PGRES_FATAL_ERROR)
            fail_as_server(connection, next);
        else if (statement->take_row && PQntuples(next) && !statement->take_row(statement->arg, next))
            fail(connection, "no more rows were wanted", NULL);
    }
    if (connection->db)
        return last;
    PQclear(last);
    return NULL;
}

static void ignore_notice(void *arg, const char *message)
{
    (void)arg;
    (void)message;
}

static bool open_session(weft_ctx *ctx, pg_connection *connection)
{
    /* What the functions rely on, whatever the server's defaults; and the server must notice a cut connection too. */
    static const pg_statement settings = {
        .sql = "SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET search_path = pg_catalog;"
               "SELECT set_config('transaction_timeout', '0', false)" /* since PostgreSQL 17 */
               " WHERE current_setting('transaction_timeout', true) <> '0';"
               "SET default_transaction_isolation = 'read committed'; SET jit = off; SET tcp_keepalives_idle = 10;"
               "SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;"
               "SELECT set_config('synchronous_commit', 'on', false)"
               " WHERE current_setting('synchronous_commit') = 'off'"};
    int err = pg_connect(ctx, connection->url, connection->server, &connection->db);
    if (err)
        return fail_to_wait(ctx, connection, err);
    if (PQstatus(connection->db) != CONNECTION_OK || PQsetnonblocking(connection->db, 1) != 0)
        return fail_as_libpq(connection);
    PQsetNoticeProcessor(connection->db, ignore_notice, NULL);
    weft_ctx *limited = weft_ctx_with_timeout(ctx, SET_UP_TIMEOUT);
    PQclear(exchange(limited, connection, &settings));
    weft_ctx_free(limited);
    return connection->db != NULL;
}

PGresult *pg_execute(weft_ctx *ctx, pg_connection *connection, const pg_statement *statement)
{
    return connection->db || open_session(ctx, connection) ? exchange(ctx, connection, statement) : NULL;
}

char *pg_text(const PGresult *rows, int row, int column)
{
    return row < PQntuples(rows) && !PQgetisnull(rows, row, column) ? PQgetvalue(rows, row, column) : NULL;
}

int64_t pg_integer(const PGresult *rows, int row, int column)
{
    const char *bytes = pg_text(rows, row, column);
    uint64_t value = bytes && *bytes & 0x80 ? UINT64_MAX : 0;
    for (int i = 0; bytes && i < PQgetlength(rows, row, column); i++)
        value = value << 8 | (unsigned char)bytes[i];
    return (int64_t)value;
}

double pg_real(const PGresult *rows, int row, int column)
{
    int64_t bits = pg_integer(rows, row, column);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
