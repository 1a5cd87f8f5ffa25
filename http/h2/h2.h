/* The client's HTTP/2, on nghttp2. Its files are one state machine, and share this header. client/connection.h has the
 * contract.
 *
 *     request.c ──> nghttp2 ──> writer ──> socket ──> reader ──> nghttp2 ──> events.c ──> answer.c ──> read.c
 *
 * One mutex guards the session and all its streams, and is never held across a wait for the peer. The fibers that hold
 * streams never wait on the socket, so the end of a context cannot cut a frame in two. Two tasks do that (io.c), and
 * only while there is work for them: an idle connection has no fiber, no timer and no buffer. */
#ifndef WEFT_H2_H2_H
#define WEFT_H2_H2_H

#include "client/connection.h"
#include "h2/buffer.h"
#include <nghttp2/nghttp2.h>
#include <stdatomic.h>
#include <weft/context.h>
#include <weft/lock.h>

/* Unread bodies are bounded by the streams' windows alone: 32 MiB at the start, and as much again by growth. */
enum {
    WEFT__H2_STREAM_LIMIT = 128,
    WEFT__H2_FIRST_WINDOW = 256 << 10,
    WEFT__H2_WINDOW_LIMIT = 16 << 20,
    WEFT__H2_GROWTH_LIMIT = 32 << 20,
};

/* Why a stream failed. The fields become those of the weft__stream. */
typedef struct weft__h2_failure {
    int err;
    const char *problem;
    bool unprocessed, crowded_out, unanswered, avoid_http2;
} weft__h2_failure;

/* It is freed once it is neither held by the client nor open in nghttp2. */
typedef struct weft__h2_stream {
    struct weft__h2_stream *next, *previous; /* Among the open ones. */
    int32_t id;
    bool held, open;
    bool sent, reset; /* Its HEADERS have left nghttp2; a RST_STREAM is queued. */
    bool cancelled;
    weft__h2_failure failure; /* The first one. None is recorded once the answer is `complete`. */

    /* The request's body. */
    weft__bytes outgoing; /* In `small_body`, or the data of a write that waits. */
    bool last, request_ended;
    uint64_t last_batch; /* The number of the socket write that carries its latest frame. */
    weft_cond writable;

    /* The answer. */
    bool is_head_request;
    bool answered, has_head; /* Part of a head has arrived; the final head has arrived. */
    bool complete;           /* The body has all arrived, or there can be none. */
    bool response_ended;     /* END_STREAM has come. */
    int status, informational;
    size_t block_size; /* Of the head or the trailers that are arriving. */
    weft__fields fields;
    int64_t length, received;
    weft__h2_buffer body;
    weft_cond readable;

    /* Flow control. */
    size_t window, consumed; /* The bytes read since `consumed_since`. */
    weft_time consumed_since;
    weft_time drain_until; /* The deadline for an abandoned stream that is allowed to finish; else 0. */
    int64_t drain_limit;   /* For `received`. */

    char small_body[];
} weft__h2_stream;

typedef struct weft__h2 {
    weft__connection base;
    /* Written under the lock. Relaxed, and pairs with nothing: the pool's read is a hint that `open` checks again. */
    atomic_size_t capacity;
    weft_socket *socket;
    size_t head_limit;

    weft_mutex lock;
    weft_cond changed; /* Awaited input came, a write is done, the connection was retired, or a task ended. */
    nghttp2_session *session;
    weft__h2_stream *streams; /* Those that are open in nghttp2, or queued there. */
    size_t busy;              /* How many of them are held. */
    size_t growth;            /* The total by which the held streams' windows have grown. */
    unsigned resets;
    bool has_settings, has_answered, has_goaway;
    bool has_protocol_error;  /* The server's GOAWAY said that one side broke HTTP/2. */
    weft__h2_failure failure; /* Once it is set, the session gets no more calls. */

    bool reading, writing; /* Whether the task exists. */
    uint64_t batches;      /* How many writes are done. */
    bool cannot_write;
    bool sending_goaway; /* The writer has our GOAWAY, and closes the socket after it. */
    weft_ctx *alarm;     /* While the reader waits: its context, which ends at `alarm_at`. */
    weft_time alarm_at, drain_at;

    /* liveness.c */
    weft_time last_input_at;           /* The last input. */
    weft_time requested_at, pinged_at; /* The first request, and the PING, since the last input; or 0. */
    weft_time settings_sent_at;        /* When our SETTINGS left. */
    weft_duration round_trip;          /* From then to their acknowledgement. */
    unsigned keepalives;               /* PINGs since the last part of an answer. */
} weft__h2;

/* All of these are called under the lock, but for the operations of weft__connection_ops. */

/* connection.c */
bool weft__h2_is_retired(const weft__h2 *self);
void weft__h2_retire(weft__h2 *self); /* It takes no new streams, and finishes those that it has. */
void weft__h2_fail(weft__h2 *self, weft__h2_failure failure); /* Ends it, with all its streams. */
void weft__h2_fail_as_broken(weft__h2 *self);

/* io.c */
void weft__h2_update_tasks(weft__h2 *self); /* Starts or wakes the tasks that the latest changes need. */
void weft__h2_unlock(weft__h2 *self);       /* Calls weft__h2_update_tasks(), and then unlocks. */
void weft__h2_catch_up(weft__h2 *self);     /* Processes the input that has arrived. The reader must not be waiting. */

/* events.c */
int weft__h2_session_new(weft__h2 *self);

/* stream.c */
void weft__h2_stream_opened(weft__h2 *self, weft__h2_stream *stream);
void weft__h2_stream_closed(weft__h2 *self, weft__h2_stream *stream); /* May free it. */
void weft__h2_stream_fail(weft__h2_stream *stream, weft__h2_failure failure);
void weft__h2_stream_reset(weft__h2 *self, weft__h2_stream *stream, uint32_t code);
void weft__h2_stream_drained(weft__h2 *self, weft__h2_stream *stream, size_t size);
void weft__h2_end_drains(weft__h2 *self, weft_time now);
int weft__h2_report(weft__stream *outer, weft__h2_failure failure); /* Returns its error. */
void weft__h2_cancel(weft__connection *connection, weft__stream *outer);
void weft__h2_close(weft__connection *connection, weft__stream *outer);

/* request.c */
int weft__h2_open(weft_ctx *ctx, weft__connection *connection, weft__stream *outer, const weft__message *message);
int weft__h2_write(weft_ctx *ctx, weft__connection *connection, weft__stream *outer, const void *data, size_t size,
                   bool last);

/* answer.c: the parts of an answer, as they arrive. */
weft__bytes weft__h2_trim(weft__bytes value); /* Without the blanks around it. */
void weft__h2_on_field(weft__h2 *self, weft__h2_stream *stream, weft__bytes name, weft__bytes value);
void weft__h2_on_fields_end(weft__h2 *self, weft__h2_stream *stream);
void weft__h2_on_data(weft__h2 *self, weft__h2_stream *stream, const void *data, size_t size);
void weft__h2_on_end(weft__h2 *self, weft__h2_stream *stream);

/* read.c */
int weft__h2_head(weft_ctx *ctx, weft__connection *connection, weft__stream *outer);
int weft__h2_read(weft_ctx *ctx, weft__connection *connection, weft__stream *outer, void *buffer, size_t size,
                  size_t *count);

/* liveness.c */
void weft__h2_note_input(weft__h2 *self);
void weft__h2_uploaded(weft__h2 *self);
void weft__h2_check_if_stale(weft__h2 *self, weft_time now);
void weft__h2_gave_up(weft__h2 *self, weft__stream *outer);
weft_time weft__h2_liveness_due(const weft__h2 *self);
void weft__h2_check_liveness(weft__h2 *self, weft_time now);

#endif
