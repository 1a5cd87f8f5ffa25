/* A jar's sites: a hash table by name, and a list in the order of their use. Zeroed is empty. */
#ifndef WEFT_HTTP_COOKIES_SITES_H
#define WEFT_HTTP_COOKIES_SITES_H

#include "cookies/cookie.h"

#include <sys/queue.h>

typedef struct site {
    struct site *next_in_bucket;
    TAILQ_ENTRY(site) order;
    cookie *cookies; /* as they are sent: longer paths first, and then older cookies */
    size_t count;
    span name;
} site;

typedef struct {
    site **buckets;
    size_t capacity, count;
    uint64_t seed;
    TAILQ_HEAD(, site) order; /* the least recently used is first */
} site_table;

/** Finds a site, which counts as a use; or returns NULL. */
site *weft__sites_use(site_table *table, span name);

/** Adds a site without cookies. NULL without memory. */
site *weft__sites_add(site_table *table, span name);

/** Frees a site without cookies. After the last, the table holds no memory. */
void weft__sites_remove(site_table *table, site *gone);

#endif
