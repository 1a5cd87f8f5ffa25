/* The whole job, in input order. Failures are explained on standard error. */
#ifndef WEFT_CLI_REPORT_EXPORT_H
#define WEFT_CLI_REPORT_EXPORT_H

#include "options/settings.h"
#include "store/store.h"

/** Whether -o can be written, and would destroy neither a list nor the job. */
bool export_check(const settings *chosen);

/** Whether a run prints the whole job at its end, and not its results as they come: a table cannot name its columns
 *  before it has seen every row. */
bool export_takes_stdout(const settings *chosen);

/** Writes to -o, or without it to standard output. A file is replaced whole or not at all. */
bool export_job(weft_ctx *ctx, store *job, const settings *chosen);

#endif
