/* Strings as JSON. */
#ifndef WEFT_CLI_BASE_JSON_H
#define WEFT_CLI_BASE_JSON_H

#include "input/strbuf.h"

bool is_utf8(strview text);

/** Adds `text` in quotes. Returns false, and adds nothing, unless it is UTF-8. */
bool add_json_string(strbuf *to, strview text);

#endif
