/* What a kind of database provides. Its store is a struct that begins with `struct store`. */
#ifndef WEFT_CLI_STORE_BACKEND_H
#define WEFT_CLI_STORE_BACKEND_H

#include "store/changes.h"
#include "store/store.h"

/** The format that this release writes. The files format1.sql, format2.sql and so on each make one from the last. */
enum { STORE_FORMAT = 2 };

/** How long a call may take once `stop_ctx` is cancelled: time for a full batch, and for a few calls within a stop. */
#define STOP_GRACE (300 * WEFT_MS)

/** One value of a row. A number has no text, and NULL is zeroed. A NUL follows the `size` bytes of `text`. */
typedef struct {
    int64_t number;
    char *text;
    size_t size;
} cell;

enum { MAX_CELLS = 24 }; /**< More than the widest query has columns. */

/** Gets rows, which are valid during the call. `take` returns false to ask for no more. */
typedef struct {
    bool (*take)(void *arg, const cell *row);
    void *arg;
} row_sink;

/** Each database has its own SQL for these. The comments give the argument, if there is one, and the columns. */
typedef enum {
    QUERY_SETTINGS,        /* name, value */
    QUERY_LISTS,           /* name */
    QUERY_SITES,           /* origin */
    QUERY_ANSWERED_HOSTS,  /* a limit: name */
    QUERY_PAUSED_HOSTS,    /* name, milliseconds left */
    QUERY_ORIGINS,         /* url, host */
    QUERY_ROBOTS,          /* an origin: milliseconds since it was saved, text */
    QUERY_CAUSES,          /* outcome, cause, rows */
    QUERY_HOSTS,           /* a limit: name, all hosts, rows, and then the rows of each outcome up to skipped */
    QUERY_SLOW_HOSTS,      /* a limit: name, rows that were tried, their mean and their greatest elapsed_ms */
    QUERY_THROTTLED_HOSTS, /* a limit: name, refusals */
    QUERY_TIMELINE,        /* Unix milliseconds, finished rows, failed rows */
    QUERY_FORMAT,          /* of the job, which STORE_READ leaves as it is */
    QUERY_UNADMITTED,      /* pages */
    QUERY_PAGES,           /* request, url, roles, outcome, content_type, anchors */
    QUERY_OLD_ROWS,        /* given, url, host, problem; this and the next are empty unless the job was of format 1 */
    QUERY_OLD_PAGES,       /* url, host */
    /* The sum of 1 for failed, 2 for without a file, 4 for without a body, 8 for with a file, 16 for skipped and 32 for
     * ok: request, version, rows, url, outcome, status, attempts, final_url, cause, path, '' if there is a body,
     * content_type */
    QUERY_FINISHED,
    QUERY_REFRESH_TOTALS,   /* the rows that are waiting, changed, unchanged and failed */
    QUERY_REFRESH_FAILURES, /* a limit: url, error */
    /* id, url, line, input, referrer, outcome, status, attempts, bytes, elapsed_ms, final_url, content_type, cause,
     * error, path, sha256, body, details, page */
    QUERY_RECORDS,
    QUERY_BROKEN_LINKS, /* the same */
    QUERY_COUNT
} query_id;

/** The operations mean what the functions of the same names in store.h do. */
typedef struct {
    bool is_shared;
    size_t full_batch; /**< The changes that it commits in about a tenth of a second. */
    store *(*open)(weft_ctx *stop_ctx, const char *location, const char *name, store_mode mode);
    /** Frees all but the error and the struct itself. */
    void (*close)(store *store, bool destroy);
    /** Brings the members of `store` up to date. */
    void (*commit)(store *store, const batch *changes, record_sink sink);
    void (*join)(store *store, worker_options options);
    void (*leave)(store *store);
    bool (*term_holds)(const store *store);
    lease_status (*lease)(store *store, const lease_query *query);
    void (*claim)(store *store, claim *claims, size_t count, request_visitor *visit, void *arg);
    /** Returns false if the sink, a failure or the context cut it short. */
    bool (*select)(weft_ctx *ctx, store *store, query_id which, const char *argument, row_sink sink);
} store_backend;

extern const store_backend sqlite_backend, postgres_backend;

struct store {
    const store_backend *backend;
    weft_ctx *stop_ctx;
    char *error;
    struct spellings *spellings;
    totals rows;
    bool pass_is_open, more_to_admit;
    bool is_late; /* a commit has ended after `stop_ctx` was cancelled */
};

/** Keeps the first failure. */
void store_fail(store *store, const char *format, ...) __attribute__((format(printf, 2, 3)));

/** Takes the rows of QUERY_RECORDS for `sink`, which it borrows. */
row_sink as_records(record_sink *sink);

#endif
