/* What must hold for any list, whatever its bytes. */
#ifndef WEFT_TESTS_FUZZ_ROWS_H
#define WEFT_TESTS_FUZZ_ROWS_H

#include "fuzz.h"
#include "input/input.h"
#include "input/json/row.h"

static inline void check_utf8(const char *text)
{
    json_t *string = json_string(text);
    assert(string);
    json_decref(string);
}

static inline void check_row(const input_row *row)
{
    check_utf8(row->given);
    check_utf8(row->columns);
    json_t *columns = input_parse_columns(row->columns);
    assert(json_is_object(columns));
    json_decref(columns);
    assert(!row->url == !row->host && !row->url != !row->problem);
    if (row->problem) {
        check_utf8(row->problem);
        return;
    }
    assert(strncmp(row->url, "http://", 7) == 0 || strncmp(row->url, "https://", 8) == 0);
    for (const char *at = row->url; *at; at++)
        assert(*at > ' ' && *at < 0x7F);

    clean_url again;
    url_clean(row->url, NULL, &again);
    assert(again.text && strcmp(again.text, row->url) == 0 && strcmp(again.host, row->host) == 0);
    url_free(&again);
}

/* Reads the list that `fd` has to its end. */
static inline void check_list(int fd, const input_options *options)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    input *in = input_open(path, options);
    input_row row;
    input_status status;
    for (int64_t line = 1; (status = input_next(in, &row)) == INPUT_ROW; line = row.line) {
        assert(row.line >= line);
        check_row(&row);
    }
    assert(status == (input_error(in) ? INPUT_FAILED : INPUT_END));
    input_close(in);
}

#endif
