/* How fast to ask a resolver that fails when it is asked too much. No locks and no clock.
 *
 * There is no limit until it is overloaded. The rate is then what it has lately answered, and climbs back along a cubic
 * curve: a twenty-fifth more after one second, twice as much after three, and no limit after fifteen. */
#ifndef WEFT_CLI_HTTP_DNS_PACE_H
#define WEFT_CLI_HTTP_DNS_PACE_H

#include <stdbool.h>
#include <weft/time.h>

/** Zeroed is no limit. */
typedef struct {
    double rate; /**< Look-ups a second, as of the latest cut. */
    weft_time cut;
    double answers; /**< In about the second before `counted`. */
    weft_time counted;
} dns_pace;

/** The least time between the starts of two look-ups. */
weft_duration dns_pace_interval(const dns_pace *pace, weft_time now);

void dns_pace_answered(dns_pace *pace, weft_time now);

/** Whether the latest cut is so recent that a failure is still put down to the same overload. */
bool dns_pace_is_overloaded(const dns_pace *pace, weft_time now);

void dns_pace_cut(dns_pace *pace, weft_time now);

#endif
