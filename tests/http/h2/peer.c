#include "peer.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

weft__connection *connect_client(weft_socket **server)
{
    weft_socket *listener, *socket;
    char address[WEFT_ADDRESS_SIZE];
    EXPECT_OK(weft_socket_listen(NULL, "127.0.0.1:0", &listener));
    EXPECT_OK(weft_socket_local_address(listener, address));
    EXPECT_OK(weft_socket_dial(NULL, address, &socket));
    EXPECT_OK(weft_socket_accept(NULL, listener, server));
    weft_socket_free(listener);
    weft__connection *client;
    EXPECT_OK(weft__http2_new(socket, HEAD_LIMIT, &client));
    return client;
}

peer peer_connect(void)
{
    peer self = {0};
    self.client = connect_client(&self.socket);
    EXPECT_OK(nghttp2_hd_inflate_new(&self.inflater));
    return self;
}

peer peer_start(uint32_t streams)
{
    peer self = peer_connect();
    EXPECT(self.client->ops->is_alive(self.client));
    expect_frame(&self, NGHTTP2_WINDOW_UPDATE, NULL);
    weft_sleep(NULL, 5 * WEFT_MS);
    send_setting(&self, NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, streams);
    send_frame(&self, NGHTTP2_SETTINGS, NGHTTP2_FLAG_ACK, 0, NULL, 0);
    weft_sleep(NULL, 5 * WEFT_MS);
    EXPECT(self.client->ops->is_alive(self.client));
    expect_frame(&self, NGHTTP2_SETTINGS, NULL);
    return self;
}

void peer_free(peer *self)
{
    if (self->client)
        self->client->ops->free(self->client);
    weft_socket_free(self->socket);
    nghttp2_hd_inflate_del(self->inflater);
}

static void put_number(uint8_t *bytes, uint32_t number)
{
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(number >> (24 - 8 * i));
}

uint32_t number_at(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* The client may have hung up, or have stopped reading with its last stream. */
void send_frame(peer *self, uint8_t type, uint8_t flags, uint32_t id, const void *payload, size_t size)
{
    uint8_t bytes[9 + FRAME_SIZE];
    put_number(bytes, (uint32_t)size << 8 | type);
    bytes[4] = flags;
    put_number(bytes + 5, id);
    if (size)
        memcpy(bytes + 9, payload, size);
    size_t done = 0;
    for (int err = WEFT_EDEADLINE; err == WEFT_EDEADLINE;) {
        size_t written;
        weft_ctx *ctx = weft_ctx_with_timeout(NULL, 10 * WEFT_MS);
        err = weft_socket_write(ctx, self->socket, bytes + done, 9 + size - done, &written);
        weft_ctx_free(ctx);
        done += written;
        if (err == WEFT_EDEADLINE)
            self->client->ops->is_alive(self->client);
    }
}

void send_setting(peer *self, uint16_t name, uint32_t value)
{
    uint8_t payload[6] = {(uint8_t)(name >> 8), (uint8_t)name};
    put_number(payload + 2, value);
    send_frame(self, NGHTTP2_SETTINGS, 0, 0, payload, sizeof payload);
}

void send_number(peer *self, uint8_t type, uint32_t id, uint32_t number)
{
    uint8_t payload[4];
    put_number(payload, number);
    send_frame(self, type, 0, id, payload, sizeof payload);
}

void send_goaway(peer *self, uint32_t last_id, uint32_t code)
{
    uint8_t payload[8];
    put_number(payload, last_id);
    put_number(payload + 4, code);
    send_frame(self, NGHTTP2_GOAWAY, 0, 0, payload, sizeof payload);
}

/* As literals that are not indexed, since nghttp2's encoder would tidy them. */
static size_t encode_text(uint8_t *to, const char *text, size_t size)
{
    size_t used = 0;
    to[used++] = (uint8_t)(size < 127 ? size : 127);
    for (size_t rest = size - 127; size >= 127; rest >>= 7) {
        to[used++] = (uint8_t)((rest & 127) | (rest > 127 ? 128 : 0));
        if (rest <= 127)
            break;
    }
    memcpy(to + used, text, size);
    return used + size;
}

void send_head(peer *self, uint32_t id, uint8_t flags, const char *fields)
{
    uint8_t *block = malloc(2 * strlen(fields) + 1);
    size_t size = 0;
    for (bool is_name = true; *fields; is_name = !is_name) {
        size_t length = strcspn(fields, "|");
        if (is_name)
            block[size++] = 0;
        size += encode_text(block + size, fields, length);
        fields += length + 1;
    }
    size_t done = 0;
    do {
        size_t step = size - done < FRAME_SIZE ? size - done : FRAME_SIZE;
        uint8_t last = done + step == size ? NGHTTP2_FLAG_END_HEADERS : 0;
        send_frame(self, done ? NGHTTP2_CONTINUATION : NGHTTP2_HEADERS, (done ? 0 : flags) | last, id, block + done,
                   step);
        done += step;
    } while (done < size);
    free(block);
}

void send_text(peer *self, uint32_t id, uint8_t flags, const char *text)
{
    send_frame(self, NGHTTP2_DATA, flags, id, text, strlen(text));
}

void send_zeros(peer *self, uint32_t id, uint8_t flags, size_t size)
{
    static const char zeros[FRAME_SIZE];
    for (; size > FRAME_SIZE; size -= FRAME_SIZE)
        send_frame(self, NGHTTP2_DATA, 0, id, zeros, FRAME_SIZE);
    send_frame(self, NGHTTP2_DATA, flags, id, zeros, size);
}

static bool read_fully(peer *self, void *buffer, size_t size)
{
    for (size_t done = 0, count; done < size; done += count)
        if (weft_socket_read(NULL, self->socket, (char *)buffer + done, size - done, &count) || !count)
            return false;
    return true;
}

static void decode_head(peer *self, const frame *got)
{
    size_t used = 0;
    int flags = 0;
    for (size_t done = 0; !(flags & NGHTTP2_HD_INFLATE_FINAL);) {
        nghttp2_nv field;
        ssize_t step = nghttp2_hd_inflate_hd2(self->inflater, &field, &flags, got->payload + done, got->size - done, 1);
        EXPECT_GE(step, 0);
        done += (size_t)step;
        if (flags & NGHTTP2_HD_INFLATE_EMIT)
            used += (size_t)snprintf(self->head + used, sizeof self->head - used, "%s: %s\n", field.name, field.value);
        EXPECT_LT(used, sizeof self->head);
    }
    nghttp2_hd_inflate_end_headers(self->inflater);
}

bool next_frame(peer *self, weft_duration patience, frame *got)
{
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, patience);
    int err = weft_socket_wait(ctx, self->socket, WEFT_READABLE);
    weft_ctx_free(ctx);
    uint8_t bytes[NGHTTP2_CLIENT_MAGIC_LEN];
    if (err || (!self->has_preface && !read_fully(self, bytes, sizeof bytes)) || !read_fully(self, bytes, 9))
        return false;
    self->has_preface = true;
    got->size = number_at(bytes) >> 8;
    got->type = bytes[3];
    got->flags = bytes[4];
    got->id = number_at(bytes + 5);
    EXPECT(got->size <= FRAME_SIZE && got->type < COUNT_OF(self->seen) && read_fully(self, got->payload, got->size));
    self->seen[got->type]++;
    if (got->type == NGHTTP2_HEADERS)
        decode_head(self, got);
    if (got->type == NGHTTP2_PING && !got->flags && !self->deaf)
        send_frame(self, NGHTTP2_PING, NGHTTP2_FLAG_ACK, 0, got->payload, got->size);
    return true;
}

uint32_t expect_frame(peer *self, uint8_t type, frame *got)
{
    frame own;
    got = got ? got : &own;
    do
        EXPECT(next_frame(self, 60 * WEFT_SECOND, got));
    while (got->type != type);
    return got->id;
}

void read_frames(peer *self, weft_duration quiet)
{
    for (frame got; next_frame(self, quiet, &got);)
        continue;
}

weft__message message_for(const char *method, const char *target)
{
    return (weft__message){.method = method, .authority = {"example.test", 12}, .target = {target, strlen(target)}};
}

int open_get(peer *self, weft__stream *stream)
{
    weft__message message = message_for("GET", "/");
    *stream = (weft__stream){0};
    return self->client->ops->open(NULL, self->client, stream, &message);
}

uint32_t request(peer *self, weft__stream *stream)
{
    EXPECT_OK(open_get(self, stream));
    return expect_frame(self, NGHTTP2_HEADERS, NULL);
}

int read_head(peer *self, weft__stream *stream)
{
    return self->client->ops->head(NULL, self->client, stream);
}

int read_answer(peer *self, weft__stream *stream, size_t *size)
{
    char buffer[8192];
    *size = 0;
    int err = stream->status ? 0 : read_head(self, stream);
    for (size_t count = 1; !err && count; *size += count)
        err = self->client->ops->read(NULL, self->client, stream, buffer, sizeof buffer, &count);
    return err;
}

void close_stream(weft__connection *client, weft__stream *stream)
{
    client->ops->close(client, stream);
    weft__fields_free(&stream->fields);
    *stream = (weft__stream){0};
}

size_t capacity_of(const peer *self)
{
    return self->client->ops->capacity(self->client);
}
