/* Fails each allocation in turn, under a workload with a redirect, a cookie, a password and an upload. */
#include "site.h"
#include <stdio.h>

static int failing_call, calls;
static _Atomic bool armed;

/* The server's allocations are left alone. Its tasks are the ones without a name. */
static bool fails(void)
{
    return armed && *weft_task_name() && ++calls == failing_call;
}

#define WRAP(type, name, parameters, arguments)                            \
    type __real_##name parameters;                                         \
    type __wrap_##name parameters;                                         \
    type __wrap_##name parameters                                          \
    {                                                                      \
        return fails() ? (errno = ENOMEM, NULL) : __real_##name arguments; \
    }

// clang-format off
WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *old, size_t size), (old, size))
WRAP(char *, strdup, (const char *text), (text))
// clang-format on

static void redirect_once(visit *request)
{
    char start[64];
    if (strcmp(request->path, "/") == 0)
        mirror(request);
    else if (take_body(request, start) >= 0)
        send_text(request, "HTTP/1.1 307 Moved\r\nLocation: /\r\nSet-Cookie: a=1\r\nContent-Length: 0\r\n\r\n");
}

static int work(weft_ctx *ctx, void *arg)
{
    const site *server = arg;
    char url[256];
    snprintf(url, sizeof url, "http://ann:pw@%s/first", server->url + strlen("http://"));
    source body = {.size = 100};
    weft_http_request request = {.read_body = read_source, .rewind_body = rewind_source, .user = &body};
    weft_http_client *client;
    armed = true;
    result got = {.err = weft_http_client_new(NULL, &client)};
    if (!got.err)
        got = fetch_with(ctx, client, NULL, url, request);
    armed = false;
    weft_http_client_free(client);
    if (got.err) {
        EXPECT(calls >= failing_call);
        EXPECT_EQ(got.err, -ENOMEM);
    } else {
        EXPECT_CONTAINS(got.body, "Basic YW5uOnB3\r\nCookie: a=1\r\nTransfer-Encoding: chunked\r\n\r\n100:xx");
    }
    return 0;
}

static int run_the_workload(weft_ctx *ctx, void *arg)
{
    (void)arg;
    site *server = site_new(redirect_once, NULL);
    int err = weft_run_with(ctx, work, server, &(weft_task_options){.name = "client"});
    site_free(server);
    return err;
}

SINGLE_TEST(allocation)
{
    do {
        failing_call++;
        calls = 0;
        EXPECT_OK(weft_sim(run_the_workload, NULL, NULL));
    } while (calls >= failing_call);
    EXPECT_GT(failing_call, 20);
}
