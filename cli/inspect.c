/* weft status and weft export, which only read a job. */
#include "commands.h"

#include "base/console.h"
#include "base/exit_status.h"
#include "options/stored.h"
#include "report/destination.h"
#include "report/export.h"
#include "report/status_json.h"
#include "report/summary.h"

static bool show_status(store *store, const settings *settings)
{
    if (!store_error(store))
        (settings->as_json ? print_status_json : print_status)(stdout, store);
    if (store_error(store))
        say("%s", store_error(store));
    return !store_error(store);
}

static void mention_work_left(const store *store)
{
    int64_t pending = store_totals(store).by_outcome[OUTCOME_PENDING];
    if (store_pass_is_open(store))
        say("the job is not finished: its list has not been read to its end");
    else if (pending)
        say("the job is not finished: %lld row%s pending", (long long)pending, pending == 1 ? " is" : "s are");
}

static bool show_rows(store *store, const settings *settings)
{
    bool lacks_links = settings->broken_links && !job_is_crawl(store);
    mention_work_left(store);
    if (store_error(store))
        say("%s", store_error(store));
    else if (lacks_links)
        say("--broken-links needs a job that weft crawl started");
    else
        return export_matching(store, settings);
    return false;
}

int inspect_job(const command_line *line)
{
    const settings *settings = &line->settings;
    if (!destination_check(settings))
        return EXIT_FATAL;
    store *store = store_open(NULL, settings->db, settings->job, STORE_READ);
    bool done = destination_check_job(settings, store) &&
                (line->command == COMMAND_EXPORT ? show_rows(store, settings) : show_status(store, settings));
    store_close(store, false);
    return done ? EXIT_ALL_OK : EXIT_FATAL;
}
