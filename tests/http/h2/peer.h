/* A connection of the client's with a server that a test plays frame by frame. The client's calls never wait for the
 * socket, so one fiber can take both parts in turn. */
#ifndef TESTS_HTTP_H2_PEER_H
#define TESTS_HTTP_H2_PEER_H

#include "client/connection.h"
#include "support/actor.h"
#include <nghttp2/nghttp2.h>
#include <weft/sim.h>

/** A case whose body runs in the simulator under `seeds` seeds. */
#define SIM_TEST(name, seeds)                                                                       \
    static void name##_body(void);                                                                  \
    TASK(name##_task)                                                                               \
    {                                                                                               \
        name##_body();                                                                              \
        return 0;                                                                                   \
    }                                                                                               \
    SINGLE_TEST(name)                                                                               \
    {                                                                                               \
        EXPECT_OK(weft_sim(name##_task, NULL, &(weft_sim_options){.runs = (size_t)scaled(seeds)})); \
    }                                                                                               \
    static void name##_body(void)

enum { HEAD_LIMIT = 200000, FRAME_SIZE = 16384, END = NGHTTP2_FLAG_END_STREAM };

typedef struct peer {
    weft__connection *client;
    weft_socket *socket; /**< The server's end. */
    nghttp2_hd_inflater *inflater;
    bool has_preface;
    bool deaf;      /**< It does not answer PINGs. */
    int seen[10];   /**< How many frames of each type it has read. */
    char head[512]; /**< The latest request, as "name: value\n" for each field. */
} peer;

typedef struct frame {
    uint8_t type, flags;
    uint32_t id, size;
    uint8_t payload[FRAME_SIZE];
} frame;

/** Connects a client to `*server` over loopback. */
weft__connection *connect_client(weft_socket **server);

/** The server has said nothing yet. */
peer peer_connect(void);
/** It has also sent SETTINGS that allow `streams`, and the client has taken them in. */
peer peer_start(uint32_t streams);
void peer_free(peer *self);

void send_frame(peer *self, uint8_t type, uint8_t flags, uint32_t id, const void *payload, size_t size);
void send_setting(peer *self, uint16_t name, uint32_t value);
void send_number(peer *self, uint8_t type, uint32_t id, uint32_t number); /**< RST_STREAM or WINDOW_UPDATE */
void send_goaway(peer *self, uint32_t last_id, uint32_t code);
/** `fields` has names and values in turn, each ended by '|'. A long head goes on in CONTINUATION frames. */
void send_head(peer *self, uint32_t id, uint8_t flags, const char *fields);
void send_text(peer *self, uint32_t id, uint8_t flags, const char *text);
void send_zeros(peer *self, uint32_t id, uint8_t flags, size_t size);

/** Reads one frame, and answers it if it is a PING. False if none comes within `patience`. */
bool next_frame(peer *self, weft_duration patience, frame *got);
/** Reads up to the next frame of `type`, and returns its stream. `got` may be NULL. */
uint32_t expect_frame(peer *self, uint8_t type, frame *got);
/** Reads until nothing has come for `quiet`. */
void read_frames(peer *self, weft_duration quiet);
uint32_t number_at(const uint8_t *bytes);

/* The client's side. */
weft__message message_for(const char *method, const char *target);
int open_get(peer *self, weft__stream *stream);
/** Opens a GET, and returns its stream's id once the server has read it. */
uint32_t request(peer *self, weft__stream *stream);
int read_head(peer *self, weft__stream *stream);
/** Reads the head if need be, and the body up to its end or an error. */
int read_answer(peer *self, weft__stream *stream, size_t *size);
/** Closes the stream, and zeroes it for another use. */
void close_stream(weft__connection *client, weft__stream *stream);
size_t capacity_of(const peer *self);

#endif
