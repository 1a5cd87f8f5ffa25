#include "support.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    weft_http_server_options options;
    weft_socket *listener;
    char address[WEFT_ADDRESS_SIZE];
    weft_group *group;
    weft_mutex lock;
    char reports[4096];
} server;

static void collect(const char *message, int code, void *user)
{
    (void)user;
    EXPECT_NE(code, 0);
    weft_mutex_lock(&server.lock);
    size_t used = strlen(server.reports);
    snprintf(server.reports + used, sizeof server.reports - used, "%s\n", message);
    weft_mutex_unlock(&server.lock);
}

const char *reports(void)
{
    static char taken[sizeof server.reports];
    weft_mutex_lock(&server.lock);
    memcpy(taken, server.reports, sizeof taken);
    server.reports[0] = '\0';
    weft_mutex_unlock(&server.lock);
    return taken;
}

static int serve(weft_ctx *ctx, void *arg)
{
    (void)arg;
    return weft_http_serve(ctx, server.listener, &server.options);
}

void start_server(const char *address, weft_http_server_options options)
{
    waits_begun = waits_ended = last_cause = 0;
    reports();
    server.options = options;
    server.options.on_error = collect;
    EXPECT_OK(weft_socket_listen(NULL, address, &server.listener));
    EXPECT_OK(weft_socket_local_address(server.listener, server.address));
    server.group = weft_group_new(NULL, 0);
    EXPECT_OK(weft_group_go(server.group, serve, NULL));
}

void begin_shutdown(void)
{
    weft_ctx_cancel(weft_group_ctx(server.group), 0);
}

void stop_server(void)
{
    if (!server.group)
        return;
    begin_shutdown();
    EXPECT_OK(weft_group_wait(server.group));
    weft_group_free(server.group);
    weft_socket_free(server.listener);
    server.group = NULL;
}

typedef struct scenario {
    void (*body)(void);
    weft_http_server_options options;
} scenario;

static int play(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    const scenario *played = arg;
    start_server("127.0.0.1:0", played->options);
    played->body();
    stop_server();
    return 0;
}

void simulate(void (*body)(void), weft_http_server_options options)
{
    weft_sim_options runs = {.runs = (size_t)scaled(20), .max_delay = 100 * WEFT_US, .socket_buffer = 32768};
    EXPECT_OK(weft_sim(play, &(scenario){body, options}, &runs));
}

int try_dial(weft_socket **client)
{
    return weft_socket_dial(NULL, server.address, client);
}

weft_socket *dial(void)
{
    weft_socket *client;
    EXPECT_OK(try_dial(&client));
    return client;
}

void send_text(weft_socket *client, const char *text)
{
    EXPECT_OK(weft_socket_write(NULL, client, text, strlen(text), NULL));
}

weft_socket *open_with(const char *text)
{
    weft_socket *client = dial();
    send_text(client, text);
    return client;
}

const char *padded(const char *prefix, size_t count, const char *suffix)
{
    static char text[1 << 20];
    char *padding = stpcpy(text, prefix);
    memset(padding, 'x', count);
    stpcpy(padding + count, suffix);
    return text;
}

static char received[1 << 18];

static const char *without_dates(void)
{
    const size_t size = strlen("Date: Tue, 01 Jan 2030 00:00:00 GMT\r\n");
    for (char *date = received; (date = strstr(date, "Date: "));)
        memmove(date, date + size, strlen(date + size) + 1);
    return received;
}

const char *read_until(weft_socket *client, const char *end)
{
    for (size_t size = 0, count; size < strlen(end) || strcmp(received + size - strlen(end), end) != 0;) {
        EXPECT_OK(weft_socket_read(NULL, client, received + size, 1, &count));
        received[size += count] = '\0';
        if (!count)
            FAIL("the stream ended after \"%s\"", received);
    }
    return without_dates();
}

const char *read_rest(weft_socket *client)
{
    size_t size = 0, count;
    int err;
    while (!(err = weft_socket_read(NULL, client, received + size, sizeof received - size - 16, &count)) && count)
        size += count;
    stpcpy(received + size, err ? "<reset>" : "");
    weft_socket_free(client);
    return without_dates();
}

const char *answer_to(const char *requests)
{
    return read_rest(open_with(requests));
}
