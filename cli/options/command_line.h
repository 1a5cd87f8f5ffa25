/* Turns arguments, and what a job has stored, into settings. Failures are explained on standard error. */
#ifndef WEFT_CLI_OPTIONS_COMMAND_LINE_H
#define WEFT_CLI_OPTIONS_COMMAND_LINE_H

#include "options/table.h"
#include "store/store.h"

/** An option with its value. */
typedef struct {
    const option_spec *spec;
    strbuf value;
} choice;

typedef struct {
    choice *items;
    size_t count;
} choice_list;

typedef struct {
    command command;
    const char *name;
    choice_list typed;  /**< As on the command line. */
    choice_list given;  /**< The same with files read and paths made absolute. */
    choice_list stored; /**< The job's. A secret has its label in place of its value. */
    settings settings;
} command_line;

/** `argv[0]` is the name of the command. `*line` must be freed even after a failure. */
bool command_line_parse(command_line *line, command which, int argc, char **argv);

/** For fetch and crawl: makes the options the job's, unless they would change what its requests are. */
bool command_line_save(command_line *line, store *job);

/** For work and retry: takes the job's options where none is given, and insists on the secrets that it had. */
bool command_line_restore(command_line *line, store *job);

bool job_is_crawl(store *job);

/** A shell command that runs `name` on the job `db` with the options that are not stored, secrets left blank. For
 *  fetch it is the whole command again. The caller frees it. */
char *command_line_again(const command_line *line, const char *name, const char *db);

void command_line_free(command_line *line);

/* For the files of this folder. */

void choice_add(choice_list *list, const option_spec *spec, const char *value, size_t size);

/** The first of that option, or NULL. */
choice *choice_find(const choice_list *list, const option_spec *spec);

/** Computes the settings anew: defaults, then what is stored, then what is given. */
bool command_line_apply(command_line *line);

#endif
