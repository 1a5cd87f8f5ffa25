#include "run/conclusion.h"

#include "base/console.h"
#include "base/exit_status.h"
#include "base/printable.h"
#include "crawl/anchor_check.h"
#include "crawl/coverage.h"
#include "crawl/widening.h"
#include "report/output.h"
#include "report/stream.h"
#include "report/summary.h"
#include "run/refresh.h"
#include "run/retry.h"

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

static const char *way_on(const finished_run *run)
{
    return run->refreshes ? "refresh" : "work";
}

char *way_to_resume(const finished_run *run)
{
    strbuf lines = {0};
    if (run->temporary) {
        strbuf_add_string(&lines, "weft: the job is kept in ");
        strbuf_add_printable(&lines, run->db, SIZE_MAX);
        strbuf_add_string(&lines, "\n");
    }
    char *again = command_to(run, run->line->command & COMMANDS_THAT_START ? run->line->name : way_on(run));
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
    bool finished = !rows->by_outcome[OUTCOME_PENDING] && !store_pass_is_open(run->store) && !store_error(run->store);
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
    print_causes(stderr, run->store);
    bool is_at_limit = settings_is_crawl(&run->line->settings) && !report->more_to_admit;
    int64_t left_out = is_at_limit ? store_count_unadmitted(run->store) : 0;
    if (left_out)
        say("--max-depth or --max-pages left out %lld URL%s; with a higher limit and the same --db the crawl goes on",
            (long long)left_out, left_out == 1 ? "" : "s");
}

/* Of the run's options this keeps only --job, since an -o would give the report again. */
static void advise_printing(const finished_run *run)
{
    command_line line = *run->line;
    option_value *job = (option_value *)option_list_find(&line.typed, option_named("job"));
    line.typed = (option_list){.items = job, .count = job != NULL};
    finished_run plain = *run;
    plain.line = &line;
    advise(&plain, "only the new records were printed; to get them all", "export");
}

static void mention_unprinted(const finished_run *run)
{
    const settings *settings = &run->line->settings;
    const totals *rows = &run->report.totals;
    bool has_unprinted = rows->rows - rows->by_outcome[OUTCOME_PENDING] > run->report.produced;
    if (has_unprinted && !run->printed_earlier && (!settings->output || output_is_report(settings)) &&
        stream_style_for(settings) == STREAM_JSON)
        advise_printing(run);
}

bool job_is_worth_keeping(const finished_run *run, int status)
{
    return status != EXIT_ALL_OK && (run->report.totals.rows > 0 || status != EXIT_FATAL);
}

static bool list_is_unread(const finished_run *run)
{
    return store_pass_is_open(run->store) || (store_error(run->store) && run->line->command == COMMAND_FETCH);
}

static bool has_work_left(const finished_run *run)
{
    return list_is_unread(run) || run->report.more_to_admit || run->report.anchors_left ||
           run->report.totals.by_outcome[OUTCOME_PENDING] || store_error(run->store);
}

static bool has_failures(const finished_run *run)
{
    const int64_t *rows = run->report.totals.by_outcome;
    return rows[OUTCOME_BROKEN] || rows[OUTCOME_UNVERIFIED];
}

/* The ok rows without the file or the body that is asked for, or -1 if that is not known. There are none if only this
 * run has worked on the job. While work is left they are not counted. */
static int64_t count_lacking(const finished_run *run)
{
    bool had_help = run->before.by_outcome[OUTCOME_OK] || store_is_shared(run->store);
    return had_help && !has_work_left(run) ? retry_count_lacking(run->line, run->store) : 0;
}

static int exit_status(const finished_run *run, int64_t lacking)
{
    if (run->report.list_failed || run->report.was_refused)
        return EXIT_FATAL;
    if (has_work_left(run) || run->output_lost || lacking < 0)
        return EXIT_WORK_LEFT;
    bool falls_short = has_failures(run) || run->report.totals.by_outcome[OUTCOME_INVALID] || lacking;
    return falls_short ? EXIT_SOME_NOT_OK : EXIT_ALL_OK;
}

static void advise_retry(const finished_run *run, int64_t lacking)
{
    const settings *settings = &run->line->settings;
    if (lacking)
        say("%lld ok row%s fetched earlier, without %s%s%s%s%s", (long long)lacking, lacking == 1 ? " was" : "s were",
            settings->save ? "--save" : "", settings->save && settings->keep_body ? " or " : "",
            settings->keep_body ? "--body" : "", settings->expected_types ? " or this --expect-type" : "",
            settings->save && !store_is_shared(run->store) ? ", or the saved file is gone" : "");
    const int64_t *rows = run->report.totals.by_outcome;
    int64_t risky = retry_takes_risk(run->line) ? 0 : retry_count_risky(run->line, run->store);
    if (risky < rows[OUTCOME_BROKEN] + rows[OUTCOME_UNVERIFIED] + lacking) {
        const char *purpose = has_failures(run) ? "to fetch them, and try the failures again" : "to fetch them";
        advise(run, lacking ? purpose : "to try the failures again", "retry");
    }
    if (risky <= 0)
        return;
    char *again = command_to(run, "retry");
    say("the %s of %lld row%s may have taken effect, so weft retry leaves %s; if twice does no harm: %s --retry-post",
        settings_method(settings), (long long)risky, risky == 1 ? "" : "s",
        risky == 1 ? "it as it is" : "them as they are", again);
    free(again);
}

static void advise_next_step(const finished_run *run, int64_t lacking)
{
    size_t set_aside = run->report.hosts_set_aside;
    if (run->report.proxy_failed)
        say("rows are pending because of the proxy: resume once it works, or with another --proxy");
    else if (set_aside)
        say("rows are pending for %zu host%s: resume once the cause is gone, or add --keep-going to try each once and "
            "record what it gets",
            set_aside, set_aside == 1 ? "" : "s");
    bool is_fetch = run->line->command == COMMAND_FETCH;
    if (list_is_unread(run) && !is_fetch)
        say("the list was never read to its end; run the same weft fetch command again to resume it");
    else if (has_work_left(run) || lacking < 0)
        advise(run, "to resume", list_is_unread(run) ? "fetch" : way_on(run));
    else if (run->output_lost)
        advise(run, "to get the results", "export");
    else if (has_failures(run) || lacking)
        advise_retry(run, lacking);
    else if (run->temporary && is_fetch && run->report.totals.by_outcome[OUTCOME_INVALID])
        advise(run, "to add corrected rows", "fetch");
}

int conclude(const finished_run *run)
{
    summarise(run);
    mention_unprinted(run);
    int64_t lacking = count_lacking(run);
    int status = exit_status(run, lacking);
    bool is_finished = status == EXIT_ALL_OK || status == EXIT_SOME_NOT_OK;
    if (run->refreshes && !refresh_summarise(run->store) && is_finished)
        status = EXIT_SOME_NOT_OK;
    if (is_finished && !coverage_check(&run->line->settings, run->store))
        status = EXIT_SOME_NOT_OK;
    if (is_finished && settings_is_crawl(&run->line->settings))
        widening_suggest(&run->line->settings, run->store);
    bool resumes_crawl = run->line->command == COMMAND_CRAWL && run->before.rows > 0;
    if (is_finished && resumes_crawl && !widening_check(&run->line->settings, run->store))
        status = EXIT_SOME_NOT_OK;
    if (is_finished && !anchor_check_is_complete(&run->line->settings, run->store))
        status = EXIT_SOME_NOT_OK;
    if (run->temporary && job_is_worth_keeping(run, status))
        say("the job is kept in %s", run->db);
    if (run->report.list_failed)
        say("a list was not read to its end; mend it or the options, and run the command again");
    else if (!run->report.was_refused)
        advise_next_step(run, lacking);
    return status;
}
