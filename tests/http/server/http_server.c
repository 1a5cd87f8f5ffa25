/* The server in the simulator: what it says, and when. */
#include "support.h"
#include <stdlib.h>
#include <string.h>

#define FAILED                                                                                                         \
    "HTTP/1.1 500 Internal Server Error\r\nContent-Length: 26\r\nContent-Type: text/plain\r\n\r\n500 Internal Server " \
    "Error\n"
#define CONTINUE "HTTP/1.1 100 Continue\r\n\r\n"
#define EXPECTS "Expect: 100-Continue\r\n"

/* The connection ends with this reply, though the client did not ask for that. */
static void expect_refusal(const char *request, const char *status)
{
    const char *answer = answer_to(request);
    EXPECT_CONTAINS(answer, status);
    EXPECT_CONTAINS(answer, CLOSE);
    EXPECT(!strstr(answer + 1, "HTTP/1.1 ") && !strstr(answer, "<reset>"));
}

/* Messages. */

SIM_TEST(keeps_alive_and_pipelines)
{
    EXPECT_STR(answer_to(GET("/?sleep=200") "\r\n" GET("/") LAST("/") GET("/")), HI HI LAST_HI);
    weft_socket *client = dial();
    for (const char *at = GET("/"); *at; at++) {
        send_text(client, (char[]){*at, '\0'});
        weft_sleep(NULL, WEFT_MS);
    }
    EXPECT_STR(read_until(client, "hi"), HI);
    send_text(client, GET("/?name=Connection&value=close"));
    EXPECT_STR(read_rest(client), LAST_HI);
    EXPECT_STR(reports(), "");
}

SIM_TEST(speaks_to_http_1_0)
{
    EXPECT_STR(answer_to("GET / HTTP/1.0\r\n\r\n"), LAST_HI);
    EXPECT_STR(answer_to("GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\n"
                         "GET /pieces HTTP/1.0\r\nConnection: keep-alive\r\n\r\n"),
               OK "Content-Length: 2\r\nConnection: keep-alive\r\n\r\nhi" OK CLOSE "\r\nabab");
    EXPECT_CONTAINS(answer_to("GET /pieces?fail=1 HTTP/1.0\r\n\r\n"), "<reset>");
}

SIM_TEST(leaves_out_bodies)
{
    EXPECT_STR(
        answer_to(HEAD("HEAD /", "") HEAD("HEAD /pieces", "") GET("/?status=204") GET("/pieces?status=304") LAST("/")),
        OK "Content-Length: 2\r\n\r\n" OK CHUNKED "\r\nHTTP/1.1 204 No Content\r\n\r\n"
           "HTTP/1.1 304 Not Modified\r\n\r\n" LAST_HI);
    EXPECT_STR(reports(), "");
}

SIM_TEST(decodes_the_target)
{
    EXPECT_CONTAINS(answer_to(LAST("/a%20b+c/..d?x=1+%2B2&&y&%7a=%&x==")),
                    "\nGET /a%20b+c/..d?x=1+%2B2&&y&%7a=%&x== /a b+c/..d [x=1 +2] [y=] [z=%] [x==] <Host=h>");
    EXPECT_CONTAINS(answer_to(LAST("HTTP://other:81/p?q")), " /p [q=] <Host=other:81>");
    EXPECT_STR(answer_to(LAST("http://other")), LAST_HI);
    EXPECT_CONTAINS(answer_to(HEAD("OPTIONS *", CLOSE)), "\nOPTIONS * * <");
    const char *bad[] = {GET("/a/../b"), GET("/a/%2e%2E"), GET("/a%2f./b"),    GET("/%zz"),
                         GET("/%4"),     GET("/%00"),      GET("/?a=%00"),     GET("*"),
                         GET("a"),       GET("/a#b"),      GET("http://u@h/"), GET("ftp://h/")};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        expect_refusal(bad[i], "400 Bad Request");
    expect_refusal(HEAD("CONNECT h:443", ""), "501");
}

SIM_TEST(refuses_ambiguous_lengths)
{
    const char *bad[] = {
        HEAD("POST /whole", "Content-Length: 5\r\n" CHUNKED) "0\r\n\r\n" GET("/"),
        HEAD("POST /whole", "Content-Length: 0\r\nContent-Length: 1\r\n") GET("/"),
        HEAD("POST /whole", "Content-Length: +1\r\n") "a" GET("/"),
        HEAD("POST /whole", "Content-Length : 1\r\n") "a" GET("/"),
        HEAD("POST /whole", CHUNKED) "1\r\nab\r\n0\r\n\r\n" GET("/"),
        HEAD("POST /whole", CHUNKED) "1\na\n0\n\n" GET("/"),
        "POST /whole HTTP/1.0\r\n" CHUNKED "\r\n0\r\n\r\n" GET("/"),
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        expect_refusal(bad[i], "400 Bad Request");
    EXPECT_STR(answer_to(HEAD("POST /", CHUNKED) "z\r\n" GET("/")), HI);
    EXPECT_STR(reports(), "");
}

SIM_TEST(streams_bodies_both_ways)
{
    weft_socket *client = open_with(HEAD("POST /echo", CHUNKED) "1;x=y\r\n!\r\n");
    EXPECT_STR(read_until(client, "!\r\n"), OK CHUNKED "\r\n1\r\n!\r\n");
    send_text(client, "0\r\nTrailer: t\r\n\r\n" GET("/pieces?length=4") LAST("/"));
    EXPECT_STR(read_rest(client), "0\r\n\r\n" OK "Content-Length: 4\r\n\r\nabab" LAST_HI);

    /* The watch reads ahead while the handler sleeps. */
    const char *answer =
        answer_to(padded(HEAD("PUT /whole?sleep=200", "Content-Length: 100001\r\n"), 100000, "y" LAST("/")));
    EXPECT_STR(answer, padded(OK "Content-Length: 100001\r\n\r\n", 100000, "y" LAST_HI));
}

SIM_TEST(continues_only_when_the_handler_reads)
{
    weft_socket *client = open_with(HEAD("POST /whole", EXPECTS "Content-Length: 2\r\n"));
    EXPECT_STR(read_until(client, "\r\n\r\n"), CONTINUE);
    send_text(client, "hi" HEAD("POST /", EXPECTS "Content-Length: 2\r\n"));
    EXPECT_STR(read_rest(client), HI LAST_HI);
    EXPECT_STR(answer_to(HEAD("POST /echo", EXPECTS CLOSE CHUNKED) "0\r\n\r\n"),
               CONTINUE OK CHUNKED CLOSE "\r\n0\r\n\r\n");
    EXPECT_CONTAINS(answer_to(HEAD("GET /", "Expect: more\r\n" CLOSE)), "417");
}

SIM_TEST(skips_an_unread_body_or_closes)
{
    EXPECT_STR(answer_to(padded(HEAD("POST /", "Content-Length: 100000\r\n"), 100000, LAST("/"))), HI LAST_HI);
    /* All of these bytes can be sent, and no reset takes the reply. */
    EXPECT_STR(answer_to(padded(HEAD("POST /", "Content-Length: 400000\r\n"), 400000, GET("/"))), LAST_HI);
    weft_socket *client = open_with(HEAD("POST /", CHUNKED));
    EXPECT_STR(read_until(client, "hi"), HI);
    send_text(client, padded("60000\r\n", 0x60000, "\r\n0\r\n\r\n" GET("/")));
    EXPECT_STR(read_rest(client), "");
}

/* Handlers that go wrong. */

SIM_TEST(a_failure_costs_one_request, .max_in_flight = 1)
{
    EXPECT_STR(answer_to(GET("/nothing") GET("/nothing?fail=-5&name=Set-Cookie&value=a") GET("/?status=99")
                             GET("/twice") GET("/?fail=7") LAST("/")),
               FAILED FAILED FAILED OK "Content-Length: 3\r\n\r\none" HI LAST_HI);
    const char *lines = reports();
    EXPECT_CONTAINS(lines, "GET /nothing: the handler returned without a reply\n");
    EXPECT_CONTAINS(lines, "GET /nothing: the handler failed with -5: ");
    EXPECT_CONTAINS(lines, "GET /twice: the handler replied twice\n");
    EXPECT_CONTAINS(lines, "GET /: the handler failed with 7");
}

SINGLE_TEST(a_panic_costs_one_request)
{
    start_server("127.0.0.1:0", (weft_http_server_options){.handle = route, .max_in_flight = 1});
    EXPECT_STR(answer_to(GET("/nothing?panic") LAST("/")), FAILED LAST_HI);
    EXPECT_STR(answer_to(GET("/pieces?times=1&panic")), OK CHUNKED "\r\n2\r\nab\r\n");
    stop_server();
    EXPECT_CONTAINS(reports(), "panic");
}

SIM_TEST(a_partial_reply_is_seen_to_be_cut)
{
    EXPECT_STR(answer_to(GET("/pieces?times=1&fail=1") GET("/")), OK CHUNKED "\r\n2\r\nab\r\n");
    EXPECT_STR(answer_to(GET("/pieces?length=5") GET("/")), OK "Content-Length: 5\r\n\r\nabab");
    EXPECT_CONTAINS(reports(), "wrote less");
    EXPECT_STR(answer_to(GET("/pieces?length=3") GET("/")), OK "Content-Length: 3\r\n\r\nab");
    EXPECT_CONTAINS(reports(), "wrote more");
}

SIM_TEST(no_header_breaks_the_reply)
{
    EXPECT_STR(answer_to(LAST("/?name=A&value=b")), OK "Content-Length: 2\r\n" CLOSE "A: b\r\n\r\nhi");
    EXPECT_STR(answer_to(GET("/?name=A&value=b%0d%0aC:d") GET("/?name=A&value=b%0a") GET("/?name=A:%0a&value=b") GET(
                   "/?name=content-length&value=0") GET("/?name=Transfer-Encoding&value=chunked") LAST("/")),
               FAILED FAILED FAILED FAILED FAILED LAST_HI);
    reports();
    answer_to(LAST("/\xc2\x9b?secret&fail=1"));
    EXPECT_CONTAINS(reports(), "GET /?\?: the handler failed");
}

/* Limits. */

SIM_TEST(limits_heads_and_bodies, .max_head_size = 1000, .max_body_size = 5000)
{
    expect_refusal(padded("GET /", 100000, ""), "414");
    expect_refusal(padded("GET / HTTP/1.1\r\nA: ", 100000, ""), "431");
    expect_refusal(padded(HEAD("POST /whole", "Content-Length: 100000\r\n"), 100000, ""), "413");
    expect_refusal(HEAD("POST /whole", EXPECTS "Content-Length: 5001\r\n"), "413");
    expect_refusal(padded(HEAD("POST /whole", CHUNKED) "1389\r\n", 5001, "\r\n0\r\n\r\n"), "413");
    expect_refusal(HEAD("POST /whole?limit=1", CHUNKED) "1\r\na\r\n1\r\nb\r\n0\r\n\r\n", "413");
    expect_refusal(HEAD("POST /whole?limit=1", EXPECTS "Content-Length: 2\r\n"), "413");
    EXPECT_CONTAINS(answer_to(padded(HEAD("POST /whole?limit=5000", CLOSE "Content-Length: 5000\r\n"), 5000, "")), OK);
}

SIM_TEST(sheds_load, .max_in_flight = 2)
{
    weft_socket *first = open_with(GET("/wait")), *second = open_with(GET("/wait"));
    EVENTUALLY(waits_begun == 2);
    weft_socket *third = open_with(GET("/"));
    const char *answer = read_until(third, "flight\n");
    EXPECT_CONTAINS(answer, "HTTP/1.1 503 ");
    EXPECT_CONTAINS(answer, "\r\nRetry-After: 1\r\n");
    EXPECT_CONTAINS(reports(), "max_in_flight");
    weft_socket_free(first);
    weft_sleep(NULL, WEFT_SECOND);
    send_text(third, LAST("/"));
    EXPECT_STR(read_rest(third), LAST_HI);
    weft_socket_free(second);
}

SIM_TEST(makes_room_at_the_limit_of_connections, .max_connections = 1)
{
    weft_socket *idle = open_with(GET("/"));
    read_until(idle, "hi");
    weft_sleep(NULL, 5 * WEFT_SECOND);
    EXPECT_STR(reports(), "");
    weft_time start = weft_now();
    weft_socket *busy = open_with(GET("/?sleep=3000"));
    EXPECT_STR(read_rest(idle), "");
    weft_sleep(NULL, WEFT_SECOND);
    EXPECT_STR(answer_to(LAST("/")), LAST_HI);
    EXPECT_TOOK(start, 3);
    EXPECT_STR(read_rest(busy), LAST_HI);
    EXPECT_CONTAINS(reports(), "max_connections");
}

/* Time. */

SIM_TEST(ends_silent_and_idle_connections)
{
    weft_time start = weft_now();
    EXPECT_STR(answer_to(""), "");
    EXPECT_TOOK(start, 10);
    EXPECT_STR(answer_to(GET("/") "\r\n"), HI);
    EXPECT_TOOK(start, 10 + 75);
}

static const char *trickle(const char *beginning, weft_duration pause)
{
    weft_socket *client = open_with(beginning);
    for (int err = WEFT_EDEADLINE; err == WEFT_EDEADLINE;) {
        weft_ctx *ctx = weft_ctx_with_timeout(NULL, pause);
        if ((err = weft_socket_wait(ctx, client, WEFT_READABLE)))
            send_text(client, "x");
        weft_ctx_free(ctx);
    }
    return read_rest(client);
}

SIM_TEST(ends_slow_requests)
{
    weft_time start = weft_now();
    EXPECT_CONTAINS(trickle("GET /", 3 * WEFT_SECOND), "408");
    EXPECT_TOOK(start, 10);
    expect_refusal(HEAD("POST /whole", "Content-Length: 100\r\n") "x", "408");
    EXPECT_TOOK(start, 10 + 30);
    EXPECT_CONTAINS(trickle(HEAD("POST /whole", "Content-Length: 100\r\n"), 7 * WEFT_SECOND), "408");
    EXPECT_TOOK(start, 10 + 30 + 60);
    EXPECT_STR(answer_to(HEAD("POST /", "Content-Length: 100\r\n")), HI);
    EXPECT_TOOK(start, 10 + 30 + 60 + 10);
}

SIM_TEST(ends_a_reader_that_stalls_but_not_a_slow_one, .request_timeout = WEFT_FOREVER)
{
    weft_socket *client = open_with(LAST("/large"));
    size_t total = 0;
    static char buffer[32768];
    for (size_t count = 1; count; total += count) {
        weft_sleep(NULL, 20 * WEFT_SECOND);
        EXPECT_OK(weft_socket_read(NULL, client, buffer, sizeof buffer, &count));
    }
    EXPECT_GT(total, 1 << 20);
    weft_socket_free(client);

    client = open_with(GET("/large"));
    weft_sleep(NULL, 61 * WEFT_SECOND);
    EXPECT_EQ(last_cause, -ETIMEDOUT);
    EXPECT_CONTAINS(read_rest(client), OK);
}

SIM_TEST(a_request_has_a_deadline, .request_timeout = 2 * WEFT_SECOND)
{
    weft_time start = weft_now();
    const char *answer = answer_to(GET("/wait") LAST("/"));
    EXPECT_CONTAINS(answer, "HTTP/1.1 503 ");
    EXPECT_CONTAINS(answer, LAST_HI);
    EXPECT_TOOK(start, 2);
    EXPECT_EQ(last_cause, WEFT_EDEADLINE);
    EXPECT_CONTAINS(reports(), "GET /wait: ");
    EXPECT_STR(answer_to(GET("/pieces?pause=1500")), OK CHUNKED "\r\n2\r\nab\r\n");
    EXPECT_CONTAINS(answer_to(LAST("/pieces?pause=1500&untimed")), "ab\r\n0\r\n\r\n");
}

SIM_TEST(the_context_ends_when_the_client_goes)
{
    const char *requests[] = {GET("/wait"), GET("/wait") GET("/"), HEAD("POST /wait", "Content-Length: 9\r\n") "x"};
    for (int i = 0; i < (int)COUNT_OF(requests); i++) {
        weft_socket *client = open_with(requests[i]);
        weft_sleep(NULL, i * WEFT_SECOND);
        EXPECT_EQ(waits_ended, i);
        weft_socket_free(client);
        weft_sleep(NULL, 100 * WEFT_MS);
        EXPECT_EQ(waits_ended, i + 1);
        EXPECT_EQ(last_cause, -ECONNRESET);
    }
    weft_socket *client = open_with(GET("/") GET("/") HEAD("POST /whole", "Content-Length: 9\r\n") "x");
    weft_socket_close_write(client);
    EXPECT_CONTAINS(read_rest(client), HI HI "HTTP/1.1 400 ");
    EXPECT_STR(reports(), "");
}

/* Shutting down. */

SIM_TEST(a_shutdown_finishes_what_is_in_flight)
{
    weft_socket *idle = open_with(GET("/")), *silent = dial(), *busy = open_with(GET("/?sleep=5000"));
    weft_socket *halfway = open_with("GET / HTTP/1.1\r\n");
    read_until(idle, "hi");
    weft_sleep(NULL, 500 * WEFT_MS);
    weft_socket *fresh = dial(), *refused;
    weft_sleep(NULL, WEFT_MS);
    weft_time start = weft_now();
    begin_shutdown();
    EXPECT_STR(read_rest(idle), "");
    EXPECT_STR(read_rest(silent), "");
    EXPECT_TOOK(start, 0);
    send_text(fresh, GET("/"));
    send_text(halfway, "Host: h\r\n\r\n");
    EXPECT_STR(read_rest(fresh), LAST_HI);
    EXPECT_STR(read_rest(halfway), LAST_HI);
    EXPECT_EQ(try_dial(&refused), -ECONNREFUSED);
    stop_server();
    EXPECT_TOOK(start, 4.5);
    EXPECT_STR(read_rest(busy), LAST_HI);
    EXPECT_STR(reports(), "");
}

SIM_TEST(a_shutdown_has_a_grace)
{
    weft_socket *waiting = open_with(GET("/wait")), *stalled = open_with(GET("/large"));
    EVENTUALLY(waits_begun == 1);
    weft_time start = weft_now();
    stop_server();
    EXPECT_TOOK(start, 25);
    EXPECT_EQ(waits_ended, 1);
    EXPECT_CONTAINS(read_rest(waiting), "HTTP/1.1 503 ");
    EXPECT_CONTAINS(reports(), "the grace is over");
    weft_socket_free(stalled);
}

/* Receiving beside a reply, as a proxy does. */

enum { LARGE_REPLY = 1 << 20 }; /* More than a simulated socket holds. */

static int receive_late(weft_ctx *ctx, void *exchange)
{
    char byte;
    weft_sleep(ctx, WEFT_SECOND);
    return weft_http_receive(ctx, exchange, &byte, 1, &(size_t){0});
}

static int reply_while_receiving(weft_ctx *ctx, weft_http_exchange *exchange, void *user)
{
    (void)user;
    static const char zeros[LARGE_REPLY];
    weft_group *receiver = weft_group_new(ctx, 0);
    EXPECT_OK(weft_group_go(receiver, receive_late, exchange));
    EXPECT_OK(weft_http_reply(ctx, exchange, 403, NULL, zeros, sizeof zeros));
    EXPECT_OK(weft_group_wait(receiver));
    weft_group_free(receiver);
    return 0;
}

static void read_late(void)
{
    weft_socket *client = open_with(HEAD("POST /", EXPECTS "Content-Length: 1\r\n") "x");
    weft_sleep(NULL, 2 * WEFT_SECOND);
    size_t zeros = 0;
    char piece[4096];
    for (size_t count = 1; count;) {
        EXPECT_OK(weft_socket_read(NULL, client, piece, sizeof piece, &count));
        for (size_t i = 0; i < count; zeros += !piece[i++])
            if (zeros && piece[i])
                FAIL("text follows byte %zu of the body", zeros);
    }
    EXPECT_EQ(zeros, LARGE_REPLY);
    weft_socket_free(client);
}

SINGLE_TEST(no_continue_is_sent_once_the_reply_has_begun)
{
    simulate(read_late, (weft_http_server_options){.handle = reply_while_receiving});
}
