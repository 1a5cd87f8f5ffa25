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
    char *reason; /* why its first start URL gave no page */
} unread_host;

typedef struct {
    scope *scope;
    outlinks starts; /* sorted by URL */
    void *unread;    /* of unread_host */
    size_t named;
} coverage;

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
    unread_host *entry = old;
    free(entry->host);
    free(entry->reason);
    free(entry);
}

static unread_host *find_unread(const coverage *state, const char *url)
{
    unread_host key = {.host = url_authority(url)};
    unread_host **found = tfind(&key, &state->unread, compare_hosts);
    free(key.host);
    return found ? *found : NULL;
}

static char *describe_failure(const coverage *state, const char *url, const char *final_url, const result *result)
{
    if (!scope_is_inside(state->scope, final_url))
        return formatted("%s: it leads to %s, which is another site. To crawl that, start there in a new job", url,
                         final_url);
    if (result->cause && strcmp(result->cause, DISALLOWED_CAUSE) == 0)
        return formatted("%s: robots.txt forbids it. If the site is yours, add --no-robots", url);
    return result->error ? formatted("%s: %s", url, result->error) : formatted("%s: HTTP %d", url, result->status);
}

/* The sitemaps of --sitemaps have no referrer either, and are no pages. */
static bool take_record(void *arg, const record *row)
{
    coverage *state = arg;
    const result *result = row->result;
    unread_host *entry = result->outcome == OUTCOME_INVALID ? NULL : find_unread(state, row->url);
    if (!entry)
        return true;
    bool is_start = bsearch(&(link_target){.url = (char *)row->url}, state->starts.targets, state->starts.count,
                            sizeof(link_target), compare_urls) != NULL;
    const char *final_url = result->final_url ? result->final_url : row->url;
    if ((is_start || *row->referrer) && result->status / 100 == 2 && scope_is_inside(state->scope, final_url)) {
        tdelete(entry, &state->unread, compare_hosts);
        free_host(entry);
    } else if (is_start && !entry->reason) {
        entry->reason = describe_failure(state, row->url, final_url, result);
    }
    return state->unread != NULL;
}

static void add_home(void *scope, const char *origin)
{
    scope_add_home(scope, origin);
}

static void name_host(const void *node, VISIT visit, void *arg)
{
    coverage *state = arg;
    const unread_host *entry = *(unread_host *const *)node;
    if ((visit != postorder && visit != leaf) || !entry->reason)
        return;
    if (state->named++ < MAX_STARTS_NAMED)
        say("no page could be read from %s", entry->reason);
}

bool coverage_check(const settings *settings, store *store)
{
    if (!settings_is_crawl(settings))
        return true;
    coverage state = {.scope = scope_new(settings)};
    state.starts = scope_starts(state.scope);
    qsort(state.starts.targets, state.starts.count, sizeof(link_target), compare_urls);
    for (size_t i = 0; i < state.starts.count; i++) {
        unread_host *entry = allocate(sizeof *entry);
        entry->host = url_authority(state.starts.targets[i].url);
        if (*(unread_host **)allocated(tsearch(entry, &state.unread, compare_hosts)) != entry)
            free_host(entry);
    }
    store_each_site(store, add_home, state.scope);
    store_each_record(NULL, store, (record_sink){take_record, &state});

    twalk_r(state.unread, name_host, &state);
    if (state.named > MAX_STARTS_NAMED)
        say("nor from %zu more hosts", state.named - MAX_STARTS_NAMED);
    tdestroy(state.unread, free_host);
    outlinks_free(&state.starts);
    scope_free(state.scope);
    return state.named == 0;
}
