#include "report/conclusion.h"

#include "base/console.h"
#include "crawl/coverage.h"
#include "report/format.h"
#include "report/summary.h"

#include <stdlib.h>

static char *command_to(const finished_run *run, const char *name)
{
    char *db = store_location_shown(run->db);
    char *again = command_line_again(run->line, name, db);
    free(db);
    return again;
}

static void advise(const finished_run *run, const char *purpose, const char *name)
{
    char *again = command_to(run, name);
    say("%s: %s", purpose, again);
    free(again);
}

char *way_to_resume(const finished_run *run)
{
    strbuf lines = {0};
    if (run->temporary) {
        strbuf_add_string(&lines, "weft: the job is kept in ");
        strbuf_add_printable(&lines, run->db, SIZE_MAX);
        strbuf_add_string(&lines, "\n");
    }
    char *again = command_to(run, run->line->command & COMMANDS_THAT_START ? run->line->name : "work");
    strbuf_add_string(&lines, "weft: to resume, with more memory or a lower --concurrency: ");
    strbuf_add_printable(&lines, again, SIZE_MAX);
    strbuf_add_string(&lines, "\n");
    free(again);
    return lines.data;
}

static void summarise(const finished_run *run)
{
    const run_report *report = &run->report;
    const totals *rows = &report->totals;
    bool finished = !rows->by_outcome[OUTCOME_PENDING] && !store_pass_is_open(run->job) && !store_error(run->job);
    strbuf text = {0};
    strbuf_printf(&text, "%lld row%s: ", (long long)rows->rows, rows->rows == 1 ? "" : "s");
    describe_outcomes(&text, rows);
    if (finished && rows->rows == 0 && !settings_is_crawl(&run->line->settings))
        say("the list has no URLs");
    else if (finished && !run->before.by_outcome[OUTCOME_PENDING] && run->before.rows == rows->rows &&
             !report->produced)
        say("the job is already finished, so nothing was fetched; %s", text.data);
    else if (report->produced == rows->rows)
        say("%s, in %.1f s", text.data, (double)run->took / WEFT_SECOND);
    else
        say("%s; %lld in this run of %.1f s", text.data, (long long)report->produced, (double)run->took / WEFT_SECOND);
    strbuf_free(&text);
    print_causes(stderr, run->job);
    bool is_at_limit = settings_is_crawl(&run->line->settings) && !report->more_to_admit;
    int64_t left_out = is_at_limit ? store_count_unadmitted(run->job) : 0;
    if (left_out)
        say("--max-depth or --max-pages left out %lld URL%s; with a higher limit and the same --db the crawl goes on",
            (long long)left_out, left_out == 1 ? "" : "s");
}

static void mention_unprinted(const finished_run *run)
{
    const settings *chosen = &run->line->settings;
    const totals *rows = &run->report.totals;
    bool has_unprinted = rows->rows - rows->by_outcome[OUTCOME_PENDING] > run->report.produced;
    if (has_unprinted && !run->printed_earlier && !chosen->output && stream_style_for(chosen) == STREAM_JSON)
        advise(run, "only the new records were printed; to get them all", "export");
}

bool job_is_worth_keeping(const finished_run *run, int status)
{
    return status != EXIT_ALL_OK && (run->report.totals.rows > 0 || status != EXIT_FATAL);
}

static bool list_is_unread(const finished_run *run)
{
    return store_pass_is_open(run->job) || (store_error(run->job) && run->line->command == COMMAND_FETCH);
}

static bool has_work_left(const finished_run *run)
{
    return list_is_unread(run) || run->report.more_to_admit || run->report.totals.by_outcome[OUTCOME_PENDING] ||
           store_error(run->job);
}

static bool has_failures(const finished_run *run)
{
    const int64_t *rows = run->report.totals.by_outcome;
    return rows[OUTCOME_BROKEN] || rows[OUTCOME_UNVERIFIED];
}

static int exit_status(const finished_run *run)
{
    if (run->report.list_failed || run->report.was_refused)
        return EXIT_FATAL;
    if (has_work_left(run) || run->output_lost)
        return EXIT_WORK_LEFT;
    return has_failures(run) || run->report.totals.by_outcome[OUTCOME_INVALID] ? EXIT_SOME_NOT_OK : EXIT_ALL_OK;
}

static void advise_next_step(const finished_run *run)
{
    size_t set_aside = run->report.hosts_set_aside;
    if (set_aside)
        say("rows are pending for %zu host%s: resume once the cause is gone, or add --keep-going to try each once and "
            "record what it gets",
            set_aside, set_aside == 1 ? "" : "s");
    bool is_fetch = run->line->command == COMMAND_FETCH;
    if (list_is_unread(run) && !is_fetch)
        say("the list was never read to its end; run the same weft fetch command again to resume it");
    else if (has_work_left(run))
        advise(run, "to resume", list_is_unread(run) ? "fetch" : "work");
    else if (run->output_lost)
        advise(run, "to get the results", "export");
    else if (has_failures(run))
        advise(run, "to try the failures again", "retry");
    else if (run->temporary && is_fetch && run->report.totals.by_outcome[OUTCOME_INVALID])
        advise(run, "to add corrected rows", "fetch");
}

int conclude(const finished_run *run)
{
    summarise(run);
    mention_unprinted(run);
    int status = exit_status(run);
    if ((status == EXIT_ALL_OK || status == EXIT_SOME_NOT_OK) && !coverage_check(&run->line->settings, run->job))
        status = EXIT_SOME_NOT_OK;
    if (run->temporary && job_is_worth_keeping(run, status))
        say("the job is kept in %s", run->db);
    if (run->report.list_failed)
        say("a list was not read to its end; mend it or the options, and run the command again");
    else if (!run->report.was_refused)
        advise_next_step(run);
    return status;
}
