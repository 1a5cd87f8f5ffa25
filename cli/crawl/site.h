/* The site that a cleaned URL, or an origin, belongs to. The caller frees each string. Safe on any fiber. */
#ifndef WEFT_CLI_CRAWL_SITE_H
#define WEFT_CLI_CRAWL_SITE_H

#include "model/url.h"

/** The origin with "www." put before its name, or taken away. */
char *toggle_www(const char *url);

/** The registrable domain by the Public Suffix List: "example.com". An address, or a name like localhost, is its own.
 */
char *site_of_url(const char *url);

/** Whether they have one registrable domain, or are http and https on one address or name. */
bool is_same_site(const char *url, const char *other);

#endif
