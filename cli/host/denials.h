/* Tells pages that need a login from a credential that does not work. Requests that were denied are held back, without
 * a result. A later request that gets a real answer shows that they were meant, and frees them. */
#ifndef WEFT_CLI_HOST_DENIALS_H
#define WEFT_CLI_HOST_DENIALS_H

#include "model/request.h"

enum { DENIALS_IN_A_RUN = 10 };

typedef struct {
    request_list held;
    size_t held_count;
    denial latest;
    size_t run;      /**< How many like the latest nothing has explained yet. */
    size_t released; /**< Of those, the ones that are no longer held. */
} denials;

void denials_init(denials *seen);

/** The denial that a 401 is. */
denial denial_by_status(void);

/** The denial that a redirect to `url` may be. `page` is what it gave, or NULL if that is not known. */
denial denial_by_redirect(const char *url, const strbuf *page);

/** Whether the credential seems not to work. Requests in flight may yet show otherwise. */
bool denials_are_a_run(const denials *seen);

/** Takes a request with a result, and adds to `freed` those that need no holding, or none any longer. */
void denials_take(denials *seen, request *back, request_list *freed);

/** Adds all that are held to `freed`. They still count towards a run. */
void denials_release(denials *seen, request_list *freed);

#endif
