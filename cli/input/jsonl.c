/* JSON Lines: an object a line, whose keys are its columns, or just a string. */
#include "input/reader.h"

#include "base/memory.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

/* jansson recurses, and the caller may be on a fiber's small stack. */
#define MAX_DEPTH 64

typedef struct {
    input *in;
    json_t *keys; /* of the sample, in order: key → index */
    column_evidence columns[INPUT_MAX_COLUMNS];
    size_t url_column;
    json_t *row;
    strbuf scalar;
    size_t precision; /* the flag that writes the row's numbers as they were read */
} jsonl_state;

/* Returns the length of the digits and the point. Up to DBL_DIG digits survive a double; with more, all are needed. */
static size_t survey_number(jsonl_state *state, const char *text)
{
    size_t length = strspn(text, "0123456789.");
    bool has_point = memchr(text, '.', length) != NULL;
    if (length - has_point > DBL_DIG && (has_point || tolower((unsigned char)text[length]) == 'e'))
        state->precision = JSON_REAL_PRECISION(DBL_DECIMAL_DIG);
    return length;
}

/* Returns the depth of nesting, and sets `precision`. */
static size_t survey(jsonl_state *state, const char *text)
{
    size_t depth = 0;
    size_t deepest = 0;

    state->precision = JSON_REAL_PRECISION(DBL_DIG);
    for (bool in_string = false; *text; text++) {
        if (*text == '"')
            in_string = !in_string;
        else if (in_string)
            text += *text == '\\' && text[1];
        else if (*text == '[' || *text == '{')
            deepest += ++depth > deepest;
        else if ((*text == ']' || *text == '}') && depth > 0)
            depth--;
        else if (isdigit((unsigned char)*text))
            text += survey_number(state, text) - 1;
    }
    return deepest;
}

/* Reads the next line that is not blank into `row`, which stays NULL if the reader's `problem` says why. */
static bool read_row(jsonl_state *state, list_line *line)
{
    input *in = state->in;
    json_decref(state->row);
    state->row = NULL;
    strview text;
    do {
        if (!lines_next(&in->lines, line))
            return false;
        text = strview_trim((strview){line->text, line->length});
    } while (text.length == 0 ? !line->problem : *text.data != '{' && without_comment(line->text).length == 0);

    strbuf_resize(&in->problem, 0);
    set_problem(in, line->problem);
    if (survey(state, line->text) > MAX_DEPTH)
        set_problem(in, "the JSON is nested more than 64 deep");
    if (in->problem.length > 0)
        return true;
    json_error_t error;
    state->row = json_loadb(text.data, text.length, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &error);
    if (!state->row) {
        char *excerpt = strstr(error.text, " near "); /* which may end in half a character */
        strbuf_printf(&in->problem, "not valid JSON: %.*s, at character %d",
                      (int)(excerpt ? (size_t)(excerpt - error.text) : strlen(error.text)), error.text, error.column);
    }
    return true;
}

static void weigh_row(jsonl_state *state)
{
    for (void *at = json_object_iter(state->row); at; at = json_object_iter_next(state->row, at)) {
        const char *key = json_object_iter_key(at);
        size_t count = json_object_size(state->keys);
        if (!json_object_get(state->keys, key) && count < INPUT_MAX_COLUMNS) {
            json_object_set_new_nocheck(state->keys, key, allocated(json_integer((json_int_t)count)));
            state->columns[count] =
                (column_evidence){.name = json_object_iter_key(json_object_iter_at(state->keys, key))};
        }
        const json_t *index = json_object_get(state->keys, key);
        const char *value = json_string_value(json_object_iter_value(at));
        if (index && value)
            state->columns[json_integer_value(index)].values[kind_of_value(value)]++;
    }
}

static bool study(void *arg, bool last)
{
    jsonl_state *state = arg;
    input *in = state->in;
    json_object_clear(state->keys);
    size_t rows = 0;
    bool has_string = false;
    for (list_line line; rows < SAMPLE_ROWS && read_row(state, &line); rows++) {
        weigh_row(state);
        has_string |= json_is_string(state->row);
    }
    last |= rows == SAMPLE_ROWS;
    size_t count = json_object_size(state->keys);
    if (count == 0 && (has_string || last))
        return true;
    if (bind_columns(in, state->columns, count, &state->url_column) || last)
        return true;
    strbuf_resize(&in->error, 0);
    return false;
}

static bool start(input *in)
{
    jsonl_state *state = in->state = allocate(sizeof *state);
    state->in = in;
    state->keys = allocated(json_object());
    state->url_column = NO_COLUMN;
    if (!lines_sample(&in->lines, study, state) || in->error.length > 0)
        return false;
    strbuf_add_string(&in->account, "format: JSON Lines\n");
    if (state->url_column != NO_COLUMN)
        account_for_url_column(in, state->columns[state->url_column].name);
    return true;
}

/* The row's own spelling of `name`, or NULL. */
static const char *key_in_row(const jsonl_state *state, const char *name)
{
    if (json_object_get(state->row, name))
        return name;
    for (void *at = json_object_iter(state->row); at; at = json_object_iter_next(state->row, at))
        if (name_matches(json_object_iter_key(at), name))
            return json_object_iter_key(at);
    return NULL;
}

static const char *field_value(void *arg, const template_field *field)
{
    jsonl_state *state = arg;
    const char *key =
        key_in_row(state, json_object_size(state->keys) ? state->columns[field->column].name : field->name);
    const json_t *value = key ? json_object_get(state->row, key) : NULL;
    if (json_is_string(value))
        return json_string_value(value);
    if (!json_is_number(value) && !json_is_boolean(value))
        return "";
    char *text = allocated(json_dumps(value, JSON_ENCODE_ANY | state->precision));
    strbuf_set(&state->scalar, strview_of(text));
    free(text);
    return state->scalar.data;
}

static void take_url(jsonl_state *state)
{
    input *in = state->in;
    const char *name = in->options.column ? in->options.column : "url";
    if (state->url_column != NO_COLUMN)
        name = state->columns[state->url_column].name;
    const char *key = key_in_row(state, name);
    const char *url = key ? json_string_value(json_object_get(state->row, key)) : NULL;
    if (url) {
        strbuf_set(&in->given, strview_trim(strview_of(url)));
        json_object_del(state->row, key);
    } else {
        strbuf_printf(&in->problem, "the row has no text under \"%s\"", name);
    }
}

static bool next(input *in)
{
    jsonl_state *state = in->state;
    list_line line;
    if (!read_row(state, &line))
        return false;
    in->line = line.number;
    if (json_is_string(state->row) && in->pattern.count == 0) {
        strbuf_set(&in->given, strview_trim(strview_of(json_string_value(state->row))));
    } else if (!json_is_object(state->row)) {
        set_problem(in, "the line is not a JSON object");
        strbuf_set(&in->given, strview_trim((strview){line.text, line.length}));
    } else {
        if (in->pattern.count)
            template_expand(&in->pattern, field_value, state, &in->given, &in->problem);
        else
            take_url(state);
        for (void *at = json_object_iter(state->row); at; at = json_object_iter_next(state->row, at))
            note_column(in, json_object_iter_key(at));
        set_columns(in, state->row, state->precision);
    }
    return true;
}

static void free_state(void *arg)
{
    jsonl_state *state = arg;
    json_decref(state->keys);
    json_decref(state->row);
    strbuf_free(&state->scalar);
    free(state);
}

const list_format jsonl_format = {.start = start, .next = next, .free_state = free_state};
