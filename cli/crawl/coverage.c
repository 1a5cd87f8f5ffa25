#include "crawl/coverage.h"

#include "base/console.h"
#include "base/memory.h"
#include "crawl/scope.h"
#include "crawl/site.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_STARTS_NAMED = 20 };

typedef struct {
    char *host;
    char *complaint; /* why its first start URL gave no page */
} unread_host;

typedef struct {
    scope *bounds;
    outlinks starts; /* sorted by URL */
    void *unread;    /* of unread_host */
    size_t named;
} survey;

static int compare_urls(const void *left, const void *right)
{
    return strcmp(((const link_target *)left)->url, ((const link_target *)right)->url);
}

static int compare_hosts(const void *left, const void *right)
{
    return strcmp(((const unread_host *)left)->host, ((const unread_host *)right)->host);
}

static void free_host(void *old)
{
    unread_host *place = old;
    free(place->host);
    free(place->complaint);
    free(place);
}

static unread_host *find_unread(const survey *seen, const char *url)
{
    unread_host key = {.host = url_authority(url)};
    unread_host **found = tfind(&key, &seen->unread, compare_hosts);
    free(key.host);
    return found ? *found : NULL;
}

static char *complain(const survey *seen, const char *url, const char *landing, const result *ending)
{
    if (!scope_is_inside(seen->bounds, landing))
        return formatted("%s: it leads to %s, which is another site. To crawl that, start there in a new job", url,
                         landing);
    if (ending->cause && strcmp(ending->cause, DISALLOWED_CAUSE) == 0)
        return formatted("%s: robots.txt forbids it. If the site is yours, add --no-robots", url);
    return ending->error ? formatted("%s: %s", url, ending->error) : formatted("%s: HTTP %d", url, ending->status);
}

/* The sitemaps of --sitemaps have no referrer either, and are no pages. */
static bool take_record(void *arg, const record *row)
{
    survey *seen = arg;
    const result *ending = row->result;
    unread_host *place = ending->outcome == OUTCOME_INVALID ? NULL : find_unread(seen, row->url);
    if (!place)
        return true;
    bool is_start = bsearch(&(link_target){.url = (char *)row->url}, seen->starts.targets, seen->starts.count,
                            sizeof(link_target), compare_urls) != NULL;
    const char *landing = ending->final_url ? ending->final_url : row->url;
    if ((is_start || *row->referrer) && ending->status / 100 == 2 && scope_is_inside(seen->bounds, landing)) {
        tdelete(place, &seen->unread, compare_hosts);
        free_host(place);
    } else if (is_start && !place->complaint) {
        place->complaint = complain(seen, row->url, landing, ending);
    }
    return seen->unread != NULL;
}

static void add_home(void *bounds, const char *origin)
{
    scope_add_home(bounds, origin);
}

static void name_host(const void *node, VISIT turn, void *arg)
{
    survey *seen = arg;
    const unread_host *place = *(unread_host *const *)node;
    if ((turn != postorder && turn != leaf) || !place->complaint)
        return;
    if (seen->named++ < MAX_STARTS_NAMED)
        say("no page could be read from %s", place->complaint);
}

bool coverage_check(const settings *chosen, store *store)
{
    if (!settings_is_crawl(chosen))
        return true;
    survey seen = {.bounds = scope_new(chosen)};
    seen.starts = scope_starts(seen.bounds);
    qsort(seen.starts.targets, seen.starts.count, sizeof(link_target), compare_urls);
    for (size_t i = 0; i < seen.starts.count; i++) {
        unread_host *place = allocate(sizeof *place);
        place->host = url_authority(seen.starts.targets[i].url);
        if (*(unread_host **)allocated(tsearch(place, &seen.unread, compare_hosts)) != place)
            free_host(place);
    }
    store_each_site(store, add_home, seen.bounds);
    store_each_record(NULL, store, (record_sink){take_record, &seen});

    twalk_r(seen.unread, name_host, &seen);
    if (seen.named > MAX_STARTS_NAMED)
        say("nor from %zu more hosts", seen.named - MAX_STARTS_NAMED);
    tdestroy(seen.unread, free_host);
    outlinks_free(&seen.starts);
    scope_free(seen.bounds);
    return seen.named == 0;
}
