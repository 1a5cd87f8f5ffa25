/* What to do about a host's answer. These are pure functions of the host's history, the answer and the time: no locks,
 * no clock, no I/O. Nothing else in the program gives up on a host. docs/hosts.md states the rules for users.
 *
 *              a probe succeeds, or an answer comes
 *   PROBING ---------------------------------------> OPEN ---------------> SET_ASIDE
 *    |   ^  <---------------------------------------        refuses for
 *    |   |             a connection fails                   too long
 *    |   | policy_state(), two seconds later
 *    v   |
 *    DEAD    policy_give_up(), once the last probe has failed and the network is known to work */
#ifndef WEFT_CLI_HOST_POLICY_H
#define WEFT_CLI_HOST_POLICY_H

#include "model/answer.h"

/** With no more rows than this, a failure is put down to the rows. With more, it is the host's, and they stay pending.
 */
enum { FEW_ROWS = 32 };

/** How often in a row a failure can be put down to trouble of our own, so that such trouble cannot keep a job open. */
enum { MAX_EXCUSES = 16 };

/** The user's. */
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
    weft_time answered;     /**< With any status, last; 0 for never. */
    weft_time served_start; /**< When the latest request began that it did not refuse or fail. */
    weft_time relented;     /**< When it last served a request that it had refused. */
    bool has_served;        /**< In this run or an earlier one. */

    bool needs_connection; /**< Its probes must connect, not only find its name. */
    bool connects_slowly;  /**< Its requests wait for their connections to the end. */
    unsigned probes, excuses;
    weft_duration probing; /**< For how long they have failed. */
    weft_time dead_until;

    unsigned refusals;      /**< Since it last served. */
    weft_duration refusing; /**< For how long. */
    weft_time refused;
    bool names_quota; /**< One of those was a 429, or named a pause. */
    bool tries_once;  /**< It would be set aside, but for `keep_going`. */

    weft_time paused_until;
    weft_time on_trial_until; /**< The end of an earlier run's pause, while it is not known if that still holds. */
    quota quota;
    weft_time quota_seen;
} host_history;

typedef struct {
    hop_ending ending;
    int status; /**< 0 without one. */
    weft_duration retry_after;
    quota quota;
    weft_time sent;
    size_t rows_left;   /**< Of the host, this one included; SIZE_MAX for many. */
    bool is_repeatable; /**< It may be sent again although it may have taken effect. */
    bool has_advanced;  /**< It brought a download nearer to its end. */
    bool is_excused;    /**< The network was down meanwhile, or this process was stopped. */
} answer;

typedef enum {
    NEXT_FINISH,   /**< The answer is the request's result. */
    NEXT_CONFIRM,  /**< The same, once the network is known to work. */
    NEXT_FOLLOW,   /**< The redirect. */
    NEXT_RESUME,   /**< At once, and without using an attempt. */
    NEXT_RETRY,    /**< After a backoff. */
    NEXT_DEFER,    /**< The same after `delay`, for a refusal that is about this URL. */
    NEXT_THROTTLE, /**< Again, once the host has slowed down. */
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
                       const answer *seen, weft_time now);

/** For what is left of a pause that an earlier run or another worker has noted. `is_gap` says that the user's own rate
 *  asks for as much. */
decision policy_resume(const policy *rules, host_history *host, weft_duration pause, bool is_gap, weft_time now);

/** For a host that has no requests left. Time in which it is not asked does not count against it. */
void policy_idle(host_history *host);

/** Whether it has done nothing but refuse for a while. */
bool policy_is_stalled(const host_history *host, weft_time now);

/** For a host whose robots.txt cannot be had. Returns whether its rows end for that; if not, it is set aside. */
bool policy_without_robots(const policy *rules, host_history *host, size_t rows_left);

void policy_set_aside(host_history *host);

/* Probes. */

host_state policy_state(host_history *host, weft_time now);

/** Has an open host wait for a connection. */
void policy_doubt(host_history *host);

typedef struct {
    probe_ending ending;
    weft_duration took;
    size_t rows_left;
    bool is_excused;
} probe_answer;

/** Returns NEXT_WAIT if no more probes are needed, NEXT_RETRY, or NEXT_CONFIRM after the last one. */
decision policy_probe(const policy *rules, host_history *host, const probe_answer *seen);

/** After NEXT_CONFIRM. If the failures are excused, the probes begin again. */
void policy_give_up(host_history *host, bool is_excused, weft_time now);

#endif
