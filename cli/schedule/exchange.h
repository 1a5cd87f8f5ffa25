/* An exchange is one round trip from the scheduler to the store: commit the changes, lease hosts, claim requests, and
 * load robots.txt files. The scheduler fills in the first half and goes on fetching; the writer fills in the second. */
#ifndef WEFT_CLI_SCHEDULE_EXCHANGE_H
#define WEFT_CLI_SCHEDULE_EXCHANGE_H

#include "base/vector.h"
#include "model/request.h"
#include "store/store.h"

/** The most extra requests in the first claim of a host with a long backlog. */
enum { MAX_HEAD_START = 512 };

typedef struct {
    char *origin;
    struct host *host; /**< This and `is_secure` are for the scheduler's own use. */
    bool is_secure;
    strbuf text; /**< The writer fills in this and `life`. */
    weft_duration life;
} robots_query;

typedef struct {
    batch *changes;
    bool wants_leases; /**< If false, no hosts are leased. */
    size_t more_hosts;
    double rate_share;
    VECTOR(claim) claims; /**< The writer adds one for each new lease. */
    size_t first_claim;   /**< The size of such a claim, without any head start. */
    double usual_backlog; /**< A moving average over the leased hosts, which the writer updates. */
    VECTOR(robots_query) robots;

    receipt receipt;
    lease_status lease_status;
    VECTOR(lease) leases; /**< They own their names. */
    VECTOR(int64_t) refilled;
    request_list *claimed; /**< One for each claim. */
    bool is_reading;       /**< More rows may come from this process's lists. */
} exchange;

/** Does the rest of the exchange, once its changes are committed. May wait. */
void exchange_run(exchange *exchange, store *store);

/** The claimed requests must have been taken out. */
void exchange_free(exchange *exchange);

#endif
