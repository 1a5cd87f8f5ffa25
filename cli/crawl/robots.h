/* What a robots.txt says to one crawler, by RFC 9309, with Crawl-delay and Sitemap. */
#ifndef WEFT_CLI_CRAWL_ROBOTS_H
#define WEFT_CLI_CRAWL_ROBOTS_H

#include "crawl/references.h"

/** The lines that end within this many bytes count. RFC 9309 asks for at least 500 KiB. */
#define MAX_ROBOTS_SIZE ((size_t)512 << 10)

typedef struct robots robots;

/** `agent` is a User-Agent, whose first word is the crawler's name. `sitemaps`, unless NULL, gets the Sitemap lines. */
robots *robots_parse(strview text, const char *agent, references *sitemaps);

/** Accepts NULL. */
void robots_free(robots *rules);

/** The bytes that it holds: about as many as the paths of its rules have. 0 for NULL. */
size_t robots_size(const robots *rules);

/** `url` is absolute and encoded. Each rule takes time in proportion to its length and the URL's. */
bool robots_allow(const robots *rules, const char *url);

/** In seconds; 0 if there is none. */
double robots_delay(const robots *rules);

#endif
