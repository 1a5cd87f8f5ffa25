/* Turns the rows of each query into what store.h promises. */
#include "store/backend.h"

#include <stdio.h>

#define ROBOTS_LIFE (WEFT_SECOND * 3600 * 24) /* as RFC 9309 asks */

typedef struct {
    query_id which;
    union {
        setting_visitor *setting;
        name_visitor *name;
        pause_visitor *pause;
        origin_visitor *origin;
        cause_visitor *cause;
        host_visitor *host;
        slow_host_visitor *slow_host;
        throttled_host_visitor *throttled_host;
        milestone_visitor *milestone;
        page_visitor *page;
        failure_visitor *failure;
    } visit;
    void *arg;
    weft_ctx *ctx;  /* cancels a query that can take long; or NULL */
    int64_t number; /* what the query returns besides */
} listing;

static void give_host(listing *out, const cell *row)
{
    totals rows = {.rows = row[2].number};
    for (int which = OUTCOME_PENDING; which <= OUTCOME_SKIPPED; which++)
        rows.by_outcome[which] = row[3 + which].number;
    out->number = row[1].number;
    out->visit.host(out->arg, row[0].text, &rows);
}

/* A text that seems saved in the future, by a clock that has been set back since, is of unknown age. */
static void give_robots(listing *out, const cell *row)
{
    if (row[0].number < 0 || row[0].number >= ROBOTS_LIFE / WEFT_MS)
        return;
    out->number = ROBOTS_LIFE - row[0].number * WEFT_MS;
    strbuf_add(out->arg, row[1].text, row[1].size);
}

static bool give_row(void *arg, const cell *row)
{
    listing *out = arg;
    switch (out->which) {
    case QUERY_ORIGINS:
        return out->visit.origin(out->arg, row[0].text, row[1].text);
    case QUERY_SETTINGS:
        out->visit.setting(out->arg, row[0].text, row[1].text, row[1].size);
        break;
    case QUERY_PAUSED_HOSTS:
        out->visit.pause(out->arg, row[0].text, row[1].number * WEFT_MS);
        break;
    case QUERY_CAUSES:
        out->visit.cause(out->arg, outcome_named(row[0].text), row[1].text, row[2].number);
        break;
    case QUERY_HOSTS:
        give_host(out, row);
        break;
    case QUERY_ROBOTS:
        give_robots(out, row);
        break;
    case QUERY_SLOW_HOSTS:
        out->visit.slow_host(out->arg, row[0].text, row[1].number, row[2].number, row[3].number);
        break;
    case QUERY_THROTTLED_HOSTS:
        out->visit.throttled_host(out->arg, row[0].text, row[1].number);
        break;
    case QUERY_TIMELINE:
        out->visit.milestone(out->arg, (milestone){row[0].number, row[1].number, row[2].number});
        break;
    case QUERY_PAGES:
        out->visit.page(out->arg, &(stored_page){row[0].number, row[1].text, (unsigned)row[2].number,
                                                 outcome_named(row[3].text), row[4].text, row[5].text});
        break;
    case QUERY_REFRESH_TOTALS:
        *(refresh_totals *)out->arg = (refresh_totals){row[0].number, row[1].number, row[2].number, row[3].number};
        break;
    case QUERY_REFRESH_FAILURES:
        out->visit.failure(out->arg, row[0].text, row[1].text);
        break;
    case QUERY_FORMAT:
    case QUERY_UNADMITTED:
        out->number = row[0].number;
        break;
    default:
        out->visit.name(out->arg, row[0].text);
    }
    return true;
}

static int64_t list(store *store, const char *argument, listing out)
{
    store->backend->select(out.ctx, store, out.which, argument, (row_sink){give_row, &out});
    return out.number;
}

static int64_t list_first(store *store, size_t count, listing out)
{
    char limit[24];
    snprintf(limit, sizeof limit, "%zu", count < INT64_MAX ? count : INT64_MAX);
    return list(store, limit, out);
}

void store_each_setting(store *store, setting_visitor *visit, void *arg)
{
    list(store, NULL, (listing){QUERY_SETTINGS, .visit.setting = visit, .arg = arg});
}

void store_each_list(store *store, name_visitor *visit, void *arg)
{
    list(store, NULL, (listing){QUERY_LISTS, .visit.name = visit, .arg = arg});
}

void store_each_site(store *store, name_visitor *visit, void *arg)
{
    list(store, NULL, (listing){QUERY_SITES, .visit.name = visit, .arg = arg});
}

void store_each_answered_host(store *store, size_t count, name_visitor *visit, void *arg)
{
    list_first(store, count, (listing){QUERY_ANSWERED_HOSTS, .visit.name = visit, .arg = arg});
}

void store_each_paused_host(store *store, pause_visitor *visit, void *arg)
{
    list(store, NULL, (listing){QUERY_PAUSED_HOSTS, .visit.pause = visit, .arg = arg});
}

bool store_each_origin(store *store, origin_visitor *visit, void *arg)
{
    listing out = {QUERY_ORIGINS, .visit.origin = visit, .arg = arg};
    return store->backend->select(store->stop_ctx, store, out.which, NULL, (row_sink){give_row, &out});
}

bool store_each_page(weft_ctx *ctx, store *store, page_visitor *visit, void *arg)
{
    listing out = {QUERY_PAGES, .visit.page = visit, .arg = arg};
    return store->backend->select(ctx, store, out.which, NULL, (row_sink){give_row, &out});
}

weft_duration store_load_robots(store *store, const char *origin, strbuf *into)
{
    return list(store, origin, (listing){QUERY_ROBOTS, .arg = into});
}

void store_each_cause(store *store, cause_visitor *visit, void *arg)
{
    list(store, NULL, (listing){QUERY_CAUSES, .visit.cause = visit, .arg = arg});
}

int64_t store_each_host(store *store, int count, host_visitor *visit, void *arg)
{
    return list_first(store, (size_t)count,
                      (listing){QUERY_HOSTS, .visit.host = visit, .arg = arg, .ctx = store->stop_ctx});
}

void store_each_slow_host(store *store, size_t count, slow_host_visitor *visit, void *arg)
{
    list_first(store, count, (listing){QUERY_SLOW_HOSTS, .visit.slow_host = visit, .arg = arg, .ctx = store->stop_ctx});
}

static int64_t format_of(store *store)
{
    return list(store, NULL, (listing){.which = QUERY_FORMAT});
}

void store_each_throttled_host(store *store, size_t count, throttled_host_visitor *visit, void *arg)
{
    if (format_of(store) > 1)
        list_first(store, count, (listing){QUERY_THROTTLED_HOSTS, .visit.throttled_host = visit, .arg = arg});
}

void store_each_milestone(store *store, milestone_visitor *visit, void *arg)
{
    if (format_of(store) > 1)
        list(store, NULL, (listing){QUERY_TIMELINE, .visit.milestone = visit, .arg = arg});
}

int64_t store_count_unadmitted(store *store)
{
    return list(store, NULL, (listing){.which = QUERY_UNADMITTED});
}

refresh_totals store_refresh_totals(store *store)
{
    refresh_totals found = {0};
    list(store, NULL, (listing){QUERY_REFRESH_TOTALS, .arg = &found});
    return found;
}

void store_each_refresh_failure(store *store, int count, failure_visitor *visit, void *arg)
{
    list_first(store, (size_t)count, (listing){QUERY_REFRESH_FAILURES, .visit.failure = visit, .arg = arg});
}

static bool give_record(void *arg, const cell *row)
{
    const record_sink *sink = arg;
    result stored = {.outcome = outcome_named(row[5].text),
                     .status = (int)row[6].number,
                     .attempts = (unsigned)row[7].number,
                     .bytes = row[8].number,
                     .elapsed_ms = row[9].number,
                     .final_url = row[10].text,
                     .content_type = row[11].text,
                     .cause = row[12].text,
                     .error = row[13].text,
                     .path = row[14].text,
                     .sha256 = row[15].text,
                     .body = row[16].text,
                     .body_size = row[16].size,
                     .details = row[17].text};
    return sink->take(sink->arg, &(record){.url = row[1].text,
                                           .line = row[2].number,
                                           .input = row[3].text,
                                           .referrer = row[4].text,
                                           .page = row[18].number,
                                           .result = &stored});
}

row_sink as_records(record_sink *sink)
{
    return (row_sink){give_record, sink};
}

bool store_each_record(weft_ctx *ctx, store *store, record_sink sink)
{
    return store->backend->select(ctx, store, QUERY_RECORDS, NULL, as_records(&sink));
}

bool store_each_broken_link(weft_ctx *ctx, store *store, record_sink sink)
{
    return store->backend->select(ctx, store, QUERY_BROKEN_LINKS, NULL, as_records(&sink));
}
