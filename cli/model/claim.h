/* How the job knows a request. */
#ifndef WEFT_CLI_MODEL_CLAIM_H
#define WEFT_CLI_MODEL_CLAIM_H

#include <stdint.h>

/** A request as store_claim() gave it out. */
typedef struct {
    int64_t request;
    int64_t host, position; /**< Where it waits. */
    unsigned roles;         /**< Of its page, in a crawl. */
} claim_id;

#endif
