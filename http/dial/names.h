/* What the parts of the resolver pass around. A name is in lower case by the time that it reaches them. */
#ifndef WEFT_HTTP_DIAL_NAMES_H
#define WEFT_HTTP_DIAL_NAMES_H

#include <weft/resolver.h>

/** Room for a name of 253 bytes, a final dot and a NUL. */
#define WEFT__NAME_SIZE 255

#define WEFT__MAX_PER_FAMILY (WEFT_RESOLVER_MAX_ADDRESSES / 2)

/** FNV-1a. */
static inline size_t weft__name_hash(const char *name)
{
    uint32_t hash = 2166136261U;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619U;
    return hash ^ hash >> 16;
}

/** As tolower(), whatever the locale. */
static inline char weft__ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

#endif
