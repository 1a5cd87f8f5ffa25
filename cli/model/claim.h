/* How the store identifies a request. */
#ifndef WEFT_CLI_MODEL_CLAIM_H
#define WEFT_CLI_MODEL_CLAIM_H

#include <stdint.h>

/** A request as store_claim() gave it out. */
typedef struct {
    int64_t request;
    int64_t host, position; /**< Its place in the store's queue. */
    int64_t previous; /**< The position claimed just before it, so that SQLite can delete neighbours as one range. */
    unsigned roles;   /**< In a crawl, the ROLE_ flags of its page. */
} claim_id;

#endif
