#include "crawl/widening.h"

#include "base/console.h"
#include "base/memory.h"
#include "crawl/scope.h"
#include "crawl/site.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const settings *settings;
    scope *scope;
    bool keeps_to_limit;
    void *origins; /* that have a page to fetch again */
    char *variant; /* the first skipped host that differs from one in scope only by "www." */
} rescan;

static void add_home(void *scope, const char *origin)
{
    scope_add_home(scope, origin);
}

static rescan rescan_begin(const settings *settings, store *store)
{
    rescan self = {.settings = settings, .scope = scope_new(settings)};
    store_each_site(store, add_home, self.scope);
    return self;
}

static void rescan_end(rescan *self)
{
    scope_free(self->scope);
    tdestroy(self->origins, free);
    free(self->variant);
}

/* A URL that redirects has the result of its target. */
static bool is_wanted_now(void *arg, const char *url, const result *result)
{
    rescan *self = arg;
    if (strcmp(result->cause, DISALLOWED_CAUSE) == 0)
        return !settings_obeys_robots(self->settings);
    return starts_with(result->cause, "out of scope") && !self->keeps_to_limit &&
           scope_takes(self->scope, result->final_url ? result->final_url : url);
}

void widening_reopen(const settings *settings, store *store)
{
    rescan self = rescan_begin(settings, store);
    self.keeps_to_limit = settings->max_pages != INT64_MAX;
    store_reopen(store, &(selection){.skipped = true, .wanted = is_wanted_now, .arg = &self});
    rescan_end(&self);
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(left, right);
}

static bool is_first_of_origin(void *arg, const char *url, const result *result)
{
    (void)result;
    rescan *self = arg;
    if (!scope_is_inside(self->scope, url))
        return false;
    char *origin = url_origin(url);
    bool is_first = *(char **)allocated(tsearch(origin, &self->origins, compare_texts)) == origin;
    if (!is_first)
        free(origin);
    return is_first;
}

void widening_seek_sitemaps(const settings *settings, store *store)
{
    rescan self = rescan_begin(settings, store);
    store_reopen(store,
                 &(selection){.without_file = true, .with_file = true, .wanted = is_first_of_origin, .arg = &self});
    rescan_end(&self);
}

bool widening_check(const settings *settings, store *store)
{
    rescan self = rescan_begin(settings, store);
    int64_t rows = store_count(store, &(selection){.skipped = true, .wanted = is_wanted_now, .arg = &self});
    rescan_end(&self);
    if (rows > 0)
        say("%lld skipped URL%s in scope now; to fetch %s, run the command again%s", (long long)rows,
            rows == 1 ? " is" : "s are", rows == 1 ? "it" : "them",
            settings->max_pages == INT64_MAX ? "" : " with --no-max-pages in place of --max-pages");
    return rows <= 0;
}

static bool differs_by_www(void *arg, const char *url, const result *result)
{
    rescan *self = arg;
    bool differs = strcmp(result->cause, OUTSIDE_CAUSE) == 0 && scope_differs_by_www(self->scope, url);
    if (differs && !self->variant)
        self->variant = url_authority(url);
    return differs;
}

void widening_suggest(const settings *settings, store *store)
{
    rescan self = rescan_begin(settings, store);
    store_count(store, &(selection){.skipped = true, .wanted = differs_by_www, .arg = &self});
    if (self.variant)
        say("the links to %s were skipped, since that is another host; to follow them, crawl again with --allow-host "
            "%s",
            self.variant, self.variant);
    rescan_end(&self);
}
