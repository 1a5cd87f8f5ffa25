/* Builds a client from its options. */
#include "client/client.h"
#include "wire/head.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define TEXT(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

enum { DEFAULT_IDLE = 256, DEFAULT_REDIRECTS = 20 }; /* browsers also stop after 20 redirects */

static size_t half_of_descriptors(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur > 1 ? limit.rlim_cur / 2 : 1;
}

static void fill_in_defaults(weft_http_client_options *options)
{
    if (!options->connect_timeout)
        options->connect_timeout = 10 * WEFT_SECOND;
    if (!options->stall_timeout)
        options->stall_timeout = 30 * WEFT_SECOND;
    if (!options->idle_timeout)
        options->idle_timeout = 60 * WEFT_SECOND;
    if (!options->max_connections)
        options->max_connections = half_of_descriptors();
    if (!options->max_idle)
        options->max_idle = DEFAULT_IDLE;
    if (!options->max_redirects)
        options->max_redirects = DEFAULT_REDIRECTS;
    if (!options->max_head_size)
        options->max_head_size = WEFT__RESPONSE_HEAD_LIMIT;
    if (!options->user_agent)
        options->user_agent = "weft/" VERSION_TEXT(WEFT_VERSION_MAJOR, WEFT_VERSION_MINOR, WEFT_VERSION_PATCH);
}

static const char *find_bad_option(const weft_http_client_options *options)
{
    if (options->connect_timeout < 0 || options->stall_timeout < 0 || options->idle_timeout < 0)
        return "a time-out is negative";
    if (options->max_redirects < 0)
        return "max_redirects is negative";
    if (!weft__is_field_value(options->user_agent, strlen(options->user_agent)))
        return "the user agent has a line break or another control character";
    return NULL;
}

static int set_up(weft_http_client *self, char *error)
{
    weft_http_client_options *options = &self->options;
    int err =
        weft__pool_init(&self->pool, (weft__pool_limits){.connections = options->max_connections,
                                                         .idle = options->max_idle < 0 ? 0 : (size_t)options->max_idle,
                                                         .idle_timeout = options->idle_timeout,
                                                         .wait_timeout = options->stall_timeout});
    if (err)
        return err;
    const char *problem = find_bad_option(options);
    if (problem) {
        snprintf(error, WEFT_HTTP_ERROR_SIZE, "%s", problem);
        return -EINVAL;
    }
    if (!(options->user_agent = self->user_agent = strdup(options->user_agent)))
        return -ENOMEM;
    if (!options->proxies) {
        if ((err = weft_proxies_new(NULL, NULL, error, &self->own_proxies)))
            return err;
        options->proxies = self->own_proxies;
    }
    if (!options->resolver) {
        if ((err = weft_resolver_new(NULL, &self->own_resolver)))
            return err;
        options->resolver = self->own_resolver;
    }
    return weft__trust_init(&self->trust, options->tls, options->http1_only ? WEFT__TLS_HTTP1 : WEFT__TLS_ANY_HTTP,
                            error);
}

int weft_http_client_new(const weft_http_client_options *options, weft_http_client **client)
{
    char unread[WEFT_HTTP_ERROR_SIZE];
    char *error = options && options->error ? options->error : unread;
    error[0] = '\0';
    weft_http_client *self = calloc(1, sizeof *self);
    int err = -ENOMEM;
    if (self) {
        if (options)
            self->options = *options;
        fill_in_defaults(&self->options);
        err = set_up(self, error);
    }
    if (err && !error[0])
        snprintf(error, WEFT_HTTP_ERROR_SIZE, "%s", weft_strerror(err));
    if (err)
        weft_http_client_free(self);
    *client = err ? NULL : self;
    return err;
}

void weft_http_client_close_idle(weft_http_client *client, const weft_url *url)
{
    weft__pool_close_idle(&client->pool, url);
}

void weft_http_client_free(weft_http_client *client)
{
    if (!client)
        return;
    weft__pool_free(&client->pool);
    weft__trust_free(&client->trust);
    weft_resolver_free(client->own_resolver);
    weft_proxies_free(client->own_proxies);
    free(client->user_agent);
    free(client);
}
