/* HTTP/1.1: one stream at a time. It has no buffer of its own. A head is read onto the stack, and a body straight into
 * the caller's buffer, where its framing is taken out. */
#include "client/http1_format.h"
#include "wire/body.h"
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/tls.h>

enum { USUAL_REQUEST = 2048, FIRST_READ = 8192 }; /* buffers on the stack, which most heads fit */

typedef struct http1 {
    weft__connection base;
    weft_socket *socket;
    size_t head_limit;
    _Atomic bool must_close;
    bool has_tls, filled_buffer; /* With either, bytes that have arrived may still be unread after the last read. */

    /* Of the current stream. */
    bool is_head, is_chunked, is_sent, has_head;
    weft__body body;
    int failure; /* Of the framing. It is reported after the data that came before it. */
    char *held;  /* The data that came with the head. */
    size_t held_start, held_end;
} http1;

static size_t capacity(const weft__connection *connection)
{
    return !((const http1 *)connection)->must_close;
}

/* An idle connection is usable only if nothing can be read from it: neither data nor its end. */
static bool is_alive(weft__connection *connection)
{
    char byte;
    size_t count;
    return weft_socket_try_read(((http1 *)connection)->socket, &byte, 1, &count) == WEFT_EAGAIN;
}

static bool asks_to_close(const weft__message *message)
{
    for (const weft__header *at = message->headers; at < message->headers + message->header_count; at++)
        if (at->name.size == strlen("connection") && weft__bytes_are(at->name, "connection"))
            return !weft__bytes_are(at->value, "keep-alive");
    return false;
}

static int send_head(weft_ctx *ctx, http1 *self, const weft__message *message, size_t *written)
{
    char usual[USUAL_REQUEST], *text = usual;
    size_t head_size = weft__http1_format(message, "HTTP/1.1", usual, sizeof usual);
    size_t size = head_size + message->body.size;
    if (size > sizeof usual) {
        if (!(text = malloc(size)))
            return -ENOMEM;
        weft__http1_format(message, "HTTP/1.1", text, size);
    }
    if (message->body.size)
        memcpy(text + head_size, message->body.data, message->body.size);
    int err = weft_socket_write(ctx, self->socket, text, size, written);
    if (text != usual)
        free(text);
    return err;
}

static int open_stream(weft_ctx *ctx, weft__connection *connection, weft__stream *stream, const weft__message *message)
{
    http1 *self = (http1 *)connection;
    self->is_head = strcmp(message->method, "HEAD") == 0;
    self->is_chunked = message->unsized;
    self->has_head = false;
    if (asks_to_close(message))
        self->must_close = true;
    size_t written = 0;
    int err = send_head(ctx, self, message, &written);
    self->is_sent = !err && !message->more_body;
    stream->unprocessed = err && !written;
    /* A server that has hung up may have answered first. */
    return written && (err == -EPIPE || err == -ECONNRESET) ? 0 : err;
}

static struct iovec part_of(const void *data, size_t size)
{
    return (struct iovec){(void *)(uintptr_t)data, size}; /* NOLINT(performance-no-int-to-ptr) */
}

static int write_body(weft_ctx *ctx, weft__connection *connection, weft__stream *stream, const void *data, size_t size,
                      bool last)
{
    (void)stream;
    http1 *self = (http1 *)connection;
    char line[24];
    bool is_chunk = self->is_chunked && size;
    struct iovec parts[] = {part_of(line, is_chunk ? (size_t)snprintf(line, sizeof line, "%zx\r\n", size) : 0),
                            part_of(data, size), part_of("\r\n", is_chunk ? 2 : 0),
                            part_of("0\r\n\r\n", self->is_chunked && last ? 5 : 0)};
    int err = weft_socket_writev(ctx, self->socket, parts, sizeof parts / sizeof *parts, NULL);
    self->is_sent = !err && last;
    return err;
}

/* Many servers end TLS without close_notify. The framing says whether anything is missing. */
static int receive(weft_ctx *ctx, http1 *self, void *buffer, size_t size, size_t *count)
{
    int err = weft_socket_read(ctx, self->socket, buffer, size, count);
    self->filled_buffer = *count == size;
    return err == WEFT_ETRUNCATED ? 0 : err;
}

/* Moves the data in `input` to `out`, which may be where `input` lies. Returns its size. */
static size_t unframe(http1 *self, weft__bytes input, char *out)
{
    size_t size = 0;
    while (input.size && !self->failure && !weft__body_done(&self->body)) {
        weft__bytes piece = {0};
        self->failure = weft__body_parse(&self->body, &input, SIZE_MAX, &piece);
        if (piece.size && piece.data != out + size)
            memmove(out + size, piece.data, piece.size);
        size += piece.size;
    }
    if (input.size) /* The server and we disagree on where its answers end. */
        self->must_close = true;
    return size;
}

static void report_progress(const http1 *self, weft__stream *stream)
{
    stream->ready = self->held_start < self->held_end;
    stream->ended = !stream->ready && !self->failure && weft__body_done(&self->body);
}

static int begin_body(http1 *self, weft__stream *stream, const weft__head *head, weft__bytes input)
{
    stream->status = head->status;
    stream->version = 10 + head->minor;
    stream->length = head->framing == WEFT__FRAMING_LENGTH ? (int64_t)head->length : -1;
    if (!head->keep_alive || head->framing == WEFT__FRAMING_CLOSE)
        self->must_close = true;
    weft__body_start(&self->body, head);
    if (input.size && !(self->held = malloc(input.size)))
        return -ENOMEM;
    self->has_head = true;
    self->held_end = unframe(self, input, self->held);
    report_progress(self, stream);
    return 0;
}

/* Reads one head, starting with the bytes left in `*input`, which lies in `buffer`. */
static int read_one_head(weft_ctx *ctx, http1 *self, weft__stream *stream, weft__head *head, char *buffer,
                         weft__bytes *input)
{
    weft__head_start(head, self->is_head ? WEFT__RESPONSE_TO_HEAD : WEFT__RESPONSE, self->head_limit);
    int err = WEFT_EAGAIN;
    while (err == WEFT_EAGAIN) {
        if (!input->size) {
            input->data = buffer;
            err = receive(ctx, self, buffer, FIRST_READ, &input->size);
            if (err || (!input->size && stream->unanswered))
                return err ? err : WEFT_ENOANSWER;
            if (!input->size) {
                stream->problem = "the connection ended within the head";
                return WEFT_ETRUNCATED;
            }
            stream->unanswered = false;
        }
        err = weft__head_parse(head, input);
    }
    stream->problem = err ? head->problem : NULL;
    return err;
}

static int read_head(weft_ctx *ctx, weft__connection *connection, weft__stream *stream)
{
    http1 *self = (http1 *)connection;
    char buffer[FIRST_READ];
    weft__bytes input = {0};
    weft__head head = {0};
    int err, informational = 0;
    stream->unanswered = true;
    while (!(err = read_one_head(ctx, self, stream, &head, buffer, &input)) && head.status < 200) {
        if (head.status == 101 || ++informational > WEFT__INFORMATIONAL_LIMIT) {
            stream->problem = head.status == 101 ? "the server switched protocols" : "too many informational answers";
            err = head.status == 101 ? WEFT_EHTTP : WEFT_ETOOLARGE;
            break;
        }
    }
    if (!err)
        err = begin_body(self, stream, &head, input);
    if (err == WEFT_ETLS)
        stream->problem = weft_tls_strerror(self->socket, err);
    stream->fields = head.fields;
    return err;
}

static int read_body(weft_ctx *ctx, weft__connection *connection, weft__stream *stream, void *buffer, size_t size,
                     size_t *count)
{
    http1 *self = (http1 *)connection;
    size_t held = self->held_end - self->held_start;
    *count = held < size ? held : size;
    if (held)
        memcpy(buffer, self->held + self->held_start, *count);
    self->held_start += *count;
    while (!*count && !self->failure && !weft__body_done(&self->body)) {
        size_t received;
        int err = receive(ctx, self, buffer, size, &received);
        if (err)
            return err;
        if (received)
            *count = unframe(self, (weft__bytes){buffer, received}, buffer);
        else
            self->failure = weft__body_end(&self->body);
    }
    report_progress(self, stream);
    if (*count || !self->failure)
        return 0;
    stream->problem = self->body.problem;
    return self->failure;
}

static void cancel(weft__connection *connection, weft__stream *stream)
{
    (void)stream;
    http1 *self = (http1 *)connection;
    self->must_close = true;
    weft_socket_close(self->socket);
}

static void close_stream(weft__connection *connection, weft__stream *stream)
{
    (void)stream;
    http1 *self = (http1 *)connection;
    if (!self->is_sent || !self->has_head || self->failure || !weft__body_done(&self->body))
        self->must_close = true;
    /* Check for surplus bytes now. A request that follows at once skips is_alive(), and would take them for its
     * answer. */
    if (!self->must_close && (self->has_tls || self->filled_buffer) && !is_alive(connection))
        self->must_close = true;
    free(self->held);
    self->held = NULL;
    self->held_start = self->held_end = 0;
}

static void free_connection(weft__connection *connection)
{
    weft_socket_free(((http1 *)connection)->socket);
    free(connection);
}

int weft__http1_new(weft_socket *socket, size_t head_limit, weft__connection **connection)
{
    static const weft__connection_ops ops = {.capacity = capacity,
                                             .is_alive = is_alive,
                                             .open = open_stream,
                                             .write = write_body,
                                             .head = read_head,
                                             .read = read_body,
                                             .cancel = cancel,
                                             .close = close_stream,
                                             .free = free_connection};
    http1 *self = malloc(sizeof *self);
    if (!self) {
        weft_socket_free(socket);
        return -ENOMEM;
    }
    bool has_tls = weft_tls_get_info(socket, &(weft_tls_info){0}) != -ENOTCONN;
    *self = (http1){.base = {&ops}, .socket = socket, .head_limit = head_limit, .has_tls = has_tls};
    *connection = &self->base;
    return 0;
}
