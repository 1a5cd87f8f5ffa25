/* The whole job, in input order. Failures are explained on standard error. */
#ifndef WEFT_CLI_REPORT_EXPORT_H
#define WEFT_CLI_REPORT_EXPORT_H

#include "options/settings.h"
#include "store/store.h"

/** Finds out whether `path` can be written, and changes nothing. Returns 0 or -errno. */
int export_try(const char *path);

/** Writes to -o, or without it to standard output. A file is replaced whole or not at all, and is then on disk. */
bool export_job(weft_ctx *ctx, store *store, const settings *settings);

/** The same for weft export, whose filters choose the rows, or the failures of a report. */
bool export_matching(store *store, const settings *settings);

/** Lists a crawl's broken links for a terminal. */
bool print_broken_links(weft_ctx *ctx, store *store);

/** Prints the rows that have a result as JSON Lines, and counts them. */
bool print_results(weft_ctx *ctx, store *store, int64_t *count);

/** The same, in place of all that standard output holds, which must be a regular file. */
bool reprint_results(weft_ctx *ctx, store *store);

/** Waits until what was printed to a file is on disk. */
bool sync_standard_output(void);

#endif
