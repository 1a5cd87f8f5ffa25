/* Leasing hosts, and claiming their requests. */
#include "store/postgres/postgres.h"

static void report_news(postgres_store *self, const lease_query *query, bool has_gained, bool has_additions)
{
    enum { IS_GAINED, HOST, NAME, BACKLOG, PAUSE, ANSWERED };
    PGresult *hosts = pg_read(self, "SELECT * FROM weft.news($1, $2, nullif($3::bigint, -1))", "iii", self->worker,
                              (int64_t)has_gained, has_additions ? self->additions : -1);
    for (int i = 0; i < PQntuples(hosts); i++) {
        if (!pg_integer(hosts, i, IS_GAINED)) {
            query->refilled(query->arg, pg_integer(hosts, i, HOST));
            continue;
        }
        self->held++;
        query->leased(query->arg, &(lease){.host = pg_integer(hosts, i, HOST),
                                           .name = pg_text(hosts, i, NAME),
                                           .backlog = pg_integer(hosts, i, BACKLOG),
                                           .pause = pg_integer(hosts, i, PAUSE) * WEFT_US,
                                           .answered = pg_integer(hosts, i, ANSWERED)});
    }
    PQclear(hosts);
}

/* The stored function is called weft.look() since format 1. */
lease_status postgres_lease(store *store, const lease_query *query)
{
    enum { FENCED, FINISHED, SURPLUS, SHARE, ADDITIONS, SET_ASIDE, GAINED, HELD };
    postgres_store *self = (postgres_store *)store;
    int64_t wanted = self->held + (int64_t)(query->more_hosts < INT32_MAX / 2 ? query->more_hosts : INT32_MAX / 2);
    PGresult *seen = pg_write(self, "SELECT * FROM weft.look($1, $2, $3, $4, nullif($5::float8, -1))", "iiiif",
                              self->worker, self->token, ++self->serial, wanted, query->rate_share);
    self->saw_the_end = pg_integer(seen, 0, FINISHED) && pg_load_status(self);
    lease_status found = {.finished = self->saw_the_end,
                          .hosts_set_aside = (size_t)pg_integer(seen, 0, SET_ASIDE),
                          .surplus = (size_t)pg_integer(seen, 0, SURPLUS),
                          .rate_share = query->rate_share < 0 ? 1 : pg_real(seen, 0, SHARE)};
    bool has_additions = self->held && pg_integer(seen, 0, ADDITIONS) != self->additions;
    if (pg_integer(seen, 0, GAINED) || has_additions)
        report_news(self, query, pg_integer(seen, 0, GAINED), has_additions);
    self->additions = pg_integer(seen, 0, ADDITIONS);
    /* An attempt that was given up for lost may have leased hosts after all. A new term frees them. */
    if (pg_integer(seen, 0, FENCED) || pg_integer(seen, 0, HELD) != self->held)
        weft_ctx_cancel(self->term, 0);
    PQclear(seen);
    return found;
}

static void give_claimed(const PGresult *rows, int row, claim *claims, request_visitor *visit, void *arg)
{
    enum {
        PLACE,
        POSITION,
        REQUEST,
        FIRST_URL,
        URL,
        ATTEMPTS,
        REDIRECTS,
        SPENT,
        LEFT_ORIGIN,
        TURNED_TO_GET,
        FROM_PUBLIC,
        ROLES,
        DATA,
        CHAIN,
        HAS_RESTARTED
    };
    size_t index = (size_t)pg_integer(rows, row, PLACE) - 1;
    claim_id id = {.request = pg_integer(rows, row, REQUEST),
                   .host = claims[index].host,
                   .position = pg_integer(rows, row, POSITION),
                   .roles = (unsigned)pg_integer(rows, row, ROLES)};
    request_progress progress = {.url = pg_text(rows, row, URL),
                                 .attempts = (unsigned)pg_integer(rows, row, ATTEMPTS),
                                 .redirects = (unsigned)pg_integer(rows, row, REDIRECTS),
                                 .spent = pg_integer(rows, row, SPENT) * WEFT_MS,
                                 .left_origin = pg_integer(rows, row, LEFT_ORIGIN),
                                 .turned_to_get = pg_integer(rows, row, TURNED_TO_GET),
                                 .from_public = pg_integer(rows, row, FROM_PUBLIC),
                                 .has_restarted = pg_integer(rows, row, HAS_RESTARTED),
                                 .chain = pg_text(rows, row, CHAIN)};
    *(id.position < 0 ? &claims[index].cursor.handed_on : &claims[index].cursor.waiting) = id.position;
    visit(arg, index, id, pg_text(rows, row, FIRST_URL), pg_text(rows, row, DATA), progress.url ? &progress : NULL);
}

void postgres_claim(store *store, claim *claims, size_t count, request_visitor *visit, void *arg)
{
    strbuf arrays[4] = {0};
    for (size_t i = 0; i < count; i++) {
        claim_cursor at = claims[i].cursor;
        int64_t values[] = {claims[i].host, at.handed_on ? at.handed_on : INT64_MIN, at.waiting,
                            (int64_t)claims[i].count};
        for (size_t k = 0; k < COUNT_OF(arrays); k++)
            strbuf_printf(&arrays[k], "%c%lld%s", i ? ',' : '{', (long long)values[k], i + 1 < count ? "" : "}");
    }
    PGresult *rows = pg_read((postgres_store *)store, "SELECT * FROM weft.claim($1, $2, $3, $4)", "tttt",
                             arrays[0].data, arrays[1].data, arrays[2].data, arrays[3].data);
    for (int row = 0; row < PQntuples(rows); row++)
        give_claimed(rows, row, claims, visit, arg);
    PQclear(rows);
    for (size_t k = 0; k < COUNT_OF(arrays); k++)
        strbuf_free(&arrays[k]);
}
