/* One fiber owns the store. It never stops receiving while a request is out, so nothing that sends to it can get
 * stuck; and it prints a record only after the commit that holds it. */
#include "job/pipeline.h"

#include "base/console.h"
#include "base/file.h"
#include "base/memory.h"
#include "job/lists.h"
#include "job/windows.h"
#include "report/format.h"
#include "report/progress.h"

#include <stdlib.h>
#include <unistd.h>

#define COMMIT_EVERY (80 * WEFT_MS)

enum { RESULTS_PER_TURN = 1024, MAX_UNPRINTED = 4 << 20 };

typedef struct {
    store *job;
    stopper *stop;
    fetcher sender;
    window_set *windows;
    list_reader reader;
    bool reading;
    weft_timer *ticker;
    bool commit_is_due;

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
    /* Fibers that are ready to run go first: more results make a cheaper turn, and a list must not starve them. */
    weft_yield();

    for (int i = 0; i < RESULTS_PER_TURN && run->unprinted.length < MAX_UNPRINTED; i++) {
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
    bool busy = !weft_ctx_err(run->stop->work) && !store_error(run->job) && windows_feed(run->windows);
    return busy || crawler_has_news(run->sender.crawler);
}

run_report pipeline_run(const settings *chosen, store *job, http_client *http, stopper *stop)
{
    pipeline run = {.job = job, .stop = stop, .reading = chosen->sources.count > 0, .style = stream_style_for(chosen)};
    run.report.totals = store_totals(job);
    run.ticker = allocated(weft_ticker_new(COMMIT_EVERY));
    fetcher_init(&run.sender, chosen, http, stop);
    run.sender.crawler = crawler_new(chosen, job);
    run.windows = windows_new(job, &run.sender, (record_sink){take_record, &run});
    progress_start(&run.bar, &run.report.totals);
    if (run.reading) {
        store_begin_pass(job);
        list_reader_start(&run.reader, stop->work, chosen);
    }

    for (bool busy = feed(&run); busy || run.reading || windows_out(run.windows); busy = feed(&run)) {
        take_events(&run, !busy);
        if (run.commit_is_due || run.unprinted.length >= MAX_UNPRINTED) {
            admit_links(&run);
            windows_widen(run.windows);
            commit(&run);
            progress_show(&run.bar, &run.report.totals, run.reading, run.sender.queue);
        }
    }

    windows_free(run.windows);
    commit(&run);
    console_status("");
    run.report.hosts_set_aside = run.sender.hosts_set_aside;
    fetcher_destroy(&run.sender);
    crawler_free(run.sender.crawler);
    weft_timer_free(run.ticker);
    strbuf_free(&run.unprinted);
    return run.report;
}
