/* What makes a job a crawl: its pages are read for links, and the links become rows. */
#ifndef WEFT_CLI_CRAWL_CRAWLER_H
#define WEFT_CLI_CRAWL_CRAWLER_H

#include "base/stop.h"
#include "crawl/references.h"
#include "http/client.h"
#include "store/store.h"

typedef struct crawler crawler;

/** NULL unless the job is a crawl. Borrows its arguments. It stops the run, with advice, rather than follow a site to
 *  where the user's credential may not go. */
crawler *crawler_new(const settings *settings, stopper *stop);

/** Accepts NULL. */
void crawler_free(crawler *self);

/** Learns where the starts have moved to, in earlier runs or for other workers. */
void crawler_load_sites(crawler *self, store *store);

/* Safe on any fiber. `roles` are those of the page, and URLs are cleaned. */

/** Whether the crawler has stopped the run to protect a credential. */
bool crawler_has_refused(const crawler *self);

/** Decides what becomes of the body of a new request, and whether it gets the user's headers. */
void crawler_prepare(const crawler *self, unsigned roles, hop *hop);

/** Whether the user has named the host of `url`. */
bool crawler_is_named(const crawler *self, const char *url);

/** For the outlinks of a page at an internal address: gives ROLE_INTERNAL to those that need it. */
void crawler_mark_internal(const crawler *self, outlinks *found);

/** Takes note of a redirect. Returns whether recent ones lead from `location` back to `url`. */
bool crawler_closes_loop(crawler *self, const char *url, const char *location);

/** Whether the request for `robots_url` may follow a redirect to `location`. */
bool crawler_may_contact(const crawler *self, const char *robots_url, const char *location);

/** The outlinks of a page, whose body it frees. That has no data if none was read.
 *  If some may be missing, `*result` becomes unverified and says why. */
outlinks crawler_read(crawler *self, unsigned roles, const char *url, strbuf body, result *result);

/** The outlinks of a redirect. A start takes the crawl along, if it stays within its site. There are none if the
 * crawler refuses that. `header` is the Location as it came. */
outlinks crawler_redirect(crawler *self, unsigned roles, const char *url, const char *location, const char *header);

/* These add to a batch. */

void crawler_add_starts(const crawler *self, batch *changes);

/** Adds a result, whose strings it takes, with its outlinks. */
void crawler_record(batch *changes, claim_id id, result *result, const outlinks *found);

/** Takes the sitemaps that the robots.txt at `url` names, if they are wanted. Without any, it tries /sitemap.xml. */
void crawler_add_sitemaps(const crawler *self, batch *changes, const char *url, references *named, bool is_internal);

#endif
