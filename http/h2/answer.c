/* Validates an answer as it arrives: its heads, its body and its trailers.
 *
 * What RFC 9113 forbids but cannot mislead is let through: capitals and odd characters in names, blanks around values,
 * fields such as Connection, and unknown or misplaced pseudo-headers. */
#include "ascii.h"
#include "h2/h2.h"
#include "wire/body.h"
#include <string.h>

enum { FIELD_OVERHEAD = 4 }; /* ": " and CRLF, so that a limit means what it does in HTTP/1.1. */

static void reject(weft__h2 *self, weft__h2_stream *stream, int err, const char *problem)
{
    weft__h2_stream_fail(stream, (weft__h2_failure){err, problem, .avoid_http2 = err == WEFT_EHTTP});
    weft__h2_stream_reset(self, stream, err == WEFT_EHTTP ? NGHTTP2_PROTOCOL_ERROR : NGHTTP2_CANCEL);
}

weft__bytes weft__h2_trim(weft__bytes value)
{
    for (; value.size && weft__is_blank(*value.data); value.size--)
        value.data++;
    while (value.size && weft__is_blank(value.data[value.size - 1]))
        value.size--;
    return value;
}

/* nghttp2 ends names and values with a NUL. */
static bool is_one_line(weft__bytes text)
{
    return strcspn(text.data, "\r\n") == text.size;
}

/* Returns the status, or 0 if it is malformed. A reason may follow the digits. */
static int parse_status(weft__bytes text)
{
    const char *at = text.data;
    if (text.size < 3 || !is_digit(at[0]) || !is_digit(at[1]) || !is_digit(at[2]) ||
        (text.size > 3 && !weft__is_blank(at[3])))
        return 0;
    return (at[0] - '0') * 100 + (at[1] - '0') * 10 + (at[2] - '0');
}

/* Content-Length may be repeated, in one field or several, if its value stays the same. */
static bool note_length(weft__h2_stream *stream, const char *list)
{
    bool any = false;
    for (weft__bytes item; weft__list_next(&list, &item); any = true) {
        int64_t length = 0;
        for (size_t i = 0; i < item.size; i++)
            if (!is_digit(item.data[i]) || __builtin_mul_overflow(length, 10, &length) ||
                __builtin_add_overflow(length, item.data[i] - '0', &length))
                return false;
        if (stream->length >= 0 && stream->length != length)
            return false;
        stream->length = length;
    }
    return any;
}

void weft__h2_on_field(weft__h2 *self, weft__h2_stream *stream, weft__bytes name, weft__bytes value)
{
    stream->answered = true;
    if (stream->reset)
        return;
    stream->block_size += name.size + value.size + FIELD_OVERHEAD;
    if (stream->has_head) {
        if (stream->block_size > WEFT__TRAILER_LIMIT)
            reject(self, stream, WEFT_ETOOLARGE, "the trailers are too large");
        return;
    }
    if (stream->block_size > self->head_limit) {
        reject(self, stream, WEFT_ETOOLARGE, "the head is too large");
        return;
    }
    if (!is_one_line(name) || !is_one_line(value)) {
        reject(self, stream, WEFT_EHTTP, "a header has a line break or a NUL");
        return;
    }
    value = weft__h2_trim(value);
    if (name.size && *name.data != ':') {
        if (weft__fields_add(&stream->fields, name.data, name.size, value.data, value.size) != 0)
            reject(self, stream, -ENOMEM, NULL);
    } else if (weft__bytes_are(name, ":status")) {
        int status = parse_status(value);
        if (status < 100 || status == 101 || (stream->status && stream->status != status))
            reject(self, stream, WEFT_EHTTP, "the status is not valid");
        stream->status = status;
    }
}

static void on_final_head(weft__h2 *self, weft__h2_stream *stream)
{
    if (stream->is_head_request || stream->status == 204 || stream->status == 304) {
        stream->length = 0;
        stream->complete = true;
    }
    const char *value;
    for (size_t i = 0; !stream->complete && (value = weft__fields_next(&stream->fields, "content-length", &i));) {
        if (!note_length(stream, value)) {
            reject(self, stream, WEFT_EHTTP, "the Content-Length is not valid");
            return;
        }
    }
    stream->has_head = true;
    weft_cond_signal(&stream->readable);
}

void weft__h2_on_fields_end(weft__h2 *self, weft__h2_stream *stream)
{
    stream->answered = true;
    stream->block_size = 0;
    if (stream->reset)
        return;
    if (stream->has_head) {
        if (!stream->response_ended)
            reject(self, stream, WEFT_EHTTP, "the trailers do not end the stream");
    } else if (!stream->status) {
        reject(self, stream, WEFT_EHTTP, "the head has no status");
    } else if (stream->status >= 200) {
        on_final_head(self, stream);
    } else if (++stream->informational > WEFT__INFORMATIONAL_LIMIT) {
        reject(self, stream, WEFT_ETOOLARGE, "there are too many informational answers");
    } else {
        stream->status = 0;
        weft__fields_clear(&stream->fields);
    }
}

void weft__h2_on_data(weft__h2 *self, weft__h2_stream *stream, const void *data, size_t size)
{
    if (stream->reset || stream->complete)
        return;
    uint64_t left = stream->length < 0 ? UINT64_MAX : (uint64_t)(stream->length - stream->received);
    if (!stream->has_head) {
        reject(self, stream, WEFT_EHTTP, "a body came before its head");
    } else if (size > left) {
        reject(self, stream, WEFT_EHTTP, "the body is longer than its Content-Length");
    } else if (!stream->held) {
        weft__h2_stream_drained(self, stream, size);
    } else if (weft__h2_buffer_put(&stream->body, data, size, left - size) != 0) {
        reject(self, stream, -ENOMEM, NULL);
    } else {
        stream->received += (int64_t)size;
        weft_cond_signal(&stream->readable);
    }
}

void weft__h2_on_end(weft__h2 *self, weft__h2_stream *stream)
{
    if (stream->failure.err)
        return;
    if (!stream->has_head) {
        reject(self, stream, WEFT_EHTTP, "the stream ended without a final head");
    } else if (stream->received < stream->length) {
        weft__h2_stream_fail(stream, (weft__h2_failure){.err = WEFT_ETRUNCATED,
                                                        .problem = "the body is shorter than its Content-Length"});
    } else {
        stream->complete = self->has_answered = true;
        weft_cond_signal(&stream->readable);
    }
}
