/* hiredis, libpq and libcurl, called as their manuals say. Each wait here would outlast the test's time-out.
 * test_servers.py starts the servers, and names them in the environment. */
#include "support/actor.h"
#include <curl/curl.h>
#include <hiredis/hiredis.h>
#include <libpq-fe.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/posix.h>

enum { GAVE_UP = 1, CONNECTIONS = 8, CLIENTS = 100 };

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    if (!value)
        FAIL("%s is not set", name);
    return value;
}

static redisContext *open_redis(void)
{
    redisContext *redis = redisConnect("127.0.0.1", (int)strtol(setting("REDIS_PORT"), NULL, 10));
    EXPECT_STR(redis->errstr, "");
    return redis;
}

TASK(ping)
{
    redisReply *reply = redisCommand(arg, "PING");
    EXPECT(reply);
    EXPECT_STR(reply->str, "PONG");
    freeReplyObject(reply);
    return 0;
}

TASK(pop_from_nothing)
{
    EXPECT(!redisCommand(arg, "BLPOP nothing 0"));
    return GAVE_UP;
}

static void expect_end_at_deadline(weft_task *task, void *arg)
{
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, 50 * WEFT_MS);
    EXPECT_EQ(weft_posix_call(ctx, task, arg), GAVE_UP);
    EXPECT_EQ(weft_ctx_err(ctx), WEFT_EDEADLINE);
    weft_ctx_free(ctx);
}

TEST(hiredis_returns_at_the_deadline)
{
    redisContext *redis = open_redis();
    EXPECT_OK(weft_posix_call(NULL, ping, redis));
    expect_end_at_deadline(pop_from_nothing, redis);
    EXPECT_NE(redis->err, 0);
    redisFree(redis);
}

TASK(query)
{
    PGresult *result = PQexec(arg, ctx ? "SELECT pg_sleep(1000)" : "SELECT 1");
    int outcome = PQresultStatus(result) == PGRES_TUPLES_OK ? 0 : GAVE_UP;
    PQclear(result);
    return outcome;
}

TEST(libpq_returns_at_the_deadline)
{
    PGconn *db = PQconnectdb(setting("POSTGRES_URL"));
    EXPECT_STR(PQerrorMessage(db), "");
    EXPECT_OK(weft_posix_call(NULL, query, db));
    expect_end_at_deadline(query, db);
    PQfinish(db);
}

TASK(connect_to_postgres)
{
    char url[WEFT_ADDRESS_SIZE + 64];
    snprintf(url, sizeof url, "postgresql://weft@%s/postgres?gssencmode=disable", (char *)arg);
    PGconn *db = PQconnectdb(url);
    int outcome = PQstatus(db) == CONNECTION_OK ? 0 : GAVE_UP;
    PQfinish(db);
    return outcome;
}

TASK(fetch)
{
    CURL *easy = curl_easy_init();
    curl_easy_setopt(easy, CURLOPT_URL, arg);
    curl_easy_setopt(easy, CURLOPT_PROXY, "");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    CURLcode code = curl_easy_perform(easy);
    curl_easy_cleanup(easy);
    return code == CURLE_OK ? 0 : GAVE_UP;
}

TEST(libcurl_and_libpq_leave_a_silent_server_at_the_deadline)
{
    weft_socket *listener;
    char address[WEFT_ADDRESS_SIZE];
    EXPECT_OK(weft_socket_listen(NULL, "127.0.0.1:0", &listener));
    EXPECT_OK(weft_socket_local_address(listener, address));
    expect_end_at_deadline(fetch, address);
    expect_end_at_deadline(connect_to_postgres, address);
    weft_socket_free(listener);
}

TASK(serve_a_client)
{
    redisContext *redis;
    int err = weft_chan_recv(ctx, arg, &redis);
    if (err)
        return 0;
    EXPECT_EQ(weft_posix_call(ctx, pop_from_nothing, redis), GAVE_UP);
    redisFree(redis);
    return 0;
}

static bool all_connections_wait(redisContext *redis)
{
    char expected[32];
    snprintf(expected, sizeof expected, "\nblocked_clients:%d\r", CONNECTIONS);
    redisReply *reply = redisCommand(redis, "INFO clients");
    bool found = reply && strstr(reply->str, expected);
    freeReplyObject(reply);
    return found;
}

SINGLE_TEST(a_cancellation_ends_a_service_whose_connections_all_wait)
{
    weft_chan *pool = weft_chan_new(sizeof(redisContext *), CONNECTIONS);
    for (int i = 0; i < CONNECTIONS; i++)
        EXPECT_OK(weft_chan_send(NULL, pool, &(redisContext *){open_redis()}));
    weft_ctx *ctx = weft_ctx_new(NULL);
    weft_group *clients = weft_group_new(ctx, 0);
    for (int i = 0; i < CLIENTS; i++)
        EXPECT_OK(weft_group_go(clients, serve_a_client, pool));
    redisContext *observer = open_redis();
    EVENTUALLY(all_connections_wait(observer));
    weft_ctx_cancel(ctx, 0);
    weft_group_wait(clients);
    redisFree(observer);
    weft_group_free(clients);
    weft_ctx_free(ctx);
    weft_chan_free(pool);
}
