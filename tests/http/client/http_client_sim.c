/* Time-outs, cancelling, sending again and uploads, under many orders of events. */
#include "site.h"
#include <stdio.h>

enum { LARGE = 1 << 20 }; /* More than a simulated socket holds. */

static bool is_at(const visit *request, const char *path)
{
    return strcmp(request->path, path) == 0;
}

static void echo(visit *request)
{
    send_text(request, "HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n", LARGE);
    char piece[16384];
    size_t count = 0;
    for (size_t done = 0; done < LARGE; done += count)
        if (weft_reader_read(request->ctx, request->reader, piece, sizeof piece, &count) || !count ||
            weft_socket_write(request->ctx, request->socket, piece, count, NULL))
            return;
}

static void drip(visit *request, const char *text, weft_duration pause)
{
    for (; *text && weft_sleep(request->ctx, pause) == 0; text++)
        send_text(request, "%c", *text);
}

static long taken_late;

static void misbehave(visit *request)
{
    char start[64];
    if (is_at(request, "/silent")) {
        stall(request);
    } else if (is_at(request, "/takes")) {
        take_body(request, start);
        stall(request);
    } else if (is_at(request, "/half")) {
        send_text(request, "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nab");
        stall(request);
    } else if (is_at(request, "/slow-head")) {
        drip(request, "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n", WEFT_SECOND);
    } else if (is_at(request, "/slow-body")) {
        send_text(request, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n");
        drip(request, "2\r\nab\r\n1\r\nc\r\n0\r\n\r\n", 4 * WEFT_SECOND);
    } else if (is_at(request, "/refuses")) {
        send_text(request, "HTTP/1.1 413 Large\r\nContent-Length: 2\r\n\r\nno");
        stall(request);
    } else if (is_at(request, "/thanks")) {
        reply(request, "thanks");
        taken_late = take_body(request, start);
    } else if (is_at(request, "/echo")) {
        echo(request);
    } else if (is_at(request, "/drops") || (is_at(request, "/stale") && request->earlier)) {
        take_body(request, start);
        hang_up(request);
    } else if (is_at(request, "/moved")) {
        take_body(request, start);
        send_text(request, "HTTP/1.1 307 Moved\r\nLocation: /\r\nContent-Length: 2\r\n\r\nno");
    } else {
        mirror(request);
        if (is_at(request, "/closes"))
            hang_up(request);
        if (is_at(request, "/babbles") && weft_sleep(request->ctx, WEFT_SECOND) == 0)
            reply(request, "unasked");
    }
}

static site *server;
static weft_http_client *client;

static void set_up(weft_http_client_options options)
{
    server = site_new(misbehave, NULL);
    client = client_new(options);
}

static void tear_down(void)
{
    weft_http_client_free(client);
    site_free(server);
}

static result upload(const char *path, source body, uint64_t announced)
{
    return fetch_with(NULL, client, server, path,
                      (weft_http_request){.read_body = read_source, .body_size = announced, .user = &body});
}

static result post(const char *path, bool idempotent)
{
    return fetch_with(NULL, client, server, path,
                      (weft_http_request){.body = "a", .body_size = 1, .idempotent = idempotent});
}

static void expect_timeout(result got, weft_http_phase phase, const char *text)
{
    EXPECT_EQ(got.err, -ETIMEDOUT);
    EXPECT_EQ(got.info.phase, phase);
    EXPECT_STR(got.info.error, text);
    EXPECT_EQ((weft_now() - got.info.started) / WEFT_SECOND, strtol(text + strlen("timed out after"), NULL, 10));
}

static int listen_quietly(weft_ctx *ctx, void *arg)
{
    (void)arg;
    weft_socket *listener;
    EXPECT_OK(weft_socket_listen(ctx, ":80", &listener));
    weft_socket_free(listener);
    return 0;
}

SIM_TEST(default_timeouts, 10)
{
    set_up((weft_http_client_options){0});
    const char *no_answer = "timed out after 30 s while waiting for the answer";
    expect_timeout(fetch(client, server, "/silent"), WEFT_HTTP_WAITING, no_answer);
    expect_timeout(fetch(client, server, "/slow-head"), WEFT_HTTP_WAITING, no_answer);
    expect_timeout(upload("/silent", (source){.size = LARGE}, 0), WEFT_HTTP_WAITING, no_answer);
    expect_timeout(upload("/takes", (source){.size = 100}, 0), WEFT_HTTP_WAITING, no_answer);
    expect_timeout(fetch(client, server, "/half"), WEFT_HTTP_RECEIVING,
                   "timed out after 30 s while waiting for more of the body");
    EXPECT_STR(fetch(client, server, "/slow-body").body, "abc");
    EXPECT_EQ(server->requests, 6);

    EXPECT_OK(weft_sim_run(NULL, "far.test", listen_quietly, NULL));
    EXPECT_EQ(fetch(client, NULL, "http://far.test/").err, -ECONNREFUSED);
    EXPECT_EQ(fetch(client, NULL, "http://nowhere.test/").err, WEFT_ENOHOST);
    EXPECT_OK(weft_sim_partition("far.test", NULL));
    result got = fetch(client, NULL, "http://far.test/");
    expect_timeout(got, WEFT_HTTP_CONNECTING, "timed out after 10 s while connecting");
    EXPECT(!got.info.maybe_processed);
    tear_down();
}

SIM_TEST(only_what_is_safe_is_sent_again, 50)
{
    set_up((weft_http_client_options){0});
    EXPECT_OK(fetch(client, server, "/").err);
    EXPECT_OK(fetch(client, server, "/stale").err);
    EXPECT_OK(post("/stale", true).err);
    EXPECT_EQ(server->requests, 5);

    result got = post("/stale", false);
    EXPECT(got.err == WEFT_ENOANSWER && got.info.maybe_processed);
    EXPECT_EQ(server->requests, 6);
    EXPECT_EQ(fetch(client, server, "/drops").err, WEFT_ENOANSWER); /* on a new connection */
    EXPECT_EQ(server->requests, 7);
    EXPECT_OK(fetch(client, server, "/").err);
    EXPECT_EQ(fetch(client, server, "/drops").err, WEFT_ENOANSWER);
    EXPECT_EQ(server->requests, 10);

    source body = {.size = 10};
    weft_http_request put = {.method = "PUT", .read_body = read_source, .rewind_body = rewind_source, .user = &body};
    EXPECT_OK(fetch(client, server, "/").err);
    EXPECT_CONTAINS(fetch_with(NULL, client, server, "/stale", put).body, "\r\n10:xxxxxxxxxx");
    put.rewind_body = NULL;
    EXPECT_EQ(fetch_with(NULL, client, server, "/stale", put).err, WEFT_ENOANSWER);
    tear_down();
}

SIM_TEST(a_spoilt_idle_connection_is_noticed, 50)
{
    set_up((weft_http_client_options){0});
    for (int babbles = 0; babbles < 2; babbles++) {
        EXPECT_OK(fetch(client, server, babbles ? "/babbles" : "/closes").err);
        weft_sleep(NULL, 2 * WEFT_SECOND);
        EXPECT_CONTAINS((babbles ? fetch(client, server, "/") : post("/", false)).body, " / HTTP/1.1");
    }
    EXPECT_EQ(server->requests, 4);
    weft_sleep(NULL, 59 * WEFT_SECOND);
    EXPECT_EQ(server->open, 1);
    weft_sleep(NULL, 2 * WEFT_SECOND);
    EXPECT_EQ(server->open, 0);
    tear_down();
}

SIM_TEST(uploads, 10)
{
    set_up((weft_http_client_options){0});
    static char bytes[LARGE];
    EXPECT_EQ(fetch_with(NULL, client, server, "/echo", (weft_http_request){.body = bytes, .body_size = LARGE}).size,
              LARGE);
    EXPECT_CONTAINS(upload("/", (source){.size = 70000}, 0).body, "chunked\r\n\r\n70000:xx");
    EXPECT_CONTAINS(upload("/", (source){.size = 70000}, 70000).body, "Length: 70000\r\n\r\n70000:xx");
    EXPECT_CONTAINS(upload("/", (source){0}, 0).body, "chunked\r\n\r\n0:");
    EXPECT_STR(upload("/thanks", (source){.size = LARGE}, 0).body, "thanks");
    EXPECT_OK(fetch(client, server, "/").err);
    EXPECT(taken_late == LARGE && server->connections == 1);

    weft_time began = weft_now();
    source endless = {.size = SIZE_MAX};
    result got =
        fetch_with(NULL, client, server, "/refuses", (weft_http_request){.read_body = read_source, .user = &endless});
    EXPECT(got.status == 413 && !got.err && endless.done < LARGE);
    EXPECT_EQ(upload("/takes", (source){.size = 9}, 10).err, -EMSGSIZE);
    EXPECT_EQ(upload("/takes", (source){.size = 11}, 10).err, -EMSGSIZE);
    EXPECT_EQ(upload("/takes", (source){.size = 10, .err = 7}, 0).err, 7);
    EXPECT_LT(weft_now() - began, WEFT_SECOND);
    tear_down();
}

static int cancel_at_random(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    uint64_t seed = (uint64_t)weft_now() + *(uint64_t *)arg;
    for (int i = 0; i < 6; i++) {
        source body = {.size = random_below(&seed, 20000)};
        weft_http_request request = {.rewind_body = rewind_source, .user = &body};
        request.read_body = random_below(&seed, 2) ? read_source : NULL;
        weft_ctx *limited = weft_ctx_with_timeout(NULL, random_below(&seed, 12000) * WEFT_US);
        char path[32];
        snprintf(path, sizeof path, "/own-%u.", random_below(&seed, 1000000));
        bool moves = random_below(&seed, 2);
        result got = fetch_with(limited, client, server, moves ? "/moved" : path, request);
        EXPECT_LE(weft_now(), weft_ctx_deadline(limited));
        weft_ctx_free(limited);
        if (got.err)
            EXPECT_EQ(got.err, WEFT_EDEADLINE);
        else
            EXPECT_CONTAINS(got.body, moves ? " / " : path);
    }
    return 0;
}

/* No answer goes to the wrong request, and no place in the pool is lost. */
SIM_TEST(cancelling_in_every_phase, 200)
{
    set_up((weft_http_client_options){.max_connections = 2});
    weft_group *callers = weft_group_new(NULL, 0);
    EXPECT_OK(fetch(client, server, "/closes").err); /* The seed decides how long this takes. */
    weft_sleep(NULL, WEFT_SECOND);
    uint64_t seeds[4];
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        seeds[i] = i;
        EXPECT_OK(weft_group_go(callers, cancel_at_random, &seeds[i]));
    }
    EXPECT_OK(weft_group_wait(callers));
    weft_group_free(callers);

    char url[256];
    snprintf(url, sizeof url, "%s/half", server->url);
    weft_http_response *held[2];
    for (size_t i = 0; i < COUNT_OF(held); i++)
        EXPECT_OK(weft_http_get(NULL, client, url, &held[i]));
    EXPECT_EQ(fetch(client, server, "/").err, WEFT_EFULL);
    for (size_t i = 0; i < COUNT_OF(held); i++)
        weft_http_response_free(held[i]);
    tear_down();
}
