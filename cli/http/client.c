/* Makes a client of the user's settings. */
#include "http/transfer.h"

#include "base/console.h"
#include "base/memory.h"
#include "http/client.h"
#include "model/url.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_TIMEOUT (30 * WEFT_SECOND)
#define DEFAULT_MAX_SIZE ((int64_t)100 << 20)
#define MAX_KEPT_BODY ((int64_t)512 << 20) /* a value in SQLite holds less than 1 GiB */

static bool check_certificates(const char *path)
{
    strbuf contents = {0};
    int err = read_file(&contents, path);
    bool usable = !err && strstr(contents.data, "CERTIFICATE-----");
    if (!usable)
        say("--cacert %s: %s", path, err ? weft_strerror(err) : "it holds no certificate in PEM form");
    strbuf_free(&contents);
    return usable;
}

static void choose_limits(http_client *client, const settings *settings)
{
    bool only_stalls = settings->save && settings->timeout == NOT_GIVEN;
    weft_duration timeout = settings->timeout == NOT_GIVEN ? DEFAULT_TIMEOUT : settings->timeout;
    client->attempt_limit = only_stalls ? WEFT_FOREVER : timeout;
    client->stall_limit = only_stalls ? timeout : WEFT_FOREVER;
    client->connect_limit = settings->connect_timeout < timeout ? settings->connect_timeout : timeout;

    int64_t usual_size = settings->save ? INT64_MAX : DEFAULT_MAX_SIZE;
    client->max_size = settings->max_size == NOT_GIVEN ? usual_size : settings->max_size;
    if (settings->keep_body && client->max_size > MAX_KEPT_BODY)
        client->max_size = MAX_KEPT_BODY;
}

static bool make_resolver(http_client *client)
{
    const char *servers = client->settings->dns_servers;
    client->dns = resolver_new(servers, client->connect_limit);
    if (!client->dns)
        say("--dns-servers needs addresses such as 192.0.2.1,192.0.2.2:5353, not '%s'", servers);
    return client->dns;
}

static bool make_pool(http_client *client)
{
    const settings *settings = client->settings;
    char error[WEFT_HTTP_ERROR_SIZE];
    weft_http_client_options options = {
        .connect_timeout = client->connect_limit,
        .stall_timeout = client->stall_limit,
        .user_agent = settings->user_agent,
        .tls = &(weft_tls_options){.ca_file = settings->cacert, .insecure = settings->insecure},
        .proxies = settings->proxies,
        .resolver = resolver_shared(client->dns),
        .error = error};
    if ((settings->cacert && !check_certificates(settings->cacert)) || !share_descriptors(client, &options))
        return false;
    if (weft_http_client_new(&options, &client->pool) != 0)
        say("%s", error);
    return client->pool;
}

/* A crawl is one visit to its site, so it has one jar even without a file. */
static bool make_jar(http_client *client)
{
    const settings *settings = client->settings;
    char error[WEFT_COOKIES_ERROR_SIZE];
    if (settings->cookies || settings_is_crawl(settings))
        client->jar = allocated(weft_cookies_new(NULL));
    int err = settings->cookies ? weft_cookies_load(client->jar, settings->cookies, error) : 0;
    if (err)
        say("--cookies %s: %s", settings->cookies, error);
    return !err;
}

http_client *http_client_new(const settings *settings)
{
    http_client *client = allocate(sizeof *client);
    client->settings = settings;
    choose_limits(client, settings);
    if (!make_jar(client) || !make_resolver(client) || !make_pool(client) ||
        (settings->save && !saved_body_prepare(settings->save))) {
        http_client_free(client);
        return NULL;
    }
    client->probe_budget = allocated(weft_sem_new(client->capacity.connections));
    client->body_budget = allocated(weft_sem_new(BODY_BUDGET));
    return client;
}

http_capacity http_client_capacity(const http_client *client)
{
    return client->capacity;
}

bool http_client_has_cookies(const http_client *client, const char *url)
{
    weft_url *parsed = client->jar ? url_parsed(url) : NULL;
    char *header = NULL;
    if (parsed)
        weft_cookies_get(client->jar, parsed, &header);
    bool found = header;
    free(header);
    weft_url_free(parsed);
    return found;
}

void http_client_check_silence(http_client *client)
{
    silence_check(&client->silence);
}

void http_client_reset_pace(http_client *client)
{
    resolver_reset_pace(client->dns);
}

void http_client_cut_unanswered(http_client *client, weft_time time)
{
    silence_cut_unanswered(&client->silence, time);
}

void http_client_close_idle(http_client *client, const char *url)
{
    weft_url *parsed = url_parsed(url);
    if (parsed)
        weft_http_client_close_idle(client->pool, parsed);
    weft_url_free(parsed);
}

void http_release_memory(http_client *client, size_t memory)
{
    if (memory)
        weft_sem_release(client->body_budget, memory);
}

void http_client_free(http_client *client)
{
    weft_http_client_free(client->pool);
    if (client->dns)
        resolver_free(client->dns);
    weft_cookies_free(client->jar);
    weft_sem_free(client->probe_budget);
    weft_sem_free(client->body_budget);
    free(client);
}
