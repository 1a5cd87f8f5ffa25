/* Timers and tickers that send on a channel. */
#include "os/clock.h"
#include "os/report.h"
#include "sched/runtime.h"
#include "sync/chan.h"
#include <stdlib.h>
#include <weft/timer.h>

struct weft_timer {
    weft__spinlock lock; /* among those who start and stop it */
    weft__timer timer;
    weft_duration delay;
    bool repeats;
    weft_chan *chan;
};

static weft_time send_time(weft__timer *fired, weft_time now)
{
    weft_timer *timer = WEFT__CONTAINER_OF(fired, weft_timer, timer);
    weft_chan_try_send(timer->chan, &now);
    if (!timer->repeats)
        return WEFT_FOREVER;
    return weft__later(now, timer->delay - (now - fired->when) % timer->delay);
}

static bool is_unread(weft__timer *fired)
{
    return weft_chan_len(WEFT__CONTAINER_OF(fired, weft_timer, timer)->chan) != 0;
}

static bool restart(weft_timer *timer, weft_duration delay)
{
    if (delay != WEFT_FOREVER)
        weft__start();
    weft__enter_and_lock(&timer->lock);
    bool was_running = weft__timer_stop(&timer->timer);
    was_running |= timer->repeats && timer->delay != WEFT_FOREVER; /* not pending while it fires */
    weft__race_hide();
    was_running |= weft_chan_try_recv(timer->chan, NULL) == 0;
    weft__race_show();
    timer->delay = delay;
    weft_time when = weft__later(weft_now(), delay > 0 ? delay : 0);
    if (when != WEFT_FOREVER)
        weft__timer_start(&timer->timer, when);
    weft__unlock_and_leave(&timer->lock);
    return was_running;
}

static void check_period(weft_duration period)
{
    if (period <= 0)
        weft__fatal("a ticker's period must be positive");
}

static weft_timer *make(weft_duration delay, bool repeats, const void *site)
{
    weft_timer *timer = malloc(sizeof *timer);
    weft_chan *chan = weft_chan_new(sizeof(weft_time), 1);
    if (!timer || !chan) {
        free(timer);
        weft_chan_free(chan);
        return NULL;
    }
    chan->site = site;
    *timer = (weft_timer){.timer = {.fire = send_time, .is_futile = is_unread}, .repeats = repeats, .chan = chan};
    restart(timer, delay);
    return timer;
}

weft_timer *weft_timer_new(weft_duration delay)
{
    return make(delay, false, __builtin_return_address(0));
}

weft_timer *weft_ticker_new(weft_duration period)
{
    check_period(period);
    return make(period, true, __builtin_return_address(0));
}

weft_chan *weft_timer_chan(weft_timer *timer)
{
    return timer->chan;
}

bool weft_timer_stop(weft_timer *timer)
{
    return restart(timer, WEFT_FOREVER);
}

bool weft_timer_reset(weft_timer *timer, weft_duration delay)
{
    if (timer->repeats)
        check_period(delay);
    return restart(timer, delay);
}

void weft_timer_free(weft_timer *timer)
{
    if (!timer)
        return;
    weft_timer_stop(timer);
    weft_chan_free(timer->chan);
    free(timer);
}
