#include "routes.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

atomic_int waits_begun, waits_ended, last_cause;

static long number(const weft_http_exchange *exchange, const char *name, long otherwise)
{
    const char *text = weft_http_query(exchange, name);
    return text ? strtol(text, NULL, 10) % 100000000 : otherwise;
}

static int say(weft_ctx *ctx, weft_http_exchange *exchange, const char *text)
{
    return weft_http_reply(ctx, exchange, (int)number(exchange, "status", 200), NULL, text, strlen(text));
}

static int describe(weft_ctx *ctx, weft_http_exchange *exchange)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fprintf(out, "%s %s %s", weft_http_method(exchange), weft_http_target(exchange), weft_http_path(exchange));
    const char *name, *value;
    for (size_t i = 0; weft_http_query_at(exchange, i, &name, &value); i++)
        fprintf(out, " [%s=%s]", name, value);
    for (size_t i = 0; weft_http_request_header_at(exchange, i, &name, &value); i++)
        fprintf(out, " <%s=%s>", name, weft_http_request_header(exchange, name));
    fclose(out);
    int err = say(ctx, exchange, text);
    free(text);
    return err;
}

static int echo(weft_ctx *ctx, weft_http_exchange *exchange)
{
    char buffer[8192];
    size_t count;
    int err = weft_http_begin_reply(ctx, exchange, 200, NULL, -1);
    while (!err && !(err = weft_http_receive(ctx, exchange, buffer, sizeof buffer, &count)) && count)
        err = weft_http_write(ctx, exchange, buffer, count);
    return err;
}

static int echo_whole(weft_ctx *ctx, weft_http_exchange *exchange)
{
    char *body;
    size_t size;
    int err = weft_http_receive_all(ctx, exchange, (size_t)number(exchange, "limit", -1), &body, &size);
    if (!err)
        err = weft_http_reply(ctx, exchange, 200, NULL, body, size);
    free(body);
    return err;
}

/* Writes "ab" `times` times, with a `pause` before each. */
static int pieces(weft_ctx *ctx, weft_http_exchange *exchange)
{
    if (weft_http_query(exchange, "untimed"))
        ctx = weft_http_connection_ctx(exchange);
    int err = weft_http_begin_reply(ctx, exchange, (int)number(exchange, "status", 200), NULL,
                                    number(exchange, "length", -1));
    for (long left = number(exchange, "times", 2) % 100; !err && left > 0; left--)
        if (!(err = weft_sleep(ctx, number(exchange, "pause", 0) * WEFT_MS)))
            err = weft_http_write(ctx, exchange, "ab", 2);
    return err;
}

static int large(weft_ctx *ctx, weft_http_exchange *exchange)
{
    static char zeros[1 << 20];
    int err = weft_http_reply(ctx, exchange, 200, NULL, zeros, sizeof zeros);
    last_cause = err;
    return err;
}

static int wait_for_the_end(weft_ctx *ctx)
{
    waits_begun++;
    int err = weft_ctx_wait(ctx);
    last_cause = weft_ctx_cause(ctx);
    waits_ended++;
    return err;
}

static int run_path(weft_ctx *ctx, weft_http_exchange *exchange, const char *path)
{
    if (strcmp(path, "/") == 0)
        return say(ctx, exchange, "hi");
    if (strcmp(path, "/nothing") == 0)
        return 0;
    if (strcmp(path, "/twice") == 0)
        return say(ctx, exchange, "one") || say(ctx, exchange, "two") != -EALREADY;
    if (strcmp(path, "/echo") == 0)
        return echo(ctx, exchange);
    if (strcmp(path, "/whole") == 0)
        return echo_whole(ctx, exchange);
    if (strcmp(path, "/pieces") == 0)
        return pieces(ctx, exchange);
    if (strcmp(path, "/large") == 0)
        return large(ctx, exchange);
    return strcmp(path, "/wait") == 0 ? wait_for_the_end(ctx) : describe(ctx, exchange);
}

/* With any path, it can first `sleep` and add a header with a `name` and `value`, and in the end `fail` or `panic`. */
int route(weft_ctx *ctx, weft_http_exchange *exchange, void *user)
{
    (void)user;
    int err = weft_sleep(ctx, number(exchange, "sleep", 0) * WEFT_MS);
    if (!err && weft_http_query(exchange, "name"))
        err = weft_http_add_header(exchange, weft_http_query(exchange, "name"), weft_http_query(exchange, "value"));
    if (!err)
        err = run_path(ctx, exchange, weft_http_path(exchange));
    if (weft_http_query(exchange, "panic"))
        weft_panic("as asked");
    return err ? err : (int)number(exchange, "fail", 0);
}
