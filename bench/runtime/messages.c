/* The workloads of channels and sockets. */
#include "yardstick.h"

enum {
    ROUND_TRIPS = 2000000,
    SIDES = 4,
    ITEMS_A_SIDE = 2000000,
    SOURCES = 4,
    ITEMS_A_SOURCE = 1000000,
    JOBS = 2000000,
    WORKERS = 8,
    LEAVES = 1000000,
    NODES = 1111111,
    CONNECTIONS = 100,
    ECHOES = 2000,
    MESSAGE_SIZE = 64,
};

static _Atomic int64_t sum;

/* Each workload runs once in its process, and leaves its channels to the exit as Go leaves them to the collector. */
static weft_chan *requests, *replies;

static weft_chan *numbers(size_t capacity)
{
    return must_have(weft_chan_new(sizeof(int64_t), capacity));
}

static void count_into(weft_chan *chan, int64_t count)
{
    for (int64_t i = 0; i < count * scale; i++)
        must(weft_chan_send(NULL, chan, &i));
}

static int64_t add_up(weft_chan *chan)
{
    int64_t total = 0;
    for (int64_t value; weft_chan_recv(NULL, chan, &value) == 0;)
        total += value;
    return total;
}

static int answer_pings(weft_ctx *ctx, void *arg)
{
    (void)arg;
    for (int64_t value; weft_chan_recv(ctx, requests, &value) == 0;) {
        value++;
        must(weft_chan_send(ctx, replies, &value));
    }
    return 0;
}

static int64_t ping(void)
{
    requests = numbers(0);
    replies = numbers(0);
    must(weft_go(NULL, answer_pings, NULL));
    int64_t value = 0;
    for (int i = 0; i < ROUND_TRIPS * scale; i++) {
        must(weft_chan_send(NULL, requests, &value));
        must(weft_chan_recv(NULL, replies, &value));
    }
    must(weft_chan_close(requests));
    return value;
}

result pingpong(void)
{
    return per_op(ROUND_TRIPS, ping);
}

static void send_side(int index)
{
    (void)index;
    count_into(requests, ITEMS_A_SIDE);
}

static int send_all(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    (void)arg;
    parallel(SIDES, send_side);
    return weft_chan_close(requests);
}

static void receive_side(int index)
{
    (void)index;
    sum += add_up(requests);
}

static int64_t many_to_many(void)
{
    requests = numbers(128);
    must(weft_go(NULL, send_all, NULL));
    parallel(SIDES, receive_side);
    return sum;
}

result mpmc(void)
{
    return per_op((int64_t)SIDES * ITEMS_A_SIDE, many_to_many);
}

static int feed(weft_ctx *ctx, void *chan)
{
    (void)ctx;
    count_into(chan, ITEMS_A_SOURCE);
    return 0;
}

static int64_t merge(void)
{
    int64_t value = 0;
    int64_t total = 0;
    weft_case cases[SOURCES];
    for (int i = 0; i < SOURCES; i++) {
        cases[i] = weft_case_recv(numbers(16), &value);
        must(weft_go(NULL, feed, cases[i].chan));
    }
    for (int i = 0; i < SOURCES * ITEMS_A_SOURCE * scale; i++) {
        must(weft_select(NULL, cases, SOURCES));
        total += value;
    }
    return total;
}

result fanin(void)
{
    return per_op((int64_t)SOURCES * ITEMS_A_SOURCE, merge);
}

static int make_jobs(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    (void)arg;
    count_into(requests, JOBS);
    return weft_chan_close(requests);
}

static void double_jobs(int index)
{
    (void)index;
    for (int64_t job; weft_chan_recv(NULL, requests, &job) == 0;) {
        job *= 2;
        must(weft_chan_send(NULL, replies, &job));
    }
}

static int run_workers(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    (void)arg;
    parallel(WORKERS, double_jobs);
    return weft_chan_close(replies);
}

static int64_t collect_results(void)
{
    requests = numbers(100);
    replies = numbers(100);
    must(weft_go(NULL, make_jobs, NULL));
    must(weft_go(NULL, run_workers, NULL));
    return add_up(replies);
}

result workers(void)
{
    return per_op(JOBS, collect_results);
}

typedef struct node {
    weft_chan *out;
    int64_t first, size;
} node;

static int sum_subtree(weft_ctx *ctx, void *arg)
{
    node own = *(node *)arg;
    if (own.size == 1)
        return weft_chan_send(ctx, own.out, &own.first);
    weft_chan *in = numbers(10);
    node children[10];
    for (int i = 0; i < 10; i++) {
        children[i] = (node){in, own.first + i * own.size / 10, own.size / 10};
        must(weft_go(ctx, sum_subtree, &children[i]));
    }
    int64_t total = 0;
    for (int i = 0; i < 10; i++) {
        int64_t part;
        must(weft_chan_recv(ctx, in, &part));
        total += part;
    }
    weft_chan_free(in);
    return weft_chan_send(ctx, own.out, &total);
}

static int64_t sum_tree(void)
{
    node top = {numbers(1), 0, (int64_t)LEAVES * scale};
    int64_t total;
    must(weft_go(NULL, sum_subtree, &top));
    must(weft_chan_recv(NULL, top.out, &total));
    return total;
}

result skynet(void)
{
    return per_op(NODES, sum_tree);
}

static char server_address[WEFT_ADDRESS_SIZE];

static int read_message(weft_socket *socket, char message[MESSAGE_SIZE])
{
    for (size_t have = 0, count; have < MESSAGE_SIZE; have += count) {
        int err = weft_socket_read(NULL, socket, message + have, MESSAGE_SIZE - have, &count);
        if (err || !count)
            return err ? err : WEFT_ECLOSED;
    }
    return 0;
}

static int echo_back(weft_ctx *ctx, void *socket)
{
    for (char message[MESSAGE_SIZE]; read_message(socket, message) == 0;)
        must(weft_socket_write(ctx, socket, message, sizeof message, NULL));
    weft_socket_free(socket);
    return 0;
}

static int accept_all(weft_ctx *ctx, void *listener)
{
    for (int i = 0; i < CONNECTIONS; i++) {
        weft_socket *socket;
        must(weft_socket_accept(ctx, listener, &socket));
        must(weft_go(ctx, echo_back, socket));
    }
    weft_socket_free(listener);
    return 0;
}

static void converse(int index)
{
    (void)index;
    weft_socket *socket;
    must(weft_socket_dial(NULL, server_address, &socket));
    char message[MESSAGE_SIZE] = {0};
    for (int i = 0; i < ECHOES * scale; i++) {
        must(weft_socket_write(NULL, socket, message, sizeof message, NULL));
        must(read_message(socket, message));
    }
    weft_socket_free(socket);
    sum += (int64_t)MESSAGE_SIZE * ECHOES * scale;
}

static int64_t converse_all(void)
{
    parallel(CONNECTIONS, converse);
    return sum;
}

result echo(void)
{
    weft_socket *listener;
    must(weft_socket_listen(NULL, "127.0.0.1:0", &listener));
    must(weft_socket_local_address(listener, server_address));
    must(weft_go(NULL, accept_all, listener));
    return per_op((int64_t)CONNECTIONS * ECHOES, converse_all);
}
