/* A request in memory, from its claim to its result. Only schedule/ changes its state.
 *
 *                  +----------- PARKED <-------------+
 *                  v                                 |
 *   claim --> READY -- dispatch_request() --+--> QUEUED --> an attempt
 *              ^ ^                          |                |  |  |
 *              | +--------------------------|--- recalled ---+  |  |
 *              +--- REDIRECTED <------------|-------------------+  |
 *              |                            v                      v
 *              +--- excused ---------- UNCONFIRMED ----------> FINISHED --> HELD --> the batch
 *
 * From READY and from HELD a request can also be dropped. It then stays pending in the job. */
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
    REQUEST_PARKED,      /**< At its host, for a probe or a robots.txt. */
    REQUEST_QUEUED,      /**< In the work queue: waiting for its turn, in flight, or in a backoff. */
    REQUEST_REDIRECTED,  /**< To `next_host`. */
    REQUEST_UNCONFIRMED, /**< Its result is a failure of the network, which may be our own. */
    REQUEST_FINISHED,    /**< It has its result. */
    REQUEST_HELD,        /**< Its result is a denial, which may be the credential's fault. */
} request_state;

/** Tells one way of being turned away from another. Zeroed is none. */
typedef struct {
    uint64_t place, page; /**< A page of 0 is not known, and is like any. */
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
    struct host *owner; /**< Whose lease it was claimed under. For a robots.txt, whose it is. */
    struct host *host;  /**< Of its next hop. */
    STAILQ_ENTRY(request) link;

    json_t *data;              /**< As in input/request_template.h, or NULL. */
    request_progress progress; /**< Its URL is `url` or `redirected_to`, and its chain is `chain`. */
    char *redirected_to, *chain, *next_host;
    weft_cookies *cookies; /**< Those that its redirects have set, unless all rows share a jar; or NULL. */
    bool is_guarded;       /**< Its next hop, as in http/address_rule.h. */
    request_history history;
    token_history token;
    weft_time sent, answered; /**< Of its last hop; 0 before the first. */
    unsigned next_attempt;    /**< By the work queue's count, unless that blames the request for a refusal. */
    bool is_retrying;         /**< It has had a backoff since it last went to the work queue. */

    result result;
    char *draft; /**< Of its saved file, until the result is recorded. */
    next_page next_page;
    denial denial;
    bool has_credential; /**< Known only after a 401. */
    bool was_sent;       /**< Any hop of any attempt. */
    bool was_silent;     /**< Its last connection. */
    leads leads;         /**< In a crawl. */
    bool is_robots;      /**< It has no row, and brings back */
    strbuf text;         /**< this. */
    size_t memory;       /**< Its part of the budget for bodies. */
    char url[];
} request;

typedef STAILQ_HEAD(request_list, request) request_list;

/** `url` may have a fragment, which is dropped. `progress` is NULL for a request that has not begun. */
request *request_new(claim_id id, const char *url, const request_progress *progress);
void request_free(request *old);

/** Removes the first, and returns it or NULL. */
request *request_list_pop(request_list *requests);

#endif
