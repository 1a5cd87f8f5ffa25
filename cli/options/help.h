/* The text of --help. */
#ifndef WEFT_CLI_OPTIONS_HELP_H
#define WEFT_CLI_OPTIONS_HELP_H

#include "options/table.h"

#include <stdio.h>

/** Prints the help of one command, or with 0 of the program. */
void print_help(FILE *out, command which);

#endif
