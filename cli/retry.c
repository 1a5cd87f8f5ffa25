#include "retry.h"

#include "crawl/scope.h"
#include "http/resend.h"
#include "http/saved_body.h"

#include <string.h>

enum { SAFE = 1, RISKY = 2 };

typedef struct {
    const char *method;
    scope *bounds; /* of a crawl, which keeps no bodies from outside */
    int kinds;
    selection rows;
} filter;

/* An error in --accept is left out: it never replaces an older file, so it might be fetched for ever. */
static bool could_have_body(const filter *self, const char *url, const result *ending)
{
    return ending->status / 100 == 2 && status_has_content(ending->status) && strcmp(self->method, "HEAD") != 0 &&
           (!self->bounds || scope_is_inside(self->bounds, ending->final_url ? ending->final_url : url));
}

static bool is_wanted(void *arg, const char *url, const result *ending)
{
    const filter *self = arg;
    if (ending->outcome == OUTCOME_OK && !could_have_body(self, url, ending))
        return false;
    /* In a job of format 1, only the final URL tells of a redirect before the failure. */
    bool was_sent = result_may_be_sent(ending) || (ending->final_url && strcmp(ending->final_url, url) != 0);
    return self->kinds & (was_sent && !method_is_idempotent(self->method) ? RISKY : SAFE);
}

static void add_home(void *bounds, const char *origin)
{
    scope_add_home(bounds, origin);
}

static void filter_init(filter *self, const settings *chosen, store *job, bool failed, int kinds)
{
    *self = (filter){settings_method(chosen), settings_is_crawl(chosen) ? scope_new(chosen) : NULL, kinds,
                     (selection){failed, chosen->save != NULL, chosen->keep_body, is_wanted, self}};
    if (self->bounds)
        store_each_site(job, add_home, self->bounds);
}

static void filter_destroy(filter *self)
{
    if (self->bounds)
        scope_free(self->bounds);
}

static int64_t count(const settings *chosen, store *job, bool failed, int kinds)
{
    filter wanted;
    filter_init(&wanted, chosen, job, failed, kinds);
    int64_t rows = store_count(job, &wanted.rows);
    filter_destroy(&wanted);
    return rows;
}

int64_t retry_count_lacking(const command_line *line, store *job)
{
    const settings *chosen = &line->settings;
    return chosen->save || chosen->keep_body ? count(chosen, job, false, SAFE | RISKY) : 0;
}

int64_t retry_count_risky(const command_line *line, store *job)
{
    return method_is_idempotent(settings_method(&line->settings)) ? 0 : count(&line->settings, job, true, RISKY);
}

bool retry_takes_risk(const command_line *line)
{
    return line->command == COMMAND_RETRY && choice_find(&line->given, option_named("retry-post"));
}

static int kinds_to_send(const command_line *line)
{
    return retry_takes_risk(line) ? SAFE | RISKY : SAFE;
}

int64_t retry_count(const command_line *line, store *job)
{
    return count(&line->settings, job, true, kinds_to_send(line));
}

void retry_reopen(const command_line *line, store *job)
{
    filter wanted;
    filter_init(&wanted, &line->settings, job, true, kinds_to_send(line));
    store_reopen(job, &wanted.rows);
    filter_destroy(&wanted);
}
