/* Usage: service redis|postgres|postgres-2ms|curl ADDRESS unchanged|announced|unannounced MEASURE
 * 1,000 clients share a pool of 32 connections through a blocking library. It prints one figure, by MEASURE:
 *   served    requests a second, from clients in this process that reach the service over TCP
 *   direct    the same with no sockets in front, so that the library's calls are all the work
 *   deadline  the most milliseconds that a request outlasted its deadline, when the server never answers
 *   shutdown  the milliseconds of a shutdown with 500 ms of grace, likewise
 * It is built twice, since only `unchanged` may have weft-posix. */
#include <curl/curl.h>
#include <hiredis/hiredis.h>
#include <libpq-fe.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <weft/posix.h>
#include <weft/weft.h>

enum { CLIENTS = 1000, CONNECTIONS = 32, FAILED = 1 };
#define WARM_UP (100 * WEFT_MS)
#define DURATION (500 * WEFT_MS) /* also the grace of a shutdown */
#define DEADLINE (200 * WEFT_MS)

static const char *backend, *address, *manner;
static bool hangs; /* the server never answers */
static weft_duration timeout;
static weft_chan *pool;
static atomic_long served;
static atomic_bool stopping;
static _Atomic weft_duration latest;

static bool is(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "service: cannot %s\n", what);
        _Exit(1);
    }
}

static void *open_connection(void)
{
    if (is(backend, "redis")) {
        redisContext *redis = redisConnect("127.0.0.1", (int)strtol(address, NULL, 10));
        require(redis && !redis->err, "reach Redis");
        return redis;
    }
    if (is(backend, "postgres")) {
        PGconn *db = PQconnectdb(address);
        require(PQstatus(db) == CONNECTION_OK, "reach PostgreSQL");
        return db;
    }
    CURL *easy = curl_easy_init();
    curl_easy_setopt(easy, CURLOPT_URL, address);
    curl_easy_setopt(easy, CURLOPT_PROXY, "");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    return easy;
}

static int ask(weft_ctx *ctx, void *connection)
{
    (void)ctx;
    if (is(backend, "redis")) {
        redisReply *reply = redisCommand(connection, hangs ? "BLPOP nothing 0" : "INCR requests");
        bool worked = reply && reply->type == REDIS_REPLY_INTEGER;
        freeReplyObject(reply);
        return worked ? 0 : FAILED;
    }
    if (is(backend, "postgres")) {
        const char *usual = is(backend, "postgres-2ms") ? "SELECT pg_sleep(0.002)" : "SELECT 1";
        PGresult *result = PQexec(connection, hangs ? "SELECT pg_sleep(60)" : usual);
        bool worked = PQresultStatus(result) == PGRES_TUPLES_OK;
        PQclear(result);
        return worked ? 0 : FAILED;
    }
    return curl_easy_perform(connection) == CURLE_OK ? 0 : FAILED;
}

static int ask_in_manner(weft_ctx *ctx, void *connection)
{
#ifdef WITH_POSIX
    return weft_posix_call(ctx, ask, connection);
#else
    if (!is(manner, "announced"))
        return ask(ctx, connection);
    weft_blocking_begin();
    int err = ask(ctx, connection);
    weft_blocking_end();
    return err;
#endif
}

/* A connection whose request has failed does not return to the pool. */
static int serve_request(weft_ctx *parent)
{
    weft_ctx *ctx = weft_ctx_with_timeout(parent, timeout);
    void *connection;
    int err = weft_chan_recv(ctx, pool, &connection);
    if (!err && !(err = ask_in_manner(ctx, connection)))
        weft_chan_send(NULL, pool, &connection);
    require(!err || weft_ctx_err(ctx), "get an answer");
    weft_duration late = weft_now() - weft_ctx_deadline(ctx);
    for (weft_duration seen = latest; late > seen && !atomic_compare_exchange_weak(&latest, &seen, late);)
        continue;
    weft_ctx_free(ctx);
    return err;
}

static int call_directly(weft_ctx *ctx, void *unused)
{
    (void)unused;
    while (!stopping && serve_request(ctx) == 0)
        served++;
    return 0;
}

static bool read_byte(weft_ctx *ctx, weft_socket *socket)
{
    size_t count;
    return weft_socket_read(ctx, socket, &(char){0}, 1, &count) == 0 && count;
}

static int call_over_tcp(weft_ctx *ctx, void *socket)
{
    while (!stopping && weft_socket_write(ctx, socket, "?", 1, NULL) == 0 && read_byte(ctx, socket))
        served++;
    weft_socket_free(socket);
    return 0;
}

static int answer(weft_ctx *ctx, void *socket)
{
    while (read_byte(ctx, socket) && serve_request(ctx) == 0 && weft_socket_write(ctx, socket, "!", 1, NULL) == 0)
        continue;
    weft_socket_free(socket);
    return 0;
}

static void start_over_tcp(weft_group *group)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    weft_socket *listener, *client[CLIENTS], *server[CLIENTS];
    char own[WEFT_ADDRESS_SIZE];
    require(!weft_socket_listen(NULL, "127.0.0.1:0", &listener) && !weft_socket_local_address(listener, own), "listen");
    for (int i = 0; i < CLIENTS; i++)
        require(!weft_socket_dial(NULL, own, &client[i]) && !weft_socket_accept(NULL, listener, &server[i]), "connect");
    for (int i = 0; i < CLIENTS; i++)
        require(!weft_group_go(group, answer, server[i]) && !weft_group_go(group, call_over_tcp, client[i]), "start");
}

int main(int argc, char **argv)
{
    require(argc == 5, "run without four arguments; see the source");
    backend = argv[1];
    address = argv[2];
    manner = argv[3];
    const char *measure = argv[4];
    hangs = is(measure, "deadline") || is(measure, "shutdown");
    timeout = is(measure, "deadline") ? DEADLINE : 60 * WEFT_SECOND;

    weft_ctx *ctx = weft_ctx_new(NULL);
    weft_group *clients = weft_group_new(ctx, 0);
    pool = weft_chan_new(sizeof(void *), CONNECTIONS);
    require(pool && clients, "allocate");
    for (int i = 0; i < CONNECTIONS; i++)
        weft_chan_send(NULL, pool, &(void *){open_connection()});
    if (is(measure, "served"))
        start_over_tcp(clients);
    for (int i = 0; !is(measure, "served") && i < CLIENTS; i++)
        require(!weft_group_go(clients, call_directly, NULL), "start");
    weft_sleep(NULL, WARM_UP);

    weft_time start = weft_now();
    long before = served;
    weft_sleep(NULL, DURATION);
    double rate = (double)(served - before) * WEFT_SECOND / (double)(weft_now() - start);
    stopping = true;
    if (is(measure, "shutdown"))
        weft_ctx_cancel(ctx, 0);
    weft_group_wait(clients);
    weft_duration took = is(measure, "deadline") ? latest : weft_now() - start;
    printf("%.1f\n", hangs ? (double)took / WEFT_MS : rate);
    fflush(stdout);
    _Exit(0);
}
