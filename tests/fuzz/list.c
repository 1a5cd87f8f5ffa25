/* The first byte chooses the options, and the rest is a list. */
#include "fuzz.h"
#include "input/input.h"

#include <jansson.h>
#include <sys/mman.h>

static input_options options_for(uint8_t choice)
{
    static const char *const formats[] = {NULL, "csv", "tsv", "jsonl"};
    static const input_options variants[] = {
        {0},
        {.column = "2"},
        {.column = "url"},
        {.url_template = "https://localhost/{id}?q={name}"},
        {.encoding = "windows-1252"},
        {.delimiter = ";"},
        {.header_line = 2},
        {.no_header = true},
    };
    input_options options = variants[choice / 4 % 8];
    options.format = formats[choice % 4];
    return options;
}

static void check_utf8(const char *text)
{
    json_t *string = json_string(text);
    assert(string);
    json_decref(string);
}

static void check_row(const input_row *row)
{
    check_utf8(row->given);
    check_utf8(row->columns);
    assert(row->columns[0] == '{' && row->columns[strlen(row->columns) - 1] == '}');
    assert(!row->url == !row->host && !row->url != !row->problem);
    if (row->problem) {
        check_utf8(row->problem);
        return;
    }
    assert(strncmp(row->url, "http://", 7) == 0 || strncmp(row->url, "https://", 8) == 0);
    for (const char *at = row->url; *at; at++)
        assert(*at > ' ' && *at < 0x7F);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    int fd = memfd_create("list", 0);
    set_contents(fd, (strview){(const char *)data + 1, size - 1});
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);

    input_options options = options_for(data[0]);
    input *in = input_open(path, &options);
    input_row row;
    input_status status;
    for (int64_t line = 1; (status = input_next(in, &row)) == INPUT_ROW; line = row.line) {
        assert(row.line >= line);
        check_row(&row);
    }
    assert(status == (input_error(in) ? INPUT_FAILED : INPUT_END));
    input_close(in);
    close(fd);
    return 0;
}
