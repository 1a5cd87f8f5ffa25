/* The first byte chooses the options and between a file and a slow pipe, and the rest is a list. */
#include "rows.h"

#include <sys/mman.h>

enum { THROUGH_A_PIPE = 32, BY_PATH = 64, PIECES = 8 };

typedef struct {
    int fd;
    strview rest;
    size_t piece;
} pipe_writer;

static bool write_piece(void *arg, int fd)
{
    (void)fd;
    pipe_writer *writer = arg;
    size_t size = writer->rest.length < writer->piece ? writer->rest.length : writer->piece;
    ssize_t written = write(writer->fd, writer->rest.data, size);
    assert(written == (ssize_t)size);
    writer->rest = (strview){writer->rest.data + size, writer->rest.length - size};
    if (size == 0) {
        close(writer->fd);
        writer->fd = -1;
    }
    return true;
}

/* Returns the descriptor to read from. */
static int open_list(bool is_pipe, pipe_writer *writer)
{
    int ends[2];
    if (!is_pipe) {
        ends[0] = memfd_create("list", 0);
        set_contents(ends[0], writer->rest);
    } else {
        int err = pipe(ends);
        assert(!err);
        writer->fd = ends[1];
    }
    return ends[0];
}

static input_options options_for(uint8_t choice)
{
    static const char *const formats[] = {NULL, "csv", "tsv", "jsonl"};
    const input_options variants[] = {
        {0},
        {.column = "2"},
        {.column = choice & BY_PATH ? "a.b" : "url"},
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    pipe_writer writer = {.fd = -1, .rest = {(const char *)data + 1, size - 1}, .piece = size / PIECES + 1};
    int fd = open_list(data[0] & THROUGH_A_PIPE, &writer);
    input_options options = options_for(data[0]);
    options.wait = write_piece;
    options.wait_arg = &writer;
    check_list(fd, &options);
    close(fd);
    if (writer.fd >= 0)
        close(writer.fd);
    return 0;
}
