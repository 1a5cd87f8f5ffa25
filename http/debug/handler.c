/* The routes. Replies use the connection's context, since a recording may have outlasted the handler's. */
#include "debug/access.h"
#include "debug/capture.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <weft/weft.h>

#define TEXT "text/plain; charset=utf-8"
#define JSON "application/json"
#define PROFILE "application/octet-stream"

extern const char weft__debug_page[]; /* page.html */

enum { LONGEST_WAITS = 20 };

typedef struct route {
    const char *path, *type;
    weft__debug_source source;
    const char *disposition;
    int default_seconds, max_seconds;
} route;

static int write_longest_waits(int fd)
{
    return weft_write_longest_waits(fd, LONGEST_WAITS);
}

static const route routes[] = {
    {"/dump", TEXT, .source.write = weft_dump},
    {"/longest-waits", JSON, .source.write = write_longest_waits},
    {"/fibers", PROFILE, .source.write = weft_write_profile, .disposition = "attachment; filename=fibers.pb"},
    {"/waits", PROFILE, {weft_wait_profile_start, weft_wait_profile_stop}, "attachment; filename=waits.pb", 5, 300},
    {"/trace", JSON, {weft_trace_start, weft_trace_stop}, "attachment; filename=trace.json", 1, 60},
};

static int reply(weft_http_exchange *exchange, int status, const char *type, const char *body, size_t size)
{
    static const char *const headers[][2] = {
        {"Cache-Control", "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"Content-Security-Policy", "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
                                    "img-src data:; connect-src 'self'; frame-ancestors 'none'"},
    };
    int err = 0;
    for (size_t i = 0; i < sizeof headers / sizeof *headers && !err; i++)
        err = weft_http_add_header(exchange, headers[i][0], headers[i][1]);
    return err ? err : weft_http_reply(NULL, exchange, status, type, body, size);
}

static int refuse(weft_http_exchange *exchange, int status, const char *why)
{
    char line[160];
    (void)snprintf(line, sizeof line, "%s\n", why);
    int err = weft_http_add_header(exchange, "X-Go-Pprof", "1"); /* pprof then shows the text */
    return err ? err : reply(exchange, status, TEXT, line, strlen(line));
}

/* "2" or "0.25", without strtod(), whose decimal point follows the locale. 0 if it is neither, or past `max`. */
static weft_duration parse_seconds(const char *text, int max)
{
    weft_duration value = 0, limit = max * WEFT_SECOND;
    for (; *text >= '0' && *text <= '9' && value <= limit; text++)
        value = 10 * value + (*text - '0') * WEFT_SECOND;
    if (*text == '.')
        for (weft_duration unit = WEFT_SECOND / 10; *++text >= '0' && *text <= '9'; unit /= 10)
            value += (*text - '0') * unit;
    return *text || value > limit ? 0 : value;
}

static int reply_with_file(weft_http_exchange *exchange, const route *found, int fd)
{
    size_t size = (size_t)lseek(fd, 0, SEEK_END);
    char *body = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
    if (body == MAP_FAILED)
        return -errno;
    int err = found->disposition ? weft_http_add_header(exchange, "Content-Disposition", found->disposition) : 0;
    if (!err)
        err = reply(exchange, 200, found->type, body, size);
    munmap(body, size);
    return err;
}

/* The output goes through a file in memory, so that a slow client keeps no other waiting. */
static int serve_capture(weft_http_exchange *exchange, const route *found)
{
    const char *seconds = weft_http_query(exchange, "seconds");
    weft_duration duration =
        seconds ? parse_seconds(seconds, found->max_seconds) : found->default_seconds * WEFT_SECOND;
    if (found->source.start && !duration) {
        char why[64];
        (void)snprintf(why, sizeof why, "seconds must be a number above 0, and at most %d", found->max_seconds);
        return refuse(exchange, 400, why);
    }
    int fd = memfd_create("weft-debug", MFD_CLOEXEC);
    if (fd < 0)
        return -errno;
    int err = weft__debug_capture(exchange, found->source, duration, fd);
    if (err == -EBUSY)
        err = refuse(exchange, 409, "another recording of this kind is under way; ask again when it has ended");
    else if (!err)
        err = reply_with_file(exchange, found, fd);
    close(fd);
    return err;
}

static int serve_metrics(weft_http_exchange *exchange)
{
    char *text = weft_metrics_text();
    int err = text ? reply(exchange, 200, "text/plain; version=0.0.4; charset=utf-8", text, strlen(text)) : -ENOMEM;
    free(text);
    return err;
}

/* The page's links are relative, so its path must end in a slash. The redirect is relative too, so that it works behind
 * a proxy. */
static int redirect_to_page(weft_http_exchange *exchange)
{
    const char *target = weft_http_target(exchange);
    const char *end = target + strcspn(target, "?"), *last = memrchr(target, '/', (size_t)(end - target));
    char *location;
    if (asprintf(&location, ".%.*s/", (int)(end - last), last) < 0)
        return -ENOMEM;
    int err = weft_http_add_header(exchange, "Location", location);
    free(location);
    return err ? err : reply(exchange, 307, NULL, NULL, 0);
}

/* What follows the prefix, with or without slashes around that; or NULL. */
static const char *path_under(const char *prefix, const char *path)
{
    prefix += *prefix == '/';
    size_t length = strlen(prefix);
    length -= length && prefix[length - 1] == '/';
    if (!length)
        return path;
    return strncmp(path + 1, prefix, length) == 0 ? path + 1 + length : NULL;
}

static const char *refusal_of(weft_http_exchange *exchange, const weft_http_debug_options *options, const char *path)
{
    char address[WEFT_ADDRESS_SIZE] = "";
    weft_socket_peer_address(weft_http_socket(exchange), address);
    weft__debug_client client = {.address = address,
                                 .host = weft_http_request_header(exchange, "Host"),
                                 .fetch_site = weft_http_request_header(exchange, "Sec-Fetch-Site"),
                                 .is_forwarded = weft_http_request_header(exchange, "Forwarded") ||
                                                 weft_http_request_header(exchange, "X-Forwarded-For") ||
                                                 weft_http_request_header(exchange, "X-Real-IP"),
                                 .wants_page = !*path || strcmp(path, "/") == 0};
    return weft__debug_refusal(options, &client);
}

int weft_http_debug(weft_ctx *ctx, weft_http_exchange *exchange, void *options)
{
    (void)ctx;
    static const weft_http_debug_options defaults;
    const weft_http_debug_options *chosen = options ? options : &defaults;
    const char *path = path_under(chosen->prefix ? chosen->prefix : "", weft_http_path(exchange));
    if (!path)
        return refuse(exchange, 404, "not found");
    const char *refusal = refusal_of(exchange, chosen, path), *method = weft_http_method(exchange);
    if (refusal)
        return refuse(exchange, 403, refusal);
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0) {
        int err = weft_http_add_header(exchange, "Allow", "GET, HEAD");
        return err ? err : refuse(exchange, 405, "use GET");
    }
    if (!*path)
        return redirect_to_page(exchange);
    if (strcmp(path, "/") == 0)
        return reply(exchange, 200, "text/html; charset=utf-8", weft__debug_page, strlen(weft__debug_page));
    if (strcmp(path, "/metrics") == 0)
        return serve_metrics(exchange);
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++)
        if (strcmp(path, routes[i].path) == 0)
            return serve_capture(exchange, &routes[i]);
    return refuse(exchange, 404, "not found; there are metrics, dump, longest-waits, fibers, waits and trace");
}
