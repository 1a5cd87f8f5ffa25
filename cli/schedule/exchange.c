#include "schedule/exchange.h"

#include "base/memory.h"

#include <stdlib.h>

enum { MEMORY = 16 }; /* the moving average of backlogs covers about this many hosts */

/* How many extra requests to claim at first for a host that has far more than the usual backlog. The work queue favours
 * the hosts with most requests, and this one takes longest. */
static size_t lead_of(exchange *asked, int64_t backlog)
{
    bool is_long = (double)backlog > 2 * asked->usual_backlog;
    asked->usual_backlog += ((double)backlog - asked->usual_backlog) / MEMORY;
    return !is_long ? 0 : backlog / 8 < MAX_LEAD ? (size_t)backlog / 8 : MAX_LEAD;
}

static void add_lease(void *arg, const lease *taken)
{
    exchange *asked = arg;
    lease copy = *taken;
    copy.name = copy_of(taken->name);
    APPEND(asked->leases) = copy;
    APPEND(asked->claims) = (claim){.host = taken->host, .count = asked->first_claim + lead_of(asked, taken->backlog)};
}

static void add_refilled(void *arg, int64_t host)
{
    exchange *asked = arg;
    APPEND(asked->refilled) = host;
}

static void add_request(void *arg, size_t index, claim_id id, const char *url, const char *data,
                        const request_progress *progress)
{
    exchange *asked = arg;
    request *made = request_new(id, url, progress);
    made->data = data ? allocated(json_loads(data, 0, NULL)) : NULL;
    STAILQ_INSERT_TAIL(&asked->claimed[index], made, link);
}

void exchange_answer(exchange *asked, store *store)
{
    if (asked->looks)
        asked->outlook =
            store_look(store, &(look_query){asked->more_hosts, asked->rate_share, add_lease, add_refilled, asked});
    asked->claimed = allocate((asked->claims.count + 1) * sizeof *asked->claimed);
    for (size_t i = 0; i < asked->claims.count; i++)
        STAILQ_INIT(&asked->claimed[i]);
    if (asked->claims.count)
        store_claim(store, asked->claims.items, asked->claims.count, add_request, asked);
    FOR_EACH (query, asked->robots)
        query->life = store_load_robots(store, query->origin, &query->text);
}

void exchange_free(exchange *old)
{
    for (size_t i = 0; i < old->leases.count; i++)
        free((char *)old->leases.items[i].name);
    for (size_t i = 0; i < old->robots.count; i++) {
        free(old->robots.items[i].origin);
        strbuf_free(&old->robots.items[i].text);
    }
    batch_free(old->changes);
    free(old->claims.items);
    free(old->robots.items);
    free(old->leases.items);
    free(old->refilled.items);
    free(old->claimed);
    free(old);
}
