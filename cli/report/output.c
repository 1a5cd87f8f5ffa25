#include "report/output.h"

#include <string.h>

bool output_is_stdout(const char *path)
{
    return !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

strview output_extension(const settings *chosen)
{
    const char *dot = chosen->output ? strrchr(chosen->output, '.') : NULL;
    return strview_of(dot ? dot : "");
}

output_format output_format_of(const settings *chosen)
{
    static const char *const json_lines[] = {".jsonl", ".ndjson", NULL}, *const html[] = {".html", ".htm", NULL};
    strview extension = output_extension(chosen);
    if (strview_is(extension, ".csv"))
        return FORMAT_CSV;
    if (strview_is_one_of(extension, html))
        return FORMAT_HTML;
    return chosen->format == FORMAT_DEFAULT || strview_is_one_of(extension, json_lines) ? FORMAT_JSONL : chosen->format;
}

bool output_is_report(const settings *chosen)
{
    return output_format_of(chosen) == FORMAT_HTML;
}

bool output_takes_stdout(const settings *chosen)
{
    return chosen->output ? output_is_stdout(chosen->output) : output_format_of(chosen) != FORMAT_JSONL;
}
