/* The job's source of truth. Nothing here names a kind of database; docs/job-database.md has the SQLite format.
 *
 * Rows of the lists point at requests, one for each distinct URL. The unit of work is a lease on a host: its holder
 * claims the host's pending requests, and finishes them. Every change joins one batch, which store_commit() makes
 * durable whole or not at all, so a result and the rows that it leads to can be committed together.
 *
 * sharing.h says what differs when several processes work on one job.
 *
 * A store has one user at a time. The first failure sticks: later calls do nothing, and store_error() names it. */
#ifndef WEFT_CLI_STORE_STORE_H
#define WEFT_CLI_STORE_STORE_H

#include "input/input.h"
#include "store/record.h"

#include <weft/time.h>

typedef struct store store;

typedef enum {
    STORE_READ,    /**< A snapshot of an existing job, which may be running. */
    STORE_WRITE,   /**< An existing job. */
    STORE_CREATE,  /**< The same, or a new one. */
    STORE_SCRATCH, /**< A new one, which need not survive a power cut. */
} store_mode;

/** `location` is a file or a URL, and `name` chooses among the jobs of a server; NULL is the default. Once `patience`
 *  is cancelled, a server that is away is a failure. Never NULL: see store_error(). */
store *store_open(weft_ctx *patience, const char *location, const char *name, store_mode mode);

/** A copy of `location` without passwords, for messages. */
char *store_location_shown(const char *location);

/** NULL, or a message for the user. */
const char *store_error(const store *job);

/** Returns whether the batch is durable. May block. */
bool store_commit(store *job);

/** Drops what is not committed. With `destroy`, the job is removed too. */
void store_close(store *job, bool destroy);

/* Settings: named values in order, which the store does not interpret. */

void store_clear_settings(store *job);
void store_add_setting(store *job, const char *name, const char *value, size_t size);
void store_each_setting(store *job, void (*visit)(void *arg, const char *name, const char *value, size_t size),
                        void *arg);

/* Reading lists. Within one pass, the nth row with some content is the job's nth row with that content. */

void store_begin_pass(store *job);
void store_end_pass(store *job);

/** Whether the latest pass was begun and not ended, so that rows may be missing. */
bool store_pass_is_open(const store *job);

/** The id of a list. A list without a name, such as a pipe, gets a new one each time. */
int64_t store_list(store *job, const char *name);

/** Adds a row, unless the job has it. If its result is known at once, `sink` gets the record.
 *  Returns the id of the host that has gained a pending request, or 0. */
int64_t store_add(store *job, int64_t list, const input_row *row, record_sink sink);

/* Doing the work. */

typedef struct {
    int64_t host;
    char *name;
    int64_t claimed; /**< The last request handed out. */
    bool answered;   /**< Some request to this host has ended ok, in this run or an earlier one. */
} lease;

/** Takes a host that has pending requests and no holder. Returns false if there is none. */
bool store_lease(store *job, lease *taken);

/** How far a request had come when it changed hands. */
typedef struct {
    const char *url;              /**< Of its next hop. */
    unsigned attempts, redirects; /**< Used up. */
    weft_duration spent;
    bool left_origin, turned_to_get;
} trail;

/** `progress` is NULL for a request that has not begun. */
typedef void request_visitor(void *arg, int64_t id, const char *url, const trail *progress);

/** Visits up to `count` pending requests that this lease has not seen yet, and returns how many. `visit` must not
 *  call the store. */
size_t store_claim(store *job, lease *held, size_t count, request_visitor *visit, void *arg);

/** Records the one result of a request. `sink` gets a record for each of its rows. */
void store_finish(store *job, lease *held, int64_t id, const result *ending, record_sink sink);

/** Ends a lease, once none of its requests is under way. With `set_aside`, the host is not offered again in this run.
 */
void store_release(store *job, lease *held, bool set_aside);

/** Makes the requests that ended broken or unverified pending again. */
void store_retry(store *job);

/* Looking on. */

typedef struct {
    int64_t rows, by_outcome[OUTCOME_COUNT];
} totals;

/** Counts rows, the open batch included. Costs nothing. */
totals store_totals(const store *job);

/** Visits the causes of failure, the most frequent first. */
void store_each_cause(store *job, void (*visit)(void *arg, outcome which, const char *cause, int64_t rows), void *arg);

/** Visits up to `count` hosts, first those with the most rows that are not ok. Returns how many hosts there are. */
int64_t store_each_host(store *job, int count, void (*visit)(void *arg, const char *name, const totals *rows),
                        void *arg);

/** Gives `sink` every row, in input order. Returns false if it, a failure or the context cut that short. */
bool store_each_record(weft_ctx *ctx, store *job, record_sink sink);

#endif
