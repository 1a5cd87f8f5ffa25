/* Options that are each valid, but not together or not for the command. */
#ifndef WEFT_CLI_OPTIONS_CONFLICTS_H
#define WEFT_CLI_OPTIONS_CONFLICTS_H

#include "options/table.h"

/** Returns NULL, or the first conflict as a message for the user. */
const char *find_conflict(command which, const settings *settings);

#endif
