/* Host names. */
#ifndef WEFT_HTTP_DIAL_NAMES_H
#define WEFT_HTTP_DIAL_NAMES_H

#include <weft/resolver.h>

/** Room for a name of 253 bytes, a final dot and a NUL. */
#define WEFT__NAME_SIZE 255

#define WEFT__MAX_PER_FAMILY (WEFT_RESOLVER_MAX_ADDRESSES / 2)

/** Whether `name` is `domain` or lies below it, whatever its case and final dot. */
bool weft__name_is_within(const char *name, const char *domain, size_t domain_length);

/** Sets the addresses and their count if `name` needs no look-up: it is an address, or loopback by RFC 6761. */
bool weft__name_is_fixed(const char *name, weft_resolved *found);

/** FNV-1a. */
static inline size_t weft__name_hash(const char *name)
{
    uint32_t hash = 2166136261U;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619U;
    return hash ^ hash >> 16;
}

#endif
