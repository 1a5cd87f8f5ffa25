/* Counting rows, and reading them back. */
#include "store/postgres/postgres.h"

bool pg_load_standing(postgres_store *job)
{
    PGresult *rows = pg_read(job,
                             "SELECT pass_is_open OR EXISTS (SELECT FROM weft.workers"
                             "  WHERE job = $1 AND pass IS NOT NULL AND expires > now()), outcome, rows,"
                             " (SELECT weft.is_finished($1::integer))"
                             " FROM weft.jobs LEFT JOIN (SELECT outcome, sum(count)::bigint AS rows FROM weft.tally"
                             "  WHERE job = $1 GROUP BY outcome) AS counted ON true WHERE id = $1",
                             "i", job->id);
    if (!rows)
        return false;
    job->pass_is_open = pg_integer(rows, 0, 0);
    job->rows = (totals){0};
    for (int i = 0; i < PQntuples(rows); i++) {
        job->rows.by_outcome[outcome_named(pg_text(rows, i, 1))] += pg_integer(rows, i, 2);
        job->rows.rows += pg_integer(rows, i, 2);
    }
    bool finished = pg_integer(rows, 0, 3);
    PQclear(rows);
    return finished;
}

totals postgres_totals(const postgres_store *job)
{
    return job->rows;
}

bool postgres_pass_is_open(const postgres_store *job)
{
    return job->pass_is_open;
}

void postgres_each_cause(postgres_store *job, cause_visitor *visit, void *arg)
{
    PGresult *rows = pg_read(job,
                             "SELECT outcome, cause, sum(count)::bigint FROM weft.tally WHERE job = $1 AND cause <> ''"
                             " GROUP BY 1, 2 HAVING sum(count) > 0 ORDER BY 3 DESC, cause COLLATE \"C\"",
                             "i", job->id);
    for (int i = 0; i < PQntuples(rows); i++)
        visit(arg, outcome_named(pg_text(rows, i, 0)), pg_text(rows, i, 1), pg_integer(rows, i, 2));
    PQclear(rows);
}

int64_t postgres_each_host(postgres_store *job, int count, host_visitor *visit, void *arg)
{
    /* The first columns follow the order of the outcomes. */
    enum { ROWS = OUTCOME_SKIPPED + 1, HOSTS, NAME };
    static const char sql[] =
        "SELECT * FROM ("
        " SELECT count(*) FILTER (WHERE outcome = 'pending'), count(*) FILTER (WHERE outcome = 'ok'),"
        "  count(*) FILTER (WHERE outcome = 'broken'), count(*) FILTER (WHERE outcome = 'unverified'),"
        "  count(*) FILTER (WHERE outcome = 'skipped'),"
        "  count(*), count(*) OVER (), (SELECT name FROM weft.hosts WHERE id = host)"
        " FROM (SELECT outcome, (SELECT host FROM weft.requests q WHERE q.id = r.request)"
        "  FROM weft.records r WHERE job = $1 AND request <> 0) AS each_row GROUP BY host"
        ") AS h (pending, ok, broken, unverified, skipped, rows, hosts, name)"
        " ORDER BY rows - ok DESC, rows DESC, name COLLATE \"C\" LIMIT $2";
    PGresult *hosts = pg_read(job, sql, "ii", job->id, (int64_t)count);
    for (int i = 0; i < PQntuples(hosts); i++) {
        totals rows = {.rows = pg_integer(hosts, i, ROWS)};
        for (int which = OUTCOME_PENDING; which <= OUTCOME_SKIPPED; which++)
            rows.by_outcome[which] = pg_integer(hosts, i, which);
        visit(arg, pg_text(hosts, i, NAME), &rows);
    }
    int64_t all = pg_integer(hosts, 0, HOSTS);
    PQclear(hosts);
    return all;
}

/* A table is written in two readings, which must see the same rows. */
bool postgres_each_record(weft_ctx *ctx, postgres_store *job, record_sink sink)
{
    static const char sql[] = SELECT_RECORDS " r.referrer FROM weft.records r WHERE job = $1 ORDER BY list, line, id";
    job->in_snapshot = true;
    return pg_emit(ctx, job, sql, job->id, sink);
}

bool postgres_each_broken_link(weft_ctx *ctx, postgres_store *job, record_sink sink)
{
    static const char sql[] = SELECT_RECORDS
        " way.url FROM weft.records r JOIN ("
        "  SELECT request AS target, 0 AS source, '' AS url FROM weft.pages WHERE job = $1 AND is_start"
        "  UNION ALL SELECT (SELECT request FROM weft.pages WHERE id = l.target), p.request, p.url"
        "  FROM weft.pages p, LATERAL (SELECT target FROM weft.links WHERE source = p.id AND steps > 0 OFFSET 0) l"
        "  WHERE p.job = $1"
        ") AS way ON way.target = r.request"
        " WHERE outcome IN ('broken', 'unverified', 'invalid') ORDER BY r.line, way.source";
    job->in_snapshot = true;
    return pg_emit(ctx, job, sql, job->id, sink);
}

int64_t postgres_count_unadmitted(postgres_store *job)
{
    return pg_value(pg_read(job, "SELECT count(*) FROM weft.pages WHERE job = $1 AND request IS NULL", "i", job->id));
}

bool postgres_load_robots(postgres_store *job, const char *origin, strbuf *into)
{
    PGresult *saved = pg_read(job,
                              "SELECT text FROM weft.robots WHERE (job, origin) = ($1, $2)"
                              " AND saved >= now() - $3 * interval '1 s'",
                              "iti", job->id, origin, (int64_t)ROBOTS_LIFE_SECONDS);
    const char *text = pg_text(saved, 0, 0);
    if (text)
        strbuf_add(into, text, (size_t)PQgetlength(saved, 0, 0));
    PQclear(saved);
    return text != NULL;
}
