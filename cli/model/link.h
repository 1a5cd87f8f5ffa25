/* The links that a crawl finds in a page or a redirect. */
#ifndef WEFT_CLI_MODEL_LINK_H
#define WEFT_CLI_MODEL_LINK_H

#include "model/result.h"

enum { MAX_REDIRECTS = 20 }; /**< As in the Fetch Standard. */

#define LOOP_CAUSE "redirect loop"
#define LOOP_ERROR LOOP_CAUSE ": it leads back to itself, or is still redirected after 20 hops"

#define OUTSIDE_CAUSE "out of scope: another host"
#define ANCHOR_CAUSE "missing anchor"
#define DISALLOWED_CAUSE "disallowed by robots.txt"

/** Flags for how a crawl came to a page. A page collects the roles of all links to it. Jobs store these numbers. */
enum {
    ROLE_START = 1, /**< A start URL, or the target of a start's redirect. */
    ROLE_SITEMAP = 2,
    ROLE_SIBLING = 4,   /**< Out of scope when it was found, but on a host that a start may still redirect to. */
    ROLE_GUESS = 8,     /**< Not linked from anywhere: the usual place of a sitemap. */
    ROLE_INTERNAL = 16, /**< A page at an internal address led to it, so it may have such an address too. */
    ROLE_ANCHOR = 32,   /**< Its URL has a fragment. It is never fetched: batch_judge_anchor() gives its result. */
};

/** The target of a link in a crawl. The first verdict on a URL stands. */
typedef struct {
    char *url, *host;
    outcome verdict;   /**< Pending if it is to be fetched. Any other outcome is its result. */
    const char *cause; /**< The cause and the error of that result. */
    unsigned roles;
} link_target;

/** The outgoing links of a page. Zeroed is none. */
typedef struct {
    link_target *targets;
    size_t count;
    bool is_redirect; /**< The page redirects to the only target. */
    bool moves_site;  /**< The crawl now covers the origin of the first target. */
    char *anchors;    /**< As in crawl/anchors.h, or NULL. */
} outlinks;

/** Frees the targets with their strings, and zeroes `old`. */
void outlinks_free(outlinks *old);

#endif
