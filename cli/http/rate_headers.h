/* The headers in which a server asks for a pause, or says what is left of its quota: Retry-After, RateLimit, and the
 * RateLimit-, X-RateLimit- and X-Rate-Limit- families. */
#ifndef WEFT_CLI_HTTP_RATE_HEADERS_H
#define WEFT_CLI_HTTP_RATE_HEADERS_H

#include "model/answer.h"

#include <time.h>

/** A moment, as a server gives it. Zeroed is none. */
typedef struct {
    bool is_given, is_date;
    double seconds; /**< From now, or for a date from 1970. */
} named_time;

/** Zeroed is ready. */
typedef struct {
    const char *date; /**< Parsed only if it is needed. */
    named_time retry, reset;
    bool has_remaining;
    double remaining;
} rate_headers;

/** Takes any header of an answer, and borrows its value. */
void rate_headers_read(rate_headers *rate_headers, const char *name, const char *value);

/* Dates count from the answer's own Date, since the two clocks may differ. Without one they count from `now`. */

/** How long Retry-After asks to wait; 0 if it does not. */
weft_duration rate_headers_retry_after(const rate_headers *rate_headers, time_t now);

/** `refused` says that the answer is a 429, which spends a quota that names only its reset. */
quota rate_headers_quota(const rate_headers *rate_headers, bool refused, time_t now);

#endif
