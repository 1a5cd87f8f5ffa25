/* What -o and --format ask for. */
#ifndef WEFT_CLI_REPORT_OUTPUT_H
#define WEFT_CLI_REPORT_OUTPUT_H

#include "options/settings.h"

#include <string.h>

/** Whether this value of -o, which may be NULL, means standard output. */
static inline bool output_is_stdout(const char *path)
{
    return !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

/** The extension of -o, with its dot; empty if there is none. */
strview output_extension(const settings *settings);

/** The format that the extension of -o names, or else --format. */
output_format output_format_of(const settings *settings);

/** Whether the output is a page for people, which has no records. */
bool output_is_report(const settings *settings);

/** Whether a run prints the whole job at its end, and not its results as they come: a table cannot name its columns
 *  before it has seen every row. */
bool output_takes_stdout(const settings *settings);

#endif
