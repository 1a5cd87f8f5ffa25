/* Counting rows, and reading them back. */
#include "store/sqlite.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <weft/context.h>

static tally *tally_of(sqlite_store *job, outcome which, const char *cause)
{
    for (size_t i = 0; i < job->tally_count; i++)
        if (job->tallies[i].outcome == which && strcmp(job->tallies[i].cause, cause) == 0)
            return &job->tallies[i];
    job->tallies = allocated(reallocarray(job->tallies, job->tally_count + 1, sizeof *job->tallies));
    job->tallies[job->tally_count] = (tally){.outcome = which, .cause = copy_of(cause)};
    return &job->tallies[job->tally_count++];
}

void tally_load(sqlite_store *job)
{
    sqlite3_stmt *saved = sql_query(job, "SELECT outcome, cause, count FROM tally", "");
    while (sql_next(job, saved))
        tally_of(job, outcome_named(sql_text(saved, 0)), sql_text(saved, 1))->rows = sqlite3_column_int64(saved, 2);
}

void tally_add(sqlite_store *job, outcome which, const char *cause, int64_t rows)
{
    tally *counted = tally_of(job, which, cause ? cause : "");
    counted->rows += rows;
    counted->unsaved += rows;
}

void tally_save(sqlite_store *job)
{
    for (size_t i = 0; i < job->tally_count; i++) {
        tally *counted = &job->tallies[i];
        if (counted->unsaved)
            sql_run(job, sql_query(job, "REPLACE INTO tally VALUES (?, ?, ?)", "tti", outcome_name(counted->outcome),
                                   counted->cause, counted->rows));
        counted->unsaved = 0;
    }
}

void tally_free(sqlite_store *job)
{
    for (size_t i = 0; i < job->tally_count; i++)
        free(job->tallies[i].cause);
    free(job->tallies);
}

totals sqlite_totals(const sqlite_store *job)
{
    totals sum = {0};
    for (size_t i = 0; i < job->tally_count; i++) {
        sum.rows += job->tallies[i].rows;
        sum.by_outcome[job->tallies[i].outcome] += job->tallies[i].rows;
    }
    return sum;
}

void sqlite_each_cause(sqlite_store *job, void (*visit)(void *arg, outcome which, const char *cause, int64_t rows),
                       void *arg)
{
    sqlite3_stmt *causes = sql_query(
        job, "SELECT outcome, cause, count FROM tally WHERE cause <> '' AND count > 0 ORDER BY 3 DESC, 2", "");
    while (sql_next(job, causes))
        visit(arg, outcome_named(sql_text(causes, 0)), sql_text(causes, 1), sqlite3_column_int64(causes, 2));
}

int64_t sqlite_each_host(sqlite_store *job, int count, void (*visit)(void *arg, const char *name, const totals *rows),
                         void *arg)
{
    /* After the name and the total, the columns follow the order of the outcomes. */
    sqlite3_stmt *hosts =
        sql_query(job,
                  "SELECT host, count(*), sum(outcome = 'pending'), sum(outcome = 'ok'), sum(outcome = 'broken'),"
                  " sum(outcome = 'unverified'), sum(outcome = 'skipped') FROM results WHERE host IS NOT NULL"
                  " GROUP BY host ORDER BY sum(outcome <> 'ok') DESC, 2 DESC, 1 LIMIT ?",
                  "i", (int64_t)count);
    while (sql_next(job, hosts)) {
        totals rows = {.rows = sqlite3_column_int64(hosts, 1)};
        for (int which = OUTCOME_PENDING; which <= OUTCOME_SKIPPED; which++)
            rows.by_outcome[which] = sqlite3_column_int64(hosts, 2 + which);
        visit(arg, sql_text(hosts, 0), &rows);
    }
    return sql_run(job, sql_query(job, "SELECT count(*) FROM hosts", ""));
}

/* The strings belong to the statement. */
static result result_in(sqlite3_stmt *answer)
{
    result stored = {.outcome = outcome_named(sql_text(answer, 0)),
                     .status = sqlite3_column_int(answer, 1),
                     .attempts = (unsigned)sqlite3_column_int(answer, 2),
                     .bytes = sqlite3_column_int64(answer, 3),
                     .elapsed_ms = sqlite3_column_int64(answer, 4),
                     .final_url = sql_text(answer, 5),
                     .content_type = sql_text(answer, 6),
                     .cause = sql_text(answer, 7),
                     .error = sql_text(answer, 8),
                     .path = sql_text(answer, 9),
                     .sha256 = sql_text(answer, 10),
                     .body = sql_text(answer, 11)};
    stored.body_size = (size_t)sqlite3_column_bytes(answer, 11);
    return stored;
}

bool sql_emit(sqlite_store *job, record row, int64_t request, const char *problem, record_sink sink)
{
    result known = {.outcome = OUTCOME_PENDING};
    sqlite3_stmt *answer = sql_query(
        job,
        "SELECT outcome, status, attempts, bytes, elapsed_ms, iif(final_url = '', url, final_url), content_type,"
        " cause, error, path, sha256, body FROM answers JOIN entries ON id = request WHERE request = ?",
        "i", request);
    if (problem)
        known = (result){.outcome = OUTCOME_INVALID, .cause = INVALID_CAUSE, .error = (char *)problem};
    else if (sql_next(job, answer))
        known = result_in(answer);
    row.result = &known;
    bool wanted = !job->error && sink.take(sink.arg, &row);
    sqlite3_reset(answer);
    return wanted;
}

static int is_cancelled(void *ctx)
{
    return weft_ctx_err(ctx) != 0;
}

bool sql_emit_all(weft_ctx *ctx, sqlite_store *job, sqlite3_stmt *rows, record_sink sink)
{
    if (!rows)
        return false;
    /* The sort happens in the first step, and takes seconds for millions of rows. */
    sqlite3_progress_handler(job->db, 10000, is_cancelled, ctx);
    bool more = sql_next(job, rows);
    sqlite3_progress_handler(job->db, 0, NULL, NULL);
    for (; more && !weft_ctx_err(ctx); more = sql_next(job, rows)) {
        record row = {.url = sql_text(rows, 0),
                      .line = sqlite3_column_int64(rows, 1),
                      .input = sql_text(rows, 2),
                      .referrer = sql_text(rows, 5)};
        if (!sql_emit(job, row, sqlite3_column_int64(rows, 3), sql_text(rows, 4), sink))
            break;
    }
    sqlite3_reset(rows);
    return !more && !job->error && !weft_ctx_err(ctx);
}

bool sqlite_each_record(weft_ctx *ctx, sqlite_store *job, record_sink sink)
{
    sqlite3_stmt *rows =
        sql_query(job,
                  "SELECT coalesce(given, url), line, input, coalesce(repeats, id), problem, referrer FROM entries"
                  " ORDER BY list, line, id",
                  "");
    return sql_emit_all(ctx, job, rows, sink);
}
