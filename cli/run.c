/* The commands that fetch: opening the job, running the pipeline, and telling the user where things stand. */
#include "commands.h"

#include "base/console.h"
#include "base/memory.h"
#include "crawl/anchor_check.h"
#include "crawl/widening.h"
#include "http/paging.h"
#include "http/saved_body.h"
#include "preflight.h"
#include "refresh.h"
#include "report/conclusion.h"
#include "report/destination.h"
#include "report/export.h"
#include "report/format.h"
#include "retry.h"
#include "run/diagnostics.h"
#include "run/lists.h"
#include "run/pipeline.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    command_line *line;
    store *job;
    char *db;
    bool temporary, worth_keeping;
    bool wants_whole_job; /* on standard output, with the records of earlier runs */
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

static bool may_send(const command_line *line, store *job)
{
    /* Another process can add work to a shared job at any moment. */
    return line->command & (COMMANDS_THAT_START | COMMAND_REFRESH) || store_is_shared(job) ||
           line->settings.check_anchors || store_totals(job).by_outcome[OUTCOME_PENDING] ||
           (line->command == COMMAND_RETRY && retry_count(line, job));
}

/* --save may be one of the job's stored options, so this cannot be told from the command line. */
static bool has_files_to_check(const settings *chosen)
{
    const char *option = chosen->input.file_name ? "--name" : chosen->input.checksum ? "--checksum" : NULL;
    option = !option && chosen->expected_types ? "--expect-type" : option;
    if (option && !chosen->save)
        say("%s is about saved files, so it needs --save", option);
    return !option || chosen->save;
}

/* Returns NULL after saying what is wrong. The job changes only once every check has passed. */
static http_client *prepare_job(command_line *line, store *job, weft_ctx *ctx)
{
    settings *chosen = &line->settings;
    bool fits = !store_error(job) && destination_check_job(chosen, job) && command_line_inherit(line, job) &&
                has_files_to_check(chosen) && (line->command != COMMAND_REFRESH || refresh_is_possible(chosen)) &&
                (!may_send(line, job) || (command_line_has_secrets(line) && preflight_job(ctx, chosen, job)));
    http_client *http = fits && !store_error(job) ? http_client_new(chosen) : NULL;
    bool resumes_crawl = http && line->command == COMMAND_CRAWL && store_totals(job).rows > 0;
    if (resumes_crawl && chosen->sitemaps && !job_has_option(job, "sitemaps"))
        widening_seek_sitemaps(chosen, job);
    if (resumes_crawl)
        widening_reopen(chosen, job);
    if (http && line->command & COMMANDS_THAT_START && !(resumes_crawl && weft_ctx_err(ctx)))
        command_line_save(line, job);
    if (http && line->command == COMMAND_RETRY)
        retry_reopen(ctx, line, job);
    if (http)
        anchor_check_reopen_unread(ctx, chosen, job);
    if (http && line->command == COMMAND_REFRESH)
        store_refresh(job);
    bool is_cut_short = (line->command & (COMMAND_RETRY | COMMAND_REFRESH) || resumes_crawl) && weft_ctx_err(ctx);
    if (!store_error(job) && !is_cut_short)
        return http;
    say("%s", store_error(job) ? store_error(job) : "stopped before anything was sent; run the same command again");
    if (http)
        http_client_free(http);
    return NULL;
}

static bool finish_output(session *run, const finished_run *ended, int64_t printed_earlier)
{
    const settings *chosen = &run->line->settings;
    const totals *rows = &ended->report.totals;
    /* Other workers print their own results, and a corrected list takes rows away. */
    bool is_stale = ended->printed_earlier && !weft_ctx_err(run->stop.work) &&
                    printed_earlier + ended->report.produced != rows->rows - rows->by_outcome[OUTCOME_PENDING];
    bool written = !is_stale || reprint_results(run->stop.output, run->job);
    if (chosen->output || export_takes_stdout(chosen))
        written &= export_job(run->stop.output, run->job, chosen);
    if (stream_style_for(chosen) == STREAM_LINKS_AT_END && !store_error(run->job))
        written &= print_broken_links(run->stop.output, run->job);
    return written && (!run->temporary || sync_standard_output());
}

static int fetch_and_report(session *run, http_client *http)
{
    const settings *chosen = &run->line->settings;
    finished_run ended = {.line = run->line, .job = run->job, .db = run->db, .temporary = run->temporary};
    ended.refreshes = run->line->command == COMMAND_REFRESH || refresh_is_under_way(run->job);
    char *advice = way_to_resume(&ended);
    memory_set_way_to_resume(advice);

    ended.before = store_totals(run->job);
    ended.printed_earlier = run->wants_whole_job && ended.before.rows > 0 && stream_style_for(chosen) == STREAM_JSON;
    int64_t printed_earlier = 0;
    if (ended.printed_earlier && !print_results(run->stop.output, run->job, &printed_earlier))
        stop_because(&run->stop, "the earlier records could not be printed");

    weft_time started = weft_now();
    ended.report = pipeline_run(chosen, run->job, http, &run->stop);
    ended.took = weft_now() - started;
    http_client_free(http);
    int err = saved_body_sync();
    if (err)
        say("cannot save files in %s: %s", chosen->save, weft_strerror(err));
    ended.output_lost = !finish_output(run, &ended, printed_earlier) || run->stop.faulted || err;
    paging_check(chosen);
    int status = conclude(&ended);
    run->worth_keeping = job_is_worth_keeping(&ended, status);

    memory_set_way_to_resume(NULL);
    free(advice);
    return status;
}

/* Whether standard output is an empty file, as after the shell's ">". That has erased the records of earlier runs, so
 * they are printed again. */
static bool output_is_fresh_file(void)
{
    struct stat status;
    return fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0 &&
           !(fcntl(STDOUT_FILENO, F_GETFL) & O_APPEND);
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
    if (!lists_check(chosen) || !destination_check(chosen))
        return EXIT_FATAL;

    session run = {.line = line, .temporary = !chosen->db};
    run.wants_whole_job = line->command & COMMANDS_THAT_START && output_is_fresh_file();
    stopper_init(&run.stop);
    run.db = run.temporary ? make_temporary_file() : copy_of(chosen->db);
    int status = EXIT_FATAL;
    if (run.db) {
        store_mode mode = line->command & COMMANDS_THAT_START ? STORE_CREATE : STORE_WRITE;
        run.job = store_open(run.stop.output, run.db, chosen->job, run.temporary ? STORE_SCRATCH : mode);
        http_client *http = prepare_job(line, run.job, run.stop.work);
        if (http)
            status = fetch_and_report(&run, http);
        else if (weft_ctx_err(run.stop.work))
            status = EXIT_WORK_LEFT;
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
    diagnostics live = {0};
    bool is_ready = preflight_begin(chosen) && diagnostics_start(&live, chosen->diagnostics);
    int status = is_ready ? run_checked(line) : EXIT_FATAL;
    diagnostics_stop(&live);
    preflight_end(chosen);
    return status;
}
