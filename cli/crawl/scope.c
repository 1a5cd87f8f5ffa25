#include "crawl/scope.h"

#include "base/json.h"
#include "base/memory.h"
#include "crawl/pattern.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    pattern **items;
    size_t count;
} patterns;

struct scope {
    const settings *settings;
    void *sites, *homes; /* of strings */
    patterns include, exclude;
};

static int compare_texts(const void *left, const void *right)
{
    return strcmp(left, right);
}

/* "example.com" or "example.com:8080", after the scheme if that is wanted. The caller frees it. */
static char *site_of(const char *url, bool with_scheme)
{
    const char *authority = strstr(url, "//") + 2;
    const char *end = strchr(authority, '/');
    const char *at_sign = memrchr(authority, '@', (size_t)(end - authority));
    const char *host = at_sign ? at_sign + 1 : authority;
    strbuf site = {0};
    strbuf_add(&site, url, with_scheme ? (size_t)(authority - url) : 0);
    strbuf_add(&site, host, (size_t)(end - host));
    return site.data;
}

static void add_site(void **set, const char *url, bool with_scheme)
{
    char *site = site_of(url, with_scheme);
    if (*(char **)allocated(tsearch(site, set, compare_texts)) != site)
        free(site);
}

static bool has_site(void *const *set, const char *url, bool with_scheme)
{
    char *site = site_of(url, with_scheme);
    bool found = tfind(site, set, compare_texts) != NULL;
    free(site);
    return found;
}

static void add_sites(void **set, const text_list *given, bool with_scheme)
{
    for (size_t i = 0; i < given->count; i++) {
        clean_url url;
        if (url_clean(given->items[i], NULL, &url))
            add_site(set, url.text, with_scheme);
        url_free(&url);
    }
}

static patterns compile(const text_list *given)
{
    patterns made = {allocate((given->count + 1) * sizeof(pattern *)), given->count};
    for (size_t i = 0; i < made.count; i++)
        made.items[i] = allocated(pattern_new(given->items[i], &(const char *){NULL}));
    return made;
}

static match search_any(const patterns *tried, const char *url)
{
    match best = MATCH_NO;
    for (size_t i = 0; i < tried->count && best != MATCH_YES; i++) {
        match found = pattern_search(tried->items[i], url);
        best = found > best ? found : best;
    }
    return best;
}

static void free_patterns(patterns *old)
{
    for (size_t i = 0; i < old->count; i++)
        pattern_free(old->items[i]);
    free(old->items);
}

scope *scope_new(const settings *chosen)
{
    scope *bounds = allocate(sizeof *bounds);
    *bounds = (scope){.settings = chosen, .include = compile(&chosen->include), .exclude = compile(&chosen->exclude)};
    add_sites(&bounds->homes, &chosen->starts, true);
    add_sites(&bounds->sites, &chosen->starts, false);
    add_sites(&bounds->sites, &chosen->allowed_hosts, false);
    return bounds;
}

void scope_free(scope *bounds)
{
    tdestroy(bounds->sites, free);
    tdestroy(bounds->homes, free);
    free_patterns(&bounds->include);
    free_patterns(&bounds->exclude);
    free(bounds);
}

bool scope_is_inside(const scope *bounds, const char *url)
{
    return has_site(&bounds->sites, url, false);
}

bool scope_is_home(const scope *bounds, const char *url)
{
    return has_site(&bounds->homes, url, true);
}

target_list scope_starts(const scope *bounds)
{
    const text_list *starts = &bounds->settings->starts;
    target_list targets = {allocate((starts->count + 1) * sizeof(link_target)), 0};
    for (size_t i = 0; i < starts->count; i++) {
        clean_url url;
        if (url_clean(starts->items[i], NULL, &url))
            targets.items[targets.count++] = (link_target){.url = url.text, .host = url.host};
    }
    return targets;
}

static link_target ruled_out(clean_url url, outcome verdict, const char *cause)
{
    return (link_target){.url = url.text, .host = url.host, .verdict = verdict, .cause = cause};
}

/* --include chooses among the pages of the site, so it binds neither outside links nor the sitemaps that list them. */
static link_target judge(const scope *bounds, clean_url url, bool is_sitemap)
{
    bool inside = scope_is_inside(bounds, url.text);
    if (!inside && !bounds->settings->check_outside)
        return ruled_out(url, OUTCOME_SKIPPED, "out of scope: another host");
    if (strlen(url.text) > MAX_CRAWLED_URL)
        return ruled_out(url, OUTCOME_SKIPPED, "URL over 2048 bytes");
    match excluded = search_any(&bounds->exclude, url.text);
    if (excluded == MATCH_YES)
        return ruled_out(url, OUTCOME_SKIPPED, "out of scope: matches --exclude");
    match included =
        inside && !is_sitemap && bounds->include.count ? search_any(&bounds->include, url.text) : MATCH_YES;
    if (included == MATCH_NO)
        return ruled_out(url, OUTCOME_SKIPPED, "out of scope: matches no --include");
    if (excluded == MATCH_UNDECIDED || included == MATCH_UNDECIDED)
        return ruled_out(url, OUTCOME_INVALID, "a pattern takes too many steps on this URL");
    return (link_target){.url = url.text, .host = url.host};
}

target_list scope_judge(const scope *bounds, const char *url, const references *found)
{
    clean_url own;
    clean_url base = {0};
    url_clean(url, NULL, &own);
    if (found->base)
        url_clean(found->base, url, &base);
    target_list targets = {allocate((found->count + 1) * sizeof(link_target)), 0};
    for (size_t i = 0; i < found->count; i++) {
        const char *written = found->items[i];
        clean_url target;
        if (url_clean_link(written, base.text ? &base : &own, &target)) {
            targets.items[targets.count++] = judge(bounds, target, found->are_sitemaps);
        } else if (!target.other_scheme && is_utf8(strview_of(written))) {
            targets.items[targets.count++] =
                (link_target){copy_of(written), copy_of(own.host), OUTCOME_INVALID, target.problem, 0};
        }
    }
    url_free(&own);
    url_free(&base);
    return targets;
}

void target_list_free(target_list *targets)
{
    for (size_t i = 0; i < targets->count; i++) {
        free(targets->items[i].url);
        free(targets->items[i].host);
    }
    free(targets->items);
    *targets = (target_list){0};
}
