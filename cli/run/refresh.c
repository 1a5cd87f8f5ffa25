#include "run/refresh.h"

#include "base/console.h"

enum { FAILURES_NAMED = 10 }; /* so that the summary fits on a screen */

bool refresh_is_possible(const settings *settings)
{
    bool is_get = strcmp(settings_method(settings), "GET") == 0;
    if (!is_get)
        say("weft refresh repeats only GET requests, and this job's method is %s", settings_method(settings));
    else if (settings_is_crawl(settings))
        say("weft refresh does not take a crawl, since a changed page has other links; crawl again into a new job");
    else if (settings->next)
        say("weft refresh does not take a job with --next, since a changed page leads to other pages; fetch again into "
            "a new job");
    return is_get && !settings_is_crawl(settings) && !settings->next;
}

bool refresh_is_under_way(store *store)
{
    return store_totals(store).by_outcome[OUTCOME_PENDING] && store_refresh_totals(store).waiting;
}

static void name_failure(void *arg, const char *url, const char *error)
{
    (void)arg;
    say("not refreshed: %s: %s", url, error);
}

bool refresh_summarise(store *store)
{
    refresh_totals rows = store_refresh_totals(store);
    store_each_refresh_failure(store, FAILURES_NAMED, name_failure, NULL);
    strbuf text = {0};
    strbuf_printf(&text, "%lld changed, %lld unchanged", (long long)rows.changed, (long long)rows.unchanged);
    if (rows.failed)
        strbuf_printf(&text, ", %lld failed (their old results and files are kept)", (long long)rows.failed);
    if (rows.waiting)
        strbuf_printf(&text, ", %lld not yet asked for", (long long)rows.waiting);
    say("refresh: %s", text.data);
    strbuf_free(&text);
    return !rows.failed;
}
