/* The file of --exclude-from. */
#ifndef WEFT_CLI_OPTIONS_PATTERN_FILE_H
#define WEFT_CLI_OPTIONS_PATTERN_FILE_H

#include "options/option_value.h"

/** Adds an --exclude for each pattern in the file, so that the job stores them and no worker needs the file. Returns
 *  false after saying what is wrong. */
bool pattern_file_read(option_list *list, const char *path);

#endif
