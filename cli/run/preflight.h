/* Checks that the options fit the rows: a credential must not go to a second host, and no {column} may be sent
 * unfilled. Whatever can be read twice is checked before anything is sent, and the rest as it arrives. A refusal comes
 * with advice. */
#ifndef WEFT_CLI_RUN_PREFLIGHT_H
#define WEFT_CLI_RUN_PREFLIGHT_H

#include "options/settings.h"
#include "store/store.h"

/** Checks the URLs and the regular files of the command line. preflight_end() must follow, even after a refusal. */
bool preflight_begin(settings *settings);

/** Checks the rows that the job already has, once `settings` has inherited its options. */
bool preflight_job(weft_ctx *ctx, settings *settings, store *store);

/** For each row of a list, before it is stored. After a refusal no further row may be stored. Safe on any fiber. */
bool preflight_row(const settings *settings, const input_row *row);

void preflight_end(settings *settings);

#endif
