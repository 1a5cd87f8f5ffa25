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
    scope *bounds;
    bool keeps_to_limit;
    void *origins; /* that have a page to fetch again */
    char *twin;    /* the first skipped host that differs from one in scope only by "www." */
} review;

static void add_home(void *bounds, const char *origin)
{
    scope_add_home(bounds, origin);
}

static review review_begin(const settings *chosen, store *job)
{
    review self = {.settings = chosen, .bounds = scope_new(chosen)};
    store_each_site(job, add_home, self.bounds);
    return self;
}

static void review_end(review *self)
{
    scope_free(self->bounds);
    tdestroy(self->origins, free);
    free(self->twin);
}

/* A URL that redirects has the result of its target. */
static bool is_wanted_now(void *arg, const char *url, const result *ending)
{
    review *self = arg;
    if (strcmp(ending->cause, DISALLOWED_CAUSE) == 0)
        return !settings_obeys_robots(self->settings);
    return starts_with(ending->cause, "out of scope") && !self->keeps_to_limit &&
           scope_takes(self->bounds, ending->final_url ? ending->final_url : url);
}

void widening_reopen(const settings *chosen, store *job)
{
    review self = review_begin(chosen, job);
    self.keeps_to_limit = chosen->max_pages != INT64_MAX;
    store_reopen(job, &(selection){.skipped = true, .wanted = is_wanted_now, .arg = &self});
    review_end(&self);
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(left, right);
}

static bool is_first_of_origin(void *arg, const char *url, const result *ending)
{
    (void)ending;
    review *self = arg;
    if (!scope_is_inside(self->bounds, url))
        return false;
    char *origin = url_origin(url);
    bool is_first = *(char **)allocated(tsearch(origin, &self->origins, compare_texts)) == origin;
    if (!is_first)
        free(origin);
    return is_first;
}

void widening_seek_sitemaps(const settings *chosen, store *job)
{
    review self = review_begin(chosen, job);
    store_reopen(job,
                 &(selection){.without_file = true, .with_file = true, .wanted = is_first_of_origin, .arg = &self});
    review_end(&self);
}

bool widening_check(const settings *chosen, store *job)
{
    review self = review_begin(chosen, job);
    int64_t rows = store_count(job, &(selection){.skipped = true, .wanted = is_wanted_now, .arg = &self});
    review_end(&self);
    if (rows > 0)
        say("%lld skipped URL%s in scope now; to fetch %s, run the command again%s", (long long)rows,
            rows == 1 ? " is" : "s are", rows == 1 ? "it" : "them",
            chosen->max_pages == INT64_MAX ? "" : " with --no-max-pages in place of --max-pages");
    return rows <= 0;
}

static bool is_on_twin(void *arg, const char *url, const result *ending)
{
    review *self = arg;
    bool is_twin = strcmp(ending->cause, OUTSIDE_CAUSE) == 0 && scope_is_twin(self->bounds, url);
    if (is_twin && !self->twin)
        self->twin = url_authority(url);
    return is_twin;
}

void widening_suggest(const settings *chosen, store *job)
{
    review self = review_begin(chosen, job);
    store_count(job, &(selection){.skipped = true, .wanted = is_on_twin, .arg = &self});
    if (self.twin)
        say("the links to %s were skipped, since that is another host; to follow them, crawl again with --allow-host "
            "%s",
            self.twin, self.twin);
    review_end(&self);
}
