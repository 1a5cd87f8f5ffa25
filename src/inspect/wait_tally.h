/* Waits, added up by their stacks. It never calls malloc, so the scheduler can use it. It has one user at a time. */
#ifndef WEFT_INSPECT_WAIT_TALLY_H
#define WEFT_INSPECT_WAIT_TALLY_H

#include "inspect/pprof.h"
#include "os/backtrace.h"
#include "sched/park.h"

/* The hash table is at most half full, and its indexes fit in 16 bits. */
enum { WEFT__TALLY_BITS = 15, WEFT__TALLY_SITES = 1 << (WEFT__TALLY_BITS - 1) };

/* Compared as bytes, up to its last frame. */
typedef struct weft__wait_site {
    uintptr_t reason, task, depth;
    uintptr_t frames[WEFT__MAX_FRAMES];
} weft__wait_site;

typedef struct weft__wait_total {
    uint64_t waits, nanoseconds;
    weft__wait_site site;
} weft__wait_total;

/* Zeroed is empty. It is large, and touched only as it fills. */
typedef struct weft__wait_tally {
    size_t count;
    uint16_t slots[1 << WEFT__TALLY_BITS];      /* a hash table of indexes, with 0 for none */
    weft__wait_total totals[WEFT__TALLY_SITES]; /* the first has no site, and takes what does not fit */
} weft__wait_tally;

void weft__tally_add(weft__wait_tally *tally, const weft__wait_site *site, weft_duration waited);

/* Adds a sample for each site. */
void weft__tally_report(const weft__wait_tally *tally, weft__pprof *profile);

#endif
