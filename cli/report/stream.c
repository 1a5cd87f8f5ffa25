#include "report/stream.h"

#include "base/console.h"
#include "report/format.h"
#include "report/output.h"

#include <unistd.h>

stream_style stream_style_for(const settings *settings)
{
    if (output_takes_stdout(settings))
        return STREAM_NOTHING;
    bool only_copy_of_bodies =
        settings->keep_body && !settings->db && (!settings->output || output_is_report(settings));
    if (settings->format == FORMAT_JSONL || only_copy_of_bodies || !isatty(STDOUT_FILENO))
        return STREAM_JSON;
    if (settings_is_crawl(settings))
        return STREAM_LINKS_AT_END;
    return console_has_color(STDOUT_FILENO) ? STREAM_FAILURES_IN_COLOR : STREAM_FAILURES;
}

void format_for_stream(strbuf *to, stream_style style, const record *row)
{
    if (style == STREAM_JSON)
        format_json(to, row);
    else if ((style == STREAM_FAILURES || style == STREAM_FAILURES_IN_COLOR) &&
             outcome_is_failure(row->result->outcome))
        format_failure(to, row, style == STREAM_FAILURES_IN_COLOR);
}
