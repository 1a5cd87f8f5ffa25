/* Records as text. docs/fetch.md lists the fields. */
#ifndef WEFT_CLI_REPORT_FORMAT_H
#define WEFT_CLI_REPORT_FORMAT_H

#include "model/result.h"
#include "options/settings.h"

/** Adds one line of JSON. */
void format_json(strbuf *to, const record *row);

/** Adds the body of `ending` in Base64, for one that is not text. */
void format_base64(strbuf *to, const result *ending);

/** Adds one line for people. */
void format_failure(strbuf *to, const record *row, bool in_color);

/** What standard output shows of results as they come. */
typedef enum {
    STREAM_JSON,
    STREAM_FAILURES,
    STREAM_FAILURES_IN_COLOR,
    STREAM_LINKS_AT_END, /**< Only then is it known which pages link to a failure. */
    STREAM_NOTHING,      /**< It gets the whole job at the end. */
} stream_style;

stream_style stream_style_for(const settings *chosen);
void format_for_stream(strbuf *to, stream_style style, const record *row);

#endif
