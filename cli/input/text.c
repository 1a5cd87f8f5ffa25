/* Plain text: one URL a line or, with --url, one value a line. */
#include "input/reader.h"

#include "base/json.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    input *in;
    column_evidence entries;
    int64_t sampled_until; /* the number of the last line that was added to `entries` */
    size_t sampled;
} text_state;

/* Adds one of the list's first lines to the evidence. On a slow pipe this happens as the lines arrive, so that none is
 * held back for a full sample. */
static void sample_line(text_state *state, const list_line *line, strview text)
{
    if (line->number <= state->sampled_until || state->sampled == SAMPLE_ROWS)
        return;
    state->sampled_until = line->number;
    state->sampled++;
    sample_value(&state->entries, strbuf_set(&state->in->given, text));
    strbuf_resize(&state->in->given, 0);
}

static bool parse_sample(void *arg, bool last)
{
    (void)last;
    text_state *state = arg;
    for (list_line line; state->sampled < SAMPLE_ROWS && lines_next(&state->in->lines, &line);) {
        strview text = without_comment(line.text);
        if (text.length > 0 && kind_of_wanted_name(state->in, line.text) != NAME_IS_URL)
            sample_line(state, &line, text);
    }
    return true;
}

static bool start(input *in)
{
    const url_template *pattern = &in->pattern;
    strbuf_add_string(&in->description,
                      in->options.url_template ? "format: text, one value a line\n" : "format: text, one URL a line\n");
    for (size_t i = 1; i < pattern->count; i++) {
        if (strcmp(pattern->fields[i].name, pattern->fields[0].name) != 0) {
            strbuf_add_string(&in->error, "--url names several columns, and text has one; for a table, add "
                                          "--input-format csv");
            return false;
        }
    }
    FOR_EACH (slot, in->request.slots) {
        if (!in->options.url_template || strcmp(slot->name, first_named_column(in)) != 0) {
            strbuf_printf(&in->error,
                          "%s names the column {%s}, which text does not have; for a table, add --input-format csv",
                          slot->option, slot->name);
            return false;
        }
    }
    if (in->options.url_template)
        note_column(in, first_named_column(in));
    text_state *state = in->state = allocate(sizeof *state);
    state->in = in;
    return lines_sample(&in->lines, parse_sample, state) && check_entries(in, &state->entries, "text");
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
    json_object_set_new_nocheck(object, first_named_column(in), value);
    template_expand(&in->pattern, whole_line, value, &in->given, &in->problem);
    FOR_EACH (slot, in->request.slots)
        add_json_string(&slot->value, text);
    if (has_secret_column(in))
        json_string_set(value, MASKED_COLUMN);
    set_columns(in, object);
    json_decref(object);
}

static bool next(input *in)
{
    text_state *state = in->state;
    for (list_line line; lines_next(&in->lines, &line);) {
        strview text = without_comment(line.text);
        if (text.length == 0 && !(line.problem && !strchr(line.text, '#')))
            continue;
        bool first = in->line == 0;
        in->line = line.number;
        if (first && kind_of_wanted_name(in, line.text) == NAME_IS_URL)
            continue; /* a header over the one column */
        sample_line(state, &line, text);
        if (line.number == state->sampled_until && !check_entries(in, &state->entries, "text")) {
            in->line--;
            return false;
        }
        set_problem(in, line.problem);
        if (memchr(text.data, '\t', text.length))
            set_problem(in, "the line has a tab in it; for a table, add --input-format tsv");
        if (in->options.url_template)
            build_url(in, text);
        else
            strbuf_set(&in->given, text);
        return true;
    }
    return false;
}

const list_format text_format = {.start = start, .next = next, .free_state = free};
