/* Plain text: one URL a line or, with --url, one value a line. */
#include "input/reader.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>

strview without_comment(const char *line)
{
    strview text = strview_trim(strview_of(line));
    if (starts_with(text.data, "```")) /* the fence around a list that was pasted from Markdown */
        text.length = 0;
    const char *end = text.data + text.length;
    for (const char *mark = text.data; (mark = memchr(mark, '#', (size_t)(end - mark))) != NULL;) {
        const char *after = mark + strspn(mark, "#");
        if ((mark == text.data || isblank((unsigned char)mark[-1])) && (after == end || isblank((unsigned char)*after)))
            return strview_trim((strview){text.data, (size_t)(mark - text.data)});
        mark = after;
    }
    return text;
}

static bool start(input *in)
{
    const url_template *pattern = &in->pattern;
    strbuf_add_string(&in->account,
                      pattern->count ? "format: text, one value a line\n" : "format: text, one URL a line\n");
    for (size_t i = 1; i < pattern->count; i++) {
        if (strcmp(pattern->fields[i].name, pattern->fields[0].name) != 0) {
            strbuf_add_string(&in->error, "--url names several columns, and text has one; for a table, add "
                                          "--input-format csv");
            return false;
        }
    }
    if (pattern->count)
        note_column(in, pattern->fields[0].name);
    return true;
}

static const char *whole_line(void *value, const template_field *field)
{
    (void)field;
    return json_string_value(value);
}

static void build_url(input *in, strview text)
{
    json_t *value = allocated(json_stringn_nocheck(text.data, text.length));
    json_t *object = allocated(json_object());
    json_object_set_new_nocheck(object, in->pattern.fields[0].name, value);
    template_expand(&in->pattern, whole_line, value, &in->given, &in->problem);
    set_columns(in, object, 0);
    json_decref(object);
}

static bool next(input *in)
{
    for (list_line line; lines_next(&in->lines, &line);) {
        strview text = without_comment(line.text);
        if (text.length == 0 && !(line.problem && !strchr(line.text, '#')))
            continue;
        bool first = in->line == 0;
        in->line = line.number;
        if (first && kind_of_wanted_name(in, line.text) == NAME_IS_URL)
            continue; /* a header over the one column */
        set_problem(in, line.problem);
        if (memchr(text.data, '\t', text.length))
            set_problem(in, "the line has a tab in it; for a table, add --input-format tsv");
        if (in->pattern.count)
            build_url(in, text);
        else
            strbuf_set(&in->given, text);
        return true;
    }
    return false;
}

const list_format text_format = {.start = start, .next = next};
