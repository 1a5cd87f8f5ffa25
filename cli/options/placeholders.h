/* Only --url fills in {column}. This finds the other options that seem to expect it, and would go out as typed, and a
 * POST that seems to expect its body from a column. */
#ifndef WEFT_CLI_OPTIONS_PLACEHOLDERS_H
#define WEFT_CLI_OPTIONS_PLACEHOLDERS_H

#include "options/settings.h"

/** NULL stands for none, which every call accepts. */
typedef struct placeholders placeholders;

placeholders *placeholders_new(const settings *chosen);
void placeholders_free(placeholders *found);

/** Returns false, after advising the user, if one names this column. */
bool placeholders_admit_column(const placeholders *found, strview column);

/** The same for each key of a row's other columns. */
bool placeholders_admit_row(const placeholders *found, const input_row *row);

#endif
