/* What a run prints to standard output while results arrive. */
#ifndef WEFT_CLI_REPORT_STREAM_H
#define WEFT_CLI_REPORT_STREAM_H

#include "model/result.h"
#include "options/settings.h"

/** What standard output shows of results as they come. */
typedef enum {
    STREAM_JSON,
    STREAM_FAILURES,
    STREAM_FAILURES_IN_COLOR,
    STREAM_LINKS_AT_END, /**< Only then is it known which pages link to a failure. */
    STREAM_NOTHING,      /**< It gets the whole job at the end. */
} stream_style;

stream_style stream_style_for(const settings *settings);

void format_for_stream(strbuf *to, stream_style style, const record *row);

#endif
