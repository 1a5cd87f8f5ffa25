/* A scene of the stress test: callers share a small pool, and have bodies echoed under contexts that keep ending. */
#include "stress/stress.h"
#include "h2/echo_server.h"
#include "tls/support.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/http.h>

enum { CALLERS = 6, CALLS = 5, LONGEST_BODY = 1 << 17 };
enum { PLAIN, SECURE, HTTP2, PROTOCOLS };

#define LONG_ENOUGH (600 * WEFT_SECOND) /* Its timers are set, and never ring. */

typedef struct service {
    int protocol;
    weft_socket *listener;
    weft_tls *tls;
    weft_group *servers;
    weft_http_client *client;
    char address[WEFT_ADDRESS_SIZE];
    atomic_int handled[CALLERS * CALLS];
    bool may_be_handled[CALLERS * CALLS];
    /* A client that has given up on a slow greeting turns to HTTP/1.1, which the server of HTTP/2 does not speak. */
    atomic_bool was_asked_for_http1;
} service;

/* A request's body. The number tells it from any other. */
typedef struct letter {
    int number;
    size_t size, sent;
} letter;

static char byte_of(const letter *body, size_t offset)
{
    return (char)((size_t)body->number + offset % 251);
}

static int read_letter(weft_ctx *ctx, void *user, void *buffer, size_t size, size_t *count)
{
    (void)ctx;
    letter *body = user;
    for (*count = 0; *count < size && body->sent < body->size; ++*count)
        ((char *)buffer)[*count] = byte_of(body, body->sent++);
    return 0;
}

static int rewind_letter(void *user)
{
    ((letter *)user)->sent = 0;
    return 0;
}

typedef struct relay {
    weft_http_exchange *exchange;
    size_t count;
    char piece[5000];
} relay;

TASK(receive_piece)
{
    relay *self = arg;
    return weft_http_receive(ctx, self->exchange, self->piece, sizeof self->piece, &self->count);
}

/* The first piece is received while the reply begins, as in a proxy. */
static int echo_in_pieces(weft_ctx *ctx, weft_http_exchange *exchange)
{
    relay self = {.exchange = exchange};
    actor *receiver = on_fiber(ctx, receive_piece, &self);
    int began = weft_http_begin_reply(ctx, exchange, 200, NULL, -1);
    int received = join(receiver);
    int err = began ? began : received;
    while (!err && self.count && !(err = weft_http_write(ctx, exchange, self.piece, self.count)))
        err = receive_piece(ctx, &self);
    return err;
}

static int echo(weft_ctx *ctx, weft_http_exchange *exchange, void *user)
{
    service *shared = user;
    long number = strtol(weft_http_path(exchange) + 1, NULL, 10);
    EXPECT_EQ(shared->handled[number]++, 0);
    if (number % 2)
        return echo_in_pieces(ctx, exchange);
    char *body;
    size_t size;
    int err = weft_http_receive_all(ctx, exchange, LONGEST_BODY, &body, &size);
    if (!err)
        err = weft_http_reply(ctx, exchange, 200, NULL, body, size);
    free(body);
    return err;
}

/* Clients hang up at any point, also within a handshake. */
static void expect_no_panic(const char *message, int code, void *user)
{
    (void)user;
    if (code == WEFT_EPANIC)
        FAIL("%s", message);
}

TASK(serve_http1)
{
    service *shared = arg;
    EXPECT_OK(weft_http_serve(ctx, shared->listener,
                              &(weft_http_server_options){.handle = echo,
                                                          .on_error = expect_no_panic,
                                                          .user = shared,
                                                          .tls = shared->tls,
                                                          .head_timeout = LONG_ENOUGH,
                                                          .io_timeout = LONG_ENOUGH}));
    return 0;
}

typedef struct guest {
    service *shared;
    weft_socket *socket;
} guest;

TASK(serve_guest)
{
    guest self = *(guest *)arg;
    free(arg);
    weft_tls_info info;
    if (weft_tls_accept(ctx, self.shared->tls, self.socket) == 0 && weft_tls_get_info(self.socket, &info) == 0) {
        if (strcmp(info.protocol, "h2") == 0)
            serve_echoes(ctx, self.socket);
        else
            self.shared->was_asked_for_http1 = true;
    }
    weft_socket_free(self.socket);
    return 0;
}

TASK(serve_http2)
{
    service *shared = arg;
    weft_group *guests = weft_group_new(NULL, 0);
    for (weft_socket *socket; weft_socket_accept(ctx, shared->listener, &socket) == 0;) {
        guest *next = malloc(sizeof *next);
        EXPECT(next);
        *next = (guest){shared, socket};
        EXPECT_OK(weft_group_go(guests, serve_guest, next));
    }
    EXPECT(weft_ctx_err(ctx));
    weft_group_free(guests);
    return 0;
}

static bool went_well(const service *shared, int err, weft_ctx *ctx)
{
    return succeeded(shared->was_asked_for_http1 ? 0 : err, ctx) && !err;
}

/* It may leave early, with or without an error. */
static void read_echo(player *self, weft_http_response *response, const letter *body)
{
    EXPECT_EQ(weft_http_status(response), 200);
    char piece[1 << 14];
    for (size_t done = 0, count; roll(self, 30); misbehave(self)) {
        weft_ctx *ctx = roll(self, 10) ? NULL : fickle_ctx(self);
        int err = weft_http_read(ctx, response, piece, 1 + (size_t)roll(self, sizeof piece), &count);
        if (!succeeded(err, ctx))
            return;
        for (size_t i = 0; i < count; i++, done++)
            if (piece[i] != byte_of(body, done))
                FAIL("byte %zu of echo %d is wrong", done, body->number);
        if (!count) {
            EXPECT_EQ(done, body->size);
            conserved++;
            return;
        }
    }
}

static void post(player *self, int number)
{
    service *shared = self->shared;
    letter body = {number, (size_t)roll(self, roll(self, 3) ? 1000 : LONGEST_BODY), 0};
    char url[WEFT_ADDRESS_SIZE + 32], *whole = malloc(body.size + 1);
    EXPECT(whole);
    snprintf(url, sizeof url, "%s://%s/%d", shared->tls ? "https" : "http", shared->address, number);
    weft_http_info info;
    weft_http_request request = {.url = url, .body_size = body.size, .user = &body, .info = &info};
    if (roll(self, 2)) {
        read_letter(NULL, &body, whole, body.size, &(size_t){0});
        request.body = whole;
    } else {
        request.read_body = read_letter;
        request.rewind_body = rewind_letter;
        request.body_size *= (uint64_t)roll(self, 2);
    }
    weft_ctx *ctx = roll(self, 3) ? weft_ctx_with_timeout(NULL, roll(self, 20000) * WEFT_US) : fickle_ctx(self);
    weft_http_response *response;
    if (went_well(shared, weft_http_do(ctx, shared->client, &request, &response), ctx))
        read_echo(self, response, &body);
    shared->may_be_handled[number] = info.maybe_processed;
    weft_http_response_free(response);
    free(whole);
}

static void call(player *self)
{
    const service *shared = self->shared;
    for (int i = 0; i < CALLS; i++, misbehave(self)) {
        post(self, self->index * CALLS + i);
        if (roll(self, 20) == 0)
            weft_http_client_close_idle(shared->client, NULL);
    }
}

/* If the pool has lost all its places, this waits for ever. */
static void expect_room(const service *shared)
{
    char url[WEFT_ADDRESS_SIZE + 32];
    snprintf(url, sizeof url, "%s://%s/", shared->tls ? "https" : "http", shared->address);
    weft_http_response *none;
    EXPECT_OK(weft_http_do(NULL, shared->client, &(weft_http_request){.url = url, .connect_only = true}, &none));
}

void speak_http(player *self)
{
    static const char *const protocols[] = {"h2", "http/1.1", NULL};
    service shared = {.protocol = roll(self, PROTOCOLS), .servers = weft_group_new(NULL, 0)};
    if (shared.protocol != PLAIN)
        shared.tls = new_server((weft_tls_options){.protocols = shared.protocol == HTTP2 ? protocols : NULL});
    EXPECT_OK(weft_socket_listen(NULL, "127.0.0.1:0", &shared.listener));
    EXPECT_OK(weft_socket_local_address(shared.listener, shared.address));
    EXPECT_OK(weft_group_go(shared.servers, shared.protocol == HTTP2 ? serve_http2 : serve_http1, &shared));

    weft_proxies *no_proxies;
    EXPECT_OK(weft_proxies_new("", "*", NULL, &no_proxies));
    weft_http_client_options options = {.max_connections = 1 + (size_t)roll(self, CALLERS),
                                        .max_idle = roll(self, 4) - 1,
                                        .idle_timeout = roll(self, 2) * WEFT_MS,
                                        .connect_timeout = LONG_ENOUGH,
                                        .stall_timeout = LONG_ENOUGH,
                                        .tls = shared.tls ? &(weft_tls_options){.ca_file = authority()->file} : NULL,
                                        .proxies = no_proxies};
    EXPECT_OK(weft_http_client_new(&options, &shared.client));
    play(self, CALLERS, call, &shared);
    expect_room(&shared);
    weft_http_client_free(shared.client);
    weft_proxies_free(no_proxies);

    weft_group_free(shared.servers);
    for (int i = 0; i < CALLERS * CALLS; i++)
        EXPECT_LE(shared.handled[i], shared.may_be_handled[i]);
    weft_socket_free(shared.listener);
    weft_tls_free(shared.tls);
}
