/* Makes the requests that standard input lists, all on one client, and prints a line for each.
 *
 * Usage:   http_driver CA_FILE 1|2            the highest version of HTTP to offer
 * Input:   TIMES METHOD URL BODY HEADER       TIMES at once. BODY is "-", a file, or "<" and a file to stream.
 * Output:  STATUS VERSION REUSED ENCODING SIZE CRC32, or "error:" and what went wrong */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/http.h>
#include <weft/weft.h>
#include <zlib.h>

static weft_http_client *client;

typedef struct order {
    char method[16], url[256], body[256], header[256];
    const char *data;
    size_t size;
} order;

typedef struct upload {
    const order *order;
    size_t sent;
} upload;

static int read_body(weft_ctx *ctx, void *user, void *buffer, size_t size, size_t *count)
{
    upload *from = user;
    size_t left = from->order->size - from->sent;
    *count = left < size ? left : size;
    memcpy(buffer, from->order->data + from->sent, *count);
    from->sent += *count;
    return weft_ctx_err(ctx);
}

static int rewind_body(void *user)
{
    ((upload *)user)->sent = 0;
    return 0;
}

static void report(weft_ctx *ctx, weft_http_response *response, const char *url)
{
    if (strstr(url, ".gz"))
        weft_http_set_decoding(response, WEFT_HTTP_DECODE_KEEP_GZIP);
    const weft_http_info *info = weft_http_response_info(response);
    const char *encoding = weft_http_header(response, "Content-Encoding");
    char *data;
    size_t size;
    int error = weft_http_read_all(ctx, response, 0, &data, &size);
    if (error)
        printf("error: %d %s\n", error, info->error);
    else
        printf("%d %d %d %s %zu %lu\n", weft_http_status(response), info->version, info->reused,
               encoding ? encoding : "-", size, crc32_z(0, (const Bytef *)data, size));
    free(data);
}

static int fetch(weft_ctx *ctx, void *arg)
{
    const order *given = arg;
    upload from = {given, 0};
    weft_http_info info;
    const char *headers[] = {*given->header ? given->header : NULL, NULL};
    weft_http_request request = {.method = given->method, .url = given->url, .headers = headers, .info = &info};
    if (*given->body == '<') {
        request.read_body = read_body;
        request.rewind_body = rewind_body;
        request.user = &from;
    } else {
        request.body = given->data;
        request.body_size = given->size;
    }

    weft_http_response *response;
    int error = weft_http_do(ctx, client, &request, &response);
    if (error)
        printf("error: %d %s\n", error, info.error);
    else
        report(ctx, response, given->url);
    weft_http_response_free(response);
    return 0;
}

static bool map_body(order *given)
{
    int fd = open(given->body + (*given->body == '<'), O_RDONLY);
    struct stat file;
    if (fd < 0 || fstat(fd, &file))
        return false;
    given->size = (size_t)file.st_size;
    given->data = mmap(NULL, given->size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    return given->data != MAP_FAILED;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 1;
    weft_tls_options tls = {.ca_file = argv[1]};
    if (weft_http_client_new(&(weft_http_client_options){.tls = &tls, .http1_only = *argv[2] == '1'}, &client))
        return 1;

    for (char line[1024], *rest; fgets(line, sizeof line, stdin); fflush(stdout)) {
        order given = {0};
        long times = strtol(line, &rest, 10);
        if (sscanf(rest, "%15s %255s %255s %255[^\n]", given.method, given.url, given.body, given.header) < 3 ||
            (strcmp(given.body, "-") && !map_body(&given)))
            return 1;
        weft_group *group = weft_group_new(NULL, 0);
        while (times--)
            weft_group_go(group, fetch, &given);
        int error = weft_group_wait(group);
        weft_group_free(group);
        if (error)
            return 1;
    }
    weft_http_client_free(client);
    return 0;
}
