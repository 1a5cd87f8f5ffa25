#include "crawl/crawler.h"

#include "base/hash.h"
#include "base/memory.h"
#include "crawl/anchors.h"
#include "crawl/document.h"
#include "crawl/scope.h"
#include "crawl/site.h"
#include "http/headers.h"
#include "model/url.h"

#include <stdlib.h>
#include <string.h>

#define USUAL_SITEMAP "/sitemap.xml"

/* Slots in the table that detects loops of redirects, of 8 bytes each. A new redirect overwrites the one in its
 * slot. */
enum { RECENT_REDIRECTS = 16384 };

struct crawler {
    const settings *settings;
    stopper *stop;
    scope *scope;
    atomic_bool has_refused;
    _Atomic uint64_t *redirects; /* the hash of a URL in the upper half, and of its target in the lower */
};

crawler *crawler_new(const settings *settings, stopper *stop)
{
    if (!settings_is_crawl(settings))
        return NULL;
    crawler *self = allocate(sizeof *self);
    *self = (crawler){.settings = settings, .stop = stop, .scope = scope_new(settings)};
    self->redirects = allocate(RECENT_REDIRECTS * sizeof *self->redirects);
    return self;
}

void crawler_free(crawler *self)
{
    if (!self)
        return;
    scope_free(self->scope);
    free(self->redirects);
    free(self);
}

static void refuse_move(crawler *self, const char *url)
{
    char *advice = formatted("a start has moved to %s, and its credential goes only to the scheme, host and port that "
                             "it was given for. To send it there, start the crawl at that URL",
                             url);
    self->has_refused = true;
    stop_because(self->stop, advice);
    free(advice);
}

bool crawler_has_refused(const crawler *self)
{
    return self->has_refused;
}

/* The site may have moved in a run that had no credential. */
static void load_site(void *arg, const char *origin)
{
    crawler *self = arg;
    if (scope_is_home(self->scope, origin))
        return;
    if (self->settings->credential)
        refuse_move(self, origin);
    else
        scope_add_home(self->scope, origin);
}

void crawler_load_sites(crawler *self, store *store)
{
    store_each_site(store, load_site, self);
}

static size_t limit_of_page(const settings *settings, const char *url, const char *content_type)
{
    return document_size_limit(content_type, sitemap_chance_of(0, url, content_type, settings->sitemaps));
}

static size_t limit_of_start(const settings *settings, const char *url, const char *content_type)
{
    return document_size_limit(content_type, sitemap_chance_of(ROLE_START, url, content_type, settings->sitemaps));
}

static size_t limit_of_sitemap(const settings *settings, const char *url, const char *content_type)
{
    (void)settings, (void)url, (void)content_type;
    return MAX_SITEMAP_SIZE;
}

static size_t limit_for_anchors(const settings *settings, const char *url, const char *content_type)
{
    (void)settings, (void)url;
    return document_is_html(content_type) ? MAX_PAGE_SIZE : 0;
}

void crawler_prepare(const crawler *self, unsigned roles, hop *hop)
{
    hop->left_origin = !scope_is_home(self->scope, hop->url);
    hop->drops_body = !scope_is_inside(self->scope, hop->url);
    if (hop->drops_body)
        hop->bytes_to_read = self->settings->check_anchors ? limit_for_anchors : NULL;
    else if (roles & (ROLE_SITEMAP | ROLE_GUESS))
        hop->bytes_to_read = limit_of_sitemap;
    else
        hop->bytes_to_read = roles & ROLE_START ? limit_of_start : limit_of_page;
}

bool crawler_is_named(const crawler *self, const char *url)
{
    return scope_is_named(self->scope, url);
}

void crawler_mark_internal(const crawler *self, outlinks *found)
{
    const char *named = ""; /* most links are to the same host as the one before */
    for (link_target *each = found->targets; each && each < found->targets + found->count; each++) {
        if (each->verdict == OUTCOME_INVALID || strcmp(each->host, named) == 0)
            continue;
        if (scope_is_named(self->scope, each->url))
            named = each->host;
        else
            each->roles |= ROLE_INTERNAL;
    }
}

static uint32_t short_hash(const char *url)
{
    return (uint32_t)(hash_text(HASH_START, url) * HASH_START >> 32);
}

bool crawler_closes_loop(crawler *self, const char *url, const char *location)
{
    uint32_t from = short_hash(url);
    uint32_t at = short_hash(location);
    self->redirects[from % RECENT_REDIRECTS] = (uint64_t)from << 32 | at;
    for (int hops = 0; at != from; hops++) {
        uint64_t known = self->redirects[at % RECENT_REDIRECTS];
        if (known >> 32 != at || hops == MAX_REDIRECTS)
            return false;
        at = (uint32_t)known;
    }
    /* Hashes can collide, and that must not take the crawl out of its scope. */
    return self->settings->check_outside || scope_is_inside(self->scope, location);
}

bool crawler_may_contact(const crawler *self, const char *robots_url, const char *location)
{
    return self->settings->check_outside || scope_is_inside(self->scope, location) ||
           is_same_site(robots_url, location);
}

static bool are_all_outside(const outlinks *found)
{
    for (size_t i = 0; i < found->count; i++)
        if (!found->targets[i].cause || strcmp(found->targets[i].cause, OUTSIDE_CAUSE) != 0)
            return false;
    return found->count > 0;
}

static bool has_credential(const settings *settings, const char *url)
{
    clean_url parts;
    bool found = url_resolve(url, NULL, &parts) && carries_credential(settings, parts.text, parts.host);
    url_free(&parts);
    return found;
}

/* Only a --host-header can cover the new host, and even that is not taken from https to http. */
static bool leaves_credential(const settings *settings, const char *url, const char *location)
{
    if (settings->credential)
        return true;
    if (has_credential(settings, location))
        return url_is_https(url) && !url_is_https(location);
    return has_credential(settings, url);
}

/* A refresh may as well lead to a login or to a site for phones, so only one that adds or drops "www." is a move.
 * Returns where the start at `url` has moved, or a zeroed URL. */
static clean_url follow_refresh(crawler *self, const char *url, const char *refresh)
{
    clean_url target;
    bool moves = url_clean(refresh, url, &target) && scope_is_home(self->scope, url) &&
                 is_same_site(url, target.text) && scope_differs_by_www(self->scope, target.text);
    bool is_refused = moves && leaves_credential(self->settings, url, target.text);
    if (is_refused)
        refuse_move(self, target.text);
    if (moves && !is_refused)
        scope_add_home(self->scope, target.text);
    else
        url_free(&target);
    return target;
}

/* Takes ownership of `start`, and puts it first among the links. A later link to the same URL then changes nothing. */
static void add_moved_start(outlinks *found, clean_url start)
{
    found->targets = allocated(reallocarray(found->targets, found->count + 1, sizeof *found->targets));
    memmove(found->targets + 1, found->targets, found->count++ * sizeof *found->targets);
    found->targets[0] = (link_target){.url = start.text, .host = start.host, .roles = ROLE_START};
    found->moves_site = true;
}

/* The links of an outside page are neither followed nor checked. */
static outlinks read_only_anchors(const char *url, strbuf body, const result *result)
{
    anchors page_anchors = anchors_new();
    references written = {.anchors = {anchors_take, &page_anchors}};
    strview text = {strbuf_string(&body), body.length};
    document_find_links(text, result->content_type, SITEMAP_UNWANTED, &written);
    json_object_clear(page_anchors.links);
    outlinks found = {.anchors = anchors_of_page(&page_anchors, url, text, result, &written)};
    references_free(&written);
    strbuf_free(&body);
    return found;
}

outlinks crawler_read(crawler *self, unsigned roles, const char *url, strbuf body, result *result)
{
    bool checks_anchors = self->settings->check_anchors;
    if (checks_anchors && (!body.data || !scope_is_inside(self->scope, url)))
        return read_only_anchors(url, body, result);
    if (!body.data)
        return (outlinks){0};
    const char *type = result->content_type;
    anchors page_anchors = checks_anchors ? anchors_new() : (anchors){0};
    references written = {.anchors = {checks_anchors ? anchors_take : NULL, &page_anchors}};
    sitemap_chance chance = sitemap_chance_of(roles, url, type, self->settings->sitemaps);
    strview text = {body.data, body.length};
    document_find_links(text, type, chance, &written);
    char *kept = checks_anchors ? anchors_of_page(&page_anchors, url, text, result, &written) : NULL;
    strbuf_free(&body);
    /* Many sites answer every path with a page, so a guessed /sitemap.xml that is no sitemap is skipped. A page that it
     * redirects to is read like any other. */
    if (chance == SITEMAP_GUESSED && !written.is_sitemap && !written.problem &&
        strcmp(url_path(url), USUAL_SITEMAP) == 0) {
        result->outcome = OUTCOME_SKIPPED;
        result->cause = copy_of("the site has no sitemap");
        result->error = copy_of(result->cause);
        references_free(&written);
    }
    clean_url moved =
        roles & ROLE_START && written.refresh ? follow_refresh(self, url, written.refresh) : (clean_url){0};
    outlinks found = scope_judge(self->scope, url, &written, written.are_sitemaps ? ROLE_SITEMAP : 0);
    found.anchors = kept;
    if (moved.text)
        add_moved_start(&found, moved);
    if (written.is_sitemap && roles & ROLE_START && self->settings->starts.count == 1 && are_all_outside(&found))
        references_set_problem(&written, "sitemap of other hosts, which need --allow-host");
    if (written.problem) {
        result->outcome = OUTCOME_UNVERIFIED;
        result->cause = copy_of(written.problem);
        result->error = formatted("%s: not all of its links were followed", written.problem);
    }
    references_free(&written);
    return found;
}

outlinks crawler_redirect(crawler *self, unsigned roles, const char *url, const char *location, const char *header)
{
    bool moves_site = roles & ROLE_START && scope_is_home(self->scope, url) && is_same_site(url, location) &&
                      !scope_is_given(self->scope, location);
    if (moves_site && !scope_is_home(self->scope, location)) {
        if (leaves_credential(self->settings, url, location)) {
            refuse_move(self, location);
            return (outlinks){0};
        }
        scope_add_home(self->scope, location);
    }
    char *only = (char *)location;
    outlinks found = scope_judge(self->scope, location, &(references){.items = &only, .count = 1},
                                 roles & ~(ROLE_SIBLING | ROLE_INTERNAL));
    found.is_redirect = true;
    found.moves_site = moves_site;
    found.anchors = self->settings->check_anchors ? anchors_of_redirect(location, header) : NULL;
    return found;
}

static void add_starts(batch *changes, outlinks starts)
{
    batch_add_links(changes, 0, starts.targets, starts.count);
    outlinks_free(&starts);
}

void crawler_add_starts(const crawler *self, batch *changes)
{
    add_starts(changes, scope_starts(self->scope));
}

void crawler_record(batch *changes, claim_id id, result *result, const outlinks *found)
{
    if (found->moves_site) {
        char *origin = url_origin(found->targets->url);
        batch_add_site(changes, origin);
        free(origin);
    }
    if (found->anchors)
        batch_save_anchors(changes, id.request, found->anchors);
    if (found->is_redirect) {
        batch_add_redirect(changes, id, found->targets);
        return;
    }
    if (found->count)
        batch_add_links(changes, id.request, found->targets, found->count);
    batch_add_result(changes, id, result);
}

void crawler_add_sitemaps(const crawler *self, batch *changes, const char *url, references *named, bool is_internal)
{
    if (!self->settings->sitemaps || !scope_is_inside(self->scope, url))
        return;
    unsigned role = named->count ? ROLE_SITEMAP : ROLE_GUESS;
    if (role == ROLE_GUESS)
        references_add(named, strview_of(USUAL_SITEMAP));
    outlinks found = scope_judge(self->scope, url, named, role);
    if (is_internal)
        crawler_mark_internal(self, &found);
    add_starts(changes, found);
}
