/* The pages are read through several times, so that only the redirects and the distinct links are in memory. */
#include "crawl/anchor_check.h"

#include "base/console.h"
#include "base/vector.h"
#include "crawl/anchors.h"
#include "crawl/document.h"
#include "crawl/pattern.h"

#include <string.h>
#include <weft/context.h>

/* Each member is an object by URL. */
typedef struct {
    store *job;
    pattern_list exclude;
    json_t *locations; /* of the pages that redirect */
    json_t *links;     /* each one's outcome: skipped, unless its target tells more */
    json_t *landings;  /* for each page, the links that end there, with their fragments on arrival */
    json_t *passed;    /* the redirects whose fragment a link has taken on */
    VECTOR(batch *) batches;
} survey;

#define EACH_MEMBER(at, object) for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))

static json_t *kept_of(const stored_page *page)
{
    return page->anchors ? json_loads(page->anchors, 0, NULL) : NULL;
}

static char *without_fragment(const char *url)
{
    return allocated(strndup(url, strcspn(url, "#")));
}

/* As links spell it, which a job of release 1.0 may not. */
static char *url_of(const stored_page *page)
{
    clean_url now;
    char *url = copy_of(url_resolve(page->url, NULL, &now) ? now.text : page->url);
    url_free(&now);
    return url;
}

static void set_outcome(survey *seen, const char *link, outcome which)
{
    json_object_set_new(seen->links, link, json_integer(which));
}

static outcome outcome_of(const survey *seen, const char *link)
{
    const json_t *known = json_object_get(seen->links, link);
    return known ? (outcome)json_integer_value(known) : OUTCOME_SKIPPED;
}

static void note_links(void *arg, const stored_page *page)
{
    survey *seen = arg;
    json_t *kept = kept_of(page);
    const json_t *links = json_object_get(kept, "links");
    for (size_t i = 0; i < json_array_size(links); i++)
        set_outcome(seen, json_string_value(json_array_get(links, i)), OUTCOME_SKIPPED);
    if (json_object_get(kept, "location")) {
        char *url = url_of(page);
        json_object_set(seen->locations, url, json_object_get(kept, "location"));
        free(url);
    }
    json_decref(kept);
}

static bool is_excluded(const survey *seen, const char *link)
{
    char *page = without_fragment(link);
    bool found =
        patterns_search(&seen->exclude, link) == MATCH_YES || patterns_search(&seen->exclude, page) == MATCH_YES;
    free(page);
    return found;
}

/* A fragment survives a redirect, unless that has one of its own. */
static void follow(survey *seen, const char *link)
{
    char *page = without_fragment(link);
    const char *fragment = strchr(link, '#') + 1;
    const char *location;
    for (int hops = 0; hops <= MAX_REDIRECTS && (location = json_string_value(json_object_get(seen->locations, page)));
         hops++) {
        if (strchr(location, '#')) {
            fragment = strchr(location, '#') + 1;
            json_object_set_new(seen->passed, page, json_null());
        }
        replace(&page, without_fragment(location));
    }
    char *arrival = formatted("%s#%s", page, fragment);
    if (!is_excluded(seen, link) && !is_excluded(seen, arrival)) {
        if (!json_object_get(seen->landings, page))
            json_object_set_new(seen->landings, page, json_object());
        json_object_set_new(json_object_get(seen->landings, page), link, json_string(fragment));
    }
    free(arrival);
    free(page);
}

/* A redirect with a fragment is a link too, unless a link through it answers for that fragment. */
static const char *link_of_redirect(const survey *seen, const char *url)
{
    const char *location = json_string_value(json_object_get(seen->locations, url));
    return location && strchr(location, '#') && !json_object_get(seen->passed, url) ? location : NULL;
}

static void follow_all(survey *seen)
{
    EACH_MEMBER (at, seen->links)
        follow(seen, json_object_iter_key(at));
    EACH_MEMBER (at, seen->locations) {
        const char *link = link_of_redirect(seen, json_object_iter_key(at));
        if (link)
            follow(seen, link);
    }
}

static void judge_arrivals(void *arg, const stored_page *page)
{
    survey *seen = arg;
    char *url = url_of(page);
    json_t *arrivals = page->roles & ROLE_ANCHOR ? NULL : json_object_get(seen->landings, url);
    json_t *kept = arrivals && page->outcome == OUTCOME_OK ? kept_of(page) : NULL;
    const json_t *listed = json_object_get(kept, "names");
    json_t *names = json_object();
    for (size_t i = 0; i < json_array_size(listed); i++)
        json_object_set_new(names, json_string_value(json_array_get(listed, i)), json_null());
    EACH_MEMBER (at, arrivals) {
        bool is_there = anchor_is_among(names, json_string_value(json_object_iter_value(at)));
        if (listed)
            set_outcome(seen, json_object_iter_key(at), is_there ? OUTCOME_OK : OUTCOME_BROKEN);
        else if (page->outcome == OUTCOME_PENDING)
            set_outcome(seen, json_object_iter_key(at), OUTCOME_PENDING);
    }
    json_decref(names);
    json_decref(kept);
    free(url);
}

static bool survey_begin(weft_ctx *ctx, survey *seen, const settings *chosen, store *job)
{
    *seen = (survey){.job = job,
                     .exclude = patterns_new(chosen->exclude.items, chosen->exclude.count),
                     .locations = json_object(),
                     .links = json_object(),
                     .landings = json_object(),
                     .passed = json_object()};
    if (!chosen->check_anchors)
        return true;
    if (!store_each_page(ctx, job, note_links, seen))
        return false;
    follow_all(seen);
    return store_each_page(ctx, job, judge_arrivals, seen);
}

static void survey_end(survey *seen)
{
    patterns_free(&seen->exclude);
    json_t *objects[] = {seen->locations, seen->links, seen->landings, seen->passed};
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        json_decref(objects[i]);
    FOR_EACH (changes, seen->batches)
        batch_free(*changes);
    free(seen->batches.items);
}

static void add_verdict(survey *seen, int64_t source, const char *link, outcome verdict)
{
    static const char *const causes[OUTCOME_COUNT] = {
        [OUTCOME_BROKEN] = ANCHOR_CAUSE, [OUTCOME_SKIPPED] = "anchor that is no longer checked"};
    if (!seen->batches.count || batch_is_full(seen->batches.items[seen->batches.count - 1])) {
        batch *changes = store_new_batch(seen->job);
        APPEND(seen->batches) = changes;
    }
    char *page = without_fragment(link);
    clean_url target;
    if (url_resolve(page, NULL, &target))
        batch_judge_anchor(seen->batches.items[seen->batches.count - 1], source,
                           &(link_target){(char *)link, target.host, verdict, causes[verdict], ROLE_ANCHOR});
    url_free(&target);
    free(page);
}

/* Verdicts that the job has already are given again, since that also brings this worker's totals up to date. */
static void add_verdicts(void *arg, const stored_page *page)
{
    survey *seen = arg;
    if (page->roles & ROLE_ANCHOR && outcome_of(seen, page->url) != OUTCOME_PENDING)
        add_verdict(seen, 0, page->url, outcome_of(seen, page->url));
    json_t *kept = kept_of(page);
    const json_t *links = json_object_get(kept, "links");
    for (size_t i = 0; i < json_array_size(links); i++) {
        const char *link = json_string_value(json_array_get(links, i));
        if (outcome_of(seen, link) == OUTCOME_BROKEN)
            add_verdict(seen, page->request, link, OUTCOME_BROKEN);
    }
    char *url = url_of(page);
    const char *link = kept ? link_of_redirect(seen, url) : NULL;
    if (link && outcome_of(seen, link) == OUTCOME_BROKEN)
        add_verdict(seen, page->request, link, OUTCOME_BROKEN);
    free(url);
    json_decref(kept);
}

static void note_missing(void *has_missing, outcome which, const char *cause, int64_t rows)
{
    (void)which, (void)rows;
    *(bool *)has_missing |= strcmp(cause, ANCHOR_CAUSE) == 0;
}

static bool has_missing_anchors(store *job)
{
    bool found = false;
    store_each_cause(job, note_missing, &found);
    return found;
}

bool anchor_check(weft_ctx *ctx, const settings *chosen, store *job, batch_committer *commit, void *arg)
{
    if (!chosen->check_anchors && !has_missing_anchors(job))
        return true;
    survey seen;
    bool whole = survey_begin(ctx, &seen, chosen, job) && store_each_page(ctx, job, add_verdicts, &seen);
    FOR_EACH (changes, seen.batches)
        whole = whole && !weft_ctx_err(ctx) && commit(arg, *changes);
    survey_end(&seen);
    return whole;
}

static bool is_in_set(void *urls, const char *url, const result *ending)
{
    (void)ending;
    return json_object_get(urls, url) != NULL;
}

/* Takes the set. */
static void reopen(store *job, json_t *urls)
{
    if (json_object_size(urls))
        store_reopen(job, &(selection){.without_file = true, .with_file = true, .wanted = is_in_set, .arg = urls});
    json_decref(urls);
}

/* A page that redirects has the type of its target. */
static void note_unread(void *urls, const stored_page *page)
{
    if (page->outcome == OUTCOME_OK && !page->anchors && !(page->roles & ROLE_ANCHOR) &&
        document_is_html(page->content_type))
        json_object_set_new(urls, page->url, json_null());
}

static json_t *unread_pages(weft_ctx *ctx, const settings *chosen, store *job)
{
    json_t *urls = json_object();
    if (chosen->check_anchors)
        store_each_page(ctx, job, note_unread, urls);
    return urls;
}

void anchor_check_reopen_unread(weft_ctx *ctx, const settings *chosen, store *job)
{
    json_t *urls = unread_pages(ctx, chosen, job);
    size_t count = json_object_size(urls);
    if (count)
        say("%zu page%s read without --check-anchors, and will be fetched again", count,
            count == 1 ? " was" : "s were");
    reopen(job, urls);
}

bool anchor_check_is_complete(const settings *chosen, store *job)
{
    json_t *urls = unread_pages(NULL, chosen, job);
    size_t count = json_object_size(urls);
    if (count)
        say("%zu page%s read without --check-anchors; to check %s, run the command again", count,
            count == 1 ? " was" : "s were", count == 1 ? "it" : "them");
    json_decref(urls);
    return !count && !store_error(job);
}

int64_t anchor_check_reopen_targets(weft_ctx *ctx, const settings *chosen, store *job,
                                    bool (*wanted)(const settings *chosen, const char *url, const result *ending))
{
    if (!chosen->check_anchors || !has_missing_anchors(job))
        return 0;
    survey seen;
    json_t *urls = json_object();
    int64_t rows = 0;
    survey_begin(ctx, &seen, chosen, job);
    EACH_MEMBER (page, seen.landings) {
        EACH_MEMBER (at, json_object_iter_value(page)) {
            const char *link = json_object_iter_key(at);
            if (outcome_of(&seen, link) != OUTCOME_BROKEN ||
                !wanted(chosen, link, &(result){.outcome = OUTCOME_BROKEN, .cause = ANCHOR_CAUSE}))
                continue;
            json_object_set_new(urls, json_object_iter_key(page), json_null());
            rows++;
        }
    }
    survey_end(&seen);
    reopen(job, urls);
    return rows;
}
