/* Finding out that a connection has gone silent, as when a NAT or a balancer forgets it.
 *
 *     trusted ──PING──> in doubt ──PING_TIMEOUT──> retired ──SILENCE_LIMIT──> failed
 *        ^─────any input────┘
 *
 * New requests wait while it is in doubt, so none is lost on it. Retiring costs only a new connection, and so is quick.
 * Failing costs the requests in flight, whose server may just be busy, and so is slow. */
#include "h2/h2.h"

/* How long without input until a PING is sent. */
#define AFTER_REQUEST WEFT_SECOND          /* After a request was sent. */
#define AFTER_GIVING_UP (100 * WEFT_MS)    /* When a context has ended a wait for the server. */
#define AFTER_IDLING (10 * WEFT_SECOND)    /* When a new request wants the connection. */
#define FIRST_KEEPALIVE (15 * WEFT_SECOND) /* Otherwise. It doubles, since servers punish many PINGs in a row. */

#define PING_TIMEOUT (250 * WEFT_MS) /* Plus four round trips. */
#define ASSUMED_ROUND_TRIP (500 * WEFT_MS)
#define SILENCE_LIMIT (20 * WEFT_SECOND)

static void ping(weft__h2 *self, weft_time now)
{
    if (self->pinged_at || self->failure.err)
        return;
    self->pinged_at = now;
    if (nghttp2_submit_ping(self->session, NGHTTP2_FLAG_NONE, NULL) != 0)
        weft__h2_fail(self, (weft__h2_failure){.err = -ENOMEM});
}

void weft__h2_note_input(weft__h2 *self)
{
    self->last_input_at = weft_now();
    if (self->pinged_at)
        weft_cond_broadcast(&self->changed);
    self->requested_at = self->pinged_at = 0;
}

/* Restarts the PING's clock after a large write, since on a slow link the PING waits behind the upload. A dead
 * connection cannot keep this up: it takes no more than its buffers hold. */
void weft__h2_uploaded(weft__h2 *self)
{
    if (self->pinged_at && weft__h2_is_retired(self))
        self->pinged_at = weft_now();
}

void weft__h2_check_if_stale(weft__h2 *self, weft_time now)
{
    if (self->has_settings && now - self->last_input_at >= AFTER_IDLING)
        ping(self, now);
}

void weft__h2_gave_up(weft__h2 *self, weft__stream *outer)
{
    weft_time now = weft_now();
    weft_duration silence = now - (self->requested_at ? self->requested_at : self->last_input_at);
    if (silence >= AFTER_GIVING_UP)
        ping(self, now);
    if (silence >= ASSUMED_ROUND_TRIP && !self->has_settings)
        outer->avoid_http2 = true;
}

weft_time weft__h2_liveness_due(const weft__h2 *self)
{
    if (self->pinged_at && weft__h2_is_retired(self))
        return self->pinged_at + SILENCE_LIMIT;
    if (self->pinged_at)
        return self->pinged_at + PING_TIMEOUT + 4 * (self->has_settings ? self->round_trip : ASSUMED_ROUND_TRIP);
    if (self->requested_at)
        return self->requested_at + AFTER_REQUEST;
    return self->last_input_at + (FIRST_KEEPALIVE << (self->keepalives < 8 ? self->keepalives : 8));
}

void weft__h2_check_liveness(weft__h2 *self, weft_time now)
{
    if (now < weft__h2_liveness_due(self))
        return;
    if (!self->pinged_at) {
        self->keepalives += !self->requested_at;
        ping(self, now);
    } else if (!weft__h2_is_retired(self) && self->busy) {
        weft__h2_retire(self);
    } else {
        weft__h2_fail(self, (weft__h2_failure){-ETIMEDOUT, "the HTTP/2 connection went silent", .unanswered = true,
                                               .avoid_http2 = !self->has_settings});
    }
}
