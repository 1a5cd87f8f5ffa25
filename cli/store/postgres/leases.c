/* The hosts that this worker holds. Their requests are read ahead, for all of them in one statement. */
#include "store/postgres/postgres.h"

#include "base/memory.h"

#include <search.h>
#include <stdlib.h>

enum { FIRST_APPETITE = 32 };

typedef struct claimed {
    int64_t id;
    char *url;
    trail progress; /* without a URL if it has not begun */
    STAILQ_ENTRY(claimed) link;
} claimed;

typedef struct holding {
    lease lease;
    STAILQ_HEAD(, claimed) ahead;
    size_t count, appetite; /* how many are read ahead, and how many should be */
    int64_t early, late;    /* the last positions read, of requests that were handed on and of the others */
    bool is_dry;            /* the database had no more */
    weft_duration gap;
    holding_list *list;
    TAILQ_ENTRY(holding) link;
} holding;

static int compare_hosts(const void *left, const void *right)
{
    int64_t a = ((const holding *)left)->lease.host;
    int64_t b = ((const holding *)right)->lease.host;
    return a < b ? -1 : a > b;
}

static holding *holding_of(postgres_store *job, const lease *held)
{
    return *(holding **)tfind(&(holding){.lease.host = held->host}, &job->by_host, compare_hosts);
}

static void drop_first(holding *host)
{
    claimed *first = STAILQ_FIRST(&host->ahead);
    STAILQ_REMOVE_HEAD(&host->ahead, link);
    host->count--;
    free((char *)first->progress.url);
    free(first->url);
    free(first);
}

static void forget(postgres_store *job, holding *host)
{
    while (host->count)
        drop_first(host);
    tdelete(host, &job->by_host, compare_hosts);
    TAILQ_REMOVE(host->list, host, link);
    free(host->lease.name);
    free(host);
    job->held--;
}

void pg_forget_leases(postgres_store *job)
{
    while (job->by_host)
        forget(job, *(holding **)job->by_host);
}

static void add_claimed(holding *host, const PGresult *rows, int row)
{
    int64_t position = pg_integer(rows, row, 1);
    *(position < 0 ? &host->early : &host->late) = position;
    claimed *made = allocate(sizeof *made);
    *made = (claimed){.id = pg_integer(rows, row, 2),
                      .url = copy_of(pg_text(rows, row, 3)),
                      .progress = {.url = copy_of(pg_text(rows, row, 4)),
                                   .attempts = (unsigned)pg_integer(rows, row, 5),
                                   .redirects = (unsigned)pg_integer(rows, row, 6),
                                   .spent = pg_integer(rows, row, 7) * WEFT_MS,
                                   .left_origin = pg_integer(rows, row, 8),
                                   .turned_to_get = pg_integer(rows, row, 9)}};
    STAILQ_INSERT_TAIL(&host->ahead, made, link);
    host->count++;
}

static void read_ahead(postgres_store *job)
{
    holding **asked = NULL;
    size_t count = 0;
    strbuf arrays[4] = {0};
    holding *host;
    TAILQ_FOREACH(host, &job->taken, link)
    {
        if (host->is_dry || host->count >= host->appetite)
            continue;
        asked = allocated(reallocarray(asked, count + 1, sizeof(holding *)));
        asked[count++] = host;
        int64_t values[] = {host->lease.host, host->early, host->late, (int64_t)(host->appetite - host->count)};
        for (size_t i = 0; i < COUNT_OF(arrays); i++)
            strbuf_printf(&arrays[i], "%c%lld", count == 1 ? '{' : ',', (long long)values[i]);
    }
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        strbuf_add_string(&arrays[i], "}");

    PGresult *rows = count ? pg_read(job, "SELECT * FROM weft.claim($1, $2, $3, $4)", "tttt", arrays[0].data,
                                     arrays[1].data, arrays[2].data, arrays[3].data)
                           : NULL;
    for (int row = 0; asked && row < PQntuples(rows); row++)
        add_claimed(asked[pg_integer(rows, row, 0) - 1], rows, row);
    for (size_t i = 0; i < count; i++)
        asked[i]->is_dry = asked[i]->count < asked[i]->appetite;
    PQclear(rows);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        strbuf_free(&arrays[i]);
    free((void *)asked);
}

static void add_gained(postgres_store *job, host_announcer *announce, void *arg)
{
    PGresult *rows = pg_read(job,
                             "SELECT host.* FROM weft.workers, unnest(receipt) AS gained, LATERAL ("
                             " SELECT id, name, answered FROM weft.hosts WHERE id = gained LIMIT 1) AS host"
                             " WHERE workers.id = $1",
                             "i", job->worker);
    for (int row = 0; row < PQntuples(rows); row++) {
        holding *host = allocate(sizeof *host);
        *host = (holding){.lease = {.host = pg_integer(rows, row, 0),
                                    .name = copy_of(pg_text(rows, row, 1)),
                                    .answered = pg_integer(rows, row, 2)},
                          .appetite = FIRST_APPETITE,
                          .early = INT64_MIN,
                          .list = &job->offered};
        STAILQ_INIT(&host->ahead);
        allocated(tsearch(host, &job->by_host, compare_hosts));
        TAILQ_INSERT_TAIL(host->list, host, link);
        job->held++;
        announce(arg, host->lease.host);
    }
    PQclear(rows);
}

static void find_additions(postgres_store *job, host_announcer *announce, void *arg)
{
    holding *host;
    TAILQ_FOREACH(host, &job->taken, link)
    host->is_dry = false;
    read_ahead(job);
    TAILQ_FOREACH(host, &job->taken, link)
    if (host->count)
        announce(arg, host->lease.host);
}

outlook postgres_look(postgres_store *job, size_t hosts_wanted, double rate_share, host_announcer *announce, void *arg)
{
    enum { FENCED, FINISHED, SURPLUS, SHARE, ADDITIONS, SET_ASIDE, GAINED, HELD };
    PGresult *seen = pg_write(job, "SELECT * FROM weft.look($1, $2, $3, $4, nullif($5::float8, -1))", "iiiif",
                              job->worker, job->token, ++job->serial, (int64_t)hosts_wanted, rate_share);
    job->saw_the_end = pg_integer(seen, 0, FINISHED) && pg_load_standing(job);
    outlook found = {.finished = job->saw_the_end,
                     .hosts_set_aside = (size_t)pg_integer(seen, 0, SET_ASIDE),
                     .surplus = (size_t)pg_integer(seen, 0, SURPLUS),
                     .rate_share = pg_real(seen, 0, SHARE)};
    if (pg_integer(seen, 0, GAINED))
        add_gained(job, announce, arg);
    /* An attempt that was given up for lost may have leased hosts after all. A new term frees them. */
    if (pg_integer(seen, 0, FENCED) || pg_integer(seen, 0, HELD) != job->held)
        weft_ctx_cancel(job->term, 0);
    if (pg_integer(seen, 0, ADDITIONS) != job->additions)
        find_additions(job, announce, arg);
    job->additions = pg_integer(seen, 0, ADDITIONS);
    PQclear(seen);
    return found;
}

bool postgres_lease(postgres_store *job, lease *taken)
{
    holding *host = TAILQ_FIRST(&job->offered);
    if (!host)
        return false;
    TAILQ_REMOVE(host->list, host, link);
    host->list = &job->taken;
    TAILQ_INSERT_TAIL(host->list, host, link);
    *taken = host->lease;
    host->lease.name = NULL;
    return true;
}

size_t postgres_claim(postgres_store *job, lease *held, size_t count, request_visitor *visit, void *arg)
{
    holding *host = holding_of(job, held);
    if (host->count < count && !host->is_dry) {
        host->appetite = 2 * count > host->appetite ? 2 * count : host->appetite;
        read_ahead(job);
    }
    size_t found = 0;
    for (; found < count && host->count; found++) {
        const claimed *next = STAILQ_FIRST(&host->ahead);
        held->claimed = next->id;
        visit(arg, next->id, next->url, next->progress.url ? &next->progress : NULL);
        drop_first(host);
    }
    return found;
}

void postgres_finish(postgres_store *job, lease *held, int64_t id, const result *ending, record_sink sink)
{
    job->sink = sink;
    pg_note_result(job, id, ending);
    if (ending->outcome == OUTCOME_OK && !held->answered) {
        held->answered = true;
        postgres_rest_host(job, held, 0, holding_of(job, held)->gap);
    }
}

void postgres_rest_host(postgres_store *job, const lease *held, weft_duration pause, weft_duration gap)
{
    holding_of(job, held)->gap = gap;
    pg_note_host(job, (host_note){.host = held->host, .pause = pause, .gap = gap, .answered = held->answered});
}

void postgres_release(postgres_store *job, lease *held, bool set_aside)
{
    holding *host = holding_of(job, held);
    pg_note_host(job, (host_note){.host = held->host, .gap = host->gap, .released = true, .set_aside = set_aside});
    forget(job, host);
    replace(&held->name, NULL);
}
