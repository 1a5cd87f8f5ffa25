/* What a job needs when several processes work on it at once, as they can on PostgreSQL.
 *
 * A shared store only notes changes, and store_commit() makes them: that is when sinks get their records, so a sink
 * must stay valid until then. Work that a change has led to is announced by the next store_look(). Any call that needs
 * the database waits for as long as that is away. All calls but the first two are for shared stores only. */
#ifndef WEFT_CLI_STORE_SHARING_H
#define WEFT_CLI_STORE_SHARING_H

#include "store/store.h"

#include <weft/time.h>

bool store_is_shared(const store *job);

/** Whether the batch should be committed before much more is added. */
bool store_batch_is_full(const store *job);

/** Leaves the pass open, but has no worker wait for the rest of it. */
void store_abandon_pass(store *job);

typedef struct {
    weft_duration lease;
    size_t capacity; /**< Requests at once. */
    /** Called at most once, on another fiber, when the leases may no longer be relied on. */
    void (*lapsed)(void *arg);
    void *arg;
} worker_terms;

/** Begins a term, during which the store renews this process's leases by itself, unless the caller stays away
 *  for the length of a lease while other workers could go on. Once the term has lapsed, results are recorded only if
 *  no other worker has taken over yet. */
void store_join(store *job, worker_terms terms);

/** Ends the term, with any lease that is left. */
void store_leave(store *job);

/** Whether the term holds at this moment, also in a process that has just been woken. Safe on any fiber. */
bool store_term_holds(const store *job);

typedef struct {
    bool finished;          /**< No worker has anything left to fetch or to read. */
    size_t hosts_set_aside; /**< If so. */
    size_t surplus;         /**< Leases that other workers are waiting for. */
    double rate_share;      /**< The fraction of the job's rate that this worker may use. */
} outlook;

/** For the share of a job that has no rate. */
#define NO_RATE (-1.0)

/** To follow each commit. Raises the leases towards `hosts_wanted`, for store_lease() to hand out. `announce` gets
 *  their hosts, and those that have gained requests. `rate_share` is the share that is in use. */
outlook store_look(store *job, size_t hosts_wanted, double rate_share, void (*announce)(void *arg, int64_t host),
                   void *arg);

/** Binds whoever holds the host next: it rests for `pause` from now, and for `gap` after this lease. */
void store_rest_host(store *job, const lease *held, weft_duration pause, weft_duration gap);

/** Leaves a request that has begun to the holder of `host`, who gets `progress` with its claim. */
void store_hand_on(store *job, int64_t id, const char *host, const trail *progress);

#endif
