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

/** Whether it is on a starting host or an allowed one. The default ports of http and https count as one. */
bool scope_is_inside(const scope *bounds, const char *url);

/** Whether it has the scheme, host and port of a start, and so may get the user's headers. */
bool scope_is_home(const scope *bounds, const char *url);

/** Zeroed is empty. */
typedef struct {
    link_target *items;
    size_t count;
} target_list;

/** The starts, to which no pattern applies. */
target_list scope_starts(const scope *bounds);

/** Where the links of the document at `url` lead, and what is to become of each. Other schemes are left out. */
target_list scope_judge(const scope *bounds, const char *url, const references *found);

void target_list_free(target_list *targets);

#endif
