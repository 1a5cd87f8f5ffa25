#include "http/dns_cache.h"

#include "base/memory.h"

#include <pthread.h>
#include <string.h>

/* One for all caches: a connection that carries several transfers can outlast the hop whose entry it holds. It is
 * taken inside libcurl, where no fiber waits. */
static pthread_mutex_t entries_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock(CURL *easy, curl_lock_data what, curl_lock_access access, void *arg)
{
    (void)easy, (void)what, (void)access;
    pthread_mutex_lock(arg);
}

static void unlock(CURL *easy, curl_lock_data what, void *arg)
{
    (void)easy, (void)what;
    pthread_mutex_unlock(arg);
}

void dns_cache_attach(dns_cache *cache, CURL *easy)
{
    *cache = (dns_cache){.share = allocated(curl_share_init())};
    curl_share_setopt(cache->share, CURLSHOPT_SHARE, CURL_LOCK_DATA_DNS);
    curl_share_setopt(cache->share, CURLSHOPT_LOCKFUNC, lock);
    curl_share_setopt(cache->share, CURLSHOPT_UNLOCKFUNC, unlock);
    curl_share_setopt(cache->share, CURLSHOPT_USERDATA, &entries_lock);
    curl_easy_setopt(easy, CURLOPT_SHARE, cache->share);
}

void dns_cache_free(dns_cache *cache)
{
    curl_share_cleanup(cache->share);
    strbuf_free(&cache->removal);
    strbuf_free(&cache->next_removal);
}

void dns_cache_aim(dns_cache *cache, CURL *easy, const char *host, char *entry)
{
    strbuf spare = cache->removal;
    cache->removal = cache->next_removal;
    cache->next_removal = spare;
    /* Without an entry libcurl makes one itself, even for a numeric address. */
    strview key = entry ? (strview){entry, (size_t)(strchr(strchr(entry, ':') + 1, ':') - entry)} : strview_of(host);
    strbuf_set(&cache->next_removal, strview_of("-"));
    strbuf_add(&cache->next_removal, key.data, key.length);

    cache->changes[1] = (struct curl_slist){.data = entry};
    cache->changes[0] = (struct curl_slist){cache->removal.data, entry ? &cache->changes[1] : NULL};
    bool host_changes = cache->removal.data && strcmp(cache->removal.data, cache->next_removal.data) != 0;
    curl_easy_setopt(easy, CURLOPT_RESOLVE, host_changes ? cache->changes : cache->changes[0].next);
}
