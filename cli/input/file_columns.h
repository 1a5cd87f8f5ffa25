/* The rules for what a row's columns say of its saved file: its name, and its checksum. */
#ifndef WEFT_CLI_INPUT_FILE_COLUMNS_H
#define WEFT_CLI_INPUT_FILE_COLUMNS_H

#include "base/strbuf.h"

/** Returns NULL if `name` is a valid path within the --save directory, and otherwise the reason as a static string. */
const char *file_name_problem(const char *name);

/** Adds the digest in `cell` as hex digits in lower case. Returns false unless it is one of MD5, SHA-1, SHA-256 or
 *  SHA-512, and any prefix names the right one. */
bool add_checksum(strbuf *to, const char *cell);

#endif
