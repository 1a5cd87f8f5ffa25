/* The program's commands. Each returns the exit status. */
#ifndef WEFT_CLI_COMMANDS_H
#define WEFT_CLI_COMMANDS_H

#include "options/command_line.h"

/** fetch, crawl, work and retry. */
int run_job(command_line *line);

/** status and export. */
int inspect_job(const command_line *line);

int show_procs(void);

#endif
