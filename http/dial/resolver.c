/* A name is tried as an address, as localhost, in the hosts file, in the cache, and then in the DNS. */
#include "ascii.h"
#include "deadline.h"
#include "dial/hosts_file.h"
#include "dial/name_cache.h"
#include "dial/search.h"
#include "dial/watched_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/blocking.h>
#include <weft/weft.h>

#define DEFAULT_TIMEOUT (30 * WEFT_SECOND)
#define DEFAULT_MAX_TTL (3600 * WEFT_SECOND)
#define FILE_CHECK_INTERVAL WEFT_SECOND

enum {
    DEFAULT_CACHE_SIZE = 4096,
    /* A channel is replaced after this many look-ups. A busy one would keep its source port for good, which makes
     * answers easier to forge. */
    LOOK_UPS_PER_CHANNEL = 1024,
};

struct weft_resolver {
    weft_resolver_options options; /* without its texts */
    char *servers;                 /* or NULL for those of `conf` */
    weft_singleflight *flights;
    weft_group *tasks;
    weft__window window;

    weft_mutex lock; /* guards the rest */
    weft_time next_file_check;
    weft__watched_file hosts_file, conf_file; /* the latter has no path if it does not apply */
    weft__hosts *hosts;
    weft__resolv_conf conf;
    weft__name_cache *cache;
    weft__channel *channel; /* or NULL until it is needed */
    int channel_uses;
};

static bool is_simulated(void)
{
    return weft_get_caller() == WEFT_CALLER_RUNTIME;
}

static void retire_channel(weft_resolver *self)
{
    weft__channel_drop(self->channel);
    self->channel = NULL;
    self->channel_uses = 0;
}

static int open_channel(weft_resolver *self)
{
    weft_blocking_begin();
    int err = weft__channel_new(self->servers ? self->servers : self->conf.servers, self->tasks, &self->channel);
    weft_blocking_end();
    return err;
}

static int read_hosts(weft_resolver *self)
{
    char *text;
    int err = weft__watched_file_read(&self->hosts_file, &text);
    if (!text)
        return err;
    weft__hosts_free(self->hosts);
    self->hosts = weft__hosts_parse(text);
    self->hosts_file.is_known = self->hosts != NULL;
    return self->hosts ? 0 : -ENOMEM;
}

static int read_conf(weft_resolver *self, bool *has_changed)
{
    char *text = NULL;
    int err = self->conf_file.path ? weft__watched_file_read(&self->conf_file, &text) : 0;
    *has_changed = text != NULL;
    if (text)
        weft__resolv_conf_parse(text, &self->conf);
    free(text);
    return err;
}

static int check_files(weft_resolver *self, weft_time now)
{
    if (now < self->next_file_check)
        return 0;
    bool has_new_conf = false;
    weft_blocking_begin();
    int err = read_hosts(self);
    if (!err)
        err = read_conf(self, &has_new_conf);
    weft_blocking_end();
    if (has_new_conf) {
        retire_channel(self);
        weft__name_cache_clear(self->cache);
    }
    if (!err)
        self->next_file_check = now + FILE_CHECK_INTERVAL;
    return err;
}

/* Returns WEFT_EAGAIN if the servers must be asked. */
static int find_locally(weft_resolver *self, const char *name, const char *dotless, bool cached, weft_resolved *found)
{
    weft_mutex_lock(&self->lock);
    weft_time now = weft_now();
    int err = check_files(self, now);
    found->expires = self->next_file_check;
    if (!err && !weft__hosts_get(self->hosts, dotless, found) &&
        !(cached && weft__name_cache_get(self->cache, name, now, found)))
        err = WEFT_EAGAIN;
    weft_mutex_unlock(&self->lock);
    return err;
}

static int begin_search(weft_resolver *self, weft__search *search)
{
    weft_mutex_lock(&self->lock);
    if (self->channel_uses++ == LOOK_UPS_PER_CHANNEL)
        retire_channel(self);
    int err = self->channel ? 0 : open_channel(self);
    if (!err)
        weft__channel_hold(self->channel);
    search->channel = self->channel;
    search->conf = self->conf;
    weft_mutex_unlock(&self->lock);
    search->began = weft_now();
    search->deadline = weft__time_after(search->began, self->options.timeout);
    return err;
}

static int ask_servers(weft_ctx *ctx, weft_resolver *self, const char *name, uint64_t number, weft_resolved *found)
{
    weft__search search = {.window = &self->window, .number = number};
    int err = begin_search(self, &search);
    if (!err)
        err = weft__search_run(ctx, &search, name, found);
    weft__channel_drop(search.channel);
    if (err && err != WEFT_ENOHOST)
        return err;
    weft_time now = weft_now();
    weft_time latest = err ? now : weft__time_after(now, self->options.max_ttl);
    if (found->expires > latest)
        found->expires = latest;
    weft_mutex_lock(&self->lock);
    weft__name_cache_put(self->cache, name, now, found);
    weft_mutex_unlock(&self->lock);
    return err;
}

static int ask_in_window(weft_ctx *ctx, weft_resolver *self, const char *name, weft_resolved *found)
{
    int err = weft_sem_acquire(ctx, self->window.slots, 1);
    if (err)
        return err;
    if (self->options.pace)
        self->options.pace(ctx, self->options.user);
    uint64_t number = weft__window_number(&self->window);
    err = ask_servers(ctx, self, name, number, found);
    weft__window_release(&self->window, number);
    return err;
}

static int load(weft_ctx *ctx, const char *name, void **value, void *user)
{
    weft_resolver *self = user;
    weft_resolved *found = calloc(1, sizeof *found);
    if (!found)
        return -ENOMEM;
    /* Another look-up may have ended since the caller tried the cache. */
    weft_mutex_lock(&self->lock);
    bool is_cached = weft__name_cache_get(self->cache, name, weft_now(), found);
    weft_mutex_unlock(&self->lock);
    int err = is_cached ? 0 : ask_in_window(ctx, self, name, found);
    if (err)
        free(found);
    else
        *value = found;
    return err;
}

static void destroy(void *value, void *user)
{
    (void)user;
    free(value);
}

static int ask_once_for_all(weft_ctx *ctx, weft_resolver *self, const char *name, weft_resolved *found)
{
    weft_flight *flight;
    int err = weft_singleflight_do(ctx, self->flights, name, &flight);
    if (!err)
        *found = *(weft_resolved *)weft_flight_value(flight);
    weft_flight_free(flight);
    return err;
}

static int ask_simulation(weft_ctx *ctx, const char *name, weft_resolved *found)
{
    char endpoint[WEFT__NAME_SIZE + sizeof ":0"];
    char numeric[2][WEFT_ADDRESS_SIZE];
    (void)snprintf(endpoint, sizeof endpoint, "%s:0", name);
    int count = weft_socket_resolve(ctx, endpoint, numeric, 2);
    for (int i = 0; i < count; i++)
        found->count += weft_ip_parse_endpoint(numeric[i], &found->addresses[found->count]) == 0;
    found->expires = weft_now();
    return found->count ? 0 : weft_ctx_err(ctx) ? weft_ctx_err(ctx) : WEFT_ENOHOST;
}

static int look_up(weft_ctx *ctx, weft_resolver *self, const char *given, bool afresh, weft_resolved *found)
{
    *found = (weft_resolved){.expires = WEFT_FOREVER};
    if (weft_ctx_err(ctx))
        return weft_ctx_err(ctx);
    char name[WEFT__NAME_SIZE];
    char dotless[WEFT__NAME_SIZE];
    size_t length = strnlen(given, sizeof name);
    if (length == sizeof name || !length || given[0] == '.')
        return WEFT_ENOHOST;
    for (size_t i = 0; i <= length; i++)
        dotless[i] = name[i] = ascii_lower(given[i]);
    if (name[length - 1] == '.')
        dotless[length - 1] = '\0';

    if (weft__name_is_fixed(dotless, found))
        return 0;
    if (is_simulated())
        return ask_simulation(ctx, dotless, found);
    int err = find_locally(self, name, dotless, !afresh, found);
    if (err == WEFT_EAGAIN)
        err = afresh ? ask_servers(ctx, self, name, 0, found) : ask_once_for_all(ctx, self, name, found);
    if (err)
        found->count = 0;
    return err;
}

int weft_resolver_look_up(weft_ctx *ctx, weft_resolver *resolver, const char *name, weft_resolved *found)
{
    return look_up(ctx, resolver, name, false, found);
}

int weft_resolver_refresh(weft_ctx *ctx, weft_resolver *resolver, const char *name, weft_resolved *found)
{
    return look_up(ctx, resolver, name, true, found);
}

static int set_up(weft_resolver *self, const weft_resolver_options *given)
{
    self->options = (weft_resolver_options){.timeout = given->timeout ? given->timeout : DEFAULT_TIMEOUT,
                                            .max_ttl = given->max_ttl ? given->max_ttl : DEFAULT_MAX_TTL,
                                            .pace = given->pace,
                                            .user = given->user};
    bool has_servers = given->servers && *given->servers;
    /* The system's search domains mean nothing to other servers. */
    const char *conf_path = given->resolv_conf || has_servers ? given->resolv_conf : "/etc/resolv.conf";
    int cache_size = given->cache_size ? given->cache_size : DEFAULT_CACHE_SIZE;
    self->servers = has_servers ? strdup(given->servers) : NULL;
    self->conf_file.path = conf_path ? strdup(conf_path) : NULL;
    self->hosts_file.path = strdup(given->hosts_file ? given->hosts_file : "/etc/hosts");
    self->cache = weft__name_cache_new(cache_size < 0 ? 0 : (size_t)cache_size);
    self->window.slots = weft_sem_new(WEFT__WINDOW_SLOTS);
    self->tasks = weft_group_new(NULL, 0);
    self->flights =
        weft_singleflight_new(NULL, &(weft_singleflight_options){.load = load, .destroy = destroy, .user = self});
    if ((has_servers && !self->servers) || (conf_path && !self->conf_file.path) || !self->hosts_file.path ||
        !self->cache || !self->window.slots || !self->tasks || !self->flights)
        return -ENOMEM;
    return has_servers ? open_channel(self) : 0;
}

int weft_resolver_new(const weft_resolver_options *options, weft_resolver **resolver)
{
    static const weft_resolver_options defaults;
    *resolver = NULL;
    options = options ? options : &defaults;
    if (options->timeout < 0 || options->max_ttl < 0)
        return -EINVAL;
    weft_resolver *self = calloc(1, sizeof *self);
    int err = self ? set_up(self, options) : -ENOMEM;
    if (err)
        weft_resolver_free(self);
    else
        *resolver = self;
    return err;
}

void weft_resolver_free(weft_resolver *resolver)
{
    if (!resolver)
        return;
    weft_singleflight_free(resolver->flights);
    weft_group_free(resolver->tasks);
    weft__channel_drop(resolver->channel);
    weft_sem_free(resolver->window.slots);
    weft__name_cache_free(resolver->cache);
    weft__hosts_free(resolver->hosts);
    free(resolver->hosts_file.path);
    free(resolver->conf_file.path);
    free(resolver->servers);
    free(resolver);
}
