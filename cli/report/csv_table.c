#include "report/csv_table.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/secret.h"
#include "input/json/row.h"
#include "input/types.h"
#include "report/format.h"

#include <float.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static const char *const own_columns[] = {
    "url",          "line",       "outcome", "status", "final_url", "error",       "attempts",    "bytes",
    "content_type", "elapsed_ms", "path",    "sha256", "body",      "body_base64", "other_input", NULL};
enum { ALWAYS_PRESENT = 10 };

struct csv_table {
    json_t *inputs;  /* an object, as an ordered set of the lists' columns */
    json_t *details; /* likewise, of the members of result.details */
    bool has_pages, has_other_input, has_referrers, has_files, has_bodies, has_binary_bodies;
};

csv_table *csv_table_new(void)
{
    csv_table *table = allocate(sizeof *table);
    table->inputs = allocated(json_object());
    table->details = allocated(json_object());
    return table;
}

void csv_table_free(csv_table *table)
{
    json_decref(table->inputs);
    json_decref(table->details);
    free(table);
}

static json_t *input_of(const record *row)
{
    if (strcmp(row->input, "{}") == 0)
        return NULL;
    strbuf scratch = {0};
    json_t *columns = input_parse_columns(mask_passwords_in_json(row->input, &scratch));
    strbuf_free(&scratch);
    return columns;
}

static json_t *details_of(const record *row)
{
    if (!row->result->details)
        return NULL;
    strbuf scratch = {0};
    json_t *details = json_loads(mask_passwords_in_json(row->result->details, &scratch), 0, NULL);
    strbuf_free(&scratch);
    return details;
}

static bool has_binary_body(const result *result)
{
    strview body = {result->body, result->body_size};
    return body.data && (memchr(body.data, '\0', body.length) || !is_utf8(body));
}

/* If every row had keys of its own, the table would grow with the square of the rows. So keys past INPUT_MAX_COLUMNS
 * share one column. */
static void note_input(csv_table *table, const char *key)
{
    if (json_object_size(table->inputs) < INPUT_MAX_COLUMNS)
        json_object_set_new_nocheck(table->inputs, key, json_null());
    else if (!json_object_get(table->inputs, key))
        table->has_other_input = true;
}

bool csv_table_collect_columns(void *arg, const record *row)
{
    csv_table *table = arg;
    json_t *columns = input_of(row);
    for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at))
        note_input(table, json_object_iter_key(at));
    json_decref(columns);
    json_t *details = details_of(row);
    json_object_update_missing(table->details, details);
    json_decref(details);
    table->has_pages |= row->page > 0;
    table->has_referrers |= row->referrer != NULL;
    table->has_files |= row->result->path != NULL;
    table->has_bodies |= row->result->body != NULL;
    table->has_binary_bodies = table->has_binary_bodies || has_binary_body(row->result);
    return true;
}

/* A spreadsheet runs such a cell as a formula, quoted or not. A signed number is only a number. */
static bool is_formula(const char *text)
{
    const char *first = text + strspn(text, " \t\r\n");
    if (*text == '\t' || *text == '\r')
        return true;
    if (*first == '+' || *first == '-')
        return first[1 + strspn(first + 1, "0123456789.")] != '\0';
    return *first == '=' || *first == '@';
}

/* Adds the cell and a comma. */
static void add_cell(strbuf *to, const char *text)
{
    text = text ? text : "";
    const char *quote = text[strcspn(text, ",;\"\t\r\n")] ? "\"" : "";
    strbuf_add_string(to, quote);
    strbuf_add_string(to, is_formula(text) ? "'" : "");
    for (const char *mark; (mark = strchr(text, '"')); text = mark + 1) {
        strbuf_add(to, text, (size_t)(mark + 1 - text));
        strbuf_add_string(to, "\"");
    }
    strbuf_add_string(to, text);
    strbuf_add_string(to, quote);
    strbuf_add_string(to, ",");
}

static void add_masked_cell(strbuf *to, const char *text)
{
    strbuf scratch = {0};
    add_cell(to, mask_passwords(text, &scratch));
    strbuf_free(&scratch);
}

static void end_row(strbuf *to)
{
    strbuf_resize(to, to->length - 1);
    strbuf_add_string(to, "\r\n");
}

/* A list's column with the name of one of ours gets the prefix "input_", repeated until the name is unique. */
static void add_input_name(const csv_table *table, strbuf *to, const char *key)
{
    char *name = copy_of(key);
    if (strview_is_one_of(strview_of(key), own_columns) || json_object_get(table->details, key) ||
        (table->has_pages && strcmp(key, "page") == 0))
        while (json_object_get(table->inputs, name))
            replace(&name, formatted("input_%s", name));
    add_cell(to, name);
    free(name);
}

void csv_table_header(const csv_table *table, strbuf *to)
{
    strbuf_add_string(to, "\xef\xbb\xbf"); /* without it, Excel does not take the file for UTF-8 */
    for (size_t i = 0; i < ALWAYS_PRESENT; i++)
        add_cell(to, own_columns[i]);
    for (void *at = json_object_iter(table->inputs); at; at = json_object_iter_next(table->inputs, at))
        add_input_name(table, to, json_object_iter_key(at));
    strbuf_add_string(to, table->has_other_input ? "other_input," : "");
    strbuf_add_string(to, table->has_referrers ? "referrer," : "");
    strbuf_add_string(to, table->has_pages ? "page," : "");
    for (void *at = json_object_iter(table->details); at; at = json_object_iter_next(table->details, at))
        add_cell(to, json_object_iter_key(at));
    strbuf_add_string(to, table->has_files ? "path,sha256," : "");
    strbuf_add_string(to, table->has_bodies ? "body," : "");
    strbuf_add_string(to, table->has_binary_bodies ? "body_base64," : "");
    end_row(to);
}

static void add_value(strbuf *to, const json_t *value)
{
    if (!value || json_is_string(value) || json_is_null(value)) {
        add_cell(to, json_string_value(value));
        return;
    }
    char *text = allocated(json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(DBL_DIG)));
    if (json_is_real(value) && strtod(text, NULL) != json_real_value(value))
        replace(&text, allocated(json_dumps(value, JSON_ENCODE_ANY)));
    add_cell(to, text);
    free(text);
}

static void add_bodies(const csv_table *table, strbuf *to, const result *result)
{
    bool binary = table->has_binary_bodies && has_binary_body(result);
    add_cell(to, binary ? NULL : result->body);
    if (!table->has_binary_bodies)
        return;
    strbuf encoded = {0};
    if (binary)
        format_base64(&encoded, result);
    add_cell(to, encoded.data);
    strbuf_free(&encoded);
}

static void add_inputs(const csv_table *table, strbuf *to, const record *row)
{
    json_t *columns = input_of(row);
    for (void *at = json_object_iter(table->inputs); at; at = json_object_iter_next(table->inputs, at)) {
        add_value(to, json_object_get(columns, json_object_iter_key(at)));
        if (table->has_other_input)
            json_object_del(columns, json_object_iter_key(at));
    }
    if (table->has_other_input)
        add_value(to, json_object_size(columns) ? columns : NULL);
    json_decref(columns);
}

void csv_table_row(const csv_table *table, strbuf *to, const record *row)
{
    const result *result = row->result;
    add_masked_cell(to, row->url);
    strbuf_printf(to, "%lld,%s,%.0d,", (long long)row->line, outcome_name(result->outcome), result->status);
    add_masked_cell(to, result->final_url);
    add_masked_cell(to, result->error);
    strbuf_printf(to, "%u,%lld,", result->attempts, (long long)result->bytes);
    add_cell(to, result->content_type);
    strbuf_printf(to, "%lld,", (long long)result->elapsed_ms);

    add_inputs(table, to, row);
    if (table->has_referrers)
        add_masked_cell(to, row->referrer);
    if (table->has_pages)
        strbuf_printf(to, "%lld,", (long long)row->page);
    json_t *details = details_of(row);
    for (void *at = json_object_iter(table->details); at; at = json_object_iter_next(table->details, at))
        add_value(to, json_object_get(details, json_object_iter_key(at)));
    json_decref(details);
    if (table->has_files) {
        add_cell(to, result->path);
        add_cell(to, result->sha256);
    }
    if (table->has_bodies)
        add_bodies(table, to, result);
    end_row(to);
}
