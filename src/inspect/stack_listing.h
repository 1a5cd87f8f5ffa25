/* The body of every dump and report. */
#ifndef WEFT_INSPECT_STACK_LISTING_H
#define WEFT_INSPECT_STACK_LISTING_H

#include "inspect/snapshot.h"
#include "inspect/text.h"

/* Each group of equal entries, with its stack. */
void weft__print_stacks(weft__text *text, weft__snapshot *snapshot);

/* Equal for those that a listing groups. */
int weft__compare_alike(const weft__snapshot_entry *a, const weft__snapshot_entry *b);

#endif
