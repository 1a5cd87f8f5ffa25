#include "client/response.h"
#include "client/report.h"
#include "client/timeout.h"
#include "wire/framing.h"
#include <stdlib.h>

#define DRAIN_TIMEOUT (100 * WEFT_MS) /* past this, a new connection is likely to be quicker */

enum { DEFAULT_READ_LIMIT = 64 << 20, FIRST_CAPACITY = 4096 };

void weft__close_stream(weft_http_response *response)
{
    weft__pooled *pooled = response->pooled;
    if (!pooled)
        return;
    weft__upload_free(response->upload);
    response->upload = NULL;
    response->pooled = NULL;
    if (response->stream.avoid_http2)
        weft__pool_avoid_http2(&response->client->pool, pooled);
    pooled->connection->ops->close(pooled->connection, &response->stream);
    /* 421 says that this connection leads to the wrong server. */
    weft__pool_release(&response->client->pool, pooled, response->stream.status == 421);
}

int weft__fail_stream(weft_http_response *response, int err)
{
    const char *problem = response->pooled ? response->stream.problem : NULL;
    if (!problem && response->decoder)
        problem = weft__decoder_problem(response->decoder);
    int uploads = response->upload ? weft__upload_error(response->upload) : 0;
    if (uploads) {
        err = uploads;
        problem = err == -EMSGSIZE ? "the request's body does not have the size that was given" : NULL;
    }
    if (err == -ETIMEDOUT && !problem)
        weft__describe_timeout(&response->info, response->client->options.stall_timeout);
    else
        weft__describe(&response->info, err, "%s", problem ? problem : weft_strerror(err));
    weft__close_stream(response);
    return err;
}

void weft__drain_stream(weft_ctx *ctx, weft_http_response *response)
{
    weft__stream *stream = &response->stream;
    if (!stream->ended && !response->upload && stream->length <= WEFT__SMALL_BODY) {
        weft__connection *connection = response->pooled->connection;
        weft_ctx *limited = weft__timeout_begin(ctx, DRAIN_TIMEOUT);
        char dropped[2048];
        size_t count = 1;
        for (size_t total = 0; count && !stream->ended && total <= WEFT__SMALL_BODY; total += count)
            if (connection->ops->read(limited, connection, stream, dropped, sizeof dropped, &count) != 0)
                break;
        weft__timeout_end(ctx, limited, 0);
    }
    weft__close_stream(response);
}

/* Reads the body as it was sent. */
static int read_encoded(weft_ctx *ctx, void *arg, void *buffer, size_t size, size_t *count)
{
    weft_http_response *response = arg;
    weft__stream *stream = &response->stream;
    *count = 0;
    if (!response->pooled)
        return 0;
    weft__connection *connection = response->pooled->connection;
    weft_ctx *limited = stream->ready ? ctx : weft__timeout_begin(ctx, response->client->options.stall_timeout);
    int err = weft__timeout_end(ctx, limited, connection->ops->read(limited, connection, stream, buffer, size, count));
    if (err || (*count && !stream->ended))
        return err;
    if (response->upload && stream->status < 300 && (err = weft__upload_wait(ctx, response->upload)))
        return err;
    weft__close_stream(response);
    return 0;
}

static int begin_reading(weft_http_response *response)
{
    static const weft__decoding decodings[] = {[WEFT_HTTP_DECODE_ALL] = WEFT__DECODE_ALL,
                                               [WEFT_HTTP_DECODE_NONE] = WEFT__DECODE_NONE,
                                               [WEFT_HTTP_DECODE_KEEP_GZIP] = WEFT__DECODE_KEEP_GZIP};
    if (!response->pooled)
        return 0;
    int err = weft__decoder_new(&response->stream.fields, decodings[response->decoding], read_encoded, response,
                                &response->decoder);
    return err == WEFT_ETOOLARGE ? weft__describe(&response->info, err, "too many layers of encoding") : err;
}

int weft_http_read(weft_ctx *ctx, weft_http_response *response, void *buffer, size_t size, size_t *count)
{
    *count = 0;
    if (response->failure || !size)
        return size ? response->failure : -EINVAL;
    int err = weft_ctx_err(ctx);
    if (!err && !response->is_being_read)
        err = begin_reading(response);
    response->is_being_read = true;
    if (!err)
        err = response->decoder ? weft__decoder_read(ctx, response->decoder, buffer, size, count)
                                : read_encoded(ctx, response, buffer, size, count);
    if (err) {
        *count = 0;
        return response->failure = weft__fail_stream(response, err);
    }
    if (!*count) /* A decoder may have ended before its source. */
        weft__close_stream(response);
    return 0;
}

int weft_http_read_all(weft_ctx *ctx, weft_http_response *response, size_t limit, char **data, size_t *size)
{
    limit = !limit ? DEFAULT_READ_LIMIT : limit < SIZE_MAX / 2 ? limit : SIZE_MAX / 2;
    char *text = NULL;
    size_t used = 0, capacity = 0, count = 1;
    int err = 0;
    while (!err && count) {
        if (used == capacity) {
            /* One byte past the limit shows that the body goes on, or else takes the NUL. */
            capacity = capacity ? 2 * capacity : FIRST_CAPACITY;
            capacity = capacity <= limit ? capacity : limit + 1;
            char *larger = realloc(text, capacity);
            if (!larger) {
                err = response->failure = weft__fail_stream(response, -ENOMEM);
                break;
            }
            text = larger;
        }
        err = weft_http_read(ctx, response, text + used, capacity - used, &count);
        used += count;
        if (used > limit) {
            weft__describe(&response->info, WEFT_ETOOLARGE, "the body has more than %zu bytes", limit);
            err = response->failure = weft__fail_stream(response, WEFT_ETOOLARGE);
        }
    }
    if (err)
        free(text);
    else
        text[used] = '\0';
    *data = err ? NULL : text;
    if (size)
        *size = err ? 0 : used;
    return err;
}

int weft_http_set_decoding(weft_http_response *response, weft_http_decoding decoding)
{
    if ((unsigned)decoding > WEFT_HTTP_DECODE_KEEP_GZIP)
        return -EINVAL;
    if (response->is_being_read)
        return -EBUSY;
    response->decoding = decoding;
    return 0;
}

int weft_http_status(const weft_http_response *response)
{
    return response->stream.status;
}

const char *weft_http_header(const weft_http_response *response, const char *name)
{
    return weft__fields_get(&response->stream.fields, name);
}

bool weft_http_header_at(const weft_http_response *response, size_t index, const char **name, const char **value)
{
    if (index >= response->stream.fields.count)
        return false;
    weft__field field = weft__fields_at(&response->stream.fields, index);
    *name = field.name;
    *value = field.value;
    return true;
}

int64_t weft_http_content_length(const weft_http_response *response)
{
    const weft__stream *stream = &response->stream;
    if (!response->answers_head)
        return stream->length;
    weft__head to_get = {.kind = WEFT__RESPONSE, .status = stream->status, .fields = stream->fields};
    return !weft__frame_response(&to_get) && to_get.framing == WEFT__FRAMING_LENGTH ? (int64_t)to_get.length : -1;
}

const weft_url *weft_http_response_url(const weft_http_response *response)
{
    return response->url;
}

const weft_http_info *weft_http_response_info(const weft_http_response *response)
{
    return &response->info;
}

void weft_http_response_free(weft_http_response *response)
{
    if (!response)
        return;
    weft__close_stream(response);
    weft__decoder_free(response->decoder);
    weft__fields_free(&response->stream.fields);
    weft_url_free(response->url);
    free(response);
}
