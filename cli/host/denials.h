/* Tells pages that are forbidden from a credential that no longer works. A denied request is held, and its result is
 * not recorded yet. If a later request gets a real answer, the denial was about the page, and the request is released.
 * A streak of like denials without such an answer is blamed on the credential. */
#ifndef WEFT_CLI_HOST_DENIALS_H
#define WEFT_CLI_HOST_DENIALS_H

#include "model/request.h"

enum { DENIAL_STREAK = 10 }; /**< Enough that a few forbidden pages in a row are no streak. */

typedef struct {
    request_list held;
    size_t held_count;
    denial latest;
    size_t streak;   /**< How many denials like the latest are unexplained so far. */
    size_t released; /**< How many of those are no longer held. */
} denials;

void denials_init(denials *empty);

/** The fingerprint of a 401. */
denial denial_by_status(void);

/** The fingerprint of a redirect to `url`. `page` is the body found there, or NULL if that is not known. */
denial denial_by_redirect(const char *url, const strbuf *page);

/** Whether the credential seems not to work. Requests in flight may yet show otherwise. */
bool denials_are_a_streak(const denials *denials);

/** Takes a request that has its result. Adds to `freed` every request that need not be held, which may include this
 *  one. */
void denials_take(denials *denials, request *finished, request_list *freed);

/** Adds all held requests to `freed`. They still count towards a streak. */
void denials_release(denials *denials, request_list *freed);

#endif
