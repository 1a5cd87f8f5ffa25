/* A request in memory, from its claim to its result. Only schedule/ changes its state.
 *
 *   claim --> READY <----------------------------------------------+
 *               | dispatch_request()                               |
 *               +--> PARKED ------- dispatch_parked() -------------+
 *               v                                                  |
 *             QUEUED -------------- recalled, or host not open ----+
 *               | one hop; a retry stays QUEUED                    |
 *               +--> REDIRECTED --- dispatch_return() -------------+
 *               +--> UNCONFIRMED -- network_tick(): an outage -----+
 *               v         |
 *            FINISHED     | network_tick(): the host's fault
 *               +<--------+
 *               | results_take()
 *               +--> HELD, if it is a denial
 *               v      v
 *              the batch
 *
 * A READY request can also get its result without a hop, as at a dead host. A READY or HELD one can be dropped by
 * results_leave_pending(), and then stays pending in the store. */
#ifndef WEFT_CLI_MODEL_REQUEST_H
#define WEFT_CLI_MODEL_REQUEST_H

#include "base/strbuf.h"
#include "model/answer.h"
#include "model/claim.h"
#include "model/link.h"
#include "model/url.h"

#include <jansson.h>
#include <sys/queue.h>
#include <weft/cookies.h>

typedef enum {
    REQUEST_READY,       /**< For dispatch_request() to decide on. */
    REQUEST_PARKED,      /**< Waits at its host for a probe, a robots.txt, or the end of a denial streak. */
    REQUEST_QUEUED,      /**< In the work queue: waiting for a slot, in flight, or in a backoff. */
    REQUEST_REDIRECTED,  /**< On its way to `next_host`. */
    REQUEST_UNCONFIRMED, /**< Its result is a failure of the network, which may be our own. */
    REQUEST_FINISHED,    /**< It has its result. */
    REQUEST_HELD,        /**< Its result is a denial, which may be the credential's fault. */
} request_state;

/** A denial is an answer that may mean "not logged in": a 401, or a redirect to a login page. This fingerprint tells
 *  whether two denials are alike. Zeroed is no denial. */
typedef struct {
    uint64_t location_hash, body_hash; /**< A body hash of 0 is unknown, and matches any other. */
} denial;

/** With --next, the page that follows a request. Zeroed is none. */
typedef struct {
    clean_url url;
    char *data, *identity; /**< As for batch_add_next_page(). */
    int64_t number;
} next_page;

typedef struct request {
    request_state state;
    claim_id id;
    struct host *owner; /**< The host whose lease it was claimed under, or whose robots.txt it fetches. */
    struct host *host;  /**< The host of its next hop. It differs from `owner` after a redirect. */
    STAILQ_ENTRY(request) link;

    json_t *data;              /**< As in input/request_template.h, or NULL. */
    request_progress progress; /**< Its URL is `url` or `redirected_to`, and its chain is `chain`. */
    char *redirected_to, *chain, *next_host;
    weft_cookies *cookies; /**< The cookies that its redirects have set, unless all rows share a jar; or NULL. */
    bool is_guarded;       /**< Its next hop may not go to an internal address: see http/address_rule.h. */
    request_history history;
    token_history token;
    weft_time sent, answered; /**< When its last hop began and ended; 0 before the first. */
    /** The attempt number that the work queue should report next. A higher one means that the queue blames this request
     *  for a refusal. */
    unsigned next_attempt;
    bool is_retrying; /**< It has had a backoff since it last went to the work queue. */

    result result;
    char *draft; /**< The hidden name of its saved file, until the result is recorded. */
    next_page next_page;
    denial denial;
    bool has_credential; /**< Known only after a 401. */
    bool was_sent;       /**< Some hop of some attempt may have reached a server. */
    bool was_silent;     /**< Its last hop ended with HOP_SILENT. */
    bool has_advanced;   /**< Some hop has added to its partial file. */
    bool wants_identity; /**< Its download was cut within an encoded body. */
    outlinks outlinks;   /**< In a crawl. */
    bool is_robots;      /**< It fetches a robots.txt, and has no row in the job. */
    strbuf text;         /**< The body of that robots.txt. */
    size_t memory;       /**< Bytes that it holds of the budget for bodies. */
    char url[];
} request;

typedef STAILQ_HEAD(request_list, request) request_list;

/** `url` may have a fragment, which is dropped. `progress` is NULL for a request that has not begun. */
request *request_new(claim_id id, const char *url, const request_progress *progress);
void request_free(request *request);

/** Removes the first, and returns it or NULL. */
request *request_list_pop(request_list *requests);

#endif
