/* An option's value that is given as @FILE. */
#ifndef WEFT_CLI_OPTIONS_AT_FILE_H
#define WEFT_CLI_OPTIONS_AT_FILE_H

#include "options/option_value.h"

/** Adds the file's contents as the value of `spec`, or for headers a value for each line. Returns false after saying
 * what is wrong. */
bool at_file_read(option_list *list, const option_spec *spec, const char *path);

#endif
