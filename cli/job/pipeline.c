/* One fiber owns the store. It never stops receiving while a request is out, so nothing that sends to it can get
 * stuck; and it prints a record only after the commit that holds it. */
#include "job/pipeline.h"

#include "base/console.h"
#include "base/file.h"
#include "base/memory.h"
#include "job/handover.h"
#include "job/lists.h"
#include "job/windows.h"
#include "report/format.h"
#include "report/progress.h"
#include "store/sharing.h"

#include <stdlib.h>
#include <unistd.h>

#define COMMIT_EVERY (80 * WEFT_MS)

#define LEAST_SHARE 1e-9 /* since a rate of 0 is no limit */

enum { GATHER_ROUNDS = 16, RESULTS_PER_TURN = 1024, MAX_UNPRINTED = 4 << 20 };

typedef struct {
    store *job;
    stopper *stop;
    fetcher sender;
    window_set *windows;
    list_reader reader;
    bool reading;
    weft_timer *ticker;
    bool commit_is_due;
    outlook others; /* in a shared job, as of the latest commit */

    stream_style style;
    strbuf unprinted;
    int64_t uncommitted;
    progress bar;
    run_report report;
} pipeline;

static bool take_record(void *arg, const record *row)
{
    pipeline *run = arg;
    run->uncommitted++;
    format_for_stream(&run->unprinted, run->style, row);
    return true;
}

static void print_records(pipeline *run)
{
    if (run->unprinted.length == 0)
        return;
    console_status("");
    int err = write_lines(run->stop->output, STDOUT_FILENO, run->unprinted.data, run->unprinted.length);
    if (!err)
        return;
    char *reason = formatted("cannot write to standard output: %s",
                             err == WEFT_ECANCELED ? "nothing is reading it" : weft_strerror(err));
    stop_because(run->stop, reason);
    free(reason);
    run->style = STREAM_NOTHING;
}

static void announce(void *windows, int64_t host_id)
{
    windows_announce(windows, host_id);
}

static void admit_links(pipeline *run)
{
    crawler_admit(run->sender.crawler, (record_sink){take_record, run}, announce, run->windows);
}

static void commit(pipeline *run)
{
    if (store_commit(run->job)) {
        run->report.totals = store_totals(run->job);
        run->report.produced += run->uncommitted;
        print_records(run);
    } else {
        stop_because(run->stop, store_error(run->job));
    }
    run->uncommitted = 0;
    run->commit_is_due = false;
    strbuf_resize(&run->unprinted, 0);
}

static bool batch_is_full(const pipeline *run)
{
    return run->unprinted.length >= MAX_UNPRINTED || store_batch_is_full(run->job);
}

/* `batch` is NULL at the end of the lists. */
static void take_rows(pipeline *run, row_batch *batch)
{
    if (batch) {
        list_reader_store(&run->reader, batch, run->job, (record_sink){take_record, run}, announce, run->windows);
        return;
    }
    list_reader_join(&run->reader);
    run->reading = false;
    run->report.list_failed = run->reader.failed;
    if (run->reader.complete)
        store_end_pass(run->job);
    else if (run->sender.shared)
        store_abandon_pass(run->job);
}

/* Fibers that are ready to run go first, a few times over: more results make a cheaper turn, and a list must not starve
 * them. Yielding takes no time when none is ready. */
static void gather_results(const pipeline *run)
{
    const weft_chan *returns = run->sender.returns;
    int rounds = 0;
    do
        weft_yield();
    while (++rounds < GATHER_ROUNDS && weft_chan_len(returns) < weft_chan_cap(returns) / 8 &&
           !weft_chan_len(weft_timer_chan(run->ticker)));
}

/* Waits for one event if `idle`, and then takes what is ready: results first, and a little of the lists. */
static void take_events(pipeline *run, bool idle)
{
    enum { RESULT, ROWS, TICK, CASES };
    request *back = NULL;
    row_batch *batch = NULL;
    weft_case cases[CASES] = {[RESULT] = weft_case_recv(run->sender.returns, &back),
                              [ROWS] = weft_case_recv(run->reading ? run->reader.batches : NULL, &batch),
                              [TICK] = weft_case_recv(weft_timer_chan(run->ticker), NULL)};
    int fired = idle ? weft_select(NULL, cases, CASES) : WEFT_EAGAIN;
    if (fired == RESULT)
        windows_receive(run->windows, back);
    gather_results(run);

    for (int i = 0; i < RESULTS_PER_TURN && !batch_is_full(run); i++) {
        if (weft_chan_try_recv(run->sender.returns, &back) != 0)
            break;
        windows_receive(run->windows, back);
    }
    if (fired == ROWS || (run->reading && weft_chan_try_recv(run->reader.batches, &batch) != WEFT_EAGAIN))
        take_rows(run, batch);
    if (fired == TICK || weft_chan_try_recv(weft_timer_chan(run->ticker), NULL) == 0)
        run->commit_is_due = true;
}

static bool feed(pipeline *run)
{
    admit_links(run);
    bool busy = !weft_ctx_err(run->sender.work) && !store_error(run->job) && windows_feed(run->windows);
    return busy || crawler_has_news(run->sender.crawler);
}

static void halt(void *sender)
{
    fetcher_halt(sender);
}

/* A term lasts for the whole run, unless the job is shared and this worker's leases lapse. */
static void begin_term(pipeline *run, const settings *chosen, http_client *http, crawler *crawl)
{
    fetcher_init(&run->sender, chosen, http, run->stop);
    run->sender.crawler = crawl;
    run->windows = windows_new(run->job, &run->sender, (record_sink){take_record, run});
    if (!store_is_shared(run->job))
        return;
    run->sender.shared = run->job;
    run->others = (outlook){0};
    run->commit_is_due = true;
    store_join(run->job, (worker_terms){chosen->lease, http_client_concurrency(http), halt, &run->sender});
}

static void end_term(pipeline *run)
{
    if (run->sender.shared)
        handover_prepare(run->windows);
    windows_free(run->windows);
    commit(run);
    if (run->sender.shared)
        store_leave(run->job);
    run->report.hosts_set_aside = run->others.finished ? run->others.hosts_set_aside : run->sender.hosts_set_aside;
    fetcher_destroy(&run->sender);
}

static bool term_has_lapsed(const pipeline *run)
{
    return weft_ctx_err(run->sender.work) && !weft_ctx_err(run->stop->work) && !run->others.finished;
}

static void commit_and_look(pipeline *run)
{
    size_t hosts_wanted = handover_prepare(run->windows);
    commit(run);
    if (weft_ctx_err(run->sender.work))
        return;
    double rate = run->sender.settings->rate;
    run->others = store_look(run->job, hosts_wanted, rate ? run->others.rate_share : NO_RATE, announce, run->windows);
    weft_queue_set_rate(run->sender.queue, rate * (run->others.rate_share + LEAST_SHARE));
    handover_shed(run->windows, run->others.surplus);
    /* A tick that came meanwhile would leave a distant database no time between commits. */
    weft_chan_try_recv(weft_timer_chan(run->ticker), NULL);
}

static void take_turn(pipeline *run, bool idle)
{
    bool had_requests = windows_out(run->windows) > 0;
    if (!run->commit_is_due)
        take_events(run, idle);
    /* A shared job yields new work only through a commit. */
    bool has_run_dry = run->sender.shared && had_requests && !windows_out(run->windows);
    if (!run->commit_is_due && !has_run_dry && !batch_is_full(run))
        return;
    admit_links(run);
    windows_reach_past_refusals(run->windows);
    if (run->sender.shared) {
        commit_and_look(run);
    } else {
        windows_widen(run->windows);
        commit(run);
    }
    progress_show(&run->bar, &run->report.totals, run->reading, run->sender.queue);
}

static bool expects_more(const pipeline *run)
{
    if (windows_out(run->windows))
        return true;
    if (term_has_lapsed(run))
        return false;
    return run->reading || (run->sender.shared && !run->others.finished && !weft_ctx_err(run->stop->work));
}

run_report pipeline_run(const settings *chosen, store *job, http_client *http, stopper *stop)
{
    pipeline run = {.job = job, .stop = stop, .reading = chosen->sources.count > 0, .style = stream_style_for(chosen)};
    run.report.totals = store_totals(job);
    run.ticker = allocated(weft_ticker_new(COMMIT_EVERY));
    crawler *crawl = crawler_new(chosen, job);
    progress_start(&run.bar, &run.report.totals);
    if (run.reading) {
        store_begin_pass(job);
        list_reader_start(&run.reader, stop->work, chosen);
    }

    for (bool goes_on = true; goes_on;) {
        begin_term(&run, chosen, http, crawl);
        for (bool busy = feed(&run); busy || expects_more(&run); busy = feed(&run))
            take_turn(&run, !busy);
        goes_on = term_has_lapsed(&run);
        if (goes_on)
            say("this worker's leases ran out before they could be renewed; it stopped sending, and will join again");
        end_term(&run);
    }

    console_status("");
    crawler_free(crawl);
    weft_timer_free(run.ticker);
    strbuf_free(&run.unprinted);
    return run.report;
}
