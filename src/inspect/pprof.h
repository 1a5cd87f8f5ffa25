/* Profiles in pprof's protocol buffer (profile.proto). */
#ifndef WEFT_INSPECT_PPROF_H
#define WEFT_INSPECT_PPROF_H

#include "inspect/code_list.h"
#include "inspect/text.h"
#include "os/code_map.h"
#include <weft/time.h>

/* Zeroed but for `map`, which it borrows, is empty. */
typedef struct weft__pprof {
    weft__code_map *map;
    weft__text out;
    weft__code_lists locations; /* each of one address, for its number */
    uint64_t strings;
    size_t columns;
} weft__pprof;

/* Adds a kind of value that every sample has. pprof shows the last by default. */
void weft__pprof_add_column(weft__pprof *profile, const char *type, const char *unit);

void weft__pprof_set_duration(weft__pprof *profile, weft_duration duration);

typedef struct weft__pprof_sample {
    const uintptr_t *frames;
    size_t depth;
    uintptr_t task; /* its function, or 0 */
    uint64_t values[2];
    const char *key, *label;
} weft__pprof_sample;

void weft__pprof_add_sample(weft__pprof *profile, const weft__pprof_sample *sample);

/* Writes the profile and frees it. Returns 0 or -errno. */
int weft__pprof_finish(weft__pprof *profile, int fd);

#endif
