#include "input/reader.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/printable.h"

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

name_kind kind_of_wanted_name(const input *in, const char *name)
{
    const char *column = in->options.column;
    for (size_t i = 0; i < in->pattern.count; i++)
        if (column_number(in->pattern.fields[i].name) == NO_COLUMN && name_matches(name, in->pattern.fields[i].name))
            return NAME_IS_URL;
    for (size_t i = 0; in->options.url_template && i < in->request.slots.count; i++)
        if (column_number(in->request.slots.items[i].name) == NO_COLUMN &&
            name_matches(name, in->request.slots.items[i].name))
            return NAME_IS_URL;
    if (column && column_number(column) == NO_COLUMN)
        return name_matches(name, column) ? NAME_IS_URL : NAME_OTHER;
    return in->options.url_template ? NAME_OTHER : kind_of_name(name);
}

bool bind_columns(input *in, const column_evidence *columns, size_t count, size_t *url_column)
{
    strbuf_resize(&in->error, 0);
    *url_column = NO_COLUMN;
    for (size_t i = 0; i < in->pattern.count && in->error.length == 0; i++)
        in->pattern.fields[i].column = find_column(columns, count, in->pattern.fields[i].name, &in->error);
    if (in->options.column)
        *url_column = find_column(columns, count, in->options.column, &in->error);
    if (in->error.length > 0)
        strbuf_printf(&in->error, "; name one of them in %s", in->options.column ? "--column" : "--url");
    else if (!in->options.column && !in->options.url_template)
        *url_column = find_url_column(columns, count, &in->error);
    for (size_t i = 0; i < in->request.slots.count && in->error.length == 0; i++) {
        request_slot *slot = &in->request.slots.items[i];
        slot->column = find_column(columns, count, slot->name, &in->error);
        if (in->error.length > 0)
            strbuf_printf(&in->error, "; name one of them in %s%s", slot->option,
                          slot->kind <= SLOT_IN_STRING ? ", or put a space within braces that are plain text" : "");
    }
    return in->error.length == 0;
}

const char *first_named_column(const input *in)
{
    if (in->pattern.count)
        return in->pattern.fields[0].name;
    return in->request.slots.count ? in->request.slots.items[0].name : NULL;
}

bool column_is_secret(const input *in, size_t index)
{
    FOR_EACH (slot, in->request.slots)
        if (slot_is_secret(slot) && slot->column == index)
            return true;
    return false;
}

bool has_secret_column(const input *in)
{
    FOR_EACH (slot, in->request.slots)
        if (slot_is_secret(slot))
            return true;
    return false;
}

void add_list_name(strbuf *out, const input *in)
{
    strbuf_add_printable(out, strcmp(in->path, "-") == 0 ? "standard input" : in->path, SIZE_MAX);
}

void note_url_column(input *in, const char *name)
{
    in->url_column = copy_of(name);
    strbuf_add_string(&in->description, "URL column: ");
    strbuf_add_printable(&in->description, name, SIZE_MAX);
    strbuf_add_string(&in->description, "\n");
}

void note_column(input *in, const char *name)
{
    if (json_array_size(in->names) == INPUT_MAX_COLUMNS || json_object_get(in->name_set, name))
        return;
    json_object_set_new_nocheck(in->name_set, name, json_null());
    json_array_append_new(in->names, allocated(json_string_nocheck(name)));
}

void set_columns(input *in, const json_t *object)
{
    if (json_object_size(object) > 0 && !add_json(&in->columns, object, JSON_COMPACT)) {
        strbuf_resize(&in->columns, 0);
        set_problem(in, "the other columns cannot be written as JSON");
    }
}

bool check_entries(input *in, const column_evidence *entries, const char *format)
{
    if (in->options.format || in->options.url_template)
        return true;
    if (is_mostly_file_names(entries))
        strbuf_printf(&in->error,
                      "the list seems to hold file names, not URLs; build URLs from them with --url "
                      "'https://host/{name}', or add --input-format %s if they are host names",
                      format);
    else if (in->format == &text_format && is_mostly_urls_with_names(entries))
        strbuf_add_string(&in->error, URLS_WITH_NAMES);
    else if (in->format == &text_format && is_mostly_rows(entries))
        strbuf_add_string(&in->error, "most lines look like rows of a table; add --input-format csv, or "
                                      "--input-format text if each whole line is a URL");
    return in->error.length == 0;
}

void set_problem(input *in, const char *problem)
{
    if (problem && in->problem.length == 0)
        strbuf_add_string(&in->problem, problem);
}
