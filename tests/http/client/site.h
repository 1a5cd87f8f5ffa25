/* A server whose every byte a test chooses, on loopback or in a simulation; and short ways to call the client. */
#ifndef TESTS_HTTP_CLIENT_SITE_H
#define TESTS_HTTP_CLIENT_SITE_H

#include "support/test.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <weft/http.h>

typedef struct site site;

/** One request, of which the head has been read. */
typedef struct visit {
    site *site;
    weft_ctx *ctx;
    weft_socket *socket;
    weft_reader *reader;
    char head[4096], path[256];
    int earlier; /**< Requests on this connection. */
} visit;

struct site {
    void (*answer)(visit *request);
    weft_tls *tls;
    char url[WEFT_ADDRESS_SIZE + 16]; /**< Without a slash at its end. */
    atomic_int connections, open, requests;
    weft_socket *listener;
    weft_group *tasks;
};

/** It borrows `tls`, which may be NULL. */
site *site_new(void (*answer)(visit *request), weft_tls *tls);
void site_free(site *server);

/** These ignore a client that has gone. reply() sends a 200. */
void send_text(visit *request, const char *format, ...) __attribute__((format(printf, 2, 3)));
void reply(visit *request, const char *body);
void hang_up(visit *request);
/** Waits until the site is freed. */
void stall(visit *request);
/** Reads the body, and returns its size, or -1 if it is cut. The first bytes go to `start`, as text. */
long take_body(visit *request, char start[64]);

/** An answer whose body is the request's head, an empty line, and the start of its body. */
void mirror(visit *request);

/** It uses no proxy, whatever the environment says, unless the options name one. */
weft_http_client *client_new(weft_http_client_options options);

typedef struct result {
    int err, status; /**< The error is that of the request or of its body. */
    char body[4096]; /**< Its start. */
    size_t size;
    weft_http_info info;
} result;

/** The request's URL is `path` on `server`, unless that is NULL. */
result fetch_with(weft_ctx *ctx, weft_http_client *client, const site *server, const char *path,
                  weft_http_request request);
result fetch(weft_http_client *client, const site *server, const char *path);

/** For `read_body`, with a pointer to this as `user`: `size` bytes of 'x', and then `err`. */
typedef struct source {
    size_t size, done;
    int err;
} source;

int read_source(weft_ctx *ctx, void *user, void *buffer, size_t size, size_t *count);
int rewind_source(void *user);

#define HEADERS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define EXPECT_LACKS(text, part) (strstr(text, part) ? FAIL("found '%s' in '%s'", part, text) : (void)0)

/** A case whose body runs in the simulator, once for each of `seeds`. */
#define SIM_TEST(name, seeds)                                                                       \
    static void name##_body(void);                                                                  \
    static int name##_task(weft_ctx *ctx, void *arg)                                                \
    {                                                                                               \
        (void)ctx, (void)arg;                                                                       \
        name##_body();                                                                              \
        return 0;                                                                                   \
    }                                                                                               \
    SINGLE_TEST(name)                                                                               \
    {                                                                                               \
        EXPECT_OK(weft_sim(name##_task, NULL, &(weft_sim_options){.runs = (size_t)scaled(seeds)})); \
    }                                                                                               \
    static void name##_body(void)

#endif
