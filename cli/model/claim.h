/* What the store gives out with a request: its identity, and how far it has come. */
#ifndef WEFT_CLI_MODEL_CLAIM_H
#define WEFT_CLI_MODEL_CLAIM_H

#include <stdbool.h>
#include <stdint.h>
#include <weft/time.h>

/** A request as store_claim() gave it out. */
typedef struct {
    int64_t request;
    int64_t host, position; /**< Its place in the store's queue. */
    int64_t previous; /**< The position claimed just before it, so that SQLite can delete neighbours as one range. */
    unsigned roles;   /**< In a crawl, the ROLE_ flags of its page. */
} claim_id;

/** How far a request has come along its redirects and attempts. */
typedef struct {
    const char *url;              /**< The URL of its next hop. */
    unsigned attempts, redirects; /**< How many it has used. */
    weft_duration spent;          /**< Time taken by the earlier hops of this attempt. */
    bool left_origin;             /**< A redirect led to another origin, so the user's headers are not sent. */
    bool turned_to_get;           /**< A redirect dropped the method and the body. */
    bool from_public;             /**< A public address led to its next hop. */
    bool has_restarted;           /**< Its download has lost a partial file, and begun again. */
    const char *chain; /**< With --keep-redirects, the redirects so far as JSON objects joined by commas; or NULL. */
} request_progress;

#endif
