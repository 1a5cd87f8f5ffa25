/* Tells pages that need a login from a token that has expired. While a host that was answering sends 401s, their
 * requests are held back. A later request that gets a real answer shows that they were meant, and frees them. */
#ifndef WEFT_CLI_JOB_DENIALS_H
#define WEFT_CLI_JOB_DENIALS_H

#include "job/fetcher.h"

enum { DENIALS_IN_A_RUN = 10 };

typedef struct {
    request_list held;
    size_t held_count;
    size_t run; /**< The 401s that nothing has explained yet, whether they are still held or not. */
} denials;

void denials_init(denials *seen);

/** Whether the token seems to have expired. Requests in flight may yet show otherwise. */
bool denials_look_like_expiry(const denials *seen);

/** Takes a request that is back, and adds to `freed` those that need no holding, or none any longer. Requests without
 *  a result are held while it looks like an expiry, so that they can be started again. */
void denials_take(denials *seen, request *back, request_list *freed);

/** Adds all that are held to `freed`. */
void denials_release(denials *seen, request_list *freed);

#endif
