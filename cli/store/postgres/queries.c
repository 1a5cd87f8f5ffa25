/* Reading a job. What STORE_READ allows uses only what format 1 has. */
#include "store/postgres/postgres.h"

#define SELECT_STATUS(more)                                                                 \
    "SELECT pass_is_open OR EXISTS (SELECT FROM weft.workers"                               \
    "  WHERE job = $1 AND pass IS NOT NULL AND expires > now()), outcome, rows, " more      \
    " FROM weft.jobs LEFT JOIN (SELECT outcome, sum(count)::bigint AS rows FROM weft.tally" \
    "  WHERE job = $1 GROUP BY outcome) AS counted ON true WHERE id = $1"

bool pg_load_status(postgres_store *self)
{
    enum { PASS_IS_OPEN, OUTCOME, ROWS, MORE_TO_ADMIT, FINISHED };
    const char *sql = self->worker ? SELECT_STATUS("more_to_admit, (SELECT weft.is_finished($1::integer))")
                                   : SELECT_STATUS("false, false");
    PGresult *rows = pg_read(self, sql, "i", self->id);
    if (!rows)
        return false;
    self->base.pass_is_open = pg_integer(rows, 0, PASS_IS_OPEN);
    self->base.more_to_admit = pg_integer(rows, 0, MORE_TO_ADMIT);
    self->base.rows = (totals){0};
    for (int i = 0; i < PQntuples(rows); i++) {
        self->base.rows.by_outcome[outcome_named(pg_text(rows, i, OUTCOME))] += pg_integer(rows, i, ROWS);
        self->base.rows.rows += pg_integer(rows, i, ROWS);
    }
    bool finished = pg_integer(rows, 0, FINISHED);
    PQclear(rows);
    return finished;
}

/* A natural join to these gives a table of format 1 the columns that it lacks, and leaves a later one as it is. */
#define OR_NO_PAGES " NATURAL LEFT JOIN (SELECT NULL::bigint AS page, NULL::bigint AS first_page) AS no_pages"
#define RECORDS " weft.records r" OR_NO_PAGES " NATURAL LEFT JOIN (SELECT NULL::text AS details) AS no_details"

#define IS_OLD "(SELECT has_old_spellings FROM weft.jobs WHERE id = $1)"

/* $1 is the job. */
static const char *const queries[QUERY_COUNT] = {
    [QUERY_SETTINGS] = "SELECT name, value FROM weft.settings WHERE job = $1 ORDER BY position",
    [QUERY_LISTS] = "SELECT name FROM weft.lists WHERE job = $1 AND name IS NOT NULL ORDER BY id",
    [QUERY_SITES] = "SELECT origin FROM weft.sites WHERE job = $1 ORDER BY origin COLLATE \"C\"",
    [QUERY_ANSWERED_HOSTS] = "SELECT name FROM weft.hosts WHERE job = $1 AND answered LIMIT $2",
    [QUERY_PAUSED_HOSTS] = "SELECT name, ceil(1000 * extract(epoch FROM not_before - now()))::bigint FROM weft.hosts"
                           " WHERE job = $1 AND not_before > now() ORDER BY not_before, id",
    [QUERY_ORIGINS] =
        "SELECT min(own), (SELECT name FROM weft.hosts WHERE id = host) FROM weft.entries e" OR_NO_PAGES ","
        " LATERAL (SELECT url AS own, host FROM weft.requests WHERE id = e.request LIMIT 1) AS q"
        " WHERE job = $1 AND first_page IS NULL GROUP BY host, left(own, 5) ORDER BY host, left(own, 5)",
    [QUERY_ROBOTS] = "SELECT (1000 * extract(epoch FROM now() - saved))::bigint, text FROM weft.robots"
                     " WHERE (job, origin) = ($1, $2)",
    [QUERY_CAUSES] = "SELECT outcome, cause, sum(count)::bigint FROM weft.tally WHERE job = $1 AND cause <> ''"
                     " GROUP BY 1, 2 HAVING sum(count) > 0 ORDER BY 3 DESC, cause COLLATE \"C\"",
    [QUERY_HOSTS] = "SELECT * FROM ("
                    " SELECT (SELECT name FROM weft.hosts WHERE id = host), count(*) OVER (), count(*),"
                    "  count(*) FILTER (WHERE outcome = 'pending'), count(*) FILTER (WHERE outcome = 'ok'),"
                    "  count(*) FILTER (WHERE outcome = 'broken'), count(*) FILTER (WHERE outcome = 'unverified'),"
                    "  count(*) FILTER (WHERE outcome = 'skipped')"
                    " FROM (SELECT outcome, (SELECT host FROM weft.requests q WHERE q.id = r.request)"
                    "  FROM weft.records r WHERE job = $1 AND request <> 0) AS each_row GROUP BY host"
                    ") AS h (name, hosts, rows, pending, ok, broken, unverified, skipped)"
                    " ORDER BY rows - ok DESC, rows DESC, name COLLATE \"C\" LIMIT $2",
    [QUERY_SLOW_HOSTS] = "SELECT * FROM (SELECT (SELECT name FROM weft.hosts WHERE id = host), count(*),"
                         "  sum(elapsed_ms)::bigint / count(*), max(elapsed_ms)"
                         " FROM (SELECT elapsed_ms, (SELECT host FROM weft.requests q WHERE q.id = r.request)"
                         "  FROM weft.records r WHERE job = $1 AND attempts > 0) AS each_row GROUP BY host"
                         ") AS h (name, rows, mean, longest) ORDER BY mean DESC, name COLLATE \"C\" LIMIT $2",
    [QUERY_THROTTLED_HOSTS] = "SELECT name, refusals FROM weft.hosts WHERE job = $1 AND refusals > 0"
                              " ORDER BY refusals DESC, name COLLATE \"C\" LIMIT $2",
    [QUERY_TIMELINE] = "SELECT (1000 * extract(epoch FROM time))::bigint, finished, failed FROM weft.timeline"
                       " WHERE job = $1 ORDER BY time",
    [QUERY_FORMAT] = "SELECT version FROM weft.format, weft.jobs WHERE id = $1",
    [QUERY_UNADMITTED] = "SELECT count(*) FROM weft.pages WHERE job = $1 AND request IS NULL",
    [QUERY_PAGES] = "SELECT request, url, roles, outcome, content_type,"
                    " (SELECT text FROM weft.anchors WHERE request = p.request)"
                    " FROM (SELECT request, url, roles FROM weft.pages WHERE job = $1 AND request IS NOT NULL) p"
                    " LEFT JOIN weft.answers USING (request) ORDER BY request",
    [QUERY_OLD_ROWS] = "SELECT e.url, q.url, (SELECT name FROM weft.hosts WHERE id = q.host), problem"
                       " FROM weft.entries e LEFT JOIN LATERAL (SELECT url, host FROM weft.requests"
                       "  WHERE id = e.request LIMIT 1) AS q ON true WHERE job = $1 AND list > 0 AND " IS_OLD,
    [QUERY_OLD_PAGES] = "SELECT url, host FROM weft.pages WHERE job = $1 AND verdict <> 'invalid' AND " IS_OLD,
    [QUERY_FINISHED] = "SELECT request, a.xmin::text::bigint, rows, (SELECT url FROM weft.requests WHERE id = request),"
                       " outcome, status, attempts, final_url, cause, path, CASE WHEN body IS NOT NULL THEN '' END,"
                       " content_type"
                       " FROM (SELECT request, count(*) AS rows FROM weft.entries WHERE job = $1 GROUP BY 1) AS e"
                       " JOIN weft.answers a USING (request)"
                       " WHERE $2::integer & 1 > 0 AND outcome IN ('broken', 'unverified')"
                       "  OR $2 & 16 > 0 AND outcome = 'skipped' OR outcome = 'ok'"
                       "  AND ($2 & 2 > 0 AND path IS NULL OR $2 & 4 > 0 AND body IS NULL"
                       "   OR $2 & 8 > 0 AND path IS NOT NULL OR $2 & 32 > 0) ORDER BY request",
    [QUERY_REFRESH_TOTALS] =
        "SELECT count(*) FILTER (WHERE verdict IS NULL), count(*) FILTER (WHERE verdict = 'changed'),"
        " count(*) FILTER (WHERE verdict = 'unchanged'), count(*) FILTER (WHERE verdict = 'failed')"
        " FROM weft.refreshes f, LATERAL (SELECT FROM weft.entries WHERE request = f.request OFFSET 0) e"
        " WHERE f.job = $1",
    [QUERY_REFRESH_FAILURES] = "SELECT (SELECT url FROM weft.entries WHERE request = f.request LIMIT 1), error"
                               " FROM weft.refreshes f WHERE job = $1 AND verdict = 'failed' ORDER BY request LIMIT $2",
    [QUERY_RECORDS] = SELECT_RECORDS("r.referrer") " FROM" RECORDS
                                                   " WHERE job = $1 ORDER BY list, line, coalesce(first_page, id), id",
    [QUERY_BROKEN_LINKS] = SELECT_RECORDS(
        "way.url") " FROM" RECORDS " JOIN ("
                   "  SELECT request AS target, 0 AS source, '' AS url FROM weft.pages WHERE job = $1 AND is_start"
                   "  UNION ALL SELECT (SELECT request FROM weft.pages WHERE id = l.target), p.request, p.url"
                   "  FROM weft.pages p, LATERAL (SELECT target FROM weft.links WHERE source = p.id AND steps > 0 "
                   "OFFSET 0) l"
                   "  WHERE p.job = $1"
                   ") AS way ON way.target = r.request"
                   " WHERE outcome IN ('broken', 'unverified', 'invalid') ORDER BY r.line, way.source",
};

bool postgres_select(weft_ctx *ctx, store *store, query_id which, const char *argument, row_sink sink)
{
    postgres_store *self = (postgres_store *)store;
    /* A table is written in two readings, which must see the same rows. */
    self->in_snapshot |= which == QUERY_RECORDS || which == QUERY_BROKEN_LINKS;
    return pg_each_row(ctx, self, queries[which], self->id, argument, sink);
}
