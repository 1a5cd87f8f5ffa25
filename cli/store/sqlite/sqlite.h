/* What the files of the SQLite store share. The file has one writer, so a lease needs neither an owner nor an expiry,
 * and need not be durable: new leases wait in the open transaction for the next commit. */
#ifndef WEFT_CLI_STORE_SQLITE_SQLITE_H
#define WEFT_CLI_STORE_SQLITE_SQLITE_H

#include "base/memo.h"
#include "store/backend.h"

#include <sqlite3.h>
#include <stdatomic.h>
#include <weft/weft.h>

enum {
    STATEMENT_SLOTS = 509, /* a prime, many times more than the source has queries */
    CACHED_HOSTS = 32768,  /* as many as the scheduler leases at most; a host's id chooses its slot */
    /** Over which a statement's start-up cost is spread; arrays of this size are on the stack. */
    MAX_ARGUMENT_ROWS = 256,
    MAX_ARGUMENTS = 16, /**< the columns of `answers` */
};

/* A host's `state`. The SQL spells these as numbers, as a partial index requires. */
enum { HOST_UNKNOWN = -1, HOST_IDLE = 0, HOST_READY = 1, HOST_LEASED = 2, HOST_SET_ASIDE = 3 };

/* A row of the table `tally`, which spares the progress bar and the summary a scan of the job. */
typedef struct {
    outcome outcome;
    char *cause;
    int64_t rows, saved;
} tally;

/* A host's cached state, which spares most new requests a query and an update. */
typedef struct {
    int64_t id;
    int32_t saved, unsaved; /* its backlog in the table, or 0 if that is not known, and the change since */
    int state;              /* or HOST_UNKNOWN; HOST_READY also stands for any state that a new request leaves alone */
} cached_host;

typedef struct {
    char type; /* as for sql_query() */
    int64_t number;
    const char *data;
} sql_value;

typedef struct {
    size_t count;
    sql_value rows[MAX_ARGUMENT_ROWS][MAX_ARGUMENTS];
} sql_arguments;

typedef struct {
    store base;
    sqlite3 *db;
    char *path;
    int lock; /* stays open until SQLite has closed the file, whose locks would go with it */
    int log;  /* the write-ahead log, if it is ever synced; or -1 */
    bool writes, is_open;
    struct {
        const char *sql;
        sqlite3_stmt *prepared;
    } statements[STATEMENT_SLOTS]; /* by the address of their text */
    sql_arguments arguments;

    _Atomic weft_time began; /* when the current operation began; WEFT_FOREVER between operations */
    bool is_selecting;       /* an interruption then loses nothing, and is no failure */
    weft_hook *watchdog;
    weft_ctx *closing;

    record_sink sink; /* of the commit under way */
    int64_t pass, list, positions;
    bool is_reading, may_have_pages, may_have_redirects, may_have_repeats, may_refresh;
    VECTOR(tally) tallies;

    VECTOR(int64_t) refilled; /* hosts that have gained requests while leased, since the last store_lease() */
    cached_host hosts[CACHED_HOSTS];
    memo host_ids;     /* by name; an id never changes */
    memo recent_pages; /* by URL; most links of a crawl lead to pages that others have just led to */
} sqlite_store;

/* statement.c. After a failure sql_query() returns NULL, which the others accept. */

/** From now until sql_unwatch(), an operation that is still running STOP_GRACE after the stop is interrupted. */
void sql_watch(sqlite_store *self);
void sql_unwatch(sqlite_store *self);

/** These enclose each operation, which may block. */
sqlite_store *sql_enter(store *store);
void sql_exit(sqlite_store *self);

/** Runs several statements without parameters. */
void sql_script(sqlite_store *self, const char *sql);

/** Prepares `sql`, a literal, once; opens a transaction if there is none; and binds one argument for each letter of
 *  `types`: i an int64_t, t a string, b a pointer and a size_t. Strings are borrowed until the last step. */
sqlite3_stmt *sql_query(sqlite_store *self, const char *sql, const char *types, ...);

/** Moves to the next row. At the end the statement is reset. */
bool sql_next(sqlite_store *self, sqlite3_stmt *statement);

/** Runs the statement, and returns the first column of its first row, or 0. */
int64_t sql_run(sqlite_store *self, sqlite3_stmt *statement);

/** Runs an INSERT, and returns the new row's id, or 0 if it added none. */
int64_t sql_insert(sqlite_store *self, sqlite3_stmt *statement);

#define SQL_RUN(self, ...) sql_run(self, sql_query(self, __VA_ARGS__))
#define SQL_INSERT(self, ...) sql_insert(self, sql_query(self, __VA_ARGS__))

/** Gives `sink` the rows. Returns whether it got them all. */
bool sql_each_row(weft_ctx *ctx, sqlite_store *self, sqlite3_stmt *statement, row_sink sink);

/** Commits the open transaction, if there is one. */
void sql_commit(sqlite_store *self);

static inline char *sql_text(sqlite3_stmt *statement, int column)
{
    return (char *)sqlite3_column_text(statement, column);
}

/** The wall clock, as Unix time in milliseconds. */
int64_t sql_now(void);

/* arguments.c. The table `arguments` has the columns a to p, and rowids from 0. Whoever fills it empties it. A
 * statement that changes many rows says OR FAIL or OR IGNORE, or SQLite would keep a journal to undo that statement
 * alone. */

/** Returns SQLite's code. */
int sql_define_arguments(sqlite_store *self);

/** Adds a row, of at most MAX_ARGUMENT_ROWS. `types` and the values are as for sql_query(). */
void sql_add_arguments(sqlite_store *self, const char *types, ...);

/** How many of `left` rows fit. */
static inline size_t sql_next_part(size_t left)
{
    return left < MAX_ARGUMENT_ROWS ? left : MAX_ARGUMENT_ROWS;
}

/** Runs `sql`, a literal, unless the table is empty, and then empties it. */
void sql_run_arguments(sqlite_store *self, const char *sql);

/* commit.c */

void sqlite_commit(store *store, const batch *changes, record_sink sink);

void sql_load_tallies(sqlite_store *self);
void sql_tally(sqlite_store *self, outcome which, const char *cause, int64_t rows);

/** Counts the request's rows as pending, and returns how many they are; or 0 if it has no answer. */
int64_t sql_remove_answer(sqlite_store *self, int64_t request);

/* results.c */

/** Takes the requests out of the queue, records their results, and passes those on. */
void sql_add_results(sqlite_store *self, const result_change *results, size_t count);

/** Stores the results of requests, counts their rows, and gives out their records. */
void sql_record(sqlite_store *self, const result_change *results, size_t count);

/* rows.c */

/** Makes the batch's changes to passes, lists and rows. */
void sql_add_rows(sqlite_store *self, const batch *changes);

/* names.c */

/** Returns whether the row's name is now that of its request. */
bool sql_claim_name(sqlite_store *self, const input_row *row);

/* refresh.c */

void sql_begin_refresh(sqlite_store *self);
void sql_refresh(sqlite_store *self, int64_t request);
bool sql_is_refreshing(sqlite_store *self, int64_t request);

/** Call this for every result. Returns whether it is to be stored; if not, the records of the old result have been
 *  given out. */
bool sql_end_refresh(sqlite_store *self, const result_change *change);

/* next_pages.c */

void sql_add_next_page(sqlite_store *self, const page_change *next);

/** Gives a new entry that repeats a request the later pages of that, and `sink` their records. */
void sql_copy_pages(sqlite_store *self, int64_t entry, record_sink sink);

/* hosts.c */

/** The id of a host, which is added in `state` if it is new. */
int64_t sql_host(sqlite_store *self, const char *name, int state);

/** Takes up to MAX_ARGUMENT_ROWS, of which only the request and the host are set. */
void sql_enqueue(sqlite_store *self, const claim_id *requests, size_t count);

/** The requests are neighbours in the queue of one host, and in its order. */
void sql_dequeue(sqlite_store *self, const claim_id *requests, size_t count);

void sql_note_host(sqlite_store *self, const host_note *note);

/** Takes the host's slot in the cache, which is its own until the next call. */
cached_host *sql_cached_host(sqlite_store *self, int64_t id);
void sql_save_backlogs(sqlite_store *self);

/* leases.c */

/** For a new run: frees every host, and shortens the pauses that a clock set back has lengthened. */
void sql_reset_hosts(sqlite_store *self);

lease_status sqlite_lease(store *store, const lease_query *query);
void sqlite_claim(store *store, claim *claims, size_t count, request_visitor *visit, void *arg);
void sqlite_leave(store *store);

/* crawl.c */

void sql_add_links(sqlite_store *self, const link_change *links, size_t count);
void sql_add_redirect(sqlite_store *self, const link_change *redirect);

/** Copies the result of `request` to the requests that were redirected to it. */
void sql_pass_on(sqlite_store *self, int64_t request, const result *original);

/** Passes some new depths on, nearest first. Returns whether every depth is now right. */
bool sql_spread_depths(sqlite_store *self);

/* anchors.c */

void sql_add_anchors(sqlite_store *self, const batch *changes);

/* admit.c */

/** Makes a row of a page that is none yet, outside the limits. */
void sql_admit_page(sqlite_store *self, int64_t page);

/** Returns whether more is left to do. */
bool sql_admit(sqlite_store *self, crawl_limits limits);

/* queries.c */

/** The cause of an invalid entry. A problem that names an option is one of a few, and tells the remedy. */
#define CAUSE_OF_PROBLEM "iif(instr(problem, ' --'), problem, 'not a usable URL')"

/** Gives `sink` the record of one entry. */
void sql_emit(sqlite_store *self, int64_t entry, record_sink sink);

bool sqlite_select(weft_ctx *ctx, store *store, query_id which, const char *argument, row_sink sink);

#endif
