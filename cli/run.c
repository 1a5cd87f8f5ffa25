/* The commands that fetch: opening the job, running the pipeline, and telling the user where things stand. */
#include "commands.h"

#include "base/console.h"
#include "base/memory.h"
#include "job/lists.h"
#include "job/pipeline.h"
#include "preflight.h"
#include "report/export.h"
#include "report/summary.h"
#include "store/crawl.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    command_line *line;
    store *job;
    char *db;
    bool temporary, worth_keeping;
    stopper stop;
} session;

static char *make_temporary_file(void)
{
    const char *directory = getenv("TMPDIR");
    directory = directory && *directory ? directory : "/tmp";
    char *path = formatted("%s/weft-XXXXXX.db", directory);
    int fd = mkstemps(path, (int)strlen(".db"));
    if (fd >= 0) {
        close(fd);
        return path;
    }
    say("cannot make a temporary job in %s: %s; name a file with --db", directory, strerror(errno));
    free(path);
    return NULL;
}

static bool prepare_job(session *run)
{
    command_line *line = run->line;
    if (line->command == COMMAND_RETRY)
        store_retry(run->job);
    bool fits = store_error(run->job) || (line->command & COMMANDS_THAT_START ? command_line_save(line, run->job)
                                                                              : command_line_restore(line, run->job));
    if (store_error(run->job))
        say("%s", store_error(run->job));
    return fits && !store_error(run->job);
}

static void advise(const session *run, const char *purpose, const char *name)
{
    char *db = store_location_shown(run->db);
    char *again = command_line_again(run->line, name, db);
    say("%s: %s", purpose, again);
    free(again);
    free(db);
}

static void summarise(const session *run, const totals *before, const run_report *report, weft_duration took)
{
    const totals *rows = &report->totals;
    bool finished = !rows->by_outcome[OUTCOME_PENDING] && !store_pass_is_open(run->job) && !store_error(run->job);
    strbuf text = {0};
    strbuf_printf(&text, "%lld row%s: ", (long long)rows->rows, rows->rows == 1 ? "" : "s");
    describe_outcomes(&text, rows);
    if (finished && rows->rows == 0 && !settings_is_crawl(&run->line->settings))
        say("the list has no URLs");
    else if (finished && !before->by_outcome[OUTCOME_PENDING] && before->rows == rows->rows)
        say("the job is already finished, so nothing was fetched; %s", text.data);
    else if (report->produced == rows->rows)
        say("%s, in %.1f s", text.data, (double)took / WEFT_SECOND);
    else
        say("%s; %lld in this run of %.1f s", text.data, (long long)report->produced, (double)took / WEFT_SECOND);
    strbuf_free(&text);
    print_causes(stderr, run->job);
    int64_t left_out = settings_is_crawl(&run->line->settings) ? store_count_unadmitted(run->job) : 0;
    if (left_out)
        say("--max-depth or --max-pages left out %lld URL%s; with a higher limit and the same --db the crawl goes on",
            (long long)left_out, left_out == 1 ? "" : "s");
}

static int conclude(session *run, const run_report *report, bool exported)
{
    const int64_t *rows = report->totals.by_outcome;
    bool unread = store_pass_is_open(run->job) || (store_error(run->job) && run->line->command == COMMAND_FETCH);
    bool work_left = unread || rows[OUTCOME_PENDING] || store_error(run->job);
    bool output_lost = !exported || run->stop.faulted;
    bool failures = rows[OUTCOME_BROKEN] || rows[OUTCOME_UNVERIFIED];
    bool all_ok = !work_left && !output_lost && !failures && !rows[OUTCOME_INVALID];
    run->worth_keeping = !all_ok && (report->totals.rows > 0 || !report->list_failed);

    if (run->temporary && run->worth_keeping)
        say("the job is kept in %s", run->db);
    if (report->list_failed) {
        say("a list could not be read to its end; mend it, and run the command again");
        return EXIT_FATAL;
    }
    if (report->hosts_set_aside)
        say("rows are pending for %zu host%s: renew the credential or wait for the quota, or add --keep-going to "
            "record them as unverified",
            report->hosts_set_aside, report->hosts_set_aside == 1 ? "" : "s");
    if (unread && run->line->command != COMMAND_FETCH)
        say("the list was never read to its end; run the same weft fetch command again to resume it");
    else if (work_left)
        advise(run, "to resume", unread ? "fetch" : "work");
    else if (output_lost)
        advise(run, "to get the results", "export");
    else if (failures)
        advise(run, "to try the failures again", "retry");
    else if (run->temporary && !all_ok && run->line->command == COMMAND_FETCH)
        advise(run, "to add corrected rows", "fetch");

    if (work_left || output_lost)
        return EXIT_WORK_LEFT;
    return all_ok ? EXIT_ALL_OK : EXIT_SOME_NOT_OK;
}

static int work_on(session *run)
{
    const settings *chosen = &run->line->settings;
    http_client *http = prepare_job(run) ? http_client_new(chosen) : NULL;
    if (!http)
        return EXIT_FATAL;
    totals before = store_totals(run->job);
    weft_time started = weft_now();
    run_report report = pipeline_run(chosen, run->job, http, &run->stop);
    weft_duration took = weft_now() - started;
    http_client_free(http);
    bool exported = !(chosen->output || export_takes_stdout(chosen)) || export_job(run->stop.output, run->job, chosen);
    summarise(run, &before, &report, took);
    return conclude(run, &report, exported);
}

static bool choose_sources(settings *chosen)
{
    if (chosen->sources.count == 0 && isatty(STDIN_FILENO)) {
        say("name a list or some URLs; see weft fetch --help");
        return false;
    }
    if (chosen->sources.count == 0)
        text_list_add(&chosen->sources, "-");
    return true;
}

static int run_checked(command_line *line)
{
    const settings *chosen = &line->settings;
    if (chosen->dry_run)
        return lists_describe(chosen);
    if (!lists_check(chosen) || !export_check(chosen))
        return EXIT_FATAL;

    session run = {.line = line, .temporary = !chosen->db};
    stopper_init(&run.stop);
    run.db = run.temporary ? make_temporary_file() : copy_of(chosen->db);
    int status = EXIT_FATAL;
    if (run.db) {
        store_mode mode = line->command & COMMANDS_THAT_START ? STORE_CREATE : STORE_WRITE;
        run.job = store_open(run.stop.output, run.db, chosen->job, run.temporary ? STORE_SCRATCH : mode);
        status = work_on(&run);
        store_close(run.job, run.temporary && !run.worth_keeping);
    }
    stopper_destroy(&run.stop);
    free(run.db);
    return status;
}

int run_job(command_line *line)
{
    settings *chosen = &line->settings;
    if (line->command == COMMAND_FETCH && !choose_sources(chosen))
        return EXIT_FATAL;
    int status = preflight_begin(chosen) ? run_checked(line) : EXIT_FATAL;
    preflight_end(chosen);
    return status;
}
