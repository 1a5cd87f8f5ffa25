/* Every command and option, once: the parser, the help and the stored job all follow these tables. */
#ifndef WEFT_CLI_OPTIONS_TABLE_H
#define WEFT_CLI_OPTIONS_TABLE_H

#include "options/values.h"

typedef enum {
    COMMAND_FETCH = 1 << 0,
    COMMAND_WORK = 1 << 1,
    COMMAND_RETRY = 1 << 2,
    COMMAND_STATUS = 1 << 3,
    COMMAND_EXPORT = 1 << 4,
    COMMAND_PROCS = 1 << 5,
    COMMAND_CRAWL = 1 << 6,
    COMMAND_REFRESH = 1 << 7,
} command;

/** Those that make a job, and store their options with it. */
enum { COMMANDS_THAT_START = COMMAND_FETCH | COMMAND_CRAWL };

/** Those that send requests. */
enum { COMMANDS_THAT_RUN = COMMANDS_THAT_START | COMMAND_WORK | COMMAND_RETRY | COMMAND_REFRESH };

typedef enum {
    OPTION_STORED = 1 << 0,  /**< Kept with the job, for its later runs. */
    OPTION_SECRET = 1 << 1,  /**< Never stored or printed; the job only remembers that it is needed. */
    OPTION_PATH = 1 << 2,    /**< Made absolute, so that the job can go on from another directory. */
    OPTION_AT_FILE = 1 << 3, /**< @FILE stands for the file's contents; for a secret, one value a line. */
    OPTION_COMMAS = 1 << 4,  /**< Its value is a list, which giving the option again adds to. */
    OPTION_LIST = 1 << 5,    /**< It can be given several times, and each value counts. */
    OPTION_OFF = 1 << 6,     /**< It has a --no-NAME that switches it off, as every stored flag does. */
    OPTION_FILTER = 1 << 7,  /**< It chooses rows for this command alone. */
} option_trait;

typedef struct {
    const char *name;
    char letter;
    const char *value; /**< What the help calls it; NULL for a flag. */
    value_parser *parse;
    size_t field;      /**< Its offset in the settings. */
    unsigned commands; /**< The commands that take it. */
    unsigned traits;
    const char *default_value; /**< The default, as the user would write it. */
    const char *heading, *help;
} option_spec;

/** Ends with an option that has no name. */
extern const option_spec option_table[];

typedef struct {
    command which;
    const char *name, *operands, *purpose;
} command_spec;

/** Ends with a command that has no name. */
extern const command_spec command_table[];

/** NULL if there is none. Of two with one name, it is the one that a job stores. */
const option_spec *option_named(const char *name);

/** Like option_named(), but it prefers the option of `which` where two commands share a name. */
const option_spec *option_of_command(const char *name, command which);

/** Whether --no-NAME undoes it. */
bool option_can_be_switched_off(const option_spec *spec);

/** 0 if there is none. */
command command_named(const char *name);

#endif
