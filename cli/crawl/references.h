/* The links of one document as they are written there: each once, in order, and without its fragment. */
#ifndef WEFT_CLI_CRAWL_REFERENCES_H
#define WEFT_CLI_CRAWL_REFERENCES_H

#include "base/strbuf.h"
#include "markup/link.h"

/** A sitemap may have 50,000 URLs, by sitemaps.org. A reference over the length limit is cut, and is then still too
 *  long to be crawled. */
enum { MAX_REFERENCES = 50000, MAX_REFERENCE_LENGTH = 4096 };

/** Zeroed is empty. */
typedef struct {
    char **items;
    size_t count, capacity;
    void *by_text;
    char *base;          /**< What the document says that they are relative to, or NULL. */
    char *refresh;       /**< The one that its first `meta` refresh names, or NULL. */
    link_sink anchors;   /**< If the caller sets it, this gets the anchors and the uncut links. */
    bool is_sitemap;     /**< The document is a sitemap. */
    bool are_sitemaps;   /**< It is an index, so its links are sitemaps too. */
    const char *problem; /**< A static phrase that says why some may be missing, or NULL. */
} references;

void references_add(references *found, strview text);

/** Records why links may be missing. Only the first `reason` that is not NULL is kept. */
void references_set_problem(references *found, const char *reason);

void references_free(references *found);

#endif
