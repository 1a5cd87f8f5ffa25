/* One round trip from the scheduler to the store: commit, look, claim, and load. The scheduler fills in the question
 * and goes on fetching; the writer fills in the answer. */
#ifndef WEFT_CLI_SCHEDULE_EXCHANGE_H
#define WEFT_CLI_SCHEDULE_EXCHANGE_H

#include "base/vector.h"
#include "model/request.h"
#include "store/store.h"

/** Of the first claim of a long host, by which the queue lets it go first. */
enum { MAX_LEAD = 512 };

typedef struct {
    char *origin;
    struct host *host; /**< This and the next are the scheduler's. */
    bool is_secure;
    strbuf text; /**< These two are the answer. */
    weft_duration life;
} robots_query;

typedef struct {
    batch *changes;
    bool looks; /**< If not, the changes are all. */
    size_t more_hosts;
    double rate_share;
    VECTOR(claim) claims; /**< The writer adds one for each new lease, */
    size_t first_claim;   /**< of this size, or more for a host with far more than */
    double usual_backlog; /**< this, which it keeps up to date. */
    VECTOR(robots_query) robots;

    receipt receipt;
    outlook outlook;
    VECTOR(lease) leases; /**< They own their names. */
    VECTOR(int64_t) refilled;
    request_list *claimed; /**< One for each claim. */
    bool is_reading;       /**< More rows may come from this process's lists. */
} exchange;

/** After the changes are committed, answers the rest. May wait. */
void exchange_answer(exchange *asked, store *store);

/** The claimed requests must have been taken out. */
void exchange_free(exchange *old);

#endif
