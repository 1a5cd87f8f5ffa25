#include "crawl/anchor_check.h"

#include "base/console.h"
#include "base/vector.h"
#include "crawl/anchor_survey.h"
#include "crawl/document.h"

#include <string.h>
#include <weft/context.h>

/* A visitor must not call the store, so the batches are committed after all pages have been read. */
typedef struct {
    store *store;
    survey seen;
    VECTOR(batch *) batches;
} verdicts;

static void add_verdict(verdicts *all, int64_t source, const char *link, outcome verdict)
{
    static const char *const causes[OUTCOME_COUNT] = {
        [OUTCOME_BROKEN] = ANCHOR_CAUSE, [OUTCOME_SKIPPED] = "anchor that is no longer checked"};
    if (!all->batches.count || batch_is_full(all->batches.items[all->batches.count - 1])) {
        batch *changes = store_new_batch(all->store);
        APPEND(all->batches) = changes;
    }
    char *page = allocated(strndup(link, strcspn(link, "#")));
    clean_url target;
    if (url_resolve(page, NULL, &target))
        batch_judge_anchor(all->batches.items[all->batches.count - 1], source,
                           &(link_target){(char *)link, target.host, verdict, causes[verdict], ROLE_ANCHOR});
    url_free(&target);
    free(page);
}

/* Verdicts that the job has already are given again, since that also brings this worker's totals up to date. */
static void add_verdicts(void *arg, const stored_page *page)
{
    verdicts *all = arg;
    const survey *seen = &all->seen;
    if (page->roles & ROLE_ANCHOR && survey_outcome_of(seen, page->url) != OUTCOME_PENDING)
        add_verdict(all, 0, page->url, survey_outcome_of(seen, page->url));
    json_t *kept = survey_anchors_of(page);
    const json_t *links = json_object_get(kept, "links");
    for (size_t i = 0; i < json_array_size(links); i++) {
        const char *link = json_string_value(json_array_get(links, i));
        if (survey_outcome_of(seen, link) == OUTCOME_BROKEN)
            add_verdict(all, page->request, link, OUTCOME_BROKEN);
    }
    char *url = survey_url_of(page);
    const char *link = kept ? survey_link_of_redirect(seen, url) : NULL;
    if (link && survey_outcome_of(seen, link) == OUTCOME_BROKEN)
        add_verdict(all, page->request, link, OUTCOME_BROKEN);
    free(url);
    json_decref(kept);
}

static void note_missing(void *has_missing, outcome which, const char *cause, int64_t rows)
{
    (void)which, (void)rows;
    *(bool *)has_missing |= strcmp(cause, ANCHOR_CAUSE) == 0;
}

static bool has_missing_anchors(store *store)
{
    bool found = false;
    store_each_cause(store, note_missing, &found);
    return found;
}

bool anchor_check(weft_ctx *ctx, const settings *settings, store *store, batch_committer *commit, void *arg)
{
    if (!settings->check_anchors && !has_missing_anchors(store))
        return true;
    verdicts all = {.store = store};
    bool whole = survey_begin(ctx, &all.seen, settings, store) && store_each_page(ctx, store, add_verdicts, &all);
    FOR_EACH (changes, all.batches) {
        whole = whole && !weft_ctx_err(ctx) && commit(arg, *changes);
        batch_free(*changes);
    }
    free(all.batches.items);
    survey_end(&all.seen);
    return whole;
}

static bool is_in_set(void *urls, const char *url, const result *result)
{
    (void)result;
    return json_object_get(urls, url) != NULL;
}

/* Makes the pages in the set `urls` pending again, and frees the set. */
static void reopen(store *store, json_t *urls)
{
    if (json_object_size(urls))
        store_reopen(store, &(selection){.without_file = true, .with_file = true, .wanted = is_in_set, .arg = urls});
    json_decref(urls);
}

/* A page that redirects has the type of its target. */
static void note_unread(void *urls, const stored_page *page)
{
    if (page->outcome == OUTCOME_OK && !page->anchors && !(page->roles & ROLE_ANCHOR) &&
        document_is_html(page->content_type))
        json_object_set_new(urls, page->url, json_null());
}

static json_t *unread_pages(weft_ctx *ctx, const settings *settings, store *store)
{
    json_t *urls = json_object();
    if (settings->check_anchors)
        store_each_page(ctx, store, note_unread, urls);
    return urls;
}

void anchor_check_reopen_unread(weft_ctx *ctx, const settings *settings, store *store)
{
    json_t *urls = unread_pages(ctx, settings, store);
    size_t count = json_object_size(urls);
    if (count)
        say("%zu page%s read without --check-anchors, and will be fetched again", count,
            count == 1 ? " was" : "s were");
    reopen(store, urls);
}

bool anchor_check_is_complete(const settings *settings, store *store)
{
    json_t *urls = unread_pages(NULL, settings, store);
    size_t count = json_object_size(urls);
    if (count)
        say("%zu page%s read without --check-anchors; to check %s, run the command again", count,
            count == 1 ? " was" : "s were", count == 1 ? "it" : "them");
    json_decref(urls);
    return !count && !store_error(store);
}

int64_t anchor_check_reopen_targets(weft_ctx *ctx, const settings *settings, store *store, row_predicate *wanted)
{
    if (!settings->check_anchors || !has_missing_anchors(store))
        return 0;
    survey seen;
    json_t *urls = json_object();
    int64_t rows = 0;
    survey_begin(ctx, &seen, settings, store);
    EACH_MEMBER (page, seen.links_by_target) {
        EACH_MEMBER (at, json_object_iter_value(page)) {
            const char *link = json_object_iter_key(at);
            if (survey_outcome_of(&seen, link) != OUTCOME_BROKEN ||
                !wanted(settings, link, &(result){.outcome = OUTCOME_BROKEN, .cause = ANCHOR_CAUSE}))
                continue;
            json_object_set_new(urls, json_object_iter_key(page), json_null());
            rows++;
        }
    }
    survey_end(&seen);
    reopen(store, urls);
    return rows;
}
