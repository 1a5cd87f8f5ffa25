/* Answers until they expire. When it is full, the one that was used least recently goes. No locks and no clock. */
#ifndef WEFT_HTTP_DIAL_NAME_CACHE_H
#define WEFT_HTTP_DIAL_NAME_CACHE_H

#include "dial/names.h"

typedef struct weft__name_cache weft__name_cache;

/** Returns NULL without memory. */
weft__name_cache *weft__name_cache_new(size_t capacity);
void weft__name_cache_free(weft__name_cache *cache);

bool weft__name_cache_get(weft__name_cache *cache, const char *name, weft_time now, weft_resolved *found);

/** Replaces what is known of `name`. An answer that has expired, or finds no memory, is not kept. */
void weft__name_cache_put(weft__name_cache *cache, const char *name, weft_time now, const weft_resolved *found);

void weft__name_cache_clear(weft__name_cache *cache);

#endif
