/* Records as text. docs/fetch.md lists the fields. */
#ifndef WEFT_CLI_REPORT_FORMAT_H
#define WEFT_CLI_REPORT_FORMAT_H

#include "base/strbuf.h"
#include "model/result.h"

/** Adds one line of JSON. */
void format_json(strbuf *to, const record *row);

/** Adds the body of `result` in Base64, for one that is not text. */
void format_base64(strbuf *to, const result *result);

/** Adds one line for people. */
void format_failure(strbuf *to, const record *row, bool in_color);

#endif
