#include "report/output.h"

#include <string.h>

strview output_extension(const settings *settings)
{
    const char *dot = settings->output ? strrchr(settings->output, '.') : NULL;
    return strview_of(dot ? dot : "");
}

output_format output_format_of(const settings *settings)
{
    static const char *const json_lines[] = {".jsonl", ".ndjson", NULL}, *const html[] = {".html", ".htm", NULL};
    strview extension = output_extension(settings);
    if (strview_is(extension, ".csv"))
        return FORMAT_CSV;
    if (strview_is_one_of(extension, html))
        return FORMAT_HTML;
    return settings->format == FORMAT_DEFAULT || strview_is_one_of(extension, json_lines) ? FORMAT_JSONL
                                                                                          : settings->format;
}

bool output_is_report(const settings *settings)
{
    return output_format_of(settings) == FORMAT_HTML;
}

bool output_takes_stdout(const settings *settings)
{
    return settings->output ? output_is_stdout(settings->output) : output_format_of(settings) != FORMAT_JSONL;
}
