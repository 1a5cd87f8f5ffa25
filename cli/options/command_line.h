/* Turns arguments, and what a job has stored, into settings. Failures are explained on standard error. */
#ifndef WEFT_CLI_OPTIONS_COMMAND_LINE_H
#define WEFT_CLI_OPTIONS_COMMAND_LINE_H

#include "options/option_value.h"

typedef struct {
    command command;
    const char *name;
    option_list typed; /**< As on the command line. */
    option_list given; /**< The same with files read and paths made absolute. */
    /** What it inherits from the job. A secret that was not given again has only its label as its value. */
    option_list stored;
    settings settings;
} command_line;

/** `argv[0]` is the name of the command. `*line` must be freed even after a failure. */
bool command_line_parse(command_line *line, command which, int argc, char **argv);

/** A shell command that runs `name` on the job `db` with the options that are not stored, secrets left blank. For
 *  fetch and crawl it is the whole command again. The caller frees it. */
char *command_line_again(const command_line *line, const char *name, const char *db);

void command_line_free(command_line *line);

/** Computes the settings anew: from the defaults, what is given and what is stored. */
bool command_line_apply(command_line *line);

#endif
