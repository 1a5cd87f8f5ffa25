/* The URLs of a sitemap that arrives in pieces of any size, in any of the forms of sitemaps.org: XML, an index of
 * sitemaps, RSS, Atom, or text with a URL on each line. Memory does not grow with the file. */
#ifndef WEFT_CLI_MARKUP_SITEMAP_H
#define WEFT_CLI_MARKUP_SITEMAP_H

#include "markup/link.h"

typedef enum { SITEMAP_NONE, SITEMAP_TEXT, SITEMAP_XML, SITEMAP_INDEX, SITEMAP_FEED } sitemap_form;

typedef struct {
    sitemap_form form;   /**< With SITEMAP_NONE it is another kind of document, and has yielded nothing. */
    const char *problem; /**< NULL if all of it was read. Otherwise a static phrase, such as "malformed sitemap". */
} sitemap_result;

typedef struct sitemap_reader sitemap_reader;

/** `content_type` may be NULL. For bytes that are UTF-8 whatever the file says, it is "charset=utf-8". */
sitemap_reader *sitemap_open(const char *content_type, link_sink sink);

/** Links may come later than their bytes. It reads on past a fault. Returns false once more bytes are of no use. */
bool sitemap_push(sitemap_reader *self, strview bytes);

/** Yields the last links, and frees the reader. */
sitemap_result sitemap_close(sitemap_reader *self);

#endif
