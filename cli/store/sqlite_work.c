/* Leases and results. The file has one writer, so a lease needs neither an owner nor an expiry. */
#include "store/sqlite.h"

#include "base/memory.h"

#include <string.h>

bool sqlite_lease(sqlite_store *job, lease *taken)
{
    sqlite3_stmt *ready =
        sql_query(job, "SELECT id, name, answered FROM hosts WHERE state > 0 AND state = 1 LIMIT 1", "");
    if (!sql_next(job, ready))
        return false;
    *taken = (lease){.host = sqlite3_column_int64(ready, 0),
                     .name = copy_of(sql_text(ready, 1)),
                     .answered = sqlite3_column_int(ready, 2)};
    sqlite3_reset(ready);
    sql_run(job, sql_query(job, "UPDATE hosts SET state = 2 WHERE id = ?", "i", taken->host));
    return true;
}

size_t sqlite_claim(sqlite_store *job, lease *held, size_t count, request_visitor *visit, void *arg)
{
    sqlite3_stmt *next = sql_query(job,
                                   "SELECT request, url FROM pending JOIN entries ON id = request"
                                   " WHERE pending.host = ? AND request > ? ORDER BY request LIMIT ?",
                                   "iii", held->host, held->claimed, (int64_t)count);
    size_t found = 0;
    for (; sql_next(job, next); found++) {
        held->claimed = sqlite3_column_int64(next, 0);
        visit(arg, held->claimed, sql_text(next, 1), NULL);
    }
    return found;
}

/* An empty `final_url` stands for the request's own. */
static void add_answer(sqlite_store *job, int64_t request, const char *url, const result *ending)
{
    const char *final_url = ending->final_url && strcmp(ending->final_url, url) == 0 ? "" : ending->final_url;
    sql_run(job,
            sql_query(job, "INSERT INTO answers VALUES (?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                      "itiiiittttttb", request, outcome_name(ending->outcome), (int64_t)ending->status,
                      (int64_t)ending->attempts, ending->bytes, ending->elapsed_ms, final_url, ending->content_type,
                      ending->cause, ending->error, ending->path, ending->sha256, ending->body, ending->body_size));
}

void sql_record(sqlite_store *job, int64_t request, const result *ending, record_sink sink)
{
    sqlite3_stmt *rows = sql_query(job,
                                   "SELECT url, given, line, input, referrer FROM entries WHERE id = ?1 UNION ALL"
                                   " SELECT url, given, line, input, referrer FROM entries WHERE repeats = ?1",
                                   "i", request);
    int64_t count = 0;
    for (; sql_next(job, rows); count++) {
        const char *url = sql_text(rows, 0);
        const char *given = sql_text(rows, 1);
        if (url)
            add_answer(job, request, url, ending);
        sink.take(sink.arg, &(record){given ? given : url, sqlite3_column_int64(rows, 2), sql_text(rows, 3), ending,
                                      sql_text(rows, 4)});
    }
    tally_add(job, OUTCOME_PENDING, NULL, -count);
    tally_add(job, ending->outcome, ending->cause, count);
}

void sqlite_finish(sqlite_store *job, lease *held, int64_t id, const result *ending, record_sink sink)
{
    sql_run(job, sql_query(job, "DELETE FROM pending WHERE host = ? AND request = ?", "ii", held->host, id));
    if (ending->outcome == OUTCOME_OK && !held->answered) {
        held->answered = true;
        sql_run(job, sql_query(job, "UPDATE hosts SET answered = 1 WHERE id = ?", "i", held->host));
    }
    sql_record(job, id, ending, sink);
    if (job->may_have_redirects)
        sql_pass_on(job, id, ending, sink);
}

void sqlite_release(sqlite_store *job, lease *held, bool set_aside)
{
    sql_run(job, sql_query(job,
                           "UPDATE hosts SET state = iif(EXISTS (SELECT 1 FROM pending WHERE host = ?1), ?2, 0)"
                           " WHERE id = ?1",
                           "ii", held->host, (int64_t)(set_aside ? HOST_SET_ASIDE : HOST_READY)));
    if (job->ready_id == held->host)
        replace(&job->ready_name, NULL);
    replace(&held->name, NULL);
}

#define FAILED "outcome IN ('broken', 'unverified')"

void sqlite_retry(sqlite_store *job)
{
    sql_run(job, sql_query(
                     job, "INSERT INTO pending SELECT host, id FROM answers JOIN entries ON id = request WHERE " FAILED,
                     ""));
    sql_run(job, sql_query(job, "DELETE FROM answers WHERE " FAILED, ""));
    sql_run(job, sql_query(job, "UPDATE hosts SET state = 1 WHERE id IN (SELECT host FROM pending)", ""));
    for (size_t i = 0; i < job->tally_count; i++) {
        tally failed = job->tallies[i];
        if (failed.outcome == OUTCOME_BROKEN || failed.outcome == OUTCOME_UNVERIFIED) {
            tally_add(job, failed.outcome, failed.cause, -failed.rows);
            tally_add(job, OUTCOME_PENDING, NULL, failed.rows);
        }
    }
}
