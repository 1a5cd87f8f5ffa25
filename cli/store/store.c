/* Hands each call to the kind of database that holds the job. */
#include "store/backend.h"

#include "base/memory.h"
#include "store/postgres/url.h"

#include <stdlib.h>

/* It has one of the two. */
struct store {
    sqlite_store *file;
    postgres_store *server;
};

#define CALL(name, ...) \
    (job->server ? postgres_##name(job->server, __VA_ARGS__) : sqlite_##name(job->file, __VA_ARGS__))
#define ASK(name) (job->server ? postgres_##name(job->server) : sqlite_##name(job->file))

store *store_open(weft_ctx *patience, const char *location, const char *name, store_mode mode)
{
    store *job = allocate(sizeof *job);
    if (is_postgres_url(location))
        job->server = postgres_open(patience, location, name ? name : "default", mode);
    else
        job->file = sqlite_open(location, mode);
    return job;
}

char *store_location_shown(const char *location)
{
    return is_postgres_url(location) ? postgres_url_shown(location) : copy_of(location);
}

const char *store_error(const store *job)
{
    return ASK(error);
}

bool store_commit(store *job)
{
    return ASK(commit);
}

void store_close(store *job, bool destroy)
{
    CALL(close, destroy);
    free(job);
}

void store_clear_settings(store *job)
{
    ASK(clear_settings);
}

void store_add_setting(store *job, const char *name, const char *value, size_t size)
{
    CALL(add_setting, name, value, size);
}

void store_each_setting(store *job, setting_visitor *visit, void *arg)
{
    CALL(each_setting, visit, arg);
}

void store_begin_pass(store *job)
{
    ASK(begin_pass);
}

void store_end_pass(store *job)
{
    ASK(end_pass);
}

bool store_pass_is_open(const store *job)
{
    return ASK(pass_is_open);
}

int64_t store_list(store *job, const char *name)
{
    return CALL(list, name);
}

int64_t store_add(store *job, int64_t list, const input_row *row, record_sink sink)
{
    return CALL(add, list, row, sink);
}

bool store_lease(store *job, lease *taken)
{
    return CALL(lease, taken);
}

size_t store_claim(store *job, lease *held, size_t count, request_visitor *visit, void *arg)
{
    return CALL(claim, held, count, visit, arg);
}

void store_finish(store *job, lease *held, int64_t id, const result *ending, record_sink sink)
{
    CALL(finish, held, id, ending, sink);
}

void store_release(store *job, lease *held, bool set_aside)
{
    CALL(release, held, set_aside);
}

void store_retry(store *job)
{
    ASK(retry);
}

totals store_totals(const store *job)
{
    return ASK(totals);
}

void store_each_cause(store *job, cause_visitor *visit, void *arg)
{
    CALL(each_cause, visit, arg);
}

int64_t store_each_host(store *job, int count, host_visitor *visit, void *arg)
{
    return CALL(each_host, count, visit, arg);
}

bool store_each_record(weft_ctx *ctx, store *job, record_sink sink)
{
    return job->server ? postgres_each_record(ctx, job->server, sink) : sqlite_each_record(ctx, job->file, sink);
}

void store_add_links(store *job, int64_t id, const link_target *targets, size_t count)
{
    CALL(add_links, id, targets, count);
}

int64_t store_redirect(store *job, lease *held, int64_t id, const link_target *target, record_sink sink)
{
    return CALL(redirect, held, id, target, sink);
}

void store_admit(store *job, crawl_limits limits, record_sink sink, host_announcer *announce, void *arg)
{
    CALL(admit, limits, sink, announce, arg);
}

int64_t store_count_unadmitted(store *job)
{
    return ASK(count_unadmitted);
}

bool store_each_broken_link(weft_ctx *ctx, store *job, record_sink sink)
{
    return job->server ? postgres_each_broken_link(ctx, job->server, sink)
                       : sqlite_each_broken_link(ctx, job->file, sink);
}

void store_save_robots(store *job, const char *origin, strview text)
{
    CALL(save_robots, origin, text);
}

bool store_load_robots(store *job, const char *origin, strbuf *into)
{
    return CALL(load_robots, origin, into);
}

bool store_is_shared(const store *job)
{
    return job->server != NULL;
}

bool store_batch_is_full(const store *job)
{
    return job->server && postgres_batch_is_full(job->server);
}

void store_abandon_pass(store *job)
{
    postgres_abandon_pass(job->server);
}

void store_join(store *job, worker_terms terms)
{
    postgres_join(job->server, terms);
}

void store_leave(store *job)
{
    postgres_leave(job->server);
}

bool store_term_holds(const store *job)
{
    return postgres_term_holds(job->server);
}

outlook store_look(store *job, size_t hosts_wanted, double rate_share, host_announcer *announce, void *arg)
{
    return postgres_look(job->server, hosts_wanted, rate_share, announce, arg);
}

void store_rest_host(store *job, const lease *held, weft_duration pause, weft_duration gap)
{
    postgres_rest_host(job->server, held, pause, gap);
}

void store_hand_on(store *job, int64_t id, const char *host, const trail *progress)
{
    postgres_hand_on(job->server, id, host, progress);
}
