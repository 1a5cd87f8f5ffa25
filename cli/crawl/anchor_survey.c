/* The pages are read through twice, so that only the redirects and the distinct links are in memory. */
#include "crawl/anchor_survey.h"

#include "base/memory.h"
#include "crawl/anchors.h"

#include <stdlib.h>
#include <string.h>

json_t *survey_anchors_of(const stored_page *page)
{
    return page->anchors ? json_loads(page->anchors, 0, NULL) : NULL;
}

static char *without_fragment(const char *url)
{
    return allocated(strndup(url, strcspn(url, "#")));
}

char *survey_url_of(const stored_page *page)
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

outcome survey_outcome_of(const survey *seen, const char *link)
{
    const json_t *known = json_object_get(seen->links, link);
    return known ? (outcome)json_integer_value(known) : OUTCOME_SKIPPED;
}

static void note_links(void *arg, const stored_page *page)
{
    survey *seen = arg;
    json_t *kept = survey_anchors_of(page);
    const json_t *links = json_object_get(kept, "links");
    for (size_t i = 0; i < json_array_size(links); i++)
        set_outcome(seen, json_string_value(json_array_get(links, i)), OUTCOME_SKIPPED);
    if (json_object_get(kept, "location")) {
        char *url = survey_url_of(page);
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
            json_object_set_new(seen->overriding, page, json_null());
        }
        replace(&page, without_fragment(location));
    }
    char *target_url = formatted("%s#%s", page, fragment);
    if (!is_excluded(seen, link) && !is_excluded(seen, target_url)) {
        if (!json_object_get(seen->links_by_target, page))
            json_object_set_new(seen->links_by_target, page, json_object());
        json_object_set_new(json_object_get(seen->links_by_target, page), link, json_string(fragment));
    }
    free(target_url);
    free(page);
}

const char *survey_link_of_redirect(const survey *seen, const char *url)
{
    const char *location = json_string_value(json_object_get(seen->locations, url));
    return location && strchr(location, '#') && !json_object_get(seen->overriding, url) ? location : NULL;
}

static void follow_all(survey *seen)
{
    EACH_MEMBER (at, seen->links)
        follow(seen, json_object_iter_key(at));
    EACH_MEMBER (at, seen->locations) {
        const char *link = survey_link_of_redirect(seen, json_object_iter_key(at));
        if (link)
            follow(seen, link);
    }
}

static void check_incoming_links(void *arg, const stored_page *page)
{
    survey *seen = arg;
    char *url = survey_url_of(page);
    json_t *incoming = page->roles & ROLE_ANCHOR ? NULL : json_object_get(seen->links_by_target, url);
    json_t *kept = incoming && page->outcome == OUTCOME_OK ? survey_anchors_of(page) : NULL;
    const json_t *listed = json_object_get(kept, "names");
    json_t *names = json_object();
    for (size_t i = 0; i < json_array_size(listed); i++)
        json_object_set_new(names, json_string_value(json_array_get(listed, i)), json_null());
    EACH_MEMBER (at, incoming) {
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

bool survey_begin(weft_ctx *ctx, survey *seen, const settings *settings, store *store)
{
    *seen = (survey){.exclude = patterns_new(settings->exclude.items, settings->exclude.count),
                     .locations = json_object(),
                     .links = json_object(),
                     .links_by_target = json_object(),
                     .overriding = json_object()};
    if (!settings->check_anchors)
        return true;
    if (!store_each_page(ctx, store, note_links, seen))
        return false;
    follow_all(seen);
    return store_each_page(ctx, store, check_incoming_links, seen);
}

void survey_end(survey *seen)
{
    patterns_free(&seen->exclude);
    json_t *objects[] = {seen->locations, seen->links, seen->links_by_target, seen->overriding};
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        json_decref(objects[i]);
}
