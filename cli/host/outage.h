/* Whether a failure is the host's or our own. One of these watches look-ups, and one connections. No locks, no clock.
 *
 * A failure is the host's if something of the same kind began after it, and worked. In a busy job that happens at once.
 * Otherwise witnesses are probed: hosts that have answered before. If they fail too, this is an outage. */
#ifndef WEFT_CLI_HOST_OUTAGE_H
#define WEFT_CLI_HOST_OUTAGE_H

#include <stdbool.h>
#include <weft/time.h>

/** Zeroed is ready. */
typedef struct {
    weft_time worked, failed; /**< The latest start of a success, and the latest end of a failure. */
    weft_time doubted;        /**< Since when there has been a failure and no success; or 0. */
    weft_time probed;         /**< When witnesses were last probed, if that was since. */
    bool witness_failed, is_down;
    weft_time excused_until;
} outage_watch;

void outage_note_failure(outage_watch *watch, weft_time ended, weft_time now);
void outage_note_success(outage_watch *watch, weft_time began, weft_time now);
void outage_note_witness_failure(outage_watch *watch, weft_time began);

/** For a process that was stopped until `now`. */
void outage_note_freeze(outage_watch *watch, weft_time now);

typedef enum { PROBE_NO_WITNESS, PROBE_ONE_WITNESS, PROBE_ALL_WITNESSES } witness_round;

/** Says which witnesses to probe now, and may set `is_down`. Call it now and then, while there are witnesses. */
witness_round outage_advance(outage_watch *watch, weft_time now);

/** Whether it is known by now whose fault a failure was that ended at `ended`. */
bool outage_has_verdict(const outage_watch *watch, weft_time ended);

/** Whether what began at `began` may have failed for trouble of ours that is over. */
bool outage_excuses(const outage_watch *watch, weft_time began);

#endif
