/* The whole client, over TLS, against nghttpd. */
#include "tls/support.h"
#include <fcntl.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/http.h>

enum { LARGEST = 3 << 20, MEMBERS = 24 };

static char pattern[LARGEST];

typedef struct site {
    weft_process *server;
    weft_proxies *no_proxies;
    weft_http_client *client;
    char url[64];
    atomic_int members;
} site;

/* nghttpd cannot be handed a socket. One that is bound but does not listen keeps the port from others, and lets nghttpd
 * have it. */
static int reserve_port(char port[8])
{
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    EXPECT_OK(bind(fd, (struct sockaddr *)&address, size));
    EXPECT_OK(setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)));
    EXPECT_OK(getsockname(fd, (struct sockaddr *)&address, &size));
    snprintf(port, 8, "%d", ntohs(address.sin_port));
    return fd;
}

static bool answers(site *self)
{
    weft_http_response *response;
    int err = weft_http_get(NULL, self->client, self->url, &response);
    weft_http_response_free(response);
    EXPECT(!err || err == -ECONNREFUSED);
    return !err;
}

static void start(site *self, const char *streams, const char *oddity)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < LARGEST; i += 7)
        pattern[i] = (char)random_below(&seed, 256);
    char port[8];
    int reserved = reserve_port(port), pem = open(usual_server()->file, O_RDONLY | O_CLOEXEC);
    const char *argv[] = {NGHTTPD,
                          "--address=127.0.0.1",
                          "--echo-upload",
                          "--trailer=x-sum: 1",
                          "-m",
                          streams,
                          oddity,
                          port,
                          "/proc/self/fd/3",
                          "/proc/self/fd/3",
                          NULL};
    weft_process_options options = {.extra_fds = &pem, .extra_fd_count = 1};
    EXPECT_OK(weft_process_start(NULL, argv, &options, &self->server));
    snprintf(self->url, sizeof self->url, "https://127.0.0.1:%s/echo", port);
    weft_tls_options tls = {.ca_file = authority()->file};
    EXPECT_OK(weft_proxies_new("", "*", NULL, &self->no_proxies));
    EXPECT_OK(
        weft_http_client_new(&(weft_http_client_options){.tls = &tls, .proxies = self->no_proxies}, &self->client));
    EVENTUALLY(answers(self));
    close(reserved);
    close(pem);
}

static void stop(site *self)
{
    weft_http_client_free(self->client);
    weft_proxies_free(self->no_proxies);
    weft_process_free(self->server);
}

static weft_http_response *post(site *self, const char *body, size_t size)
{
    weft_http_response *response;
    weft_http_info info;
    weft_http_request request = {.url = self->url, .body = body, .body_size = size, .info = &info};
    if (weft_http_do(NULL, self->client, &request, &response) != 0)
        FAIL("%s", info.error);
    EXPECT(weft_http_status(response) == 200 && info.version == 20);
    return response;
}

static void expect_echo(weft_http_response *response, const char *body, size_t size)
{
    char *echo;
    size_t echo_size;
    EXPECT_OK(weft_http_read_all(NULL, response, 0, &echo, &echo_size));
    EXPECT(echo_size == size && memcmp(echo, body, size) == 0);
    free(echo);
    weft_http_response_free(response);
}

TASK(member)
{
    site *self = arg;
    uint64_t seed = (uint64_t)++self->members;
    for (int i = 0; i < 8; i++) {
        const char *body = pattern + random_below(&seed, 1000);
        size_t size = 1 + random_below(&seed, random_below(&seed, 6) ? 3000 : 400000);
        weft_http_response *response = post(self, body, size);
        if (random_below(&seed, 4))
            expect_echo(response, body, size);
        else
            weft_http_response_free(response);
    }
    return 0;
}

THREAD_TEST(a_crowd_gets_its_own_bodies_past_a_stalled_one)
{
    site self = {0};
    start(&self, "100", "--padding=100");
    weft_http_response *stalled = post(&self, pattern, LARGEST);
    run_crowd(MEMBERS, member, &self);
    expect_echo(stalled, pattern, LARGEST);
    stop(&self);
}

SINGLE_TEST(a_server_that_takes_one_stream_loses_no_post)
{
    site self = {0};
    start(&self, "1", "--no-content-length");
    run_crowd(MEMBERS, member, &self);
    stop(&self);
}
