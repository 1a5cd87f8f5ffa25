/* The scheduler's loop. It keeps receiving while the writer is idle, so nothing that sends to it can get stuck. */
#include "schedule/state.h"

#include "base/console.h"
#include "base/memory.h"

#include <stdlib.h>

#define TICK (80 * WEFT_MS) /* results are committed at least this often */
/* The least time between two exchanges while requests are under way, so that each carries enough to be worth its
 * cost. */
#define EXCHANGE_GAP (10 * WEFT_MS)

#define MIN_SHARE 1e-9               /* added to the share of --rate, since a rate of 0 would mean no limit */
#define LONG_PAUSE (5 * WEFT_SECOND) /* a longer one is announced, or the run would seem to hang */

enum {
    RETURNS = 4096,           /* finished hops that can wait for the scheduler before the work queue's fibers must */
    RETURNS_AT_ONCE = 256,    /* taken in one pass of the loop, so that ticks and exchanges are not starved */
    MAX_PAUSES_ANNOUNCED = 5, /* so that many paused hosts do not flood the terminal */
};

typedef struct {
    weft_timer *ticker, *gap_timer;
    weft_time committed; /* when changes last went to the writer */
    bool is_due, gap_is_over, has_new_rows;
    bool saw_the_end; /* the latest exchange found the job finished */
} loop;

static void add_canary(void *self, const char *name)
{
    network_add_canary(self, name, NULL);
}

typedef struct {
    scheduler *self;
    weft_duration longest;
    char *name;
} pauses;

static void add_pause(void *arg, const char *name, weft_duration pause)
{
    pauses *seen = arg;
    host *host = host_acquire(seen->self, name);
    bool is_kept = host_restore_pause(seen->self, host, pause);
    host->pause_was_announced = is_kept;
    host_release(seen->self, host);
    if (is_kept && pause > seen->longest) {
        seen->longest = pause;
        replace(&seen->name, copy_of(name));
    }
}

scheduler *scheduler_new(const settings *settings, store *store, http_client *http, crawler *crawler, stopper *stop,
                         scheduler_channels channels)
{
    scheduler *self = allocate(sizeof *self);
    *self = (scheduler){.settings = settings,
                        .store = store,
                        .http = http,
                        .crawler = crawler,
                        .command = header_command_new(settings->header_command),
                        .stop = stop,
                        .rules = {settings->retries, settings->max_wait, settings->keep_going},
                        .concurrency = http_client_capacity(http).hops,
                        .is_shared = store_is_shared(store),
                        .work = weft_ctx_new(stop->work),
                        .transfers = weft_ctx_new(stop->transfers),
                        .returns = allocated(weft_chan_new(sizeof(request *), RETURNS)),
                        .probe_returns = allocated(weft_chan_new(sizeof(host_probe *), RETURNS)),
                        .channels = channels,
                        .changes = store_new_batch(store),
                        .may_lease = true};
    self->busy_wanted = self->concurrency; /* until the first tick, which knows whether the CPU is short */
    self->queue = attempt_queue_new(self);
    self->probes = probe_queue_new(self);
    TAILQ_INIT(&self->used);
    TAILQ_INIT(&self->unused);
    TAILQ_INIT(&self->to_refill);
    TAILQ_INIT(&self->idle);
    TAILQ_INIT(&self->kept);
    TAILQ_INIT(&self->parsed);
    STAILQ_INIT(&self->ready);
    STAILQ_INIT(&self->unconfirmed);
    for (layer which = 0; which < LAYERS; which++)
        STAILQ_INIT(&self->layers[which].unconfirmed);

    /* Hosts may have gone in the months before a refresh, so they are no canaries until one has answered. */
    refresh_totals refresh = store_refresh_totals(store);
    if (!refresh.waiting || refresh.changed || refresh.unchanged)
        store_each_answered_host(store, CANARIES, add_canary, self);
    pauses seen = {.self = self};
    store_each_paused_host(store, add_pause, &seen);
    if (seen.longest > LONG_PAUSE) /* or the run would seem to hang */
        say("%s rests for another %.0f s, for an earlier Retry-After, Crawl-delay or --rate-per-host", seen.name,
            (double)seen.longest / WEFT_SECOND);
    free(seen.name);
    return self;
}

void scheduler_halt(scheduler *self)
{
    weft_ctx_cancel(self->work, 0);
    weft_ctx_cancel(self->transfers, 0);
}

weft_queue *scheduler_queue(const scheduler *self)
{
    return self->queue;
}

/* `visit` may release any host. */
static void each_used_host(scheduler *self, void (*visit)(scheduler *self, host *each))
{
    host *each = TAILQ_EMPTY(&self->used) ? NULL : host_retain(TAILQ_FIRST(&self->used));
    while (each) {
        visit(self, each);
        host *next = TAILQ_NEXT(each, link) ? host_retain(TAILQ_NEXT(each, link)) : NULL;
        host_release(self, each);
        each = next;
    }
}

/* Tells the user of a long pause, or the run would seem to hang. */
static void announce_pause(scheduler *self, host *host)
{
    if (host->pause_was_announced || !host->inbound || self->pauses_announced == MAX_PAUSES_ANNOUNCED)
        return;
    host_history history = host_get_history(host);
    weft_duration pause = history.paused_until - weft_now();
    if (history.state != HOST_OPEN || pause <= LONG_PAUSE)
        return;
    host->pause_was_announced = true;
    self->pauses_announced++;
    say("%s rests for %.0f s, and its rows wait", host->name, (double)pause / WEFT_SECOND);
}

static void tick_host(scheduler *self, host *each)
{
    announce_pause(self, each);
    host_note_to_store(self, each, false);
    probe_refresh(self, each);
    robots_tick(self, each);
    dispatch_for_state(self, each);
    window_tick(self, each);
}

static void tick(scheduler *self)
{
    http_client_check_silence(self->http);
    network_tick(self);
    windows_tick(self);
    each_used_host(self, tick_host);
}

static void notice_stop(scheduler *self)
{
    if (self->is_stopping || !weft_ctx_err(self->work))
        return;
    self->is_stopping = true;
    each_used_host(self, dispatch_parked);
    network_tick(self);
}

static bool wants_exchange(const scheduler *self, const loop *state)
{
    return state->has_new_rows || windows_want_exchange(self) || self->robots_wanted.count ||
           (self->report.more_to_admit && !self->is_stopping) ||
           (!batch_is_empty(self->changes) && (!self->requests || self->crawler));
}

/* A commit writes much the same pages however little it holds. So an exchange that is only needed for more work takes
 * no changes along, unless a crawl or another worker may be waiting for them. */
static bool may_keep_changes(const scheduler *self, const loop *state)
{
    return self->queued && !self->is_stopping && !self->crawler && !self->is_shared && !state->is_due &&
           !batch_is_full(self->changes) && weft_now() - state->committed < TICK - EXCHANGE_GAP;
}

static void begin_exchange(scheduler *self, loop *state)
{
    exchange *exchange = allocate(sizeof *exchange);
    notice_stop(self);
    windows_prepare_exchange(self, exchange, state->has_new_rows);
    robots_prepare_exchange(self, exchange);
    if (self->crawler)
        batch_admit(self->changes, (crawl_limits){self->settings->max_depth, self->settings->max_pages});
    exchange->changes = store_new_batch(self->store);
    if (!may_keep_changes(self, state)) {
        batch *empty = exchange->changes;
        exchange->changes = self->changes;
        self->changes = empty;
        state->committed = weft_now();
    }
    exchange->wants_leases = !self->is_stopping;
    exchange->rate_share = self->is_shared && self->settings->rate > 0 ? self->lease_status.rate_share : NO_RATE;
    self->is_exchanging = true;
    *state = (loop){.ticker = state->ticker, .gap_timer = state->gap_timer, .committed = state->committed};
    weft_timer_reset(state->gap_timer, EXCHANGE_GAP);
    weft_chan_send(NULL, self->channels.to_writer, &exchange);
}

static void end_exchange(scheduler *self, loop *state, exchange *exchange)
{
    self->is_exchanging = false;
    self->is_reading = exchange->is_reading;
    self->report.more_to_admit = exchange->receipt.more_to_admit;
    if (exchange->wants_leases)
        self->lease_status = exchange->lease_status;
    if (exchange->rate_share != NO_RATE)
        weft_queue_set_rate(self->queue, self->settings->rate * (self->lease_status.rate_share + MIN_SHARE));
    state->saw_the_end = exchange->lease_status.finished && !exchange->is_reading;
    /* A tick that came during the commit is ignored, or a distant database would get no time between commits. */
    state->is_due &= batch_is_empty(exchange->changes) && !self->is_shared;
    notice_stop(self);
    windows_apply_exchange(self, exchange);
    robots_apply_exchange(self, exchange);
    exchange_free(exchange);
}

static void take_returns(scheduler *self)
{
    request *request;
    host_probe *probed;
    for (int i = 0; i < RETURNS_AT_ONCE && !batch_is_full(self->changes); i++) {
        bool has_request = weft_chan_try_recv(self->returns, &request) == 0;
        if (has_request)
            dispatch_return(self, request);
        if (weft_chan_try_recv(self->probe_returns, &probed) == 0)
            probe_return(self, probed);
        else if (!has_request)
            break;
    }
}

static void take_events(scheduler *self, loop *state)
{
    enum { RETURN, PROBE, EXCHANGE, ROWS_ADDED, TICKED, GAP_OVER, CASES };
    request *request = NULL;
    host_probe *probed = NULL;
    exchange *exchange = NULL;
    weft_case cases[CASES] = {[RETURN] = weft_case_recv(batch_is_full(self->changes) ? NULL : self->returns, &request),
                              [PROBE] = weft_case_recv(self->probe_returns, &probed),
                              [EXCHANGE] = weft_case_recv(self->channels.from_writer, &exchange),
                              [ROWS_ADDED] = weft_case_recv(self->channels.rows_added, NULL),
                              [TICKED] = weft_case_recv(weft_timer_chan(state->ticker), NULL),
                              [GAP_OVER] = weft_case_recv(weft_timer_chan(state->gap_timer), NULL)};
    int fired = weft_select(self->is_stopping ? NULL : self->work, cases, CASES);
    notice_stop(self);
    if (fired == RETURN)
        dispatch_return(self, request);
    else if (fired == PROBE)
        probe_return(self, probed);
    else if (fired == EXCHANGE)
        end_exchange(self, state, exchange);
    else if (fired == TICKED)
        tick(self);
    state->has_new_rows |= fired == ROWS_ADDED;
    state->is_due |= fired == TICKED;
    state->gap_is_over |= fired == GAP_OVER;
    take_returns(self);
    dispatch_ready(self);
}

static bool is_done(const scheduler *self, const loop *state)
{
    bool holds_nothing = !self->is_exchanging && !self->requests && !self->leases && !self->robots_wanted.count;
    return holds_nothing && batch_is_empty(self->changes) && (self->is_stopping || state->saw_the_end);
}

void scheduler_run(scheduler *self)
{
    loop state = {allocated(weft_ticker_new(TICK)), allocated(weft_timer_new(WEFT_FOREVER)), .is_due = true};
    self->last_tick = weft_now();
    while (!is_done(self, &state)) {
        bool is_pressing = (state.gap_is_over || !self->queued) && wants_exchange(self, &state);
        if (!self->is_exchanging && (state.is_due || is_pressing || batch_is_full(self->changes)))
            begin_exchange(self, &state);
        take_events(self, &state);
    }
    self->report.was_halted = self->is_stopping && !state.saw_the_end && !weft_ctx_err(self->stop->work);
    if (state.saw_the_end && self->is_shared)
        self->report.hosts_set_aside = self->lease_status.hosts_set_aside;

    weft_ctx_cancel(self->work, 0);
    notice_stop(self);
    for (host_probe *probe; self->probing && weft_chan_recv(NULL, self->probe_returns, &probe) == 0;)
        probe_return(self, probe);
    weft_timer_free(state.ticker);
    weft_timer_free(state.gap_timer);
    weft_chan_close(self->channels.to_writer);
}

scheduler_report scheduler_end(scheduler *self)
{
    scheduler_report report = self->report;
    hosts_free(self);
    network_free(self);
    cookies_free(self);
    header_command_free(self->command);
    weft_queue_free(self->queue);
    weft_queue_free(self->probes);
    weft_chan_free(self->returns);
    weft_chan_free(self->probe_returns);
    weft_ctx_free(self->work);
    weft_ctx_free(self->transfers);
    batch_free(self->changes);
    free(self->robots_wanted.items);
    free(self);
    return report;
}
