#include "support.h"

typedef struct opening {
    const char *address;
    weft_socket_options options;
    weft_socket *socket;
} opening;

TASK(listen_task)
{
    opening *call = arg;
    return weft_socket_listen_with(ctx, call->address, &call->options, &call->socket);
}

TASK(dial_task)
{
    opening *call = arg;
    return weft_socket_dial_with(ctx, call->address, &call->options, &call->socket);
}

static int run_on(const char *host, weft_task *task, opening *call)
{
    return host ? weft_sim_run(NULL, host, task, call) : task(NULL, call);
}

weft_socket *listen_at(const char *host, const char *address, bool datagram)
{
    opening call = {address, .options.datagram = datagram};
    EXPECT_OK(run_on(host, listen_task, &call));
    return call.socket;
}

weft_socket *dial_from(const char *host, const char *address, bool datagram)
{
    opening call = {address, .options.datagram = datagram};
    EXPECT_OK(run_on(host, dial_task, &call));
    return call.socket;
}

int dial_result(const char *host, const char *address, bool datagram)
{
    opening call = {address, .options.datagram = datagram};
    int result = run_on(host, dial_task, &call);
    weft_socket_free(call.socket);
    return result;
}

static pair accept_once(weft_socket *listener, weft_socket *client)
{
    pair ends = {.client = client};
    EXPECT_OK(weft_socket_accept(NULL, listener, &ends.server));
    weft_socket_free(listener);
    return ends;
}

pair connect_at(const char *address)
{
    weft_socket *listener = listen_at(NULL, address, false);
    return accept_once(listener, dial_from(NULL, local_address(listener), false));
}

pair connect_hosts(void)
{
    weft_socket *listener = listen_at("server", ":80", false);
    return accept_once(listener, dial_from("client", "server:80", false));
}

void pair_free(pair ends)
{
    weft_socket_free(ends.client);
    weft_socket_free(ends.server);
}

static const char *address_of(weft_socket *socket, int (*get)(weft_socket *socket, char text[WEFT_ADDRESS_SIZE]))
{
    static char texts[8][WEFT_ADDRESS_SIZE];
    static _Atomic unsigned calls;
    char *text = texts[calls++ % COUNT_OF(texts)];
    EXPECT_OK(get(socket, text));
    return text;
}

const char *local_address(weft_socket *socket)
{
    return address_of(socket, weft_socket_local_address);
}

const char *peer_address(weft_socket *socket)
{
    return address_of(socket, weft_socket_peer_address);
}

int write_text(weft_socket *socket, const char *text)
{
    return weft_socket_write(NULL, socket, text, strlen(text), NULL);
}

void expect_text(weft_socket *socket, const char *text)
{
    char got[64] = "";
    for (size_t done = 0, count; done < strlen(text); done += count) {
        EXPECT_OK(weft_socket_read(NULL, socket, got + done, strlen(text) - done, &count));
        EXPECT_GT(count, 0);
    }
    EXPECT_STR(got, text);
}

void expect_datagram(weft_socket *socket, const char *text, char from[WEFT_ADDRESS_SIZE])
{
    char got[64] = "";
    size_t count;
    EXPECT_OK(weft_socket_receive_from(NULL, socket, got, sizeof got - 1, &count, from));
    EXPECT_STR(got, text);
    EXPECT_EQ(count, strlen(text));
}

int read_result(weft_socket *socket)
{
    size_t count;
    int result = weft_socket_read(NULL, socket, (char[8]){0}, 8, &count);
    EXPECT_EQ(count, 0);
    return result;
}

int write_until_error(weft_socket *socket)
{
    int err;
    while (!(err = write_text(socket, "more")))
        weft_sleep(NULL, WEFT_MS);
    return err;
}

int echo(weft_ctx *ctx, void *arg)
{
    char buffer[3000];
    size_t count;
    int err;
    while (!(err = weft_socket_read(ctx, arg, buffer, sizeof buffer, &count)) && count)
        if ((err = weft_socket_write(ctx, arg, buffer, count, NULL)))
            break;
    return err ? err : weft_socket_close_write(arg);
}

typedef struct load {
    weft_socket *socket;
    char *bytes;
    size_t size;
} load;

TASK(write_load)
{
    const load *sent = arg;
    size_t third = sent->size / 3;
    struct iovec parts[] = {{sent->bytes, third}, {NULL, 0}, {sent->bytes + third, sent->size - third}};
    EXPECT_OK(weft_socket_writev(NULL, sent->socket, parts, COUNT_OF(parts), NULL));
    return weft_socket_close_write(sent->socket);
}

void expect_echo(weft_socket *socket, size_t size)
{
    load sent = {socket, malloc(2 * size + 1), size};
    EXPECT(sent.bytes);
    uint64_t seed = size;
    for (size_t i = 0; i < size; i++)
        sent.bytes[i] = (char)random_below(&seed, 256);
    actor *writer = on_fiber(NULL, write_load, &sent);
    size_t done = 0;
    for (size_t count = 1; count; done += count)
        EXPECT_OK(weft_socket_read(NULL, socket, sent.bytes + size + done, size + 1 - done, &count));
    EXPECT_EQ(done, size);
    EXPECT(memcmp(sent.bytes, sent.bytes + size, size) == 0);
    EXPECT_OK(join(writer));
    free(sent.bytes);
}
