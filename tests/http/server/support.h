/* One server with the handler of routes.h, and clients that speak bytes. */
#ifndef TESTS_HTTP_SERVER_SUPPORT_H
#define TESTS_HTTP_SERVER_SUPPORT_H

#include "routes.h"
#include "support/test.h"

/** A case that runs in the simulator with several seeds, beside a server with these options. */
#define SIM_TEST(name, ...)                                                              \
    static void name##_body(void);                                                       \
    SINGLE_TEST(name)                                                                    \
    {                                                                                    \
        simulate(name##_body, (weft_http_server_options){.handle = route, __VA_ARGS__}); \
    }                                                                                    \
    static void name##_body(void)

void simulate(void (*body)(void), weft_http_server_options options);

void start_server(const char *address, weft_http_server_options options);
void begin_shutdown(void);
/** Begins the shutdown if need be, and waits for its end. */
void stop_server(void);

/** The lines that `on_error` got since the last call. */
const char *reports(void);

int try_dial(weft_socket **client);
weft_socket *dial(void);
void send_text(weft_socket *client, const char *text);
/** Dials, and sends that. */
weft_socket *open_with(const char *text);
/** `prefix`, `count` times 'x', and `suffix`. It lasts until the next call. */
const char *padded(const char *prefix, size_t count, const char *suffix);

/** These give text without its Date lines, which lasts until the next call. The second frees the client, and ends in
 *  "<reset>" if the stream did. */
const char *read_until(weft_socket *client, const char *end);
const char *read_rest(weft_socket *client);

/** All that the server sends, up to its close, on a connection with these requests. */
const char *answer_to(const char *requests);

#define HEAD(line, headers) line " HTTP/1.1\r\nHost: h\r\n" headers "\r\n"
#define GET(target) HEAD("GET " target, "")
#define CLOSE "Connection: close\r\n"
#define CHUNKED "Transfer-Encoding: chunked\r\n"
#define LAST(target) HEAD("GET " target, CLOSE)
#define OK "HTTP/1.1 200 OK\r\n"
#define HI OK "Content-Length: 2\r\n\r\nhi"
#define LAST_HI OK "Content-Length: 2\r\n" CLOSE "\r\nhi"

/** That `seconds` have passed on the simulator's clock, with room for the network's delays. */
#define EXPECT_TOOK(start, seconds) \
    EXPECT_LT(llabs(weft_now() - (start) - (weft_duration)((seconds)*WEFT_SECOND)), 100 * WEFT_MS)

#endif
