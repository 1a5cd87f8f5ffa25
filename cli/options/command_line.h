/* Turns arguments, and what a job has stored, into settings. Failures are explained on standard error. */
#ifndef WEFT_CLI_OPTIONS_COMMAND_LINE_H
#define WEFT_CLI_OPTIONS_COMMAND_LINE_H

#include "options/choice.h"
#include "store/store.h"

typedef struct {
    command command;
    const char *name;
    choice_list typed; /**< As on the command line. */
    choice_list given; /**< The same with files read and paths made absolute. */
    /** What it inherits from the job. A secret that was not given again has only its label as its value. */
    choice_list stored;
    settings settings;
} command_line;

/** `argv[0]` is the name of the command. `*line` must be freed even after a failure. */
bool command_line_parse(command_line *line, command which, int argc, char **argv);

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

/** A shell command that runs `name` on the job `db` with the options that are not stored, secrets left blank. For
 *  fetch and crawl it is the whole command again. The caller frees it. */
char *command_line_again(const command_line *line, const char *name, const char *db);

void command_line_free(command_line *line);

/* For the files of this folder. */

/** Computes the settings anew: from the defaults, what is given and what is stored. */
bool command_line_apply(command_line *line);

#endif
