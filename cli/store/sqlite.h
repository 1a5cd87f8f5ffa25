/* What the files of the SQLite store share. */
#ifndef WEFT_CLI_STORE_SQLITE_H
#define WEFT_CLI_STORE_SQLITE_H

#include "store/backend.h"

#include <sqlite3.h>

enum { STATEMENT_SLOTS = 509, RECENT_PAGES = 8192 };

/* A host's `state`. The SQL spells these as numbers, as a partial index requires. */
enum { HOST_IDLE = 0, HOST_READY = 1, HOST_LEASED = 2, HOST_SET_ASIDE = 3 };

/* A row of the table `tally`, which spares the progress bar and the summary a scan of the job. */
typedef struct {
    outcome outcome;
    char *cause;
    int64_t rows, unsaved;
} tally;

/* The target of a recent link. Its page may have come nearer since, but never goes away. */
typedef struct {
    char *url;
    int64_t id, depth;
} recent_page;

struct sqlite_store {
    sqlite3 *db;
    char *path, *error;
    int lock; /* stays open until SQLite has closed the file, whose locks would go with it */
    struct {
        const char *sql;
        sqlite3_stmt *prepared;
    } statements[STATEMENT_SLOTS]; /* by the address of their text; many times more than the source has queries */
    int64_t pass;
    bool pass_is_open, may_have_redirects;
    char *ready_name; /* the host of the latest new request, known not to be idle; lists come in runs of one host */
    int64_t ready_id;
    recent_page recent[RECENT_PAGES]; /* by hash; most links of a crawl lead to the same few pages */
    tally *tallies;
    size_t tally_count;
};

/* Statements. After a failure sql_query() returns NULL, which the others accept. */

/** Keeps the first failure. `message` becomes the store's. */
void sql_fail(sqlite_store *job, char *message);

/** Runs several statements without parameters. */
void sql_script(sqlite_store *job, const char *sql);

/** Prepares `sql`, a literal, once; opens the batch; and binds one argument for each letter of `types`: i an int64_t,
 *  t a string, b a pointer and a size_t. Strings are borrowed until the last step. */
sqlite3_stmt *sql_query(sqlite_store *job, const char *sql, const char *types, ...);

/** Moves to the next row. At the end the statement is reset. */
bool sql_next(sqlite_store *job, sqlite3_stmt *statement);

/** Runs the statement, and returns the first column of its first row, or 0. */
int64_t sql_run(sqlite_store *job, sqlite3_stmt *statement);

/** Runs an INSERT, and returns the new row's id, or 0 if it added none. */
int64_t sql_insert(sqlite_store *job, sqlite3_stmt *statement);

static inline char *sql_text(sqlite3_stmt *statement, int column)
{
    return (char *)sqlite3_column_text(statement, column);
}

/* Results. */

/** Gives `sink` the record of `row` with the stored result of `request`, which may be pending, or with `problem`.
 *  Returns what the sink does. */
bool sql_emit(sqlite_store *job, record row, int64_t request, const char *problem, record_sink sink);

/** Emits the rows of a statement whose columns are url, line, input, request, problem and referrer. Returns as
 *  store_each_record() does. */
bool sql_emit_all(weft_ctx *ctx, sqlite_store *job, sqlite3_stmt *rows, record_sink sink);

/** Stores the result of a request, counts its rows, and gives `sink` their records. */
void sql_record(sqlite_store *job, int64_t request, const result *ending, record_sink sink);

/** Does that for the requests that were redirected to `request`, which has ended so. */
void sql_pass_on(sqlite_store *job, int64_t request, const result *ending, record_sink sink);

/** The id of a host that may be about to gain a request. A lease on it ends at once if it gains none. */
int64_t sql_ready_host(sqlite_store *job, const char *name);

/* The tally. */

void tally_load(sqlite_store *job);
void tally_add(sqlite_store *job, outcome which, const char *cause, int64_t rows);
void tally_save(sqlite_store *job);
void tally_free(sqlite_store *job);

#endif
