/* Which URLs a crawl fetches, and which of them it reads for links. Safe on any fiber.
 *
 * A start is a URL that the user gave to the crawl. A home is the origin of a start, or an origin that a start has
 * redirected to. A URL is inside if it is on the host of a home, or on one of --allow-host. A sibling is outside, but
 * has the registrable domain of a start, so it would be inside if the start moved there. */
#ifndef WEFT_CLI_CRAWL_SCOPE_H
#define WEFT_CLI_CRAWL_SCOPE_H

#include "crawl/references.h"
#include "model/link.h"
#include "options/settings.h"

enum { MAX_CRAWLED_URL = 2048 };

typedef struct scope scope;

/** The settings have been checked by their parsers. */
scope *scope_new(const settings *settings);
void scope_free(scope *scope);

/* These take cleaned URLs. */

/** Whether `url` is inside. The default ports of http and https count as one. */
bool scope_is_inside(scope *scope, const char *url);

/** Whether it is outside, but would be inside with or without "www.". */
bool scope_differs_by_www(scope *scope, const char *url);

/** Whether the origin (scheme, host and port) of `url` is a home. Only such a URL may get the user's headers. */
bool scope_is_home(scope *scope, const char *url);

/** Whether it has the origin of a start as the user gave it. */
bool scope_is_given(const scope *scope, const char *url);

/** Whether the user has named its host, in a start or by --allow-host. */
bool scope_is_named(const scope *scope, const char *url);

/** Makes its origin a home. */
void scope_add_home(scope *scope, const char *url);

/** The starts, to which no pattern applies. */
outlinks scope_starts(const scope *scope);

/** Whether a link to it would be fetched. */
bool scope_takes(scope *scope, const char *url);

/** Where the links of the document at `url` lead, and what is to become of each. They get `roles`. Other schemes are
 *  left out. */
outlinks scope_judge(scope *scope, const char *url, const references *found, unsigned roles);

#endif
