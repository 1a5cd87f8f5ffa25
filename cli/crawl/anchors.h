/* What --check-anchors keeps of a page, as a JSON object. anchor_check.h compares the links with the anchors.
 *
 *   names     its anchors. Only a page of HTML that was read whole has this member.
 *   links     the URLs with a fragment that it links to, but for those to its own anchors.
 *   location  in place of both, where it redirects to, with any fragment. */
#ifndef WEFT_CLI_CRAWL_ANCHORS_H
#define WEFT_CLI_CRAWL_ANCHORS_H

#include "crawl/references.h"
#include "model/result.h"

#include <jansson.h>

/** What the reader of a document has found. The members are sets: objects whose keys alone count. */
typedef struct {
    json_t *names, *links;
} anchors;

anchors anchors_new(void);

/** As a link_sink. */
void anchors_take(void *arg, const markup_link *link);

/** Frees `found`. Returns what is to be kept of the answer from `url`, or NULL if it is no page and has no such links.
 *  `document` has its other links, and may gain a shortfall. The caller frees the text, here and below. */
char *anchors_of_page(anchors *found, const char *url, strview body, const result *result, references *document);

/** For a redirect to the cleaned `target`, whose header was `location`. */
char *anchors_of_redirect(const char *target, const char *location);

/** Whether a browser finds a place for `fragment`, which follows the "#" of a URL, in a page with the set `names`. */
bool anchor_is_among(const json_t *names, const char *fragment);

#endif
