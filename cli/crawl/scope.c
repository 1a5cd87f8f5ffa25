#include "crawl/scope.h"

#include "base/json.h"
#include "base/memory.h"
#include "crawl/site.h"
#include "options/pattern.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <weft/lock.h>

/* A set of one part of URLs, such as their hosts. */
typedef struct {
    char *(*part_of)(const char *url);
    void *tree;
} url_part_set;

struct scope {
    const settings *settings;
    pattern_list include, exclude;
    url_part_set given, sites; /* the origins and the registrable domains of the starts */
    url_part_set named;        /* their hosts, and the allowed ones */
    weft_rwlock lock;          /* guards `homes` and `hosts`, which grow when a start moves */
    url_part_set homes, hosts;
};

static int compare_texts(const void *left, const void *right)
{
    return strcmp(left, right);
}

static void add_part(url_part_set *set, const char *url)
{
    char *part = set->part_of(url);
    if (*(char **)allocated(tsearch(part, &set->tree, compare_texts)) != part)
        free(part);
}

static bool has_part(const url_part_set *set, const char *url)
{
    char *part = set->part_of(url);
    bool found = tfind(part, &set->tree, compare_texts) != NULL;
    free(part);
    return found;
}

static void add_parts(url_part_set *set, const text_list *given)
{
    for (size_t i = 0; i < given->count; i++) {
        clean_url url;
        if (url_clean(given->items[i], NULL, &url))
            add_part(set, url.text);
        url_free(&url);
    }
}

scope *scope_new(const settings *settings)
{
    scope *self = allocate(sizeof *self);
    *self = (scope){.settings = settings,
                    .include = patterns_new(settings->include.items, settings->include.count),
                    .exclude = patterns_new(settings->exclude.items, settings->exclude.count),
                    .given = {.part_of = url_origin},
                    .sites = {.part_of = site_of_url},
                    .named = {.part_of = url_authority},
                    .homes = {.part_of = url_origin},
                    .hosts = {.part_of = url_authority}};
    add_parts(&self->given, &settings->starts);
    add_parts(&self->named, &settings->starts);
    add_parts(&self->named, &settings->allowed_hosts);
    add_parts(&self->homes, &settings->starts);
    add_parts(&self->hosts, &settings->starts);
    add_parts(&self->hosts, &settings->allowed_hosts);
    /* With one start and no sitemaps, nothing is read before the site has moved, so there are no siblings. */
    if (settings->starts.count > 1 || settings->sitemaps)
        add_parts(&self->sites, &settings->starts);
    return self;
}

void scope_free(scope *scope)
{
    tdestroy(scope->given.tree, free);
    tdestroy(scope->sites.tree, free);
    tdestroy(scope->named.tree, free);
    tdestroy(scope->homes.tree, free);
    tdestroy(scope->hosts.tree, free);
    patterns_free(&scope->include);
    patterns_free(&scope->exclude);
    free(scope);
}

static bool has_part_now(scope *scope, const url_part_set *set, const char *url)
{
    weft_rwlock_read_lock(&scope->lock);
    bool found = has_part(set, url);
    weft_rwlock_read_unlock(&scope->lock);
    return found;
}

bool scope_is_inside(scope *scope, const char *url)
{
    return has_part_now(scope, &scope->hosts, url);
}

bool scope_differs_by_www(scope *scope, const char *url)
{
    char *variant = toggle_www(url);
    bool differs = scope_is_inside(scope, variant) && !scope_is_inside(scope, url);
    free(variant);
    return differs;
}

bool scope_is_home(scope *scope, const char *url)
{
    return has_part_now(scope, &scope->homes, url);
}

bool scope_is_given(const scope *scope, const char *url)
{
    return has_part(&scope->given, url);
}

bool scope_is_named(const scope *scope, const char *url)
{
    return has_part(&scope->named, url);
}

void scope_add_home(scope *scope, const char *url)
{
    weft_rwlock_write_lock(&scope->lock);
    add_part(&scope->homes, url);
    add_part(&scope->hosts, url);
    weft_rwlock_write_unlock(&scope->lock);
}

outlinks scope_starts(const scope *scope)
{
    const text_list *starts = &scope->settings->starts;
    outlinks all = {.targets = allocate((starts->count + 1) * sizeof(link_target))};
    for (size_t i = 0; i < starts->count; i++) {
        clean_url url;
        if (url_clean(starts->items[i], NULL, &url))
            all.targets[all.count++] = (link_target){.url = url.text, .host = url.host, .roles = ROLE_START};
    }
    return all;
}

static link_target ruled_out(link_target target, outcome verdict, const char *cause)
{
    target.verdict = verdict;
    target.cause = cause;
    return target;
}

/* --include selects among the pages of the site, so it does not apply to outside links, starts or sitemaps. A sibling
 * is ruled out for its host only after all other tests, since the store reverses that verdict if the site moves
 * there. */
static link_target judge(scope *scope, clean_url url, unsigned roles)
{
    bool is_inside = scope_is_inside(scope, url.text);
    bool is_sibling = !is_inside && scope->sites.tree && has_part(&scope->sites, url.text);
    bool is_unwanted = !is_inside && !scope->settings->check_outside;
    link_target target = {.url = url.text, .host = url.host, .roles = roles | (is_sibling ? ROLE_SIBLING : 0)};
    if (is_unwanted && !is_sibling)
        return ruled_out(target, OUTCOME_SKIPPED, OUTSIDE_CAUSE);
    if (strlen(url.text) > MAX_CRAWLED_URL)
        return ruled_out(target, OUTCOME_SKIPPED, "URL over 2048 bytes");
    match excluded = patterns_search(&scope->exclude, url.text);
    if (excluded == MATCH_YES)
        return ruled_out(target, OUTCOME_SKIPPED, "out of scope: matches --exclude");
    bool must_match = (is_inside || is_unwanted) && !roles && scope->include.count;
    match included = must_match ? patterns_search(&scope->include, url.text) : MATCH_YES;
    if (included == MATCH_NO)
        return ruled_out(target, OUTCOME_SKIPPED, "out of scope: matches no --include");
    if (excluded == MATCH_UNDECIDED || included == MATCH_UNDECIDED)
        return ruled_out(target, OUTCOME_INVALID, "a pattern takes too many steps on this URL");
    return is_unwanted ? ruled_out(target, OUTCOME_SKIPPED, OUTSIDE_CAUSE) : target;
}

bool scope_takes(scope *scope, const char *url)
{
    return !judge(scope, (clean_url){.text = (char *)url}, 0).cause;
}

outlinks scope_judge(scope *scope, const char *url, const references *found, unsigned roles)
{
    clean_url own;
    clean_url named = {0};
    url_resolve(url, NULL, &own);
    if (found->base)
        url_clean(found->base, url, &named);
    weft_url *base = url_parsed(named.text ? named.text : url);
    outlinks all = {.targets = allocate((found->count + 1) * sizeof(link_target))};
    for (size_t i = 0; i < found->count; i++) {
        const char *written = found->items[i];
        clean_url target;
        if (url_resolve(written, base, &target)) {
            all.targets[all.count++] = judge(scope, target, roles);
        } else if (!target.other_scheme && is_utf8(strview_of(written))) {
            all.targets[all.count++] =
                (link_target){copy_of(written), copy_of(own.host), OUTCOME_INVALID, target.problem, 0};
        }
    }
    url_free(&own);
    url_free(&named);
    weft_url_free(base);
    return all;
}
