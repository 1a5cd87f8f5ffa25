/* An easy handle's lasting options, and its callbacks. These run inside libcurl, and must not wait. */
#include "http/transfer.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <weft/error.h>

/* With --skip-body, reading a body this small is cheaper than making a new connection. */
enum { SMALL_BODY = 16 * 1024 };

static curl_socket_t on_open_socket(void *arg, curlsocktype purpose, struct curl_sockaddr *address)
{
    (void)purpose;
    transfer *running = arg;
    int fd = socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
    if (fd < 0 && (errno == EMFILE || errno == ENFILE))
        running->now.socket_error = -EMFILE;
    running->now.has_socket |= fd >= 0;
    if (fd >= 0 && !running->now.sendings)
        silence_begin(&running->client->silence, &running->now.connecting, fd);
    return fd;
}

static int on_ready_to_send(void *arg, char *peer, char *local, int peer_port, int local_port)
{
    (void)peer, (void)local, (void)peer_port, (void)local_port;
    transfer *running = arg;
    if (!silence_end(&running->client->silence, &running->now.connecting))
        return CURL_PREREQFUNC_ABORT;
    bool is_repeatable = hop_is_repeatable(running->client, running->now.step);
    if (is_repeatable)
        silence_begin(&running->client->silence, &running->now.connecting, -1);
    return running->now.sendings++ == 0 || is_repeatable ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
}

static bool drops_body(const transfer *running)
{
    return running->client->settings->skip_body || running->now.step->drops_body;
}

static size_t bytes_to_read(const transfer *running)
{
    const hop *step = running->now.step;
    const settings *chosen = running->client->settings;
    char *type = NULL;
    if (!step->bytes_to_read || !status_is_accepted(running))
        return 0;
    curl_easy_getinfo(running->easy, CURLINFO_CONTENT_TYPE, &type);
    return step->bytes_to_read(chosen, step->url, type);
}

/* Returns whether to go on to the body. */
static bool on_end_of_headers(transfer *running)
{
    http_client *client = running->client;
    struct hop_progress *now = &running->now;
    silence_end(&client->silence, &now->connecting);
    curl_off_t length = -1;
    curl_easy_getinfo(running->easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    now->has_headers = true;
    now->bytes_to_read = bytes_to_read(running);
    now->has_enough = drops_body(running) && !now->bytes_to_read;
    if (strcmp(hop_method(client, now->step), "HEAD") == 0)
        return true;
    if (drops_body(running))
        return !now->has_enough || now->status == 204 || (length >= 0 && length <= SMALL_BODY);
    now->too_large = length > client->max_size;
    if (client->settings->save && !now->too_large && status_is_accepted(running) && status_has_content(now->status))
        now->save_error = saved_body_open(&now->saved, now->step->first_url);
    return !now->too_large && !now->save_error;
}

static size_t on_header(char *data, size_t size, size_t count, void *arg)
{
    transfer *running = arg;
    struct hop_progress *now = &running->now;
    size_t length = size * count;
    strview value;
    if (now->has_headers) /* a trailer */
        return length;
    if (length > 5 && memcmp(data, "HTTP/", 5) == 0)
        curl_easy_getinfo(running->easy, CURLINFO_RESPONSE_CODE, &now->status);
    else if (length <= 2 && now->status >= 200)
        return on_end_of_headers(running) ? length : 0;
    else if (now->status / 100 == 3 && header_value((strview){data, length}, "Location:", &value) && value.length)
        strbuf_set(&now->location, value); /* libcurl names none for a transfer that was cut short */
    else
        rate_headers_read(&now->headers, (strview){data, length});
    return length;
}

static size_t on_body(char *data, size_t size, size_t count, void *arg)
{
    transfer *running = arg;
    struct hop_progress *now = &running->now;
    size_t length = size * count;
    now->bytes += (int64_t)length;
    if (now->bytes_to_read) {
        size_t room = now->bytes_to_read + 1 - now->text.size;
        now->spool_error = room ? spool_add(&now->text, data, length < room ? length : room) : 0;
    }
    if (drops_body(running) && now->bytes_to_read) {
        now->has_enough = now->text.size > now->bytes_to_read;
        return now->has_enough || now->spool_error ? 0 : length;
    }
    now->too_large = now->bytes > running->client->max_size;
    if (now->too_large)
        return 0;
    if (running->client->settings->keep_body && !now->spool_error)
        now->spool_error = spool_add(&now->body, data, length);
    if (now->saved.digest)
        now->save_error = saved_body_write(&now->saved, data, length);
    return now->save_error || now->spool_error ? 0 : length;
}

static void configure_trust(CURL *easy, const settings *chosen)
{
    const char *file = chosen->cacert ? chosen->cacert : curl_version_info(CURLVERSION_NOW)->cainfo;
    if (file) {
        /* With a directory set as well, libcurl parses the whole file again for every connection. */
        curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
        curl_easy_setopt(easy, CURLOPT_CAINFO, file);
    }
    if (chosen->insecure) {
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, 0L);
    }
}

static void configure_time_limits(CURL *easy, const http_client *client)
{
    /* The attempt's own limit is a context. */
    if (client->stall_limit != WEFT_FOREVER) {
        curl_easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
        curl_easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, (long)(client->stall_limit / WEFT_SECOND));
    }
    /* libcurl's limit on connecting cannot be switched off, only made long. */
    const weft_duration day = WEFT_SECOND * 24 * 3600;
    weft_duration limit = client->connect_limit < day ? client->connect_limit : day;
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)((limit + WEFT_MS - 1) / WEFT_MS));
}

void transfer_configure(transfer *made)
{
    CURL *easy = made->easy;
    const settings *chosen = made->client->settings;
    char *agent = formatted("weft/%d.%d.%d", WEFT_VERSION_MAJOR, WEFT_VERSION_MINOR, WEFT_VERSION_PATCH);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, chosen->user_agent ? chosen->user_agent : agent);
    free(agent);
    curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
    /* Empty names spare libcurl a search of the environment for every request. */
    bool direct = !may_use_proxy(chosen, "http") && !may_use_proxy(chosen, "https");
    curl_easy_setopt(easy, CURLOPT_PROXY, direct ? "" : chosen->proxy);
    curl_easy_setopt(easy, CURLOPT_NOPROXY, direct ? "" : NULL);
    curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    dns_cache_attach(&made->addresses, easy);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, made->detail);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, on_open_socket);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, made);
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_ready_to_send);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, made);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, made);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, made);
    configure_trust(easy, chosen);
    configure_time_limits(easy, made->client);
}
