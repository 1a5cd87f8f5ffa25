/* The job's source of truth. Every call means the same on SQLite and on PostgreSQL.
 *
 * Rows of the lists point at requests, one for each distinct URL and data. A request with data has the digest of that
 * as the fragment of its URL. A worker leases hosts with store_lease(), reads their pending requests with
 * store_claim(), and changes the job with store_commit() alone.
 *
 * A store has one user at a time. Any call may wait: for the disk, or for as long as a server is away. The first
 * failure sticks: later calls do nothing, and store_error() names it. A sink or a visitor must not call the store. */
#ifndef WEFT_CLI_STORE_STORE_H
#define WEFT_CLI_STORE_STORE_H

#include "base/strbuf.h"
#include "store/batch.h"

typedef struct store store;

typedef enum {
    STORE_READ,    /**< A snapshot of an existing job, which may be running. */
    STORE_WRITE,   /**< An existing job. */
    STORE_CREATE,  /**< The same, or a new one, for a command that may add rows. */
    STORE_SCRATCH, /**< A new one, which need not survive a power cut. */
} store_mode;

/** False in a build without libpq, where no URL may be given to store_open(). */
bool store_has_postgres(void);

/** `location` is a file or a URL, and `name` chooses among the jobs of a server; NULL is the default. Cancelling
 *  `stop_ctx` is "the stop" below: from then on, a call that takes more than a moment fails. Opening a job of an
 *  earlier format for writing upgrades it. Never NULL: see store_error(). */
store *store_open(weft_ctx *stop_ctx, const char *location, const char *name, store_mode mode);

/** With `destroy`, the job is removed too. */
void store_close(store *store, bool destroy);

/** A copy of `location` without passwords, for messages. */
char *store_location_shown(const char *location);

/** NULL, or a message for the user. */
const char *store_error(const store *store);

/** Whether other processes may work on the job at the same time. Safe on any fiber. */
bool store_is_shared(const store *store);

/* Changing the job. */

typedef struct {
    int64_t rows, by_outcome[OUTCOME_COUNT];
} totals;

typedef struct {
    bool committed;
    /** A batch_admit() stopped before the limits did, perhaps another worker's. The job is not finished until further
     *  ones have done the rest. */
    bool more_to_admit;
} receipt;

/** An empty batch, which is full at a size that suits this store. Safe on any fiber. */
batch *store_new_batch(const store *store);

/** Makes the changes durable, whole or not at all. `sink` gets the record of each row that they gave a result; those
 *  records count only if the receipt says `committed`. A zeroed sink drops them. An empty batch only brings
 *  store_totals() up to date.
 *
 *  Two exceptions keep a stop short. Very many links are recorded in parts, ahead of the rest. And after the stop,
 *  nothing is admitted, the pages of a batch with links or redirects may stay pending, and only one more commit keeps
 *  its notes, and what it postpones or hands on. */
receipt store_commit(store *store, const batch *changes, record_sink sink);

/** Finished requests: those of any kind that is asked for, if `wanted` is NULL or agrees. An anchor is no request. */
typedef struct {
    bool failed;                     /**< Broken or unverified. */
    bool without_file, without_body; /**< Ok, but with no path, or with no body at all. */
    bool with_file;                  /**< Ok, with a path. */
    bool skipped, ok;
    /** Of `ending`, it gets the outcome, status, attempts, final URL, type, cause and path, and "" in place of any
     * body. */
    bool (*wanted)(void *arg, const char *url, const result *ending);
    void *arg;
} selection;

/** Counts the rows of the selected requests. Returns -1 if a failure or the stop cut that short. */
int64_t store_count(store *store, const selection *which);

/** Makes the selected requests pending again, in commits of its own. The stop leaves the rest as they are. */
void store_reopen(store *store, const selection *which);

/** Makes the ok requests claimable again, in commits of its own. If a refresh is unfinished, it only adds those that
 *  are not part of it yet.
 *
 *  Each keeps its result meanwhile, though the totals count it as pending, and is claimed with that result in its data,
 *  as in http/revalidate.h. The old result stays if the new one is not ok, or has the status 304. */
void store_refresh(store *store);

/** The rows of the latest refresh. One has changed if its status or size has, or else the first of its digest, body,
 *  ETag and Last-Modified that both results have. */
typedef struct {
    int64_t waiting, changed, unchanged, failed;
} refresh_totals;

refresh_totals store_refresh_totals(store *store);

/** Visits up to `count` of the requests that it failed for. */
typedef void failure_visitor(void *arg, const char *url, const char *error);
void store_each_refresh_failure(store *store, int count, failure_visitor *visit, void *arg);

/* Working on it. */

typedef struct {
    weft_duration lease;
    size_t capacity; /**< Requests at once. */
    /** Called at most once, on another fiber, when the leases may no longer be relied on. */
    void (*lapsed)(void *arg);
    void *arg;
} worker_options;

/** Begins a term: the period for which this process's leases hold. The store renews them by itself, unless the caller
 *  makes no call for the length of a lease while other workers could go on. In a job that is not shared, a term never
 *  lapses. */
void store_join(store *store, worker_options options);

/** Ends the term, with any lease that is left. */
void store_leave(store *store);

/** Whether the term holds at this moment, also in a process that has just been woken. Safe on any fiber. */
bool store_term_holds(const store *store);

typedef struct {
    int64_t host;
    const char *name;
    int64_t backlog;     /**< Its pending requests, to within a factor of two or so. */
    weft_duration pause; /**< What is left of the pause that earlier notes gave it. */
    bool answered;
} lease;

typedef struct {
    /** The most hosts to lease, on top of those that are held. Hosts that are not paused come first, and among them
     *  those with the greatest backlog, since they take longest. */
    size_t more_hosts;
    double rate_share; /**< The share of the job's rate that is in use, or NO_RATE. */
    /** Gets each new lease, which is valid during the call. */
    void (*leased)(void *arg, const lease *taken);
    /** Gets each held host that may have gained requests since the last call. */
    void (*refilled)(void *arg, int64_t host);
    void *arg;
} lease_query;

#define NO_RATE (-1.0)

typedef struct {
    bool finished;          /**< No worker holds a host or is reading a list, and no host is left to lease. */
    size_t hosts_set_aside; /**< Set only if it is finished. */
    size_t surplus;         /**< Leases that other workers are waiting for. */
    double rate_share;      /**< The fraction of the job's rate that this worker may use. */
} lease_status;

/** Leases hosts that have pending requests, and tells the worker where it stands. */
lease_status store_lease(store *store, const lease_query *query);

/** Where the claims of one lease have got to. Zeroed is the beginning. */
typedef struct {
    int64_t handed_on, waiting;
} claim_cursor;

typedef struct {
    int64_t host;
    /** The most to claim. If fewer come, the host has no more until store_lease() reports it as refilled. */
    size_t count;
    claim_cursor cursor; /**< store_claim() moves it on. */
} claim;

/** `index` is that of the claim. `data` is that of input_row. `progress` is NULL for a request that has not begun. */
typedef void request_visitor(void *arg, size_t index, claim_id id, const char *url, const char *data,
                             const request_progress *progress);

/** Visits pending requests of leased hosts that their cursors have not passed, claim by claim, in one round trip.
 *  Changes nothing in the job. */
void store_claim(store *store, claim *claims, size_t count, request_visitor *visit, void *arg);

/** Adds the saved robots.txt of `origin` to `into`, and returns how much longer it may be used: a day from its saving.
 *  Returns 0 if there is none that may. */
weft_duration store_load_robots(store *store, const char *origin, strbuf *into);

/** Visits up to `count` hosts that have answered, in this run or an earlier one. */
typedef void name_visitor(void *arg, const char *name);
void store_each_answered_host(store *store, size_t count, name_visitor *visit, void *arg);

/** Visits the hosts whose pause has not ended, with what is left of it. */
typedef void pause_visitor(void *arg, const char *name, weft_duration pause);
void store_each_paused_host(store *store, pause_visitor *visit, void *arg);

/** Visits the origins that batch_add_site() has noted. */
void store_each_site(store *store, name_visitor *visit, void *arg);

/** A page that has been admitted. */
typedef struct {
    int64_t request;
    const char *url;
    unsigned roles;
    outcome outcome;
    const char *content_type, *anchors; /**< Or NULL. The latter is from batch_save_anchors(). */
} stored_page;

/** Visits them in the order of their rows. Returns false if a failure or the context cut that short. */
typedef void page_visitor(void *arg, const stored_page *page);
bool store_each_page(weft_ctx *ctx, store *store, page_visitor *visit, void *arg);

/* Reading. Only these calls work with STORE_READ, and they do on a job of any format. */

typedef void setting_visitor(void *arg, const char *name, const char *value, size_t size);
void store_each_setting(store *store, setting_visitor *visit, void *arg);

/** Visits the lists that have a name. */
void store_each_list(store *store, name_visitor *visit, void *arg);

/** Visits one request's URL for each pair of a scheme and a host, leaving out the later pages of --next. Returns false
 *  if `visit` did, or if a failure or the stop cut that short. */
typedef bool origin_visitor(void *arg, const char *url, const char *host);
bool store_each_origin(store *store, origin_visitor *visit, void *arg);

/** Counts rows, as of the opening, the latest commit, or a store_lease() that found the job finished. Never waits. */
totals store_totals(const store *store);

/** Whether the latest pass was begun and not ended, so that rows may be missing. As store_totals(). */
bool store_pass_is_open(const store *store);

/** Visits the causes of failure, the most frequent first. */
typedef void cause_visitor(void *arg, outcome which, const char *cause, int64_t rows);
void store_each_cause(store *store, cause_visitor *visit, void *arg);

/** Visits up to `count` hosts, first those with the most rows that are not ok. Returns how many hosts there are. */
typedef void host_visitor(void *arg, const char *name, const totals *rows);
int64_t store_each_host(store *store, int count, host_visitor *visit, void *arg);

/** Visits up to `count` hosts, first those whose requests took longest on average. */
typedef void slow_host_visitor(void *arg, const char *name, int64_t rows, int64_t mean_ms, int64_t longest_ms);
void store_each_slow_host(store *store, size_t count, slow_host_visitor *visit, void *arg);

/** Visits up to `count` hosts that have refused requests, first those that did so most. Format 1 knows of none. */
typedef void throttled_host_visitor(void *arg, const char *name, int64_t refusals);
void store_each_throttled_host(store *store, size_t count, throttled_host_visitor *visit, void *arg);

/** How many rows had a result, and how many a failure, at a Unix time in milliseconds. */
typedef struct {
    int64_t time, finished, failed;
} milestone;

/** Visits one for each commit that changed the counts, the earliest first. Format 1 knows of none. */
typedef void milestone_visitor(void *arg, milestone reached);
void store_each_milestone(store *store, milestone_visitor *visit, void *arg);

/** Gives `sink` every row, in input order. Returns false if it, a failure or the context cut that short. */
bool store_each_record(weft_ctx *ctx, store *store, record_sink sink);

/** The same for each link to a row whose outcome is a failure: that row's record, with the page that has the link as
 *  its referrer. In the order of the rows, and then of the referring pages. */
bool store_each_broken_link(weft_ctx *ctx, store *store, record_sink sink);

/** Counts the pages that are not admitted. */
int64_t store_count_unadmitted(store *store);

#endif
