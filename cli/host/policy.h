/* What to do about a host's answer. These are pure functions of the host's history, the answer and the time: no locks,
 * no clock, no I/O. Nothing else in the program gives up on a host. docs/hosts.md states the rules for users.
 *
 *               policy_probe(): a probe succeeds                 policy_answer(): it refuses for too long
 *   PROBING -------------------------------------------> OPEN --------------------------------------------> SET_ASIDE
 *    |   ^  <-------------------------------------------         policy_set_aside(), from any state
 *    |   |      policy_answer(): a connection fails
 *    |   | policy_state(), two seconds later
 *    v   |
 *    DEAD    policy_give_up(), once the last probe has failed and the network is known to work */
#ifndef WEFT_CLI_HOST_POLICY_H
#define WEFT_CLI_HOST_POLICY_H

#include "model/answer.h"

/** A host with no more rows than this left has its failures recorded as results. With more, so many rows are at stake
 *  that the host is set aside instead, and they stay pending. */
enum { FEW_ROWS = 32 };

/** How often in a row an outage on our side can excuse a failure, so that a flapping network cannot keep a job open for
 *  ever. */
enum { MAX_EXCUSES = 16 };

/** The user's --retries, --max-wait and --keep-going. */
typedef struct {
    size_t retries;
    weft_duration max_wait;
    bool keep_going;
} policy;

typedef enum {
    HOST_PROBING,   /**< Requests wait for a look-up, or for a connection to succeed. */
    HOST_OPEN,      /**< Requests are sent. */
    HOST_DEAD,      /**< Requests end untried, with the last probe's failure. */
    HOST_SET_ASIDE, /**< Requests stay pending for the rest of the run. */
} host_state;

/** Zeroed is a host that has still to be looked up. */
typedef struct {
    host_state state;
    weft_time answered;     /**< When it last answered, with any status; 0 for never. */
    weft_time served_start; /**< When the latest request began that it served, that is, neither refused nor failed. */
    weft_time served_after_refusal; /**< When it last served a request that it had refused. */
    bool has_served;                /**< In this run or an earlier one. */

    bool needs_connection;    /**< Its probes must connect, not only find its name. */
    bool connects_slowly;     /**< Its connections work but are slow, so they are not cut short as silent. */
    unsigned probes, excuses; /**< Failed probes in a row, and how often an outage has restarted them. */
    weft_duration probing;    /**< For how long its probes have been failing. */
    weft_time dead_until;

    unsigned refusals;      /**< Refusals since it last served a request. */
    weft_duration refusing; /**< For how long it has been refusing. */
    weft_time refused;      /**< When it last refused. */
    bool names_quota;       /**< One of those refusals was a 429, or named a pause. */
    bool tries_once;        /**< It would be set aside, but for `keep_going`. */

    weft_time paused_until;
    weft_time old_pause_until; /**< The end of an earlier run's pause, while it is not known if that still holds. */
    quota quota;
    weft_time quota_seen;
} host_history;

typedef struct {
    hop_ending ending;
    int status; /**< 0 without one. */
    weft_duration retry_after;
    quota quota;
    weft_time sent;
    size_t rows_left;   /**< The host's requests, this one included; SIZE_MAX if the store has more. */
    bool is_repeatable; /**< It may be sent again although it may have taken effect. */
    bool has_advanced;  /**< It brought a download nearer to its end. */
    bool is_excused;    /**< The network was down meanwhile, or this process was stopped. */
} answer;

typedef enum {
    NEXT_FINISH,   /**< The answer is the request's result. */
    NEXT_CONFIRM,  /**< The answer is its result, once the network is known to work. */
    NEXT_FOLLOW,   /**< Follow the redirect. */
    NEXT_RESUME,   /**< Go on with the download at once, without using an attempt. */
    NEXT_RETRY,    /**< Send it again after a backoff. */
    NEXT_DEFER,    /**< Send it again after `delay`, since the refusal is about this URL. */
    NEXT_THROTTLE, /**< Slow the host down, and send it again. */
    NEXT_WAIT,     /**< The host is no longer open, and its state decides. */
} next_step;

typedef struct {
    next_step next;
    weft_duration delay; /**< For this request, or for the next probe. */
    weft_duration pause; /**< For all of the host's requests. */
    size_t concurrency;  /**< If not 0, the host's limit from now on. */
} decision;

/** Updates both histories, and counts the attempt in `*attempts` if the request is to have another. */
decision policy_answer(const policy *rules, host_history *host, request_history *request, unsigned *attempts,
                       const answer *answer, weft_time now);

/** Restores what is left of a pause that an earlier run or another worker has noted. `is_gap` says that the user's own
 *  --rate-per-host asks for as much. */
decision policy_resume(const policy *rules, host_history *host, weft_duration pause, bool is_gap, weft_time now);

/** Call this when a host has no requests left, so that time in which it is not asked does not count against it. */
void policy_idle(host_history *host);

/** Whether it has done nothing but refuse for a while. */
bool policy_is_stalled(const host_history *host, weft_time now);

/** Decides on a host whose robots.txt cannot be read. Returns true if its rows end with that failure, and false if it
 *  is set aside. */
bool policy_without_robots(const policy *rules, host_history *host, size_t rows_left);

void policy_set_aside(host_history *host);

/* Probes. */

/** Returns the state, after moving a host that has been dead for long enough back to probing. */
host_state policy_state(host_history *host, weft_time now);

/** Makes the requests of an open host wait until a probe has connected. */
void policy_require_probe(host_history *host);

typedef struct {
    probe_ending ending;
    weft_duration took;
    size_t rows_left;
    bool is_excused;
} probe_answer;

/** Returns NEXT_WAIT if no more probes are needed, NEXT_RETRY, or NEXT_CONFIRM after the last one. */
decision policy_probe(const policy *rules, host_history *host, const probe_answer *answer);

/** Marks the host as dead, after NEXT_CONFIRM. If an outage excuses the failures, the probes begin again instead. */
void policy_give_up(host_history *host, bool is_excused, weft_time now);

#endif
