#include "schedule/exchange.h"

#include "base/memory.h"

#include <stdlib.h>

enum { AVERAGE_SPAN = 16 }; /* the moving average of backlogs covers about this many hosts */

/* How many extra requests to claim at first for a host that has far more than the usual backlog. The work queue favours
 * the hosts with most requests, and this one takes longest. */
static size_t head_start_of(exchange *exchange, int64_t backlog)
{
    bool is_long = (double)backlog > 2 * exchange->usual_backlog;
    exchange->usual_backlog += ((double)backlog - exchange->usual_backlog) / AVERAGE_SPAN;
    return !is_long ? 0 : backlog / 8 < MAX_HEAD_START ? (size_t)backlog / 8 : MAX_HEAD_START;
}

static void add_lease(void *arg, const lease *taken)
{
    exchange *exchange = arg;
    lease copy = *taken;
    copy.name = copy_of(taken->name);
    APPEND(exchange->leases) = copy;
    APPEND(exchange->claims) =
        (claim){.host = taken->host, .count = exchange->first_claim + head_start_of(exchange, taken->backlog)};
}

static void add_refilled(void *arg, int64_t host)
{
    exchange *exchange = arg;
    APPEND(exchange->refilled) = host;
}

static void add_request(void *arg, size_t index, claim_id id, const char *url, const char *data,
                        const request_progress *progress)
{
    exchange *exchange = arg;
    request *request = request_new(id, url, progress);
    request->data = data ? allocated(json_loads(data, 0, NULL)) : NULL;
    STAILQ_INSERT_TAIL(&exchange->claimed[index], request, link);
}

void exchange_run(exchange *exchange, store *store)
{
    if (exchange->wants_leases)
        exchange->lease_status = store_lease(
            store, &(lease_query){exchange->more_hosts, exchange->rate_share, add_lease, add_refilled, exchange});
    exchange->claimed = allocate((exchange->claims.count + 1) * sizeof *exchange->claimed);
    for (size_t i = 0; i < exchange->claims.count; i++)
        STAILQ_INIT(&exchange->claimed[i]);
    if (exchange->claims.count)
        store_claim(store, exchange->claims.items, exchange->claims.count, add_request, exchange);
    FOR_EACH (query, exchange->robots)
        query->life = store_load_robots(store, query->origin, &query->text);
}

void exchange_free(exchange *exchange)
{
    for (size_t i = 0; i < exchange->leases.count; i++)
        free((char *)exchange->leases.items[i].name);
    for (size_t i = 0; i < exchange->robots.count; i++) {
        free(exchange->robots.items[i].origin);
        strbuf_free(&exchange->robots.items[i].text);
    }
    batch_free(exchange->changes);
    free(exchange->claims.items);
    free(exchange->robots.items);
    free(exchange->leases.items);
    free(exchange->refilled.items);
    free(exchange->claimed);
    free(exchange);
}
