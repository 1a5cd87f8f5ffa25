/* A buffered writer. */
#include "io/fd_io.h"
#include "sync/context.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/buffered.h>

enum { DEFAULT_CAPACITY = 4096 }; /* a page, and the most that a pipe takes in one piece */

struct weft_writer {
    weft_write_function *write;
    void *user;
    int fd;
    int failure;      /* the error that lasts */
    bool interrupted; /* a layer such as TLS may still hold bytes; an empty write waits until they are sent */
    char *buffer;
    size_t start, end, capacity;
};

weft_writer *weft_writer_new_custom(weft_write_function *write, void *user, size_t size)
{
    size_t capacity = size ? size : DEFAULT_CAPACITY;
    weft_writer *writer = malloc(sizeof *writer);
    char *buffer = malloc(capacity);
    if (!writer || !buffer) {
        free(writer);
        free(buffer);
        return NULL;
    }
    *writer = (weft_writer){.write = write, .user = user, .buffer = buffer, .capacity = capacity};
    return writer;
}

static int write_socket(weft_ctx *ctx, void *socket, const void *data, size_t size, size_t *written)
{
    return weft_socket_write(ctx, socket, data, size, written);
}

weft_writer *weft_writer_new(weft_socket *socket, size_t size)
{
    return weft_writer_new_custom(write_socket, socket, size);
}

static int write_fd(weft_ctx *ctx, void *fd, const void *data, size_t size, size_t *written)
{
    return weft__fd_write(ctx, *(int *)fd, data, size, written);
}

weft_writer *weft_writer_new_fd(int fd, size_t size)
{
    weft_writer *writer = weft_writer_new_custom(write_fd, NULL, size);
    if (writer) {
        writer->fd = fd;
        writer->user = &writer->fd;
    }
    return writer;
}

size_t weft_writer_buffered(const weft_writer *writer)
{
    return writer->end - writer->start;
}

static int check(weft_ctx *ctx, const weft_writer *writer)
{
    return writer->failure ? writer->failure : weft__ctx_err(ctx);
}

static int send_out(weft_ctx *ctx, weft_writer *writer, const void *data, size_t size, size_t *written)
{
    *written = 0;
    int err = writer->write(ctx, writer->user, data, size, written);
    writer->interrupted = err == WEFT_ECANCELED || err == WEFT_EDEADLINE;
    if (!writer->interrupted)
        writer->failure = err;
    return err;
}

int weft_writer_flush(weft_ctx *ctx, weft_writer *writer)
{
    int err = check(ctx, writer);
    if (err || (!weft_writer_buffered(writer) && !writer->interrupted))
        return err;
    size_t written;
    err = send_out(ctx, writer, writer->buffer + writer->start, weft_writer_buffered(writer), &written);
    writer->start += written;
    if (writer->start == writer->end)
        writer->start = writer->end = 0;
    return err;
}

/* Buffers as much as there is room for, and returns how much that was. */
static size_t append(weft_writer *writer, const char *data, size_t size)
{
    size_t room = writer->capacity - writer->end;
    size_t count = size < room ? size : room;
    if (count)
        memcpy(writer->buffer + writer->end, data, count);
    writer->end += count;
    return count;
}

/* For more than there is room for. The buffer goes out full, and a long rest needs no copy. */
static int write_through(weft_ctx *ctx, weft_writer *writer, const char *data, size_t size, size_t *taken)
{
    *taken = writer->end ? append(writer, data, size) : 0;
    int err = weft_writer_flush(ctx, writer);
    if (err)
        return err;
    size_t count;
    if (size - *taken < writer->capacity)
        count = append(writer, data + *taken, size - *taken);
    else
        err = send_out(ctx, writer, data + *taken, size - *taken, &count);
    *taken += count;
    return err;
}

int weft_writer_write(weft_ctx *ctx, weft_writer *writer, const void *data, size_t size, size_t *written)
{
    size_t taken = 0;
    int err = check(ctx, writer);
    if (!err && size <= writer->capacity - writer->end) {
        taken = append(writer, data, size);
    } else if (!err) {
        weft__ctx_hold(ctx);
        err = write_through(ctx, writer, data, size, &taken);
        weft__ctx_drop(ctx);
    }
    if (written)
        *written = taken;
    return err;
}

/* Empties the buffer, and grows it to `size` if it is smaller. */
static int make_room(weft_ctx *ctx, weft_writer *writer, size_t size)
{
    int err = weft_writer_flush(ctx, writer);
    if (err || size <= writer->capacity)
        return err;
    char *larger = realloc(writer->buffer, size);
    if (!larger)
        return writer->failure = -ENOMEM;
    writer->buffer = larger;
    writer->capacity = size;
    return 0;
}

int weft_writer_printf(weft_ctx *ctx, weft_writer *writer, const char *format, ...)
{
    int err = check(ctx, writer);
    while (!err) {
        size_t room = writer->capacity - writer->end;
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(writer->buffer + writer->end, room, format, arguments);
        va_end(arguments);
        if (length < 0)
            return writer->failure = -errno;
        if ((size_t)length < room) {
            writer->end += (size_t)length;
            break;
        }
        int saved = errno; /* for "%m" */
        err = make_room(ctx, writer, (size_t)length + 1);
        errno = saved;
    }
    return err;
}

void weft_writer_free(weft_writer *writer)
{
    if (writer)
        free(writer->buffer);
    free(writer);
}
