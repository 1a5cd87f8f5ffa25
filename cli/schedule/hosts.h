/* What a run knows of each host. An unused host is remembered until a few thousand others have taken its place. All of
 * it belongs to the scheduler's fiber, except what is marked as shared with the attempts. */
#ifndef WEFT_CLI_SCHEDULE_HOSTS_H
#define WEFT_CLI_SCHEDULE_HOSTS_H

#include "base/table.h"
#include "crawl/robots.h"
#include "host/denials.h"
#include "host/policy.h"
#include "schedule/scheduler.h"

#include <stdatomic.h>

typedef TAILQ_HEAD(host_list, host) host_list;

/** A host's lease, and its window: the requests that are claimed under the lease, and so are in memory. */
typedef struct {
    int64_t id; /**< The host's id in the store; 0 without a lease. */
    table_link by_id;
    claim_cursor cursor;
    size_t outstanding;       /**< Requests that are claimed, and neither recorded nor dropped. */
    size_t extra;             /**< Enlarges the window for the next claim only. */
    size_t recent;            /**< A decaying count of the hops of the last second or so. */
    size_t hops_counted;      /**< The host's `hops` when that count was updated. */
    size_t retrying;          /**< Requests that do not count against its size, since they wait for a retry. */
    size_t ticks_without_hop; /**< Ticks since its last hop in which a slot was free. */
    bool has_more;            /**< The store may have requests to claim. */
    bool is_claiming;
    bool is_busy;        /**< It has work, and is not waiting for anything but a slot. */
    bool has_unfinished; /**< A claimed request stays pending. */
    bool is_leaving;     /**< It starts nothing more, so that another worker can have the host. */
    /** Dropped because the host is set aside. The store will move them behind its other rows. */
    request_list postponed;
    denials denials;
    request_list suspended; /**< Parked while the denials are a streak. */
    size_t suspended_count;
    host_list *list; /**< The scheduler's list that it is in; NULL if it only waits for its requests. */
    TAILQ_ENTRY(host) link;
} window;

/** What robots.txt says for one scheme. */
typedef struct origin {
    enum { ROBOTS_UNKNOWN, ROBOTS_LOADING, ROBOTS_UNSAVED, ROBOTS_FETCHING, ROBOTS_KNOWN } state;
    robots *rules;
    char *cause, *error; /**< If the file could not be read, these and `outcome` are the result of every request. */
    outcome outcome;
    double delay; /**< The Crawl-delay, in seconds. */
    weft_time known_until;
    TAILQ_ENTRY(origin) link; /**< In the scheduler's `parsed`, if it has rules. */
} origin;

typedef struct host {
    char *name;
    table_link by_name;

    /* Shared with the attempts. */
    weft_mutex lock; /**< Guards the next five. */
    host_history history;
    size_t policy_limit, cpu_limit; /**< Limits on its concurrency. 0 is no limit. */
    char *addresses;
    char *why_set_aside;
    atomic_bool blames_proxy;
    atomic_size_t rows_left, hops;
    _Atomic int64_t refusals; /**< Refusals that the store has yet to count. */
    atomic_size_t returning;  /**< How many of `rows_left` are finished, and on their way back to the scheduler. */
    atomic_bool gets_no_more; /**< It is leased, and no new rows can turn up. */
    atomic_size_t retrying;   /**< The requests that it owns, and that have `is_retrying`. */
    _Atomic uint64_t latest_location; /**< The hash of the latest redirect's target. */

    size_t references; /**< Held by its lease, its probe, and each request that it owns or that goes to it. */
    size_t inbound;    /**< The requests whose next hop goes to it. */
    request_list parked;
    bool has_queued, has_parked_for_probe; /**< Since dispatch_for_state() last moved its requests. */
    window window;
    origin origins[2]; /**< For http and for https, in that order. */

    bool has_route; /**< probe_route() has set `looks_up` and `probe_url`, and told the work queue its address. */
    bool looks_up;
    bool has_unguarded; /**< Some request was not guarded, so its probes are not. */
    char *probe_url;
    weft_time resolved;
    struct host_probe *probe; /**< The probe that is running, or whose failure is unconfirmed; or NULL. */
    result failure;           /**< Why its last probe failed. */
    bool has_ended_a_row;     /**< Some row has that failure as its result. */

    bool is_canary;
    bool was_announced, pause_was_announced; /**< The user was told that it is set aside, or paused. */
    bool answered;                           /**< Some request has ended ok. */
    bool noted_answered;                     /**< The `noted_` members are what the store has been told. */
    weft_time noted_pause;
    weft_duration noted_gap;
    TAILQ_ENTRY(host) link; /**< In the scheduler's `used` or `unused`. */
} host;

/** Both take a reference, which host_release() gives back. The first finds the host by name, or makes it. */
host *host_acquire(scheduler *self, const char *name);
host *host_retain(host *host);
void host_release(scheduler *self, host *host);

/** Returns a copy of its history. Takes the lock. */
host_history host_get_history(host *host);

/** Tells the queue how many requests the policy allows, as in `decision`. Needs the lock, so that the limits take
 * effect in the order in which they were decided. */
void host_set_policy_limit(scheduler *self, host *host, size_t concurrency);

/** Limits its concurrency further, to save connections while the CPU is short. 0 lifts the limit. */
void host_set_cpu_limit(scheduler *self, host *host, size_t concurrency);

/** Restores a pause that an earlier run or another worker has noted. Returns whether the host is now paused. */
bool host_restore_pause(scheduler *self, host *host, weft_duration pause);

/** Tells the store what it does not know yet. With `releases`, that ends the lease. */
void host_note_to_store(scheduler *self, host *host, bool releases);

/** Keeps `why` as the reason that the host is set aside, unless it already has one. Takes the string. Needs the
 *  lock. */
void host_keep_reason(host *host, char *why);

void hosts_free(scheduler *self);

#endif
