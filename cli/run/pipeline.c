/* The writer, which starts the other stages. It alone uses the store, and it passes a record on only after the commit
 * that holds it. */
#include "run/pipeline.h"

#include "base/console.h"
#include "base/memory.h"
#include "crawl/anchor_check.h"
#include "report/stream.h"
#include "run/lists.h"
#include "run/printer.h"
#include "run/stack_watch.h"
#include "save/saved_body.h"
#include "schedule/scheduler.h"

#include <stdlib.h>

typedef struct {
    const settings *settings;
    store *store;
    stopper *stop;
    const http_client *http;
    crawler *crawler; /* or NULL */
    list_reader reader;
    bool is_reading, rows_were_dropped;

    stream_style style;
    strbuf records; /* of the commit that is under way */
    int64_t record_count;
    printer printer;
    progress bar;
    bool output_failed;
    run_report report;
} writer;

static bool take_record(void *arg, const record *row)
{
    writer *self = arg;
    self->record_count++;
    format_for_stream(&self->records, self->style, row);
    return true;
}

/* Saved files reach the disk before their results are committed, so that no result names a file that a power cut has
 * lost. */
static bool sync_files(writer *self)
{
    int err = saved_body_sync();
    if (err) {
        char *reason = formatted("cannot save a body: %s: %s", self->settings->save, weft_strerror(err));
        stop_because(self->stop, reason);
        free(reason);
    }
    return !err;
}

static receipt commit(writer *self, const batch *changes)
{
    receipt got = {0};
    if (sync_files(self))
        got = store_commit(self->store, changes, (record_sink){take_record, self});
    if (got.committed) {
        self->report.totals = store_totals(self->store);
        self->report.produced += self->record_count;
        printer_send(&self->printer, self->records,
                     (standing){self->report.totals, http_client_bytes_read(self->http), self->is_reading});
    } else {
        strbuf_free(&self->records);
    }
    self->records = (strbuf){0};
    self->record_count = 0;
    return got;
}

static void stop_if_store_failed(writer *self)
{
    if (store_error(self->store))
        stop_because(self->stop, store_error(self->store));
}

/* `rows` is NULL at the end of the lists. Once a stop has abandoned the transfers, there is no time for more rows. */
static void commit_rows(writer *self, batch *rows)
{
    if (!rows) {
        list_reader_join(&self->reader);
        self->is_reading = false;
        self->report.list_failed = self->reader.failed;
        rows = store_new_batch(self->store);
        (self->reader.complete && !self->rows_were_dropped ? batch_end_pass : batch_abandon_pass)(rows);
    } else if (weft_ctx_err(self->stop->transfers)) {
        self->rows_were_dropped = true;
        batch_free(rows);
        return;
    }
    commit(self, rows);
    batch_free(rows);
    stop_if_store_failed(self);
}

static void serve_exchange(writer *self, exchange *exchange)
{
    exchange->receipt = commit(self, exchange->changes);
    exchange_run(exchange, self->store);
    /* After the claims, since another worker commits a site together with its first page. */
    if (self->crawler && exchange->wants_leases && store_is_shared(self->store))
        crawler_load_sites(self->crawler, self->store);
    if (exchange->lease_status.finished)
        self->report.totals = store_totals(self->store);
    exchange->is_reading = self->is_reading;
    stop_if_store_failed(self);
}

/* Serves the scheduler and the list reader until the scheduler ends. When both are waiting they alternate, so that
 * neither starves. */
static void serve(writer *self, scheduler_channels channels)
{
    enum { EXCHANGE, ROWS, CASES };
    for (int last = ROWS;;) {
        exchange *exchange = NULL;
        batch *rows = NULL;
        weft_case cases[CASES] = {[EXCHANGE] = weft_case_recv(channels.to_writer, &exchange),
                                  [ROWS] = weft_case_recv(self->is_reading ? self->reader.batches : NULL, &rows)};
        int other = last == ROWS ? EXCHANGE : ROWS;
        last = weft_try_select(&cases[other], 1) == 0 ? other : weft_select(NULL, cases, CASES);
        if (last == ROWS) {
            commit_rows(self, rows);
            weft_chan_try_send(channels.rows_added, NULL);
        } else if (exchange) {
            serve_exchange(self, exchange);
            weft_chan_send(NULL, channels.from_writer, &exchange);
            stack_watch_check();
        } else {
            return;
        }
    }
}

static int schedule(weft_ctx *ctx, void *scheduler)
{
    (void)ctx;
    scheduler_run(scheduler);
    return 0;
}

static void halt(void *scheduler)
{
    scheduler_halt(scheduler);
}

static bool commit_verdicts(void *self, const batch *changes)
{
    return commit(self, changes).committed;
}

/* A term lasts for the whole run, unless the job is shared and this worker's leases lapse. Returns whether they did. */
static bool run_term(writer *self, http_client *http)
{
    scheduler_channels channels = {allocated(weft_chan_new(sizeof(exchange *), 1)),
                                   allocated(weft_chan_new(sizeof(exchange *), 1)), allocated(weft_chan_new(0, 1))};
    scheduler *scheduler = scheduler_new(self->settings, self->store, http, self->crawler, self->stop, channels);
    printer_start(&self->printer, self->stop, scheduler_queue(scheduler), &self->bar, &self->output_failed);
    store_join(self->store, (worker_options){self->settings->lease, http_client_capacity(http).hops, halt, scheduler});
    weft_group *running = allocated(weft_group_new(NULL, 0));
    allocated(weft_group_go(running, schedule, scheduler) == 0 ? running : NULL);
    serve(self, channels);
    weft_group_free(running);

    for (batch *rows = NULL; self->is_reading && weft_ctx_err(self->stop->work); rows = NULL) {
        weft_chan_recv(NULL, self->reader.batches, &rows);
        commit_rows(self, rows);
    }
    store_leave(self->store);
    self->report.anchors_left =
        self->crawler && !anchor_check(self->stop->work, self->settings, self->store, commit_verdicts, self);
    stop_if_store_failed(self);
    printer_end(&self->printer);
    scheduler_report report = scheduler_end(scheduler);
    self->report.hosts_set_aside = report.hosts_set_aside;
    self->report.proxy_failed = report.proxy_failed;
    self->report.more_to_admit = report.more_to_admit;
    weft_chan_free(channels.to_writer);
    weft_chan_free(channels.from_writer);
    weft_chan_free(channels.rows_added);
    return report.was_halted || self->is_reading;
}

/* These changes give no row a result, so there is nothing to print. */
static void begin(writer *self)
{
    batch *changes = store_new_batch(self->store);
    if (self->is_reading)
        batch_begin_pass(changes);
    if (self->crawler) {
        crawler_load_sites(self->crawler, self->store);
        crawler_add_starts(self->crawler, changes);
    }
    if (self->crawler && store_pass_is_open(self->store))
        batch_end_pass(changes);
    store_commit(self->store, changes, (record_sink){0});
    batch_free(changes);
    stop_if_store_failed(self);
}

run_report pipeline_run(const settings *settings, store *store, http_client *http, stopper *stop)
{
    writer self = {
        settings, store, stop, http, .is_reading = settings->sources.count > 0, .style = stream_style_for(settings)};
    self.report.totals = store_totals(store);
    progress_start(&self.bar, &self.report.totals, self.style == STREAM_JSON);
    self.crawler = crawler_new(settings, stop);
    begin(&self);
    if (self.is_reading)
        list_reader_start(&self.reader, stop->work, settings, store);
    while (run_term(&self, http))
        say("this worker's leases ran out before they could be renewed; it stopped sending, and will join again");
    sync_files(&self);
    self.report.was_refused = self.crawler && crawler_has_refused(self.crawler);
    crawler_free(self.crawler);
    return self.report;
}
