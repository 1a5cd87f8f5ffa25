#include "site.h"
#include <stdarg.h>
#include <stdio.h>

static int serve_connection(weft_ctx *ctx, void *arg)
{
    visit *request = arg;
    site *server = request->site;
    request->ctx = ctx;
    request->reader = weft_reader_new(request->socket, 0);
    bool is_ready = request->reader && (!server->tls || weft_tls_accept(ctx, server->tls, request->socket) == 0);
    for (char *head; is_ready && weft_reader_until(ctx, request->reader, "\r\n\r\n", 4, &head, NULL) == 0;) {
        snprintf(request->head, sizeof request->head, "%s\r\n", head);
        EXPECT_EQ(sscanf(head, "%*s %255s", request->path), 1);
        server->requests++;
        server->answer(request);
        request->earlier++;
    }
    weft_reader_free(request->reader);
    weft_socket_free(request->socket);
    free(request);
    server->open--;
    return 0;
}

static int accept_connections(weft_ctx *ctx, void *arg)
{
    site *server = arg;
    while (!weft_ctx_err(ctx)) {
        weft_socket *socket;
        if (weft_socket_accept(ctx, server->listener, &socket) != 0)
            continue;
        server->connections++;
        server->open++;
        visit *request = calloc(1, sizeof *request);
        if (request)
            *request = (visit){.site = server, .socket = socket};
        if (!request || weft_group_go(server->tasks, serve_connection, request) != 0) {
            weft_socket_free(socket);
            free(request);
        }
    }
    return 0;
}

site *site_new(void (*answer)(visit *request), weft_tls *tls)
{
    site *server = calloc(1, sizeof *server);
    EXPECT(server);
    *server = (site){.answer = answer, .tls = tls, .tasks = weft_group_new(NULL, 0)};
    char address[WEFT_ADDRESS_SIZE];
    EXPECT_OK(weft_socket_listen(NULL, "127.0.0.1:0", &server->listener));
    EXPECT_OK(weft_socket_local_address(server->listener, address));
    snprintf(server->url, sizeof server->url, "%s://%s", tls ? "https" : "http", address);
    EXPECT_OK(weft_group_go(server->tasks, accept_connections, server));
    return server;
}

void site_free(site *server)
{
    weft_group_free(server->tasks);
    weft_socket_free(server->listener);
    free(server);
}

void send_text(visit *request, const char *format, ...)
{
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    weft_socket_write(request->ctx, request->socket, text, strlen(text), NULL);
}

void reply(visit *request, const char *body)
{
    send_text(request, "HTTP/1.1 200 OK\r\nContent-Length: %zu\r\n\r\n%s", strlen(body), body);
}

void hang_up(visit *request)
{
    weft_socket_close(request->socket);
}

void stall(visit *request)
{
    weft_ctx_wait(request->ctx);
}

static bool take_bytes(visit *request, long size, long *total, char start[64])
{
    while (size) {
        char piece[16384];
        size_t count, most = (size_t)size < sizeof piece ? (size_t)size : sizeof piece;
        if (weft_reader_read(request->ctx, request->reader, piece, most, &count) != 0 || !count)
            return false;
        if (*total < 63)
            snprintf(start + *total, (size_t)(64 - *total), "%.*s", (int)count, piece);
        *total += (long)count;
        size -= (long)count;
    }
    return true;
}

long take_body(visit *request, char start[64])
{
    long total = 0;
    start[0] = '\0';
    const char *length = strstr(request->head, "Content-Length: ");
    if (length)
        return take_bytes(request, strtol(strchr(length, ' '), NULL, 10), &total, start) ? total : -1;
    for (long size = strstr(request->head, "Transfer-Encoding: chunked") != NULL; size;) {
        char *line;
        if (weft_reader_line(request->ctx, request->reader, &line, NULL) != 0)
            return -1;
        size = strtol(line, NULL, 16);
        if (!take_bytes(request, size, &total, start) || weft_reader_line(request->ctx, request->reader, &line, NULL))
            return -1;
    }
    return total;
}

void mirror(visit *request)
{
    char start[64], text[sizeof request->head + 128];
    long size = take_body(request, start);
    snprintf(text, sizeof text, "%s\r\n%ld:%s", request->head, size, start);
    reply(request, text);
}

__attribute__((constructor)) static void forget_proxies(void)
{
    static const char *const names[] = {"http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        unsetenv(names[i]);
}

weft_http_client *client_new(weft_http_client_options options)
{
    weft_http_client *client;
    EXPECT_OK(weft_http_client_new(&options, &client));
    return client;
}

result fetch_with(weft_ctx *ctx, weft_http_client *client, const site *server, const char *path,
                  weft_http_request request)
{
    char url[512];
    snprintf(url, sizeof url, "%s%s", server ? server->url : "", path);
    result got = {0};
    request.url = url;
    request.info = &got.info;
    weft_http_response *response;
    got.err = weft_http_do(ctx, client, &request, &response);
    EXPECT_EQ(!response, got.err || request.connect_only);
    if (response) {
        char *body;
        got.status = weft_http_status(response);
        got.err = weft_http_read_all(ctx, response, 0, &body, &got.size);
        snprintf(got.body, sizeof got.body, "%s", body ? body : "");
        got.info = *weft_http_response_info(response);
        free(body);
        weft_http_response_free(response);
    }
    EXPECT_EQ(!got.err, !got.info.error[0]);
    return got;
}

result fetch(weft_http_client *client, const site *server, const char *path)
{
    return fetch_with(NULL, client, server, path, (weft_http_request){0});
}

int read_source(weft_ctx *ctx, void *user, void *buffer, size_t size, size_t *count)
{
    (void)ctx;
    source *body = user;
    *count = size < body->size - body->done ? size : body->size - body->done;
    memset(buffer, 'x', *count);
    body->done += *count;
    return *count ? 0 : body->err;
}

int rewind_source(void *user)
{
    ((source *)user)->done = 0;
    return 0;
}
