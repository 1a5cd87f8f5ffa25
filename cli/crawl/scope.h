/* Which URLs a crawl fetches, and which of them it reads. Safe on any fiber. */
#ifndef WEFT_CLI_CRAWL_SCOPE_H
#define WEFT_CLI_CRAWL_SCOPE_H

#include "crawl/references.h"
#include "model/link.h"
#include "options/settings.h"

enum { MAX_CRAWLED_URL = 2048 };

typedef struct scope scope;

/** The settings have been checked by their parsers. */
scope *scope_new(const settings *chosen);
void scope_free(scope *bounds);

/* These take cleaned URLs. */

/** Whether it is on the host of a home, or an allowed one. The default ports of http and https count as one. */
bool scope_is_inside(scope *bounds, const char *url);

/** Whether it is outside, but would be inside with or without "www.". */
bool scope_is_twin(scope *bounds, const char *url);

/** Whether it has the origin (scheme, host and port) of a start, or one that a start has moved to. It may then get the
 *  user's headers. */
bool scope_is_home(scope *bounds, const char *url);

/** Whether it has the origin of a start as the user gave it. */
bool scope_is_given(const scope *bounds, const char *url);

/** Whether the user has named its host, in a start or by --allow-host. */
bool scope_is_named(const scope *bounds, const char *url);

/** Makes its origin a home. */
void scope_add_home(scope *bounds, const char *url);

/** The starts, to which no pattern applies. */
leads scope_starts(const scope *bounds);

/** Whether a link to it would be fetched. */
bool scope_takes(scope *bounds, const char *url);

/** Where the links of the document at `url` lead, and what is to become of each. They get `roles`. Other schemes are
 *  left out. */
leads scope_judge(scope *bounds, const char *url, const references *found, unsigned roles);

#endif
