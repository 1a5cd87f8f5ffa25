#include "support/test.h"

#include <weft/curl.h>

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

/* A server that answers with the request's path. It never answers /hang, and holds /gate until `gate` opens. */
static struct {
    weft_socket *listener;
    weft_group *tasks;
    weft_waitgroup gate;
    char address[WEFT_ADDRESS_SIZE];
    atomic_int connections, requests, hangups;
} server;

static weft_curl *client;

static bool read_request(weft_ctx *ctx, weft_socket *peer, char path[64])
{
    char head[1024] = "";
    for (size_t used = 0, count; !strstr(head, "\r\n\r\n"); used += count)
        if (weft_socket_read(ctx, peer, head + used, sizeof head - 1 - used, &count) != 0 || count == 0)
            return false;
    return sscanf(head, "GET %63s", path) == 1;
}

static int serve(weft_ctx *ctx, void *peer)
{
    for (char path[64]; read_request(ctx, peer, path);) {
        server.requests++;
        if (strcmp(path, "/hang") == 0)
            continue;
        if (strcmp(path, "/gate") == 0)
            weft_waitgroup_wait(ctx, &server.gate);
        char reply[256];
        int size =
            snprintf(reply, sizeof reply, "HTTP/1.1 200 OK\r\nContent-Length: %zu\r\n\r\n%s", strlen(path), path);
        weft_socket_write(ctx, peer, reply, (size_t)size, NULL);
    }
    server.hangups++;
    weft_socket_free(peer);
    return 0;
}

static int accept_all(weft_ctx *ctx, void *unused)
{
    (void)unused;
    for (weft_socket *peer; weft_socket_accept(ctx, server.listener, &peer) == 0;) {
        server.connections++;
        if (weft_group_go(server.tasks, serve, peer) != 0)
            weft_socket_free(peer);
    }
    return 0;
}

static void set_up(void)
{
    EXPECT_OK(curl_global_init(CURL_GLOBAL_DEFAULT));
    server.connections = server.requests = server.hangups = 0;
    EXPECT_OK(weft_socket_listen(NULL, "127.0.0.1:0", &server.listener));
    EXPECT_OK(weft_socket_local_address(server.listener, server.address));
    server.tasks = weft_group_new(NULL, 0);
    EXPECT_OK(weft_group_go(server.tasks, accept_all, NULL));
    client = weft_curl_new(NULL);
    EXPECT(client);
}

static void tear_down(void)
{
    weft_curl_free(client);
    weft_group_free(server.tasks);
    weft_socket_free(server.listener);
    curl_global_cleanup();
}

typedef struct {
    CURL *easy;
    char body[64];
} request;

static size_t collect(char *data, size_t size, size_t count, void *arg)
{
    request *made = arg;
    size_t used = strlen(made->body);
    snprintf(made->body + used, sizeof made->body - used, "%.*s", (int)(size * count), data);
    return size * count;
}

static void aim(request *made, const char *path)
{
    char url[256];
    snprintf(url, sizeof url, "http://%s%s", server.address, path);
    made->easy = made->easy ? made->easy : curl_easy_init();
    made->body[0] = '\0';
    curl_easy_setopt(made->easy, CURLOPT_URL, url);
    curl_easy_setopt(made->easy, CURLOPT_PROXY, "");
    curl_easy_setopt(made->easy, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(made->easy, CURLOPT_WRITEDATA, made);
}

static int fetch(weft_ctx *ctx, void *path)
{
    request made = {0};
    aim(&made, path);
    int err = weft_curl_perform(ctx, client, made.easy);
    if (!err)
        EXPECT_STR(made.body, path);
    curl_easy_cleanup(made.easy);
    return err;
}

TEST(transfers_share_a_connection)
{
    set_up();
    for (int i = 0; i < 20; i++)
        EXPECT_OK(fetch(NULL, "/page"));
    EXPECT_EQ(server.connections, 1);
    tear_down();
}

TEST(many_transfers_wait_at_once)
{
    set_up();
    weft_waitgroup_add(&server.gate, 1);
    weft_group *group = weft_group_new(NULL, 0);
    for (int i = 0; i < 100; i++)
        EXPECT_OK(weft_group_go(group, fetch, "/gate"));
    EVENTUALLY(server.requests == 100);
    EXPECT_OK(fetch(NULL, "/beside"));
    weft_waitgroup_done(&server.gate);
    EXPECT_OK(weft_group_wait(group));
    weft_group_free(group);
    tear_down();
}

TEST(cancelling_hangs_up)
{
    set_up();
    weft_ctx *ctx = weft_ctx_new(NULL);
    weft_group *group = weft_group_new(ctx, 0);
    EXPECT_OK(weft_group_go(group, fetch, "/hang"));
    EVENTUALLY(server.requests == 1);
    weft_ctx_cancel(ctx, 0);
    EXPECT_EQ(weft_group_wait(group), WEFT_ECANCELED);
    EVENTUALLY(server.hangups == 1);

    EXPECT_EQ(fetch(ctx, "/never"), WEFT_ECANCELED);
    EXPECT_OK(fetch(NULL, "/after"));
    EXPECT_EQ(server.requests, 2);
    weft_group_free(group);
    weft_ctx_free(ctx);
    tear_down();
}

static int free_context(void *ctx, curl_socket_t fd, curlsocktype purpose)
{
    (void)fd, (void)purpose;
    weft_ctx_free(ctx);
    return CURL_SOCKOPT_OK;
}

/* The sanitizers catch a call that goes on to wait with it. */
TEST(a_context_is_freed_as_its_transfer_starts)
{
    set_up();
    weft_ctx *ctx = weft_ctx_new(NULL);
    request made = {0};
    aim(&made, "/hang");
    curl_easy_setopt(made.easy, CURLOPT_SOCKOPTFUNCTION, free_context);
    curl_easy_setopt(made.easy, CURLOPT_SOCKOPTDATA, ctx);
    EXPECT_EQ(weft_curl_perform(ctx, client, made.easy), WEFT_ECANCELED);
    curl_easy_cleanup(made.easy);
    tear_down();
}

TEST(both_kinds_of_time_out_end_a_transfer)
{
    set_up();
    weft_ctx *ctx = weft_ctx_with_timeout(NULL, 20 * WEFT_MS);
    request made = {0};
    aim(&made, "/hang");
    EXPECT_EQ(weft_curl_perform(ctx, client, made.easy), WEFT_EDEADLINE);
    curl_easy_setopt(made.easy, CURLOPT_TIMEOUT_MS, 20L);
    EXPECT_EQ(weft_curl_perform(NULL, client, made.easy), CURLE_OPERATION_TIMEDOUT);
    curl_easy_cleanup(made.easy);
    weft_ctx_free(ctx);
    tear_down();
}

static long sleeps_during(weft_duration time)
{
    struct rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    EXPECT_OK(weft_sleep(NULL, time));
    getrusage(RUSAGE_SELF, &after);
    return after.ru_nvcsw - before.ru_nvcsw;
}

/* libcurl does not say so when the time-out that has just come was its last. */
SINGLE_TEST(a_transfer_without_a_time_out_waits_in_peace)
{
    set_up();
    weft_group *group = weft_group_new(NULL, 0);
    EXPECT_OK(weft_group_go(group, fetch, "/hang"));
    EVENTUALLY(server.requests == 1);
    EXPECT_OK(weft_sleep(NULL, (CURL_HET_DEFAULT + 50) * WEFT_MS));
    EVENTUALLY(sleeps_during(100 * WEFT_MS) < 30);
    weft_group_free(group);
    tear_down();
}

TEST(errors_are_libcurls_and_private_data_stays)
{
    set_up();
    request made = {0};
    aim(&made, ":not a url");
    curl_easy_setopt(made.easy, CURLOPT_PRIVATE, "mine");
    EXPECT_EQ(weft_curl_perform(NULL, client, made.easy), CURLE_URL_MALFORMAT);
    aim(&made, "/again");
    EXPECT_OK(weft_curl_perform(NULL, client, made.easy));
    char *private_data = NULL;
    curl_easy_getinfo(made.easy, CURLINFO_PRIVATE, &private_data);
    EXPECT_STR(private_data, "mine");
    EXPECT_EQ(weft_curl_perform(NULL, client, NULL), CURLE_BAD_FUNCTION_ARGUMENT);
    curl_easy_cleanup(made.easy);
    tear_down();
}

static int race_deadlines(weft_ctx *parent, void *unused)
{
    (void)unused;
    for (int i = 0; i < scaled(200); i++) {
        weft_ctx *ctx = weft_ctx_with_timeout(parent, (i % 20) * (50 * WEFT_US));
        int err = fetch(ctx, "/race");
        EXPECT(err == 0 || err == WEFT_EDEADLINE);
        weft_ctx_free(ctx);
    }
    return fetch(parent, "/last");
}

TEST(deadlines_race_with_completions)
{
    set_up();
    weft_group *group = weft_group_new(NULL, 0);
    for (int i = 0; i < 4; i++)
        EXPECT_OK(weft_group_go(group, race_deadlines, NULL));
    EXPECT_OK(weft_group_wait(group));
    weft_group_free(group);
    tear_down();
}

DEATH_TEST(freeing_a_busy_client_aborts, "while a transfer is running")
{
    set_up();
    EXPECT_OK(weft_go(NULL, fetch, "/hang"));
    EVENTUALLY(server.requests == 1);
    weft_curl_free(client);
}
