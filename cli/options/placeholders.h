/* Catches two mistakes before any request is sent: a {column} in an option that does not fill in columns, which would
 * be sent as typed; and a POST without a body, when the list has a column that looks like one. */
#ifndef WEFT_CLI_OPTIONS_PLACEHOLDERS_H
#define WEFT_CLI_OPTIONS_PLACEHOLDERS_H

#include "options/settings.h"

/** NULL stands for none, which every call accepts. */
typedef struct placeholders placeholders;

placeholders *placeholders_new(const settings *settings);
void placeholders_free(placeholders *found);

/** Returns false, after advising the user, if a column of this name shows one of those mistakes. */
bool placeholders_admit_column(const placeholders *found, strview column);

/** The same for each key of a row's other columns. */
bool placeholders_admit_row(const placeholders *found, const input_row *row);

#endif
