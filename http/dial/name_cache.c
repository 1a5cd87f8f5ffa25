#include "dial/name_cache.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

typedef struct entry {
    LIST_ENTRY(entry) in_bucket;
    TAILQ_ENTRY(entry) by_use;
    weft_time expires;
    size_t count;
    weft_ip addresses[]; /* and then the name */
} entry;

struct weft__name_cache {
    size_t count, capacity;
    TAILQ_HEAD(, entry) by_use;   /* the least recently used first */
    LIST_HEAD(, entry) buckets[]; /* `capacity` and one more */
};

static char *name_of(entry *kept)
{
    return (char *)(kept->addresses + kept->count);
}

static size_t bucket_of(const weft__name_cache *cache, const char *name)
{
    return weft__name_hash(name) % (cache->capacity + 1);
}

static entry *find(weft__name_cache *cache, const char *name)
{
    entry *kept = LIST_FIRST(&cache->buckets[bucket_of(cache, name)]);
    while (kept && strcmp(name_of(kept), name) != 0)
        kept = LIST_NEXT(kept, in_bucket);
    return kept;
}

static void evict(weft__name_cache *cache, entry *kept)
{
    LIST_REMOVE(kept, in_bucket);
    TAILQ_REMOVE(&cache->by_use, kept, by_use);
    cache->count--;
    free(kept);
}

bool weft__name_cache_get(weft__name_cache *cache, const char *name, weft_time now, weft_resolved *found)
{
    entry *kept = find(cache, name);
    if (!kept || kept->expires <= now)
        return false;
    TAILQ_REMOVE(&cache->by_use, kept, by_use);
    TAILQ_INSERT_TAIL(&cache->by_use, kept, by_use);
    found->expires = kept->expires;
    found->count = kept->count;
    memcpy(found->addresses, kept->addresses, kept->count * sizeof(weft_ip));
    return true;
}

void weft__name_cache_put(weft__name_cache *cache, const char *name, weft_time now, const weft_resolved *found)
{
    entry *old = find(cache, name);
    if (old)
        evict(cache, old);
    if (!cache->capacity || found->expires <= now)
        return;
    size_t name_size = strlen(name) + 1;
    entry *kept = malloc(sizeof *kept + found->count * sizeof(weft_ip) + name_size);
    if (!kept)
        return;
    kept->expires = found->expires;
    kept->count = found->count;
    memcpy(kept->addresses, found->addresses, found->count * sizeof(weft_ip));
    memcpy(name_of(kept), name, name_size);
    LIST_INSERT_HEAD(&cache->buckets[bucket_of(cache, name)], kept, in_bucket);
    TAILQ_INSERT_TAIL(&cache->by_use, kept, by_use);
    if (++cache->count > cache->capacity)
        evict(cache, TAILQ_FIRST(&cache->by_use));
}

void weft__name_cache_clear(weft__name_cache *cache)
{
    for (entry *kept = TAILQ_FIRST(&cache->by_use), *next; kept; kept = next) {
        next = TAILQ_NEXT(kept, by_use);
        evict(cache, kept);
    }
}

weft__name_cache *weft__name_cache_new(size_t capacity)
{
    weft__name_cache *cache = calloc(1, sizeof *cache + (capacity + 1) * sizeof *cache->buckets);
    if (!cache)
        return NULL;
    cache->capacity = capacity;
    TAILQ_INIT(&cache->by_use);
    return cache;
}

void weft__name_cache_free(weft__name_cache *cache)
{
    if (cache)
        weft__name_cache_clear(cache);
    free(cache);
}
