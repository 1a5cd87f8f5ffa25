/* What makes a job a crawl: its pages are read for links, and the links become rows. */
#ifndef WEFT_CLI_CRAWL_CRAWLER_H
#define WEFT_CLI_CRAWL_CRAWLER_H

#include "crawl/scope.h"
#include "http/client.h"

typedef struct crawler crawler;

/** NULL unless the job is a crawl. Adds its starts to the store. Borrows its arguments. */
crawler *crawler_new(const settings *chosen, store *job);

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

/* For the fiber that uses the store. */

/** Stores a result with its leads. Returns the id of a host that has gained a pending request, or 0. */
int64_t crawler_record(crawler *self, lease *held, int64_t id, const result *ending, const leads *found,
                       record_sink sink);

/** Takes the sitemaps that the robots.txt at `url` names, if they are wanted. Without any, it tries /sitemap.xml. */
void crawler_add_sitemaps(crawler *self, const char *url, references *named);

/** Whether crawler_admit() has anything to look at. Accepts NULL. */
bool crawler_has_news(const crawler *self);

/** Makes rows of the URLs found so far, as store_admit() does. Accepts NULL. */
void crawler_admit(crawler *self, record_sink sink, void (*announce)(void *arg, int64_t host), void *arg);

#endif
