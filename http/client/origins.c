#include "client/origins.h"
#include <stdlib.h>
#include <string.h>

#define AVOID_HTTP2_TIME (3600 * WEFT_SECOND) /* after this, HTTP/2 is tried again, in case the server was fixed */

/* The table's address is the seed, so that no list of names collides in every process. */
static uint64_t hash_of(const weft__origins *origins, const weft_url *url)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = ((uintptr_t)origins + url->secure) * odd;
    for (size_t i = 0; i < url->authority.size; i++) {
        hash = (hash ^ (unsigned char)url->authority.data[i]) * odd;
        hash ^= hash >> 32;
    }
    return hash;
}

static weft__origin **bucket_of(const weft__origins *origins, uint64_t hash)
{
    return &origins->buckets[hash & (origins->bucket_count - 1)];
}

static void insert(weft__origins *origins, weft__origin *origin)
{
    weft__origin **bucket = bucket_of(origins, origin->hash);
    origin->next = *bucket;
    *bucket = origin;
}

static bool grow(weft__origins *origins)
{
    size_t old_count = origins->bucket_count, count = old_count ? 2 * old_count : 16;
    weft__origin **old = origins->buckets, **buckets = calloc(count, sizeof *buckets);
    if (!buckets)
        return false;
    origins->buckets = buckets;
    origins->bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        for (weft__origin *origin = old[i], *next; origin; origin = next) {
            next = origin->next;
            insert(origins, origin);
        }
    }
    free(old);
    return true;
}

weft__origin *weft__origins_hold(weft__origins *origins, const weft_url *url)
{
    uint64_t hash = hash_of(origins, url);
    size_t size = url->authority.size;
    for (weft__origin *at = origins->count ? *bucket_of(origins, hash) : NULL; at; at = at->next) {
        if (at->hash == hash && at->secure == url->secure && at->size == size &&
            memcmp(at->authority, url->authority.data, size) == 0) {
            at->references++;
            return at;
        }
    }
    if (origins->count == origins->bucket_count && !grow(origins))
        return NULL;
    weft__origin *origin = malloc(sizeof *origin + size);
    if (!origin)
        return NULL;
    *origin = (weft__origin){.references = 1, .hash = hash, .secure = url->secure, .size = size};
    TAILQ_INIT(&origin->wait_queue);
    memcpy(origin->authority, url->authority.data, size);
    insert(origins, origin);
    origins->count++;
    return origin;
}

void weft__origins_drop(weft__origins *origins, weft__origin *origin)
{
    if (--origin->references)
        return;
    weft__origin **link = bucket_of(origins, origin->hash);
    while (*link != origin)
        link = &(*link)->next;
    *link = origin->next;
    origins->count--;
    free(origin);
}

void weft__origins_avoid_http2(weft__origins *origins, const weft__origin *origin)
{
    size_t slot = origin->hash % WEFT__AVOIDED_SLOTS;
    origins->avoided[slot].hash = origin->hash;
    origins->avoided[slot].until = weft_now() + AVOID_HTTP2_TIME;
}

bool weft__origins_avoids_http2(const weft__origins *origins, const weft__origin *origin)
{
    size_t slot = origin->hash % WEFT__AVOIDED_SLOTS;
    return origins->avoided[slot].hash == origin->hash && weft_now() < origins->avoided[slot].until;
}

void weft__origins_free(weft__origins *origins)
{
    free(origins->buckets);
}
