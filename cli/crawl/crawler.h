/* What makes a job a crawl: its pages are read for links, and the links become rows. */
#ifndef WEFT_CLI_CRAWL_CRAWLER_H
#define WEFT_CLI_CRAWL_CRAWLER_H

#include "crawl/scope.h"
#include "http/client.h"
#include "store/batch.h"

typedef struct crawler crawler;

/** NULL unless the job is a crawl. Borrows the settings. */
crawler *crawler_new(const settings *chosen);

/** Accepts NULL. */
void crawler_free(crawler *self);

/** Where a page leads. Zeroed is nowhere. */
typedef struct {
    target_list targets;
    bool is_redirect; /**< To the one target. */
} leads;

/* Safe on any fiber. */

/** Decides what becomes of the body of a new request, and whether it gets the user's headers. */
void crawler_prepare(const crawler *self, hop *step);

/** Whether anything may be sent to the host of `url`. */
bool crawler_may_contact(const crawler *self, const char *url);

/** The leads of a page, whose body it frees. If some may be missing, `*ending` becomes unverified and says why. */
leads crawler_read(const crawler *self, const char *url, strbuf body, result *ending);

/** The leads of a redirect to a cleaned URL. */
leads crawler_redirect(const crawler *self, const char *location);

/* These add to a batch. */

void crawler_add_starts(const crawler *self, batch *changes);

/** Adds a result, whose strings it takes, with its leads. */
void crawler_record(const crawler *self, batch *changes, claim_id id, result *ending, const leads *found);

/** Takes the sitemaps that the robots.txt at `url` names, if they are wanted. Without any, it tries /sitemap.xml. */
void crawler_add_sitemaps(const crawler *self, batch *changes, const char *url, references *named);

#endif
