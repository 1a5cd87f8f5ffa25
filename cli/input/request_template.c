#include "input/request_template.h"

#include "base/json.h"
#include "base/secret.h"
#include "input/file_columns.h"
#include "input/json/row.h"
#include "input/template.h"

#include <ctype.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* What a JSON value says: a string without its quotes and escapes, and any other as it is written. */
static char *text_of(const char *json)
{
    json_t *string = *json == '"' ? json_loads(json, JSON_DECODE_ANY, NULL) : NULL;
    char *text = copy_of(string ? json_string_value(string) : json);
    json_decref(string);
    return text;
}

/* The next {name} in a string of JSON as it is written. Braces around a space or a quote are plain text, as in GraphQL
 * or in JSON within a string. */
static strview next_placeholder(const char *from, const char *end)
{
    for (const char *open = from; (open = memchr(open, '{', (size_t)(end - open))); open++) {
        const char *close = open + 1 + strcspn(open + 1, "{}\"");
        bool is_spaced = open[1] == ' ' || close[-1] == ' ' || starts_with(open + 1, "\\n");
        if (*close == '}' && close > open + 1 && !is_spaced)
            return (strview){open, (size_t)(close + 1 - open)};
    }
    return (strview){0};
}

/* Takes the placeholders of one string, which is a key or the value under `key`. */
static void add_json_slots(request_template *pattern, strview string, bool is_key, strview key)
{
    const char *end = string.data + string.length;
    for (strview found = {string.data, 0}; (found = next_placeholder(found.data + found.length, end)).data;) {
        bool is_whole = !is_key && found.length == string.length;
        char *quoted = formatted("\"%.*s\"", (int)found.length - 2, found.data + 1);
        char *name = text_of(quoted);
        free(quoted);
        APPEND(pattern->slots) =
            (request_slot){.kind = is_whole ? SLOT_VALUE : SLOT_IN_STRING,
                           .option = "--json",
                           .name = name,
                           .before = {pattern->tail, (size_t)(found.data - is_whole - pattern->tail)},
                           .is_secret = name_is_secret(strview_of(name)) || (!is_key && name_is_secret(key))};
        pattern->tail = found.data + found.length + is_whole;
    }
}

/* The template is sent as it is written, so its numbers keep their digits. */
static const char *parse_json(request_template *pattern, strview text)
{
    size_t mark = starts_with(text.data, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    json_error_t error;
    json_t *parsed = json_loadb(text.data + mark, text.length - mark,
                                JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    if (!parsed) {
        strbuf_printf(&pattern->error,
                      "--json is not valid JSON, at line %d, character %d; a column stands within quotes, as in "
                      "'{\"id\": \"{id}\"}'",
                      error.line, error.column);
        return pattern->error.data;
    }
    json_decref(parsed);
    const char *rest = pattern->tail = text.data + mark;
    strview key = {"", 0};
    for (strview string; (string = next_json_string(&rest)).data;) {
        bool is_key = rest[strspn(rest, " \t\r\n")] == ':';
        add_json_slots(pattern, string, is_key, key);
        key = is_key ? string : (strview){"", 0};
    }
    return NULL;
}

static const char *parse_name(request_template *pattern, const char *text)
{
    url_template parsed = {0};
    bool is_valid = !template_parse(&parsed, text) && is_utf8(strview_of(text));
    for (const template_field *field = parsed.fields; is_valid && field < parsed.fields + parsed.count; field++)
        APPEND(pattern->slots) = (request_slot){.kind = field->verbatim ? SLOT_PATH : SLOT_NAME,
                                                .option = "--name",
                                                .name = copy_of(field->name),
                                                .before = field->before};
    pattern->name_tail = parsed.tail;
    template_free(&parsed);
    return is_valid ? file_name_problem(text) : "--name needs a template such as '{label}/{id}.jpg'";
}

const char *request_template_parse(request_template *pattern, const input_options *options)
{
    if (options->data_column)
        APPEND(pattern->slots) =
            (request_slot){.kind = SLOT_BODY, .option = "--data-column", .name = copy_of(options->data_column)};
    for (size_t i = 0; i < options->header_columns.count; i++) {
        const char *given = options->header_columns.items[i];
        strview header = {given, strcspn(given, "=")};
        const char *name = given + header.length + 1;
        APPEND(pattern->slots) =
            (request_slot){.kind = SLOT_HEADER,
                           .option = "--header-column",
                           .name = copy_of(name),
                           .before = header,
                           .is_secret = header_name_is_credential(header) || name_is_secret(strview_of(name))};
    }
    if (options->checksum)
        APPEND(pattern->slots) =
            (request_slot){.kind = SLOT_CHECKSUM, .option = "--checksum", .name = copy_of(options->checksum)};
    const char *usage_error = options->json.data ? parse_json(pattern, options->json) : NULL;
    return !usage_error && options->file_name ? parse_name(pattern, options->file_name) : usage_error;
}

static void add_within_string(strbuf *body, const strbuf *value)
{
    strbuf quoted = {0};
    if (value->data[0] != '"') {
        add_json_string(&quoted, (strview){value->data, value->length});
        value = &quoted;
    }
    strbuf_add(body, value->data + 1, value->length - 2);
    strbuf_free(&quoted);
}

/* Returns whether the body is JSON. */
static bool add_whole_body(strbuf *body, const char *value)
{
    char *text = text_of(value);
    strbuf_add_string(body, text);
    json_row parsed = {0};
    strbuf problem = {0};
    json_row_parse(&parsed, strview_trim(strview_of(text)), &problem);
    bool is_json = json_is_object(parsed.value) || json_is_array(parsed.value);
    json_decref(parsed.value);
    strbuf_free(&problem);
    free(text);
    return is_json;
}

static void add_header(strbuf *headers, const request_slot *slot, strbuf *problem)
{
    char *text = text_of(slot->value.data);
    strview value = strview_trim(strview_of(text));
    char *line = formatted("%.*s: %.*s", (int)slot->before.length, slot->before.data, (int)value.length, value.data);
    const char *at = line;
    while (*at == '\t' || !iscntrl((unsigned char)*at))
        at++;
    if (*at || !value.length)
        strbuf_printf(problem, "the value of {%s} for --header-column %s", slot->name,
                      *at ? "has a line break or another control character" : "is empty");
    strbuf_add_string(headers, headers->length ? "," : "[");
    add_json_text_value(headers, line);
    free(line);
    free(text);
}

static void add_to_name(strbuf *name, const request_slot *slot, strbuf *problem)
{
    char *text = text_of(slot->value.data);
    strview value = strview_trim(strview_of(text));
    if (!value.length)
        strbuf_printf(problem, "there is no value of {%s} for --name", slot->name);
    else if (slot->kind == SLOT_NAME && strchr(text, '/'))
        strbuf_printf(problem, "the value of {%s} for --name has a slash; {+%s} would make folders of it", slot->name,
                      slot->name);
    strbuf_add(name, slot->before.data, slot->before.length);
    strbuf_add(name, value.data, value.length);
    free(text);
}

static void end_name(request_template *pattern, strbuf *problem)
{
    strbuf_add_string(&pattern->name, pattern->name_tail);
    const char *name_problem = file_name_problem(pattern->name.data);
    if (name_problem && !problem->length)
        strbuf_add_string(problem, name_problem);
}

static void take_checksum(strbuf *checksum, const request_slot *slot, strbuf *problem)
{
    char *text = text_of(slot->value.data);
    if (!add_checksum(checksum, text))
        strbuf_printf(problem, "the value of {%s} for --checksum is no MD5, SHA-1, SHA-256 or SHA-512 in hex",
                      slot->name);
    free(text);
}

const char *request_template_fill(request_template *pattern, strbuf *problem)
{
    if (!pattern->slots.count && !pattern->tail && !pattern->name_tail)
        return NULL;
    strbuf body = {0};
    strbuf headers = {0};
    strbuf checksum = {0};
    strbuf_resize(&pattern->name, 0);
    bool is_json = pattern->tail;
    for (size_t i = 0; i < pattern->slots.count && !problem->length; i++) {
        const request_slot *slot = &pattern->slots.items[i];
        if (slot->kind == SLOT_VALUE || slot->kind == SLOT_IN_STRING)
            strbuf_add(&body, slot->before.data, slot->before.length);
        if (!slot->value.length || (slot->kind != SLOT_VALUE && strcmp(slot->value.data, "null") == 0))
            strbuf_printf(problem, "there is no value of {%s} for %s", slot->name, slot->option);
        else if (slot->kind == SLOT_VALUE)
            strbuf_add(&body, slot->value.data, slot->value.length);
        else if (slot->kind == SLOT_IN_STRING)
            add_within_string(&body, &slot->value);
        else if (slot->kind == SLOT_BODY)
            is_json = add_whole_body(&body, slot->value.data);
        else if (slot->kind == SLOT_HEADER)
            add_header(&headers, slot, problem);
        else if (slot->kind == SLOT_CHECKSUM)
            take_checksum(&checksum, slot, problem);
        else
            add_to_name(&pattern->name, slot, problem);
    }
    if (pattern->name_tail)
        end_name(pattern, problem);
    if (pattern->tail)
        strbuf_add_string(&body, pattern->tail);

    strbuf *data = &pattern->data;
    strbuf_set(data, strview_of("{"));
    if (body.data)
        add_json_text(data, "body", body.data);
    if (is_json)
        add_json_text(data, "type", "application/json");
    if (headers.data) {
        add_json_name(data, "headers");
        strbuf_printf(data, "%s]", headers.data);
    }
    if (pattern->name_tail)
        add_json_text(data, "name", pattern->name.data);
    if (checksum.data)
        add_json_text(data, "checksum", checksum.data);
    strbuf_add_string(data, "}");
    strbuf_free(&checksum);
    strbuf_free(&body);
    strbuf_free(&headers);
    return problem->length ? NULL : data->data;
}

bool slot_is_secret(const request_slot *slot)
{
    const char *value = strbuf_string(&slot->value);
    return slot->is_secret || (slot->kind == SLOT_BODY && text_names_secret(strview_of(value))) ||
           (slot->kind == SLOT_VALUE && *value != '"' && text_names_secret(strview_of(value))) ||
           (slot->kind == SLOT_HEADER && (starts_with(value, "\"Bearer ") || starts_with(value, "\"Basic ")));
}

void request_template_free(request_template *pattern)
{
    FOR_EACH (slot, pattern->slots) {
        free(slot->name);
        strbuf_free(&slot->value);
    }
    free(pattern->slots.items);
    strbuf_free(&pattern->data);
    strbuf_free(&pattern->name);
    strbuf_free(&pattern->error);
    *pattern = (request_template){0};
}
