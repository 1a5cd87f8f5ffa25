/* Where each link with a fragment ends, and whether its anchor is there, by what the job has kept of its pages. */
#ifndef WEFT_CLI_CRAWL_ANCHOR_SURVEY_H
#define WEFT_CLI_CRAWL_ANCHOR_SURVEY_H

#include "crawl/pattern.h"
#include "options/settings.h"
#include "store/store.h"

#include <jansson.h>

/** The objects have URLs for keys. */
typedef struct {
    pattern_list exclude;
    json_t *locations; /**< Of the pages that redirect. */
    json_t *links;     /**< Each one's outcome. */
    json_t *landings;  /**< For each page, the links that end there, with their fragments on arrival. */
    json_t *passed;    /**< The redirects whose fragment a link has taken on. */
} survey;

#define EACH_MEMBER(at, object) \
    for (void *(at) = json_object_iter(object); (at); (at) = json_object_iter_next(object, at))

/** Returns false if the context or a failure cut it short. It must be ended even so. */
bool survey_begin(weft_ctx *ctx, survey *seen, const settings *chosen, store *job);
void survey_end(survey *seen);

/** Pending while its target is, and skipped if it is excluded or cannot be judged. */
outcome survey_outcome_of(const survey *seen, const char *link);

/** A redirect with a fragment is a link too, unless a link through it answers for that fragment. Otherwise NULL. */
const char *survey_link_of_redirect(const survey *seen, const char *url);

/** The object of anchors.h, or NULL. The caller releases it. */
json_t *survey_kept_of(const stored_page *page);

/** As links spell it, which a job of release 1.0 may not. The caller frees it. */
char *survey_url_of(const stored_page *page);

#endif
