/* jansson cannot hold an integer beyond 64 signed bits, so one is kept as a string: a NUL and then its digits. No other
 * string has a NUL, and json_row_write() turns it back into a number. */
#include "input/json/row.h"

#include "base/json.h"
#include "input/types.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LARGE_INTEGER_MARK "\"\\u0000"

/* Returns the length of the digits and the point. Up to DBL_DIG digits survive a double; with more, all are needed. */
static size_t prescan_number(json_row *row, const char *text)
{
    size_t length = strspn(text, DIGITS ".");
    bool has_point = memchr(text, '.', length) != NULL;
    if (length - has_point > DBL_DIG && (has_point || tolower((unsigned char)text[length]) == 'e'))
        row->precision = JSON_REAL_PRECISION(DBL_DECIMAL_DIG);
    return length;
}

/* Returns the depth of nesting, and sets `precision`. */
static size_t prescan(json_row *row, const char *text)
{
    size_t depth = 0;
    size_t deepest = 0;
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
            text += prescan_number(row, text) - 1;
    }
    return deepest;
}

/* The code unit of a \uXXXX at `text`, or -1. */
static long escaped_unit(const char *text)
{
    char digits[5] = {0};
    if (text[0] != '\\' || text[1] != 'u')
        return -1;
    strncpy(digits, text + 2, 4);
    return strspn(digits, DIGITS "abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

/* These return the length of what they have read. */

static size_t repair_escape(const char *text, strbuf *out)
{
    const size_t size = strlen("\\u0000");
    long unit = escaped_unit(text);
    bool is_pair = (unit & ~0x3FF) == 0xD800 && (escaped_unit(text + size) & ~0x3FF) == 0xDC00;
    if (!is_pair && (unit == 0 || (unit & ~0x7FF) == 0xD800)) {
        strbuf_add_string(out, "\\uFFFD");
        return size;
    }
    size_t length = is_pair ? 2 * size : strnlen(text, 2);
    strbuf_add(out, text, length);
    return length;
}

static bool is_large_integer(const char *text, size_t length)
{
    const char *limit = *text == '-' ? "-9223372036854775808" : "9223372036854775807";
    size_t sign = *text == '-';
    if (sign + strspn(text + sign, DIGITS) != length || text[sign] == '0')
        return false;
    return length > strlen(limit) || (length == strlen(limit) && strncmp(text, limit, length) > 0);
}

static size_t repair_word(const char *text, const char *mark, strbuf *out)
{
    size_t length = 1 + strcspn(text + 1, " \t\r\n\",:[]{}");
    char *end = NULL;
    bool is_number = !isfinite(strtod(text, &end)) && end == text + length;
    /* a number is no valid key, and quoting it would hide that */
    bool is_key = text[length + strspn(text + length, " \t\r\n")] == ':';
    if (is_large_integer(text, length) && !is_key)
        strbuf_printf(out, "%s%.*s\"", mark, (int)length, text);
    else if (is_number)
        strbuf_add_string(out, "null");
    else
        strbuf_add(out, text, length);
    return length;
}

/* `mark` opens the string that stands for a large integer. */
static json_t *parse_repaired(strview text, const char *mark, json_error_t *error)
{
    strbuf out = {0};
    bool in_string = false;
    for (const char *at = text.data; at < text.data + text.length;) {
        in_string ^= *at == '"';
        if (in_string && *at == '\\')
            at += repair_escape(at, &out);
        else if (!in_string && (isalnum((unsigned char)*at) || *at == '-'))
            at += repair_word(at, mark, &out);
        else
            strbuf_add(&out, at++, 1);
    }
    json_t *value = json_loads(strbuf_string(&out), JSON_DECODE_ANY | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, error);
    strbuf_free(&out);
    return value;
}

void json_row_parse(json_row *row, strview text, strbuf *problem)
{
    json_decref(row->value);
    *row = (json_row){.precision = JSON_REAL_PRECISION(DBL_DIG)};
    if (prescan(row, text.data) > MAX_JSON_DEPTH) {
        strbuf_printf(problem, "the JSON is nested more than %d deep", MAX_JSON_DEPTH);
        return;
    }
    json_error_t error;
    row->value = json_loadb(text.data, text.length, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &error);
    row->was_repaired = !row->value;
    if (!row->value)
        row->value = parse_repaired(text, LARGE_INTEGER_MARK, &error);
    if (!row->value) {
        char *excerpt = strstr(error.text, " near "); /* which may end in half a character */
        strbuf_printf(problem, "not valid JSON: %.*s, at character %d",
                      (int)(excerpt ? (size_t)(excerpt - error.text) : strlen(error.text)), error.text, error.column);
    }
}

const char *json_row_string(const json_t *value)
{
    const char *text = json_string_value(value);
    return text && (*text || json_string_length(value) == 0) ? text : NULL;
}

void json_row_write(const json_row *row, const json_t *value, strbuf *out)
{
    strbuf marked = {0};
    add_json(row->was_repaired ? &marked : out, value, JSON_COMPACT | JSON_ENCODE_ANY | row->precision);
    const char *rest = strbuf_string(&marked);
    for (const char *mark; (mark = strstr(rest, LARGE_INTEGER_MARK)) != NULL;) {
        const char *digits = mark + strlen(LARGE_INTEGER_MARK);
        size_t length = strcspn(digits, "\"");
        strbuf_add(out, rest, (size_t)(mark - rest));
        strbuf_add(out, digits, length);
        rest = digits + length + 1;
    }
    strbuf_add_string(out, rest);
    strbuf_free(&marked);
}

json_t *input_parse_columns(const char *columns)
{
    json_t *value = json_loads(columns, JSON_ALLOW_NUL, NULL);
    return value ? value : parse_repaired(strview_of(columns), "\"", NULL);
}
