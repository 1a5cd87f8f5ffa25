/* Decides whether a failure is the host's fault, or an outage on our side. A run has one watch for look-ups and one for
 * connections. These are pure functions: no locks and no clock.
 *
 * A failure is the host's if an operation of the same kind began after it, and worked. In a busy job that happens at
 * once. Otherwise the scheduler probes canaries, which are hosts that have answered before. If they fail too, there is
 * an outage, and the failures during it are excused: their requests are sent again without using an attempt. */
#ifndef WEFT_CLI_HOST_OUTAGE_H
#define WEFT_CLI_HOST_OUTAGE_H

#include <stdbool.h>
#include <weft/time.h>

/** Zeroed is ready. */
typedef struct {
    weft_time worked, failed;  /**< The latest start of a success, and the latest end of a failure. */
    weft_time suspected_since; /**< When a failure was noted that no success has followed; or 0. */
    weft_time probed;          /**< When canaries were last probed for that failure; or 0. */
    bool canary_failed, is_down;
    weft_time excused_until; /**< What began before this may have failed for an outage that is over. */
} outage_watch;

void outage_note_failure(outage_watch *watch, weft_time ended, weft_time now);
void outage_note_success(outage_watch *watch, weft_time began, weft_time now);
void outage_note_canary_failure(outage_watch *watch, weft_time began);

/** Notes that this process was suspended until `now`, which excuses failures as an outage does. */
void outage_note_freeze(outage_watch *watch, weft_time now);

typedef enum { PROBE_NO_CANARY, PROBE_ONE_CANARY, PROBE_ALL_CANARIES } canary_round;

/** Says which canaries to probe now, and may set `is_down`. Call it now and then, while there are canaries. */
canary_round outage_advance(outage_watch *watch, weft_time now);

/** Whether it is known by now whose fault a failure was that ended at `ended`. */
bool outage_has_verdict(const outage_watch *watch, weft_time ended);

/** Whether an operation that began at `began` may have failed because of an outage that is now over. */
bool outage_excuses(const outage_watch *watch, weft_time began);

#endif
