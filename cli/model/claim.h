/* How the job knows a request. */
#ifndef WEFT_CLI_MODEL_CLAIM_H
#define WEFT_CLI_MODEL_CLAIM_H

#include <stdint.h>

/** A request as store_claim() gave it out. */
typedef struct {
    int64_t request;
    int64_t host, position; /**< Where it waits. */
    int64_t previous;       /**< The position before its own at that host, if the store wants to know. */
    unsigned roles;         /**< Of its page, in a crawl. */
} claim_id;

#endif
