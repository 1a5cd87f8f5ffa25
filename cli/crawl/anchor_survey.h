/* Follows each link with a fragment to its final page, and finds whether the anchor is there. It works from what the
 * job has stored of its pages. */
#ifndef WEFT_CLI_CRAWL_ANCHOR_SURVEY_H
#define WEFT_CLI_CRAWL_ANCHOR_SURVEY_H

#include "options/pattern.h"
#include "options/settings.h"
#include "store/store.h"

#include <jansson.h>

/** The objects have URLs for keys. */
typedef struct {
    pattern_list exclude;
    json_t *locations;       /**< For each page that redirects, its target. */
    json_t *links;           /**< For each link, its outcome. */
    json_t *links_by_target; /**< For each page, the links that end there, with their fragments on arrival. */
    json_t *overriding;      /**< The redirects whose own fragment has replaced that of some link. */
} survey;

#define EACH_MEMBER(at, object) \
    for (void *(at) = json_object_iter(object); (at); (at) = json_object_iter_next(object, at))

/** Returns false if the context or a failure cut it short. It must be ended even so. */
bool survey_begin(weft_ctx *ctx, survey *seen, const settings *settings, store *store);
void survey_end(survey *seen);

/** Pending while its target is, and skipped if it is excluded or cannot be judged. */
outcome survey_outcome_of(const survey *seen, const char *link);

/** If `url` redirects to a URL with a fragment, that is a link to check too, and this returns it. It returns NULL
 *  otherwise, or if a link that passes through the redirect already checks that fragment. */
const char *survey_link_of_redirect(const survey *seen, const char *url);

/** Parses the page's object that anchors.h describes. Returns NULL if it has none. The caller releases it. */
json_t *survey_anchors_of(const stored_page *page);

/** The page's URL in the spelling that links have now. A job of release 1.0 may have stored another. The caller frees
 *  it. */
char *survey_url_of(const stored_page *page);

#endif
