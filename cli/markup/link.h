/* What the readers of pages, style sheets and sitemaps yield. */
#ifndef WEFT_CLI_MARKUP_LINK_H
#define WEFT_CLI_MARKUP_LINK_H

#include "base/strview.h"

#include <stdint.h>

typedef enum {
    LINK_PAGE,     /**< The `href` of `a` or `area`, or an entry of a sitemap or a feed. */
    LINK_RESOURCE, /**< Whatever else a page or a style sheet names: images, scripts, frames. */
    LINK_SITEMAP,  /**< An entry of an index of sitemaps. */
    LINK_BASE,     /**< The first `base` of a page. All of its links are relative to this, also the earlier ones. */
    LINK_REFRESH,  /**< Where a `meta` refresh leads. */
    LINK_ANCHOR,   /**< No URL, but a place that a fragment can name: an `id`, or the `name` of an `a`. */
} link_kind;

typedef struct {
    strview
        url; /**< Decoded to valid UTF-8 without NULs, but neither trimmed nor resolved. Only a base can be empty. */
    link_kind kind;
    int64_t line; /**< On which its tag or line starts, from 1. It is 0 in a style sheet. */
} markup_link;

/** Gets links in the order of the document, with their duplicates. Each is valid during the call. */
typedef struct {
    void (*take)(void *arg, const markup_link *link);
    void *arg;
} link_sink;

#endif
