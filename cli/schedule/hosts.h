/* What a run knows of each host. One that nobody uses is remembered until a few thousand others have taken its place.
 * All of it belongs to the scheduler's fiber, except what is marked as shared with the attempts. */
#ifndef WEFT_CLI_SCHEDULE_HOSTS_H
#define WEFT_CLI_SCHEDULE_HOSTS_H

#include "base/table.h"
#include "crawl/robots.h"
#include "host/denials.h"
#include "host/policy.h"
#include "schedule/scheduler.h"

#include <stdatomic.h>

typedef TAILQ_HEAD(host_list, host) host_list;

/** A host's lease, and the requests that are claimed under it. */
typedef struct {
    int64_t id; /**< 0 without a lease. */
    table_link by_id;
    claim_cursor cursor;
    size_t out;          /**< Claimed, and neither recorded nor dropped. */
    size_t extra;        /**< Adds to its size for one claim. */
    size_t recent;       /**< Hops of the last second or so, */
    size_t hops_counted; /**< up to this one. */
    size_t retrying;     /**< Requests that do not count against its size, since they wait for a retry. */
    size_t still_ticks;  /**< Since its last hop, in which it could have had a free slot. */
    bool has_more;       /**< The store may have requests to claim. */
    bool is_claiming;
    bool is_busy;        /**< It has work, and is not waiting for anything but a slot. */
    bool has_unfinished; /**< A claimed request stays pending. */
    bool is_leaving;     /**< It starts nothing more, so that another worker can have the host. */
    request_list postponed;
    denials denials;
    request_list suspended; /**< Not sent, while the denials are a run. */
    size_t suspended_count;
    host_list *list; /**< Hungry, idle or kept; NULL if it only waits for its requests. */
    TAILQ_ENTRY(host) link;
} window;

/** What robots.txt says for one scheme. */
typedef struct origin {
    enum { ROBOTS_UNKNOWN, ROBOTS_LOADING, ROBOTS_UNSAVED, ROBOTS_FETCHING, ROBOTS_KNOWN } state;
    robots *rules;
    char *cause, *error; /**< Without rules, what its requests end with. */
    outcome outcome;
    double delay; /**< In seconds. */
    weft_time known_until;
    TAILQ_ENTRY(origin) link; /**< Among those with rules. */
} origin;

typedef struct host {
    char *name;
    table_link by_name;

    /* Shared with the attempts. */
    weft_mutex lock; /**< Guards the next five. */
    host_history history;
    size_t allowed, narrowed; /**< Requests at once, by the policy and to save connections. 0 is no limit. */
    char *addresses;
    char *why_set_aside;
    atomic_bool blames_proxy;
    atomic_size_t rows_left, hops;
    _Atomic int64_t refusals;      /**< That the store has yet to count. */
    atomic_size_t returning;       /**< Of `rows_left`, those that are finished and on their way to the scheduler. */
    atomic_bool gets_no_more;      /**< It is leased, and no new rows can turn up. */
    atomic_size_t retrying;        /**< The requests that it owns, and that have `is_retrying`. */
    _Atomic uint64_t latest_place; /**< That a redirect led to. */

    size_t users;   /**< Its lease, its probe, and the requests that it owns or that go to it. */
    size_t present; /**< The last of those. */
    request_list parked;
    bool has_queued, has_doubted; /**< Requests went to the work queue, or were parked for a probe. */
    window window;
    origin origins[2]; /**< For http and for https. */

    bool has_route; /**< The next two are set, and the queue knows its address. */
    bool looks_up;
    bool has_unguarded; /**< Some request was not guarded, so its probes are not. */
    char *probe_url;
    weft_time resolved;
    struct host_probe *probe; /**< That is running, or whose failure is unconfirmed. */
    result failure;           /**< Of the last probe. */
    bool has_ended_a_row;     /**< With that failure. */

    bool is_witness, was_named; /**< To the user, as set aside. */
    bool pause_was_named;
    bool answered;       /**< Some request has ended ok. */
    bool noted_answered; /**< These three are what the store knows. */
    weft_time noted_pause;
    weft_duration noted_gap;
    TAILQ_ENTRY(host) link; /**< Among the used or the unused. */
} host;

/** Each of these two needs its host_release(). */
host *host_acquire(scheduler *self, const char *name);
host *host_retain(host *known);
void host_release(scheduler *self, host *used);

/** A copy of its history. */
host_history host_recall(host *asked);

/** Tells the queue how many requests the policy allows, as in `decision`. Needs the lock, so that the limits take
 * effect in the order in which they were decided. */
void host_allow(scheduler *self, host *limited, size_t concurrency);

/** Sets a further limit, or lifts it with 0. */
void host_narrow(scheduler *self, host *limited, size_t concurrency);

/** Takes a pause that an earlier run or another worker has noted. Returns whether it is kept. */
bool host_rest(scheduler *self, host *resting, weft_duration pause);

/** Tells the store what it does not know yet. With `releases`, that ends the lease. */
void host_note_to_store(scheduler *self, host *noted, bool releases);

/** Gives `why` to a host that the policy has just set aside, unless it has a reason. Takes it. Needs the lock. */
void host_explain(host *aside, char *why);

void hosts_free(scheduler *self);

#endif
