/* A buffered reader. Bytes are consumed only when a call succeeds, so one that fails loses nothing. */
#include "io/fd_io.h"
#include "sync/context.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <weft/buffered.h>

/* From fill(). No stream returns it, so none of their errors can pass for the end. */
#define ENDED INT_MIN

/* The limit keeps a peer that never ends its line from using up the memory. The buffer starts at a page, and grows. */
enum { DEFAULT_LIMIT = 1 << 20, FIRST_CAPACITY = 4096 };

struct weft_reader {
    weft_read_function *read;
    void *user;
    int fd;
    size_t limit;
    char *buffer; /* with one byte past `capacity`, for the NUL after a last line */
    size_t start, end, capacity;
};

static size_t smaller_of(size_t a, size_t b)
{
    return a < b ? a : b;
}

weft_reader *weft_reader_new_custom(weft_read_function *read, void *user, size_t limit)
{
    weft_reader *reader = malloc(sizeof *reader);
    char *buffer = malloc(FIRST_CAPACITY + 1);
    if (!reader || !buffer) {
        free(reader);
        free(buffer);
        return NULL;
    }
    *reader = (weft_reader){.read = read, .user = user, .buffer = buffer, .capacity = FIRST_CAPACITY};
    reader->limit = limit ? smaller_of(limit, SIZE_MAX / 4) : DEFAULT_LIMIT;
    return reader;
}

static int read_socket(weft_ctx *ctx, void *socket, void *buffer, size_t size, size_t *count)
{
    return weft_socket_read(ctx, socket, buffer, size, count);
}

weft_reader *weft_reader_new(weft_socket *socket, size_t limit)
{
    return weft_reader_new_custom(read_socket, socket, limit);
}

static int read_fd(weft_ctx *ctx, void *fd, void *buffer, size_t size, size_t *count)
{
    return weft__fd_read(ctx, *(int *)fd, buffer, size, count);
}

weft_reader *weft_reader_new_fd(int fd, size_t limit)
{
    weft_reader *reader = weft_reader_new_custom(read_fd, NULL, limit);
    if (reader) {
        reader->fd = fd;
        reader->user = &reader->fd;
    }
    return reader;
}

size_t weft_reader_buffered(const weft_reader *reader)
{
    return reader->end - reader->start;
}

/* At least half of the buffer is free afterwards, so a byte is moved only a few times on average. */
static int make_room(weft_reader *reader)
{
    size_t held = weft_reader_buffered(reader);
    if (held > reader->capacity / 2) {
        size_t capacity = 2 * smaller_of(reader->capacity, reader->limit);
        char *larger = realloc(reader->buffer, capacity + 1);
        if (!larger)
            return -ENOMEM;
        reader->buffer = larger;
        reader->capacity = capacity;
    }
    memmove(reader->buffer, reader->buffer + reader->start, held);
    reader->start = 0;
    reader->end = held;
    return 0;
}

/* Reads at least one more byte, while less than the limit is held. */
static int fill(weft_ctx *ctx, weft_reader *reader)
{
    size_t count = 0;
    int err = reader->start == reader->end || reader->end == reader->capacity ? make_room(reader) : 0;
    if (!err)
        err = reader->read(ctx, reader->user, reader->buffer + reader->end, reader->capacity - reader->end, &count);
    reader->end += count;
    return err || count ? err : ENDED;
}

static int public_error(const weft_reader *reader, int err)
{
    if (err != ENDED)
        return err;
    return weft_reader_buffered(reader) ? -ENODATA : WEFT_EOF;
}

/* Sets `*size` to where the delimiter starts. */
static int find(weft_ctx *ctx, weft_reader *reader, const void *delimiter, size_t delimiter_size, size_t *size)
{
    int err = weft__ctx_err(ctx);
    weft__ctx_hold(ctx);
    for (size_t searched = 0; !err;) {
        const char *data = reader->buffer + reader->start;
        size_t window = smaller_of(weft_reader_buffered(reader), reader->limit);
        const char *found = memmem(data + searched, window - searched, delimiter, delimiter_size);
        if (found) {
            *size = (size_t)(found - data);
            break;
        }
        searched = window < delimiter_size ? 0 : window - delimiter_size + 1;
        err = window == reader->limit ? -EMSGSIZE : fill(ctx, reader);
    }
    weft__ctx_drop(ctx);
    return err;
}

static char *take_record(weft_reader *reader, size_t size, size_t delimiter_size)
{
    char *record = reader->buffer + reader->start;
    record[size] = '\0';
    reader->start += size + delimiter_size;
    return record;
}

int weft_reader_line(weft_ctx *ctx, weft_reader *reader, char **line, size_t *length)
{
    size_t size = 0, newline_size = 1;
    int err = find(ctx, reader, "\n", 1, &size);
    if (err == ENDED && weft_reader_buffered(reader)) {
        size = weft_reader_buffered(reader);
        newline_size = 0;
        err = 0;
    } else if (size && reader->buffer[reader->start + size - 1] == '\r') {
        size--;
        newline_size++;
    }
    *line = err ? NULL : take_record(reader, size, newline_size);
    if (length)
        *length = size;
    return public_error(reader, err);
}

int weft_reader_until(weft_ctx *ctx, weft_reader *reader, const void *delimiter, size_t delimiter_size, char **data,
                      size_t *size)
{
    size_t found = 0;
    int err = delimiter_size ? find(ctx, reader, delimiter, delimiter_size, &found) : -EINVAL;
    *data = err ? NULL : take_record(reader, found, delimiter_size);
    if (size)
        *size = found;
    return public_error(reader, err);
}

int weft_reader_peek(weft_ctx *ctx, weft_reader *reader, size_t size, const char **data)
{
    int err = size > reader->limit ? -EMSGSIZE : weft__ctx_err(ctx);
    weft__ctx_hold(ctx);
    while (!err && weft_reader_buffered(reader) < size)
        err = fill(ctx, reader);
    weft__ctx_drop(ctx);
    *data = err ? NULL : reader->buffer + reader->start;
    return public_error(reader, err);
}

int weft_reader_exact(weft_ctx *ctx, weft_reader *reader, void *buffer, size_t size)
{
    const char *data;
    int err = weft_reader_peek(ctx, reader, size, &data);
    if (!data)
        return err;
    if (buffer)
        memcpy(buffer, data, size);
    reader->start += size;
    return 0;
}

int weft_reader_read(weft_ctx *ctx, weft_reader *reader, void *buffer, size_t size, size_t *count)
{
    *count = 0;
    int err = weft__ctx_err(ctx);
    if (err || !size)
        return err;
    if (!weft_reader_buffered(reader)) {
        if (size >= FIRST_CAPACITY)
            return reader->read(ctx, reader->user, buffer, size, count);
        err = fill(ctx, reader);
        if (err)
            return err == ENDED ? 0 : err;
    }
    *count = smaller_of(size, weft_reader_buffered(reader));
    memcpy(buffer, reader->buffer + reader->start, *count);
    reader->start += *count;
    return 0;
}

void weft_reader_free(weft_reader *reader)
{
    if (reader)
        free(reader->buffer);
    free(reader);
}
