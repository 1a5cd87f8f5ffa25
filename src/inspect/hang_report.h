/* Saying why things stand still. */
#ifndef WEFT_INSPECT_HANG_REPORT_H
#define WEFT_INSPECT_HANG_REPORT_H

#include "inspect/snapshot.h"
#include "inspect/text.h"

/* A line for each object that is waited for and each fault among locks, under `heading`; then the stacks. */
void weft__print_hang(weft__text *text, weft__snapshot *snapshot, const char *heading);

/* The same for everybody, as a deadlock. It prints nothing if there is no memory for a snapshot. */
void weft__print_deadlock(weft__text *text);
void weft__print_all_waits(weft__text *text, const char *heading);

#endif
