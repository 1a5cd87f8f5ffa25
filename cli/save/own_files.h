/* The files of the run itself, which may lie in the --save directory. */
#ifndef WEFT_CLI_SAVE_OWN_FILES_H
#define WEFT_CLI_SAVE_OWN_FILES_H

#include "options/settings.h"

/** Whether the name in a request's `data` is that of the job, the output, or a file that this run reads. */
bool would_replace_own_file(const settings *settings, const json_t *data);

#endif
