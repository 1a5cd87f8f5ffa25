/* One connection through libpq, whose waits park only the fiber. It is opened on demand, and closed by any failure. */
#ifndef WEFT_CLI_STORE_POSTGRES_CONNECTION_H
#define WEFT_CLI_STORE_POSTGRES_CONNECTION_H

#include "store/postgres/connect.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

enum { PG_MAX_PARAMETERS = 6 };

typedef struct {
    const char *sql;
    int count; /**< Without parameters, `sql` may be several statements, which make one transaction. */
    const char *values[PG_MAX_PARAMETERS];
    int sizes[PG_MAX_PARAMETERS], formats[PG_MAX_PARAMETERS];
    char numbers[PG_MAX_PARAMETERS][32];

    /** If set, it gets the rows one by one as they arrive, and returns false to ask for no more. */
    bool (*take_row)(void *arg, const PGresult *row);
    void *arg;
} pg_statement;

/** Takes one parameter for each letter of `types`: i an int64_t, f a double, t a string or NULL, b a pointer and a
 *  size_t. They are borrowed. */
void pg_bind(pg_statement *statement, const char *sql, const char *types, ...);
void pg_bind_list(pg_statement *statement, const char *sql, const char *types, va_list arguments);

/** Zeroed, with a `url`, is closed. */
typedef struct {
    const char *url;
    const pg_server *server; /**< As for pg_connect(). */
    PGconn *db;
    char *problem; /**< The latest failure. */
    char state[6]; /**< Its SQLSTATE, or "" if the server gave none. */
} pg_connection;

/** Returns the result, in binary if there were parameters, for the caller to clear. Returns NULL after a failure, when
 *  the statement may yet take effect, or if `take_row` has had enough. */
PGresult *pg_execute(weft_ctx *ctx, pg_connection *connection, const pg_statement *statement);

/** Whether the latest failure says nothing against the statement. */
bool pg_failure_may_pass(const pg_connection *connection);

void pg_disconnect(pg_connection *connection);

/* Binary values. A NULL, and a row that is not there, read as 0 or NULL. Text belongs to the result. */

int64_t pg_integer(const PGresult *rows, int row, int column);
double pg_real(const PGresult *rows, int row, int column);
char *pg_text(const PGresult *rows, int row, int column);

#endif
