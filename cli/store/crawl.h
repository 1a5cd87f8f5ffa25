/* What a store keeps for a crawl. Its calls join the same batch as those of store.h. docs/crawl.md has the tables.
 *
 * Every URL that a crawl has seen is a page. A page becomes a row of the job, with a request of its own, when it is
 * admitted. Until then it has no result, so it can still be admitted when a shorter path or a higher limit turns up.
 * The depth of a page is the least number of links from a start, over all the links recorded so far. */
#ifndef WEFT_CLI_STORE_CRAWL_H
#define WEFT_CLI_STORE_CRAWL_H

#include "base/strbuf.h"
#include "store/store.h"

enum { MAX_REDIRECTS = 20, ROBOTS_LIFE_SECONDS = 24 * 3600 };

#define LOOP_CAUSE "redirect loop"
#define LOOP_ERROR LOOP_CAUSE ": it leads back to itself, or is still redirected after 20 hops"

/** Where a link leads. The first verdict on a URL stands. */
typedef struct {
    char *url, *host;
    outcome verdict;   /**< Pending if it is to be fetched. Otherwise this is its result, */
    const char *cause; /**< with this as both its cause and its error. */
} link_target;

/** Records the links of the page whose request is `id`, or with 0 the starts. A URL may be given more than once.
 *  A new page gets this one as its referrer, for good. Pages that are now nearer to a start get their new depth, and
 *  so do the pages behind them. Admits nothing. */
void store_add_links(store *job, int64_t id, const link_target *targets, size_t count);

/** In place of store_finish(), for a request that was redirected. It is claimed no more, but its row stays pending
 *  until the target has a result, which may be now or in a later store_finish(). It then gets a copy, whose final URL
 *  is the target's if it has none, and that call's sink gets the record.
 *  The target is as deep as this page, and is admitted at once, outside the limits and their count. If the target
 *  waits for this request, or is a new page MAX_REDIRECTS redirects away from a link, the request is broken with
 *  LOOP_CAUSE instead. Returns the id of the host that has gained a pending request, or 0. */
int64_t store_redirect(store *job, lease *held, int64_t id, const link_target *target, record_sink sink);

typedef struct {
    int64_t depth; /**< The greatest that is admitted. */
    int64_t pages; /**< Nothing is admitted once the job has admitted this many pages to be fetched. */
} crawl_limits;

/** Admits the pages that the limits allow, by depth and then in the order of their finding. A row's line is its number
 *  in the order of admission. `sink` gets the records of those that have a verdict, and `announce` each host that has
 *  gained a pending request. */
void store_admit(store *job, crawl_limits limits, record_sink sink, void (*announce)(void *arg, int64_t host),
                 void *arg);

/** Counts the pages that are not admitted. */
int64_t store_count_unadmitted(store *job);

/** As store_each_record(), for each link to a row whose outcome is a failure: that row's record, with the page that
 *  has the link as its referrer. In the order of the rows, and then of the referring pages. */
bool store_each_broken_link(weft_ctx *ctx, store *job, record_sink sink);

/* The robots.txt of an origin, such as "https://example.com", for the holder of its host's lease. Any bytes. */

void store_save_robots(store *job, const char *origin, strview text);

/** Adds the text to `into`. Returns false if there is none, or it was saved more than ROBOTS_LIFE_SECONDS ago. */
bool store_load_robots(store *job, const char *origin, strbuf *into);

#endif
