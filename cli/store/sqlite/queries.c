/* Reading a job. What STORE_READ allows uses only what format 1 has. */
#include "store/sqlite/sqlite.h"

/* A natural join to these gives a table of format 1 the columns that it lacks, and leaves a later one as it is. */
#define OR_NO_PAGES " NATURAL LEFT JOIN (SELECT NULL AS page, NULL AS first_page)"
#define OR_NO_DETAILS " NATURAL LEFT JOIN (SELECT NULL AS details)"

#define SELECT_RECORDS(referrer, rows)                                                                                \
    "SELECT e.id, coalesce(e.given, e.url), e.line, e.input, " referrer ","                                           \
    " iif(problem IS NULL, coalesce(outcome, 'pending'), 'invalid'), status, attempts, bytes, elapsed_ms,"            \
    " iif(final_url = '', coalesce(e.url, (SELECT url FROM entries WHERE id = e.repeats)), final_url), content_type," \
    " iif(problem IS NULL, cause, " CAUSE_OF_PROBLEM                                                                  \
    "), coalesce(problem, error), path, sha256, body, details, e.page"                                                \
    " FROM " rows " AS e LEFT JOIN answers ON answers.request = coalesce(e.repeats, e.id)" OR_NO_DETAILS

/* Records are sorted before they are joined, to keep bodies out of the sort. A LIMIT makes SQLite keep that order. */
static const char *const queries[QUERY_COUNT] = {
    [QUERY_SETTINGS] = "SELECT name, value FROM settings ORDER BY rowid",
    [QUERY_LISTS] = "SELECT name FROM lists WHERE name IS NOT NULL ORDER BY id",
    [QUERY_SITES] = "SELECT origin FROM sites ORDER BY origin",
    [QUERY_ANSWERED_HOSTS] = "SELECT name FROM hosts WHERE answered LIMIT ?",
    [QUERY_PAUSED_HOSTS] =
        "SELECT name, min(rest_ends - :now, rest) FROM hosts WHERE rest_ends > 0 AND rest_ends > :now",
    [QUERY_ORIGINS] = "SELECT url, (SELECT name FROM hosts WHERE id = host) FROM (SELECT min(url) AS url, host"
                      " FROM entries NOT INDEXED" OR_NO_PAGES
                      " WHERE url IS NOT NULL AND first_page IS NULL GROUP BY host, substr(url, 1, 5))",
    [QUERY_ROBOTS] = "WITH own AS (SELECT * FROM robots WHERE origin = ?) SELECT :now - 1000 * saved, text FROM own",
    [QUERY_CAUSES] = "SELECT outcome, cause, count FROM tally WHERE cause <> '' AND count > 0 ORDER BY 3 DESC, 2",
    [QUERY_HOSTS] = "SELECT host, count(*) OVER (), count(*), sum(outcome = 'pending'), sum(outcome = 'ok'),"
                    " sum(outcome = 'broken'), sum(outcome = 'unverified'), sum(outcome = 'skipped')"
                    " FROM results WHERE host IS NOT NULL"
                    " GROUP BY host ORDER BY sum(outcome <> 'ok') DESC, 3 DESC, 1 LIMIT ?",
    [QUERY_SLOW_HOSTS] = "SELECT host, count(*), sum(elapsed_ms) / count(*), max(elapsed_ms) FROM results"
                         " WHERE attempts GROUP BY host ORDER BY 3 DESC, 1 LIMIT ?",
    [QUERY_THROTTLED_HOSTS] = "SELECT name, refusals FROM hosts WHERE refusals ORDER BY 2 DESC, 1 LIMIT ?",
    [QUERY_TIMELINE] = "SELECT time, finished, failed FROM timeline ORDER BY time",
    [QUERY_FORMAT] = "PRAGMA user_version",
    [QUERY_UNADMITTED] = "SELECT count(*) FROM pages WHERE request IS NULL",
    [QUERY_PAGES] =
        "SELECT request, url, roles, outcome, content_type, text FROM pages LEFT JOIN answers USING (request)"
        " LEFT JOIN anchors USING (request) WHERE pages.request IS NOT NULL ORDER BY pages.request",
    [QUERY_OLD_ROWS] = "SELECT coalesce(e.given, e.url), r.url, name, e.problem FROM job CROSS JOIN entries AS e"
                       " LEFT JOIN entries AS r ON r.id = coalesce(e.repeats, e.id)"
                       " LEFT JOIN hosts ON hosts.id = r.host WHERE has_old_spellings AND e.list > 0",
    [QUERY_OLD_PAGES] = "SELECT url, host FROM job CROSS JOIN pages WHERE has_old_spellings AND verdict <> 'invalid'",
    [QUERY_FINISHED] = "SELECT request, 0, 1 + (SELECT count(*) FROM entries WHERE repeats = request), url, outcome,"
                       " status, attempts, iif(final_url = '', url, final_url), cause, path,"
                       " iif(typeof(body) = 'null', NULL, ''), content_type"
                       " FROM answers CROSS JOIN entries ON id = request"
                       " WHERE ?1 & 1 AND outcome IN ('broken', 'unverified') OR ?1 & 16 AND outcome = 'skipped'"
                       " OR outcome = 'ok' AND (?1 & 2 AND path IS NULL OR ?1 & 4 AND typeof(body) = 'null'"
                       "  OR ?1 & 8 AND path IS NOT NULL OR ?1 & 32)",
    [QUERY_REFRESH_TOTALS] =
        "SELECT sum(n * (verdict IS NULL)), sum(n * (verdict = 'changed')),"
        " sum(n * (verdict = 'unchanged')), sum(n * (verdict = 'failed')) FROM (SELECT verdict,"
        " sum(1 + (SELECT count(*) FROM entries WHERE repeats = request)) AS n FROM refreshes GROUP BY 1)",
    [QUERY_REFRESH_FAILURES] = "SELECT coalesce(given, url), error FROM refreshes CROSS JOIN entries ON id = request"
                               " WHERE verdict = 'failed' ORDER BY request LIMIT ?",
    [QUERY_RECORDS] = SELECT_RECORDS(
        "e.referrer", "(SELECT id, url, given, line, input, referrer, repeats, problem, page"
                      " FROM entries" OR_NO_PAGES " ORDER BY list, line, coalesce(first_page, id), id LIMIT -1)"),
    [QUERY_BROKEN_LINKS] = SELECT_RECORDS(
        "e.source_url",
        "(SELECT entries.id, entries.url, given, line, input, repeats, problem, NULL AS page,"
        " coalesce(page.url, '') AS source_url"
        " FROM links JOIN pages AS dead ON dead.id = target JOIN answers ON answers.request = dead.request"
        " JOIN entries ON entries.id = dead.request LEFT JOIN pages AS page ON page.id = source"
        " WHERE (steps OR source = 0) AND outcome IN ('broken', 'unverified', 'invalid')"
        " ORDER BY dead.request, page.request LIMIT -1)"),
};

void sql_emit(sqlite_store *self, int64_t entry, record_sink sink)
{
    sqlite3_stmt *row = sql_query(self, SELECT_RECORDS("e.referrer", "entries") " WHERE e.id = ?", "i", entry);
    sql_each_row(NULL, self, row, as_records(&sink));
}

static int is_cancelled(void *ctx)
{
    return weft_ctx_err(ctx) != 0;
}

bool sqlite_select(weft_ctx *ctx, store *store, query_id which, const char *argument, row_sink sink)
{
    enum { STEPS_BETWEEN_CHECKS = 10000 }; /* a sort takes seconds for millions of rows, before it yields the first */
    if (store->error)
        return false;
    sqlite_store *self = sql_enter(store);
    sqlite3_stmt *rows = sql_query(self, queries[which], argument ? "t" : "", argument);
    int now = sqlite3_bind_parameter_index(rows, ":now");
    if (now)
        sqlite3_bind_int64(rows, now, sql_now());
    self->is_selecting = true;
    sqlite3_progress_handler(self->db, STEPS_BETWEEN_CHECKS, is_cancelled, ctx);
    bool whole = sql_each_row(ctx, self, rows, sink);
    sqlite3_progress_handler(self->db, 0, NULL, NULL);
    self->is_selecting = false;
    sql_exit(self);
    return whole;
}
