/* Timers and tickers as channels, for use in a select. Only weft_timer_free() can wait. */
#ifndef WEFT_TIMER_H
#define WEFT_TIMER_H

#include <weft/chan.h>
#include <weft/time.h>

typedef struct weft_timer weft_timer;

/** A timer that fires once, after `delay`; with WEFT_FOREVER it starts out stopped. Returns NULL without memory. */
WEFT_API weft_timer *weft_timer_new(weft_duration delay);

/** A timer that fires every `period`, without drift, and drops the ticks that a slow receiver misses.
 *  Returns NULL without memory; aborts unless `period` is positive. */
WEFT_API weft_timer *weft_ticker_new(weft_duration period);

/** The channel that gets the weft_time of each firing. It belongs to the timer: only receive from it. */
WEFT_API weft_chan *weft_timer_chan(weft_timer *timer);

/** Stops the timer, and takes back a firing that nobody has received.
 *  Returns true if it was running or had such a firing. */
WEFT_API bool weft_timer_stop(weft_timer *timer);

/** Stops the timer as above, with the same result, and starts it again. For a ticker `delay` is the new period,
 *  and must be positive. */
WEFT_API bool weft_timer_reset(weft_timer *timer, weft_duration delay);

/** Stops the timer, and frees it and its channel as weft_chan_free() does. */
WEFT_API void weft_timer_free(weft_timer *timer);

#endif
