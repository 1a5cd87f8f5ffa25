/* Where output may go. It never replaces an input or the job, and its file's extension must not suggest another format.
 * Refusals are explained on standard error. */
#ifndef WEFT_CLI_REPORT_DESTINATION_H
#define WEFT_CLI_REPORT_DESTINATION_H

#include "options/settings.h"
#include "store/store.h"

/** Checks -o and standard output against the files that the command line names. */
bool destination_check(const settings *settings);

/** The same against those that earlier runs of the job have read. */
bool destination_check_job(const settings *settings, store *store);

#endif
