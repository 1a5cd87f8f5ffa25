/* Where a page or a redirect leads. */
#ifndef WEFT_CLI_MODEL_LINK_H
#define WEFT_CLI_MODEL_LINK_H

#include "model/result.h"

#include <weft/time.h>

enum { MAX_REDIRECTS = 20 };

#define LOOP_CAUSE "redirect loop"
#define LOOP_ERROR LOOP_CAUSE ": it leads back to itself, or is still redirected after 20 hops"

#define OUTSIDE_CAUSE "out of scope: another host"
#define ANCHOR_CAUSE "missing anchor"
#define DISALLOWED_CAUSE "disallowed by robots.txt"

/** What a page is to its crawl. A page has every role that a link to it has named. */
enum {
    ROLE_START = 1, /**< Also where a start redirects to. */
    ROLE_SITEMAP = 2,
    ROLE_SIBLING = 4,   /**< It was outside when it was found, but on a host to which a start could yet move. */
    ROLE_GUESS = 8,     /**< Nothing names it, but sitemaps are usually there. */
    ROLE_INTERNAL = 16, /**< A page at an internal address led to it, so it may have such an address too. */
    ROLE_ANCHOR = 32,   /**< Its URL has a fragment. It is never fetched: batch_judge_anchor() gives its result. */
};

/** The target of a link in a crawl. The first verdict on a URL stands. */
typedef struct {
    char *url, *host;
    outcome verdict;   /**< Pending if it is to be fetched. Otherwise this is its result, */
    const char *cause; /**< with this as both its cause and its error. */
    unsigned roles;
} link_target;

/** Where a page leads. Zeroed is nowhere. */
typedef struct {
    link_target *targets;
    size_t count;
    bool is_redirect; /**< To the one target. */
    bool moves_site;  /**< The crawl now covers the origin of the first target. */
    char *anchors;    /**< As in crawl/anchors.h, or NULL. */
} leads;

/** Frees the targets with their strings, and zeroes `old`. */
void leads_free(leads *old);

/** How far a request has come along its redirects and attempts. */
typedef struct {
    const char *url;              /**< Of its next hop. */
    unsigned attempts, redirects; /**< Used up. */
    weft_duration spent;          /**< By the earlier hops of this attempt. */
    bool left_origin;             /**< A redirect led to another origin, so the user's headers stay behind. */
    bool turned_to_get;           /**< A redirect dropped the method and the body. */
    bool from_public;             /**< A public address led to its next hop. */
    bool has_restarted;           /**< Its download has lost a partial file, and begun again. */
    const char *chain;            /**< With --keep-redirects, those so far, as JSON objects and commas; or NULL. */
} request_progress;

#endif
