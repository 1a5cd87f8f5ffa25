/* libcurl scans its whole DNS cache after every transfer, which makes a list of many hosts quadratic. So each easy
 * handle gets a cache of its own, that holds only the host of its current hop. */
#ifndef WEFT_CLI_HTTP_DNS_CACHE_H
#define WEFT_CLI_HTTP_DNS_CACHE_H

#include "base/strbuf.h"

#include <curl/curl.h>

typedef struct {
    CURLSH *share;
    strbuf removal, next_removal;
    struct curl_slist changes[2];
} dns_cache;

void dns_cache_attach(dns_cache *cache, CURL *easy);

/** Only after the handle has been cleaned up. */
void dns_cache_free(dns_cache *cache);

/** Prepares the handle for a hop to `host`. `entry` is as route_entry() gives it, and is borrowed for that hop. */
void dns_cache_aim(dns_cache *cache, CURL *easy, const char *host, char *entry);

#endif
