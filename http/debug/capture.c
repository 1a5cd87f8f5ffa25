/* Clients take turns: the core makes one recording of a kind at a time, and a snapshot of many fibers is large. */
#include "debug/capture.h"
#include "server/server.h"

#define BUSY_TIMEOUT \
    (2 * WEFT_SECOND) /* for another client's recording; a longer wait would outlast pprof's time-out */

/* Marks a kind of capture as in progress. It lives on its client's stack. All snapshots count as one kind, whose
 * `start` is NULL. */
typedef struct capture {
    int (*start)(void);
    struct capture *next;
} capture;

static weft_mutex lock;
static weft_cond capture_ended;
static capture *captures;

static capture **find_capture(const capture *like)
{
    capture **at = &captures;
    while (*at && (*at)->start != like->start)
        at = &(*at)->next;
    return at;
}

static int begin_capture(weft_ctx *client, capture *own)
{
    weft_ctx *ctx = weft_ctx_with_timeout(client, own->start ? BUSY_TIMEOUT : WEFT_FOREVER);
    int err = ctx ? 0 : -ENOMEM;
    weft_mutex_lock(&lock);
    while (!err && *find_capture(own))
        err = weft_cond_wait(ctx, &capture_ended, &lock);
    if (!err)
        *find_capture(own) = own;
    weft_mutex_unlock(&lock);
    weft_ctx_free(ctx);
    return err == WEFT_EDEADLINE ? -EBUSY : err;
}

static void end_capture(capture *own)
{
    weft_mutex_lock(&lock);
    *find_capture(own) = own->next;
    weft_cond_broadcast(&capture_ended);
    weft_mutex_unlock(&lock);
}

static void cut_short(void *ctx)
{
    weft_ctx_cancel(ctx, 0);
}

/* A shutdown ends a recording at once, and the client gets what has been recorded so far. */
static int wait_for_recording(weft_http_exchange *exchange, weft_duration duration)
{
    weft_ctx *client = weft_http_connection_ctx(exchange), *ctx = weft_ctx_new(client);
    weft_hook *shutdown = ctx ? weft_ctx_on_cancel(exchange->connection->server->accepting, cut_short, ctx) : NULL;
    if (shutdown)
        weft_sleep(ctx, duration);
    int err = shutdown ? weft_ctx_err(client) : -ENOMEM;
    weft_hook_free(shutdown);
    weft_ctx_free(ctx);
    return err;
}

static int record(weft_http_exchange *exchange, weft__debug_source source, weft_duration duration, int fd)
{
    int err = source.start();
    if (err)
        return err;
    err = wait_for_recording(exchange, duration);
    /* With nobody left to read it, the first write may as well fail. */
    int written = source.write(err ? -1 : fd);
    return err ? err : written;
}

int weft__debug_capture(weft_http_exchange *exchange, weft__debug_source source, weft_duration duration, int fd)
{
    capture own = {.start = source.start};
    int err = begin_capture(weft_http_connection_ctx(exchange), &own);
    if (err)
        return err;
    err = source.start ? record(exchange, source, duration, fd) : source.write(fd);
    end_capture(&own);
    return err;
}
