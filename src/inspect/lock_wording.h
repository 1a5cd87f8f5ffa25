/* Locks and their holders in words. */
#ifndef WEFT_INSPECT_LOCK_WORDING_H
#define WEFT_INSPECT_LOCK_WORDING_H

#include "inspect/snapshot.h"
#include "inspect/text.h"

/* For a stack listing: a line for each lock that the group waits for, which names the holder. */
void weft__print_holders(weft__text *text, weft__code_map *map, const weft__entry_group *group);

/* A line under `heading` for each cycle of locks, and each lock whose holder has ended, that the entries wait in. */
void weft__print_lock_faults(weft__text *text, weft__snapshot *snapshot, const char *heading);

#endif
