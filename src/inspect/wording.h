/* Snapshots in words. */
#ifndef WEFT_INSPECT_WORDING_H
#define WEFT_INSPECT_WORDING_H

#include "inspect/snapshot.h"
#include "inspect/text.h"

/* A symbol as its author wrote it. */
void weft__print_symbol(weft__text *text, const char *name);

/* " accounts_lock", or " at 0x1234" for what is no static variable. */
void weft__print_variable(weft__text *text, weft__code_map *map, const void *address);

/* "mutex": what those who wait for this reason wait on, or NULL. */
const char *weft__noun(weft__reason reason);

/* "crawl()", or the address if it has no name. */
void weft__print_function(weft__text *text, weft__code_map *map, uintptr_t address);

/* "fiber 7 "name"" or "thread 1234". */
void weft__print_who(weft__text *text, const weft__snapshot_entry *entry);

/* "5 fibers wait to send on the channel made in crawl()", "1 fiber is running", and so on. */
void weft__print_activity(weft__text *text, weft__code_map *map, const weft__entry_group *group);

/* "to lock a mutex". */
void weft__print_reason(weft__text *text, weft__reason reason);

/* ", and none receives": what those who wait for this reason are missing. */
const char *weft__complaint(weft__reason reason);

/* "waiting", "running" and so on, for a label. */
const char *weft__activity_name(const weft__snapshot_entry *entry);

/* "1.5 s". */
void weft__print_duration(weft__text *text, weft_duration duration);

#endif
