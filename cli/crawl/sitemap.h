/* The URLs of a sitemap, or of an index of sitemaps, as sitemaps.org defines them. */
#ifndef WEFT_CLI_CRAWL_SITEMAP_H
#define WEFT_CLI_CRAWL_SITEMAP_H

#include "crawl/references.h"

/** Both as sent and unpacked. */
#define MAX_SITEMAP_SIZE ((size_t)50 << 20)

/** `file` may be gzipped. Any other kind of document adds nothing, and is no shortfall. */
void sitemap_find_links(strview file, references *found);

#endif
