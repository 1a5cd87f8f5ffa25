#ifndef WEFT_CLI_BASE_HASH_H
#define WEFT_CLI_BASE_HASH_H

#include <stdint.h>

#define HASH_START UINT64_C(0xcbf29ce484222325)

/** Continues a 64-bit FNV-1a hash over `text`. Job databases hold these values, so they must never change. */
static inline uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    return hash;
}

#endif
