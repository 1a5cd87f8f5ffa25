/* Which column holds the URLs, going by the names and by a sample of the values. */
#ifndef WEFT_CLI_INPUT_URL_COLUMN_H
#define WEFT_CLI_INPUT_URL_COLUMN_H

#include "base/strbuf.h"
#include "input/evidence.h"
#include "input/types.h"

#include <stdint.h>

#define NO_COLUMN SIZE_MAX

/** Whether `name` is the one that the user asked for, case and surrounding spaces aside. */
bool name_matches(const char *name, const char *wanted);

/** The index that "3" stands for, or NO_COLUMN if `wanted` is not a number from 1. */
size_t column_number(const char *wanted);

/** These return the index, or NO_COLUMN with a message in `error` that lists the columns. */
size_t find_column(const column_evidence *columns, size_t count, const char *wanted, strbuf *error);
size_t find_url_column(const column_evidence *columns, size_t count, strbuf *error);

#endif
