/* Buffered reading and writing, on a socket, any descriptor, or a function of your own.
 *
 * A reader or writer serves one caller at a time. It borrows its socket or descriptor, and never closes it. A
 * descriptor may be blocking, and keeps its flags; writing to it never raises SIGPIPE. Each `_new` returns NULL without
 * memory. Besides the results named below, a call returns the context's error or that of the stream. */
#ifndef WEFT_BUFFERED_H
#define WEFT_BUFFERED_H

#include <weft/socket.h>

/** A read that fails, for whatever reason, consumes nothing, so it can be made again. What a read points to lies in the
 *  reader's buffer, and is valid until the next read. After an error the pointer is NULL, and a size is 0. */
typedef struct weft_reader weft_reader;

/** Reads as weft_socket_read() does: a `*count` of 0 is the end. */
typedef int weft_read_function(weft_ctx *ctx, void *user, void *buffer, size_t size, size_t *count);

/** `limit` is the most that one line, record or peek may have, with its delimiter; 0 stands for 1 MiB. A read past it
 *  returns -EMSGSIZE. The buffer starts at 4 KiB, and grows as data arrives, to twice the limit at most. */
WEFT_API weft_reader *weft_reader_new(weft_socket *socket, size_t limit);
WEFT_API weft_reader *weft_reader_new_fd(int fd, size_t limit);
WEFT_API weft_reader *weft_reader_new_custom(weft_read_function *read, void *user, size_t limit);

/** Waits for a line of text. Returns 0 with the line, in which a NUL replaces the "\n" or "\r\n"; or WEFT_EOF. The last
 *  line needs no newline, so where a cut line must not pass, use weft_reader_until(). `length` may be NULL. */
WEFT_API int weft_reader_line(weft_ctx *ctx, weft_reader *reader, char **line, size_t *length);

/** Waits for the `delimiter_size` bytes at `delimiter`. Returns 0 with what came before, and a NUL in their place;
 *  WEFT_EOF if the stream has ended with nothing left; -ENODATA if it has ended within a record; or -EINVAL for an
 *  empty delimiter. `size` may be NULL. */
WEFT_API int weft_reader_until(weft_ctx *ctx, weft_reader *reader, const void *delimiter, size_t delimiter_size,
                               char **data, size_t *size);

/** Waits for exactly `size` bytes, and copies them to `buffer`, or drops them if that is NULL.
 *  Returns 0, or WEFT_EOF or -ENODATA as above. */
WEFT_API int weft_reader_exact(weft_ctx *ctx, weft_reader *reader, void *buffer, size_t size);

/** Waits for `size` bytes, and shows them without consuming them. Returns 0, or WEFT_EOF or -ENODATA as above. */
WEFT_API int weft_reader_peek(weft_ctx *ctx, weft_reader *reader, size_t size, const char **data);

/** Waits for at least one byte, and copies up to `size`, whatever the limit. Returns 0 with the number in `*count`,
 *  which is 0 at the end of the stream. */
WEFT_API int weft_reader_read(weft_ctx *ctx, weft_reader *reader, void *buffer, size_t size, size_t *count);

/** How many bytes can be had without waiting. Nothing else sees them: not a select on the socket, nor TLS that is
 *  started on it. */
WEFT_API size_t weft_reader_buffered(const weft_reader *reader);

/** Frees the reader, with what it has buffered. */
WEFT_API void weft_reader_free(weft_reader *reader);

/** After the context's error, a writer goes on where it stopped. Any other error of the stream is returned by every
 *  later call too, so it is enough to check the flush. */
typedef struct weft_writer weft_writer;

/** Writes as weft_socket_write() does. `written` is never NULL. */
typedef int weft_write_function(weft_ctx *ctx, void *user, const void *data, size_t size, size_t *written);

/** `size` is that of the buffer; 0 stands for 4 KiB. */
WEFT_API weft_writer *weft_writer_new(weft_socket *socket, size_t size);
WEFT_API weft_writer *weft_writer_new_fd(int fd, size_t size);
WEFT_API weft_writer *weft_writer_new_custom(weft_write_function *write, void *user, size_t size);

/** Takes all `size` bytes, waiting only if the buffer has no room for them, and returns 0. `*written`, unless NULL,
 *  gets the number that it took, also after an error. */
WEFT_API int weft_writer_write(weft_ctx *ctx, weft_writer *writer, const void *data, size_t size, size_t *written);

/** The same for formatted text, of which it takes all or nothing. An error of formatting, such as -ENOMEM for text that
 *  is longer than the buffer, lasts like one of the stream. */
WEFT_API int weft_writer_printf(weft_ctx *ctx, weft_writer *writer, const char *format, ...)
    __attribute__((__format__(__printf__, 3, 4)));

/** Waits until all that was taken has been written, and returns 0. */
WEFT_API int weft_writer_flush(weft_ctx *ctx, weft_writer *writer);

/** How many bytes have been taken and not yet written. */
WEFT_API size_t weft_writer_buffered(const weft_writer *writer);

/** Frees the writer without waiting, so flush it first. */
WEFT_API void weft_writer_free(weft_writer *writer);

#endif
