/* Carries options from one run of a job to the next, without their secrets. */
#ifndef WEFT_CLI_OPTIONS_STORED_H
#define WEFT_CLI_OPTIONS_STORED_H

#include "options/command_line.h"
#include "store/store.h"

/** Inherits the job's stored options where they are neither overridden nor switched off, and prints which they are.
 *  Fails if the command line would change what the job's requests are. */
bool command_line_inherit(command_line *line, store *store);

/** Whether every header and proxy that the job had has been given again, or dropped by --without-header or
 *  --no-NAME. */
bool command_line_has_secrets(const command_line *line);

/** Makes the options, given and inherited, the job's. */
void command_line_save(const command_line *line, store *store);

bool job_is_crawl(store *store);

bool job_has_option(store *store, const char *name);

/** Visits the files that runs of fetch and crawl have read for the job. */
void job_each_input_file(store *store, void (*visit)(void *arg, const char *path), void *arg);

#endif
