/* JSON: a row is an object, whose keys are its columns, or just a string. */
#include "input/json/keys.h"
#include "input/json/shape.h"

#include "base/memory.h"
#include "base/printable.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    input *in;
    json_shape shape;
    json_walker walker;
    json_columns sample;
    column_evidence strings; /* about the rows of the sample that are plain strings */
    size_t url_column;
    json_row row;
    strbuf scalar;
} json_state;

static json_walker new_walker(const json_state *state)
{
    return (json_walker){.lines = &state->in->lines, .enters_objects = state->shape.path != NULL};
}

/* Reads the next row into `row`, whose value stays NULL if the reader's `problem` says why. */
static bool read_row(json_state *state, json_walker *walker, list_line *text)
{
    input *in = state->in;
    json_decref(state->row.value);
    state->row = (json_row){0};
    if (!json_next_row(in, &state->shape, walker, text))
        return false;
    strbuf_resize(&in->problem, 0);
    set_problem(in, text->problem);
    if (!text->problem)
        json_row_parse(&state->row, strview_trim((strview){text->text, text->length}), &in->problem);
    return true;
}

/* A syntax error ends the sample. It is reported later, when the rows are read. */
static void sample_rows(json_state *state, bool nested, bool *last)
{
    input *in = state->in;
    line_position start = in->lines.position;
    json_walker walker = new_walker(state);
    size_t rows = 0;
    strbuf_resize(&in->error, 0);
    for (list_line text; rows < SAMPLE_ROWS && read_row(state, &walker, &text); rows++) {
        json_t *row = state->row.value;
        if (nested) /* an array may hold more URLs in one row than in another, so an index is never guessed */
            sample_nested_keys(&state->sample, row, in->options.column || first_named_column(in));
        else if (json_row_string(row))
            sample_value(&state->strings, json_row_string(row));
        else
            sample_keys(&state->sample, row);
    }
    *last |= rows == SAMPLE_ROWS || in->error.length > 0;
    strbuf_resize(&in->error, 0);
    json_walker_free(&walker);
    in->lines.position = start;
}

static bool bind_keys(json_state *state)
{
    return bind_columns(state->in, state->sample.columns, state->sample.count, &state->url_column);
}

/* Unless an option names it, a nested value is taken for the URL only if it has a scheme. */
static bool bind_nested_keys(json_state *state, bool *last)
{
    input *in = state->in;
    sample_rows(state, true, last);
    if (!bind_keys(state))
        return false;
    if (in->options.column || in->options.url_template ||
        state->sample.columns[state->url_column].values[VALUE_FULL_URL])
        return true;
    strbuf_add_string(&in->error, "no key seems to hold URLs; choose one with --column, as in --column ");
    strbuf_add_printable(&in->error, state->sample.columns[state->url_column].name, SIZE_MAX);
    return false;
}

static bool parse_sample(void *arg, bool last)
{
    json_state *state = arg;
    json_columns_clear(&state->sample);
    state->strings = (column_evidence){0};
    sample_rows(state, false, &last);
    if (state->sample.count == 0) {
        bool has_string = memcmp(&state->strings, &(column_evidence){0}, sizeof state->strings) != 0;
        check_entries(state->in, &state->strings, "json");
        return has_string || last;
    }
    if (bind_keys(state) || bind_nested_keys(state, &last) || last)
        return true;
    strbuf_resize(&state->in->error, 0);
    return false;
}

static bool start(input *in)
{
    json_state *state = in->state = allocate(sizeof *state);
    state->in = in;
    state->url_column = NO_COLUMN;
    if (in->format == &json_format && !json_find_shape(in, &state->shape))
        return false;
    state->walker = new_walker(state);
    if (!lines_sample(&in->lines, parse_sample, state) || in->error.length > 0)
        return false;
    strbuf_add_string(&in->description, state->shape.is_document ? "format: JSON" : "format: JSON Lines");
    if (state->shape.path) {
        strbuf_add_string(&in->description, ", with the rows under ");
        strbuf_add_printable(&in->description, state->shape.path, SIZE_MAX);
    }
    strbuf_add_string(&in->description, "\n");
    if (state->url_column != NO_COLUMN)
        note_url_column(in, state->sample.columns[state->url_column].name);
    return true;
}

static const char *field_value(void *arg, const template_field *field)
{
    json_state *state = arg;
    const char *name = state->sample.count ? state->sample.columns[field->column].name : field->name;
    const json_t *value = json_find_key(state->row.value, name).value;
    if (json_row_string(value))
        return json_row_string(value);
    strbuf_resize(&state->scalar, 0);
    if (value && !json_is_null(value) && !json_is_object(value) && !json_is_array(value))
        json_row_write(&state->row, value, &state->scalar);
    return strbuf_string(&state->scalar);
}

static void take_url(json_state *state)
{
    input *in = state->in;
    const char *name = in->options.column ? in->options.column : "url";
    if (state->url_column != NO_COLUMN)
        name = state->sample.columns[state->url_column].name;
    json_place url = json_find_key(state->row.value, name);
    if (!json_row_string(url.value)) {
        strbuf_printf(&in->problem, "the row has no text under \"%s\"", name);
        return;
    }
    strbuf_set(&in->given, strview_trim(strview_of(json_row_string(url.value))));
    if (url.object)
        json_object_del(url.object, url.key);
}

static json_place place_of(const json_state *state, const request_slot *slot)
{
    return json_find_key(state->row.value, state->sample.count ? state->sample.columns[slot->column].name : slot->name);
}

static void fill_slots(json_state *state)
{
    FOR_EACH (slot, state->in->request.slots) {
        const json_t *value = place_of(state, slot).value;
        if (value)
            json_row_write(&state->row, value, &slot->value);
        if (value && !state->in->problem.length && state->row.was_repaired && strstr(slot->value.data, "\uFFFD"))
            strbuf_printf(&state->in->problem, "the value of {%s} for %s has \\u0000 or half a surrogate pair in it",
                          slot->name, slot->option);
    }
}

static void mask_secrets(json_state *state)
{
    FOR_EACH (slot, state->in->request.slots) {
        json_place secret = slot_is_secret(slot) ? place_of(state, slot) : (json_place){0};
        if (secret.value && secret.object)
            json_object_set_new_nocheck(secret.object, secret.key, allocated(json_string(MASKED_COLUMN)));
        else if (secret.value)
            json_string_set(secret.value, MASKED_COLUMN);
    }
}

static bool next(input *in)
{
    json_state *state = in->state;
    list_line text;
    if (!read_row(state, &state->walker, &text))
        return false;
    json_t *row = state->row.value;
    in->line = text.number;
    if (json_row_string(row) && !in->options.url_template) {
        strbuf_set(&in->given, strview_trim(strview_of(json_row_string(row))));
    } else if (!json_is_object(row)) {
        set_problem(in, state->shape.is_document ? "the row is not a JSON object" : "the line is not a JSON object");
        strbuf_set(&in->given, strview_trim((strview){text.text, text.length}));
    } else {
        fill_slots(state);
        if (in->options.url_template)
            template_expand(&in->pattern, field_value, state, &in->given, &in->problem);
        else
            take_url(state);
        mask_secrets(state);
        for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at))
            note_column(in, json_object_iter_key(at));
        json_row_write(&state->row, row, &in->columns);
    }
    const char *given = strbuf_string(&in->given);
    if (state->row.was_repaired && (strstr(given, "\uFFFD") || (in->pattern.count && strstr(given, "%EF%BF%BD"))))
        set_problem(in, "the URL has \\u0000 or half a surrogate pair in it");
    return true;
}

static void free_state(void *arg)
{
    json_state *state = arg;
    free(state->shape.path);
    json_walker_free(&state->walker);
    json_columns_clear(&state->sample);
    json_decref(state->row.value);
    strbuf_free(&state->scalar);
    free(state);
}

const list_format jsonl_format = {.start = start, .next = next, .free_state = free_state};
const list_format json_format = {.start = start, .next = next, .free_state = free_state};
