/* The commands that fetch: opening the job, running the pipeline, and telling the user where things stand. */
#include "commands.h"

#include "base/console.h"
#include "base/exit_status.h"
#include "base/memory.h"
#include "crawl/anchor_check.h"
#include "crawl/widening.h"
#include "options/stored.h"
#include "paging/paging.h"
#include "report/destination.h"
#include "report/export.h"
#include "report/output.h"
#include "report/stream.h"
#include "run/conclusion.h"
#include "run/diagnostics.h"
#include "run/lists.h"
#include "run/pipeline.h"
#include "run/preflight.h"
#include "run/refresh.h"
#include "run/retry.h"
#include "save/saved_body.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    command_line *line;
    store *store;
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

static bool may_send(const command_line *line, store *store)
{
    /* Another process can add work to a shared job at any moment. */
    return line->command & (COMMANDS_THAT_START | COMMAND_REFRESH) || store_is_shared(store) ||
           line->settings.check_anchors || store_totals(store).by_outcome[OUTCOME_PENDING] ||
           (line->command == COMMAND_RETRY && retry_count(line, store));
}

/* --save may be one of the job's stored options, so this cannot be told from the command line. */
static bool has_files_to_check(const settings *settings)
{
    const char *option = settings->input.file_name ? "--name" : settings->input.checksum ? "--checksum" : NULL;
    option = !option && settings->expected_types ? "--expect-type" : option;
    if (option && !settings->save)
        say("%s is about saved files, so it needs --save", option);
    return !option || settings->save;
}

/* Returns NULL after saying what is wrong. The job changes only once every check has passed. */
static http_client *prepare_job(command_line *line, store *store, weft_ctx *ctx)
{
    settings *settings = &line->settings;
    bool fits = !store_error(store) && destination_check_job(settings, store) && command_line_inherit(line, store) &&
                has_files_to_check(settings) && (line->command != COMMAND_REFRESH || refresh_is_possible(settings)) &&
                (!may_send(line, store) || (command_line_has_secrets(line) && preflight_job(ctx, settings, store)));
    http_client *http = fits && !store_error(store) ? http_client_new(settings) : NULL;
    bool resumes_crawl = http && line->command == COMMAND_CRAWL && store_totals(store).rows > 0;
    if (resumes_crawl && settings->sitemaps && !job_has_option(store, "sitemaps"))
        widening_seek_sitemaps(settings, store);
    if (resumes_crawl)
        widening_reopen(settings, store);
    if (http && line->command & COMMANDS_THAT_START && !(resumes_crawl && weft_ctx_err(ctx)))
        command_line_save(line, store);
    if (http && line->command == COMMAND_RETRY)
        retry_reopen(ctx, line, store);
    if (http)
        anchor_check_reopen_unread(ctx, settings, store);
    if (http && line->command == COMMAND_REFRESH)
        store_refresh(store);
    bool is_cut_short = (line->command & (COMMAND_RETRY | COMMAND_REFRESH) || resumes_crawl) && weft_ctx_err(ctx);
    if (!store_error(store) && !is_cut_short)
        return http;
    say("%s", store_error(store) ? store_error(store) : "stopped before anything was sent; run the same command again");
    if (http)
        http_client_free(http);
    return NULL;
}

static bool finish_output(session *run, const finished_run *ended, int64_t printed_earlier)
{
    const settings *settings = &run->line->settings;
    const totals *rows = &ended->report.totals;
    /* Other workers print their own results, and a corrected list takes rows away. */
    bool is_stale = ended->printed_earlier && !weft_ctx_err(run->stop.work) &&
                    printed_earlier + ended->report.produced != rows->rows - rows->by_outcome[OUTCOME_PENDING];
    bool written = !is_stale || reprint_results(run->stop.output, run->store);
    if (settings->output || output_takes_stdout(settings))
        written &= export_job(run->stop.output, run->store, settings);
    if (stream_style_for(settings) == STREAM_LINKS_AT_END && !store_error(run->store))
        written &= print_broken_links(run->stop.output, run->store);
    return written && (!run->temporary || sync_standard_output());
}

static int fetch_and_report(session *run, http_client *http)
{
    const settings *settings = &run->line->settings;
    finished_run ended = {.line = run->line, .store = run->store, .db = run->db, .temporary = run->temporary};
    ended.refreshes = run->line->command == COMMAND_REFRESH || refresh_is_under_way(run->store);
    char *advice = way_to_resume(&ended);
    memory_set_way_to_resume(advice);

    ended.before = store_totals(run->store);
    ended.printed_earlier = run->wants_whole_job && ended.before.rows > 0 && stream_style_for(settings) == STREAM_JSON;
    int64_t printed_earlier = 0;
    if (ended.printed_earlier && !print_results(run->stop.output, run->store, &printed_earlier))
        stop_because(&run->stop, "the earlier records could not be printed");

    weft_time started = weft_now();
    ended.report = pipeline_run(settings, run->store, http, &run->stop);
    ended.took = weft_now() - started;
    http_client_free(http);
    int err = saved_body_sync();
    if (err)
        say("cannot save files in %s: %s", settings->save, weft_strerror(err));
    ended.output_lost = !finish_output(run, &ended, printed_earlier) || run->stop.faulted || err;
    paging_check(settings);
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

static bool choose_sources(settings *settings)
{
    if (settings->sources.count == 0 && isatty(STDIN_FILENO)) {
        say("name a list or some URLs; see weft fetch --help");
        return false;
    }
    if (settings->sources.count == 0)
        text_list_add(&settings->sources, "-");
    return true;
}

static int run_checked(command_line *line)
{
    const settings *settings = &line->settings;
    if (settings->dry_run)
        return lists_describe(settings);
    if (!lists_check(settings) || !destination_check(settings))
        return EXIT_FATAL;

    session run = {.line = line, .temporary = !settings->db};
    run.wants_whole_job = line->command & COMMANDS_THAT_START && output_is_fresh_file();
    stopper_init(&run.stop);
    run.db = run.temporary ? make_temporary_file() : copy_of(settings->db);
    int status = EXIT_FATAL;
    if (run.db) {
        store_mode mode = line->command & COMMANDS_THAT_START ? STORE_CREATE : STORE_WRITE;
        run.store = store_open(run.stop.output, run.db, settings->job, run.temporary ? STORE_SCRATCH : mode);
        http_client *http = prepare_job(line, run.store, run.stop.work);
        if (http)
            status = fetch_and_report(&run, http);
        else if (weft_ctx_err(run.stop.work))
            status = EXIT_WORK_LEFT;
        store_close(run.store, run.temporary && !run.worth_keeping);
    }
    stopper_destroy(&run.stop);
    free(run.db);
    return status;
}

int run_job(command_line *line)
{
    settings *settings = &line->settings;
    if (line->command == COMMAND_FETCH && !choose_sources(settings))
        return EXIT_FATAL;
    diagnostics live = {0};
    bool is_ready = preflight_begin(settings) && diagnostics_start(&live, settings->diagnostics);
    int status = is_ready ? run_checked(line) : EXIT_FATAL;
    diagnostics_stop(&live);
    preflight_end(settings);
    return status;
}
