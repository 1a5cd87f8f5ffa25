/* A layer that sends records: a length byte, then that many bytes inverted. An empty record is padding, and one of
 * length END marks a proper end. */
#include "connection.h"

#include <stdatomic.h>
#include <sys/mman.h>

enum { MOST = 200, END = 255 };

typedef struct framing {
    weft_socket *below;
    weft_mutex lock;
    unsigned char in[1 + MOST], out[2 + MOST];
    size_t in_size, in_taken, out_size;
    int stalls;
    bool lingers, needs_input;
    weft_ctx *to_cancel; /* by each write */
    weft_socket *to_close;
} framing;

static atomic_int live_states;

static int take_in_record(framing *self)
{
    for (size_t count;; self->in_size += count) {
        if (self->in_size && self->in[0] == END)
            return 0;
        if (self->in_size && self->in_taken == self->in[0])
            self->in_size = self->in_taken = 0;
        size_t wanted = self->in_size ? 1 + self->in[0] - self->in_size : 1;
        if (!wanted)
            return 0;
        int err = weft_socket_try_read(self->below, self->in + self->in_size, wanted, &count);
        if (err || !count)
            return err ? err : -EPROTO;
    }
}

static int read_record(void *state, void *buffer, size_t size, size_t *count)
{
    framing *self = state;
    weft_mutex_lock(&self->lock);
    int err = take_in_record(self);
    while (!err && self->in[0] != END && *count < size && self->in_taken < self->in[0])
        ((unsigned char *)buffer)[(*count)++] = (unsigned char)~self->in[1 + self->in_taken++];
    weft_mutex_unlock(&self->lock);
    return err;
}

static int has_record(void *state)
{
    return read_record(state, NULL, 0, &(size_t){0});
}

static int flush_record(void *state)
{
    framing *self = state;
    int err = 0;
    weft_mutex_lock(&self->lock);
    for (size_t count;
         self->out_size && !(err = weft_socket_try_write(self->below, self->out, self->out_size, &count));)
        memmove(self->out, self->out + count, self->out_size -= count);
    weft_mutex_unlock(&self->lock);
    return err;
}

static int write_record(void *state, const struct iovec *parts, size_t n, size_t *count)
{
    framing *self = state;
    EXPECT(n && parts->iov_len);
    int err = flush_record(self);
    if (err)
        return err;
    if ((self->stalls && self->stalls--) || (self->needs_input && has_record(self) == WEFT_EAGAIN))
        return -EINPROGRESS;
    if (self->to_cancel)
        weft_ctx_cancel(self->to_cancel, 0);
    if (self->to_close)
        weft_socket_close(self->to_close);
    weft_mutex_lock(&self->lock);
    *count = parts->iov_len < MOST ? parts->iov_len : MOST;
    self->out[0] = (unsigned char)*count;
    for (size_t i = 0; i < *count; i++)
        self->out[1 + i] = (unsigned char)~((unsigned char *)parts->iov_base)[i];
    self->out_size = 1 + *count;
    weft_mutex_unlock(&self->lock);
    return 0;
}

static int add_end(void *state)
{
    framing *self = state;
    weft_mutex_lock(&self->lock);
    self->out[self->out_size++] = END;
    weft_mutex_unlock(&self->lock);
    return 0;
}

static void free_framing(void *state)
{
    live_states--;
    free(state);
}

static bool wants_to_linger(void *state)
{
    return ((framing *)state)->lingers;
}

static const weft_layer records = {read_record, has_record,   write_record,    flush_record,
                                   add_end,     free_framing, wants_to_linger, {NULL}};

static framing *push_records(weft_socket *socket)
{
    framing *state = calloc(1, sizeof *state);
    EXPECT(state);
    live_states++;
    EXPECT_OK(weft_layer_push(socket, &records, state, &state->below));
    return state;
}

TASK(send_pattern_as_file)
{
    unsigned char *data = new_pattern();
    int file = memfd_create("pattern", 0);
    EXPECT_EQ(write(file, data, LARGE), LARGE);
    EXPECT_OK(weft_socket_write(ctx, arg, data, 1000, NULL));
    EXPECT_EQ(weft_socket_sendfile(ctx, arg, file, LARGE, 1, NULL), -ENODATA);
    EXPECT_OK(weft_socket_sendfile(ctx, arg, file, 1000, LARGE / 4 - 1000, NULL));
    close(file);
    free(data);
    return weft_socket_close_write(arg);
}

TEST(carries_both_directions_through_one_layer_or_two)
{
    for (int layers = 1; layers <= 2; layers++) {
        connection both = connect_over("127.0.0.1:0");
        framing *top = NULL;
        EXPECT(!weft_layer_state(both.client, &records));
        for (int i = 0; i < layers; i++) {
            push_records(both.server);
            top = push_records(both.client);
        }
        actor *all[] = {on_fiber(NULL, send_pattern_as_file, both.client),
                        on_thread(NULL, send_pattern_as_file, both.server),
                        on_thread(NULL, read_the_pattern, both.client), on_fiber(NULL, read_the_pattern, both.server)};
        for (int i = 0; i < 4; i++)
            EXPECT_EQ(join(all[i]), i < 2 ? 0 : LARGE / 4);
        EXPECT_EQ(weft_socket_write(NULL, both.client, "x", 1, NULL), -EPIPE);
        EXPECT_EQ(weft_socket_fd(both.client), -ENOTSUP);
        EXPECT_OK(weft_socket_close(both.client));
        EXPECT(weft_layer_state(both.client, &records) == top);
        hang_up(&both);
        EVENTUALLY(live_states == 0);
    }
}

TEST(readable_means_that_the_layer_has_bytes)
{
    connection both = connect_pair(SOCK_STREAM);
    push_records(both.server);
    weft_case readable = weft_case_socket(both.server, WEFT_READABLE);
    EXPECT_OK(weft_socket_write(NULL, both.client, (unsigned char[]){0, 2, (unsigned char)~'a'}, 3, NULL));
    EXPECT_EQ(weft_try_select(&readable, 1), WEFT_EAGAIN);
    EXPECT_OK(weft_socket_write(NULL, both.client, (unsigned char[]){(unsigned char)~'b'}, 1, NULL));
    EXPECT_EQ(weft_select(NULL, &readable, 1), 0);
    hear(both.server, "a");
    EXPECT_EQ(weft_try_select(&readable, 1), 0);
    hear(both.server, "b");
    EXPECT_EQ(weft_try_select(&readable, 1), WEFT_EAGAIN);
    hang_up(&both);
}

TASK(hear_a)
{
    hear(arg, "a");
    return 0;
}

/* The select takes the record out of the kernel before the poller has seen it. */
TASK(select_beside_a_reader)
{
    connection both = connect_pair(SOCK_STREAM);
    push_records(both.client);
    push_records(both.server);
    actor *reader = on_fiber(NULL, hear_a, both.server);
    settle();
    say(both.client, "a");
    weft_case readable = weft_case_socket(both.server, WEFT_READABLE);
    weft_try_select(&readable, 1);
    EXPECT_OK(join(reader));
    hang_up(&both);
    return 0;
}

SINGLE_TEST(no_reader_sleeps_beside_bytes_that_a_select_took_in)
{
    run_alone(select_beside_a_reader);
}

TEST(the_end_follows_once_there_is_room)
{
    for (int half = 0; half < 2; half++) {
        connection both = connect_pair(SOCK_STREAM);
        push_records(both.server);
        framing *state = push_records(both.client);
        for (size_t count; !weft_socket_try_write(state->below, (char[64]){0}, 64, &count);)
            continue;
        if (half)
            EXPECT_OK(weft_socket_close_write(both.client));
        weft_socket_free(both.client);
        EXPECT_EQ(read_the_pattern(NULL, both.server), 0);
        weft_socket_free(both.server);
        EVENTUALLY(live_states == 0);
    }
}

/* Leaves no room below with padding, and then has the layer take one byte, by a try or by a write that times out. */
static connection hold_back_a_byte(bool by_try)
{
    connection both = connect_pair(SOCK_STREAM);
    push_records(both.server);
    framing *state = push_records(both.client);
    size_t count;
    while (!weft_socket_try_write(state->below, (char[64]){0}, 64, &count))
        continue;
    if (by_try)
        EXPECT_OK(weft_socket_try_write(both.client, "", 1, &count));
    while (!count) {
        weft_ctx *ctx = brief_ctx();
        EXPECT_EQ(weft_socket_write(ctx, both.client, "", 1, &count), WEFT_EDEADLINE);
        weft_ctx_free(ctx);
    }
    return both;
}

TEST(what_the_layer_took_arrives_without_another_call)
{
    for (int by_try = 0; by_try < 2; by_try++) {
        connection both = hold_back_a_byte(by_try);
        size_t count;
        EXPECT_OK(weft_socket_read(NULL, both.server, &(char){0}, 1, &count));
        EXPECT_EQ(count, 1);
        hang_up(&both);
    }
}

TEST(a_close_cuts_the_stream_only_after_a_failed_write)
{
    for (int by_try = 0; by_try < 2; by_try++) {
        connection both = hold_back_a_byte(by_try);
        weft_socket_free(both.client);
        if (!by_try)
            EVENTUALLY(live_states == 1);
        EXPECT_EQ(read_the_pattern(NULL, both.server), by_try ? 1 : -EPROTO);
        weft_socket_free(both.server);
        EVENTUALLY(live_states == 0);
    }
}

TEST(a_write_that_needs_input_is_tried_again)
{
    connection both = connect_pair(SOCK_STREAM);
    push_records(both.server);
    push_records(both.client)->stalls = 2;
    say(both.client, "a");
    hear(both.server, "a");
    hang_up(&both);
}

/* Nobody waits, so the poller reports nothing. */
SINGLE_TEST(a_write_that_needs_input_finds_it_without_a_reader)
{
    connection both = connect_pair(SOCK_STREAM);
    push_records(both.server);
    push_records(both.client)->needs_input = true;
    size_t count;
    EXPECT_EQ(weft_socket_try_write(both.client, "a", 1, &count), WEFT_EAGAIN);
    say(both.server, "b");
    EXPECT_OK(weft_socket_try_write(both.client, "a", 1, &count));
    hear(both.server, "a");
    hang_up(&both);
}

TEST(a_write_that_never_waits_still_ends_with_its_context_or_a_close)
{
    for (int by_close = 0; by_close < 2; by_close++) {
        connection both = connect_pair(SOCK_STREAM);
        weft_ctx *ctx = weft_ctx_new(NULL);
        framing *state = push_records(both.client);
        state->to_cancel = by_close ? NULL : ctx;
        state->to_close = by_close ? both.client : NULL;
        size_t count;
        EXPECT_EQ(weft_socket_write(ctx, both.client, (char[3 * MOST]){0}, sizeof(char[3 * MOST]), &count),
                  by_close ? WEFT_ECLOSED : WEFT_ECANCELED);
        EXPECT_EQ(count, MOST);
        weft_ctx_free(ctx);
        hang_up(&both);
    }
}

TEST(a_lingering_layer_takes_input_after_the_close)
{
    connection both = connect_pair(SOCK_STREAM);
    push_records(both.server);
    push_records(both.client)->lingers = true;
    weft_socket_free(both.client);
    EXPECT_EQ(read_the_pattern(NULL, both.server), 0);
    say(both.server, "late");
    weft_socket_free(both.server);
    EVENTUALLY(live_states == 0);
}

TEST(only_an_open_stream_takes_a_layer)
{
    connection both = connect_over("127.0.0.1:0");
    weft_socket *below;
    EXPECT_EQ(weft_layer_push(both.listener, &records, NULL, &below), -EINVAL);
    EXPECT_EQ(weft_layer_push(both.client, &(weft_layer){0}, NULL, &below), -EINVAL);
    EXPECT_OK(weft_socket_close(both.client));
    EXPECT_EQ(weft_layer_push(both.client, &records, NULL, &below), WEFT_ECLOSED);
    hang_up(&both);
}
