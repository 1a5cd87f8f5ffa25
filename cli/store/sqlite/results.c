/* Storing results, and giving out the records of their rows. */
#include "store/sqlite/sqlite.h"

#include <string.h>

#define SELECT_ROWS \
    "SELECT arguments.rowid, url, given, line, input, referrer, page FROM arguments CROSS JOIN entries ON "

/* Also finds out which of the requests ended at their own URL. */
static void emit_rows(sqlite_store *self, const result_change *results, size_t count, bool *has_stayed)
{
    for (size_t i = 0; i < count; i++)
        sql_add_arguments(self, "i", results[i].id.request);
    const char *sql =
        self->may_have_repeats ? SELECT_ROWS "id = a UNION ALL " SELECT_ROWS "repeats = a" : SELECT_ROWS "id = a";
    for (sqlite3_stmt *rows = sql_query(self, sql, ""); sql_next(self, rows);) {
        int index = sqlite3_column_int(rows, 0);
        const result *result = &results[index].result;
        const char *url = sql_text(rows, 1);
        const char *given = sql_text(rows, 2);
        if (url)
            has_stayed[index] = result->final_url && strcmp(result->final_url, url) == 0;
        self->sink.take(self->sink.arg, &(record){given ? given : url, sqlite3_column_int64(rows, 3), sql_text(rows, 4),
                                                  result, sql_text(rows, 5), sqlite3_column_int64(rows, 6)});
        sql_tally(self, OUTCOME_PENDING, NULL, -1);
        sql_tally(self, result->outcome, result->cause, 1);
    }
    self->arguments.count = 0;
}

/* An empty `final_url` stands for the request's own. */
static void record_some(sqlite_store *self, const result_change *results, size_t count)
{
    bool has_stayed[MAX_ARGUMENT_ROWS] = {0};
    emit_rows(self, results, count, has_stayed);
    for (size_t i = 0; i < count; i++) {
        const result *result = &results[i].result;
        sql_add_arguments(self, "itiiiittttttbttt", results[i].id.request, outcome_name(result->outcome),
                          (int64_t)result->status, (int64_t)result->attempts, result->bytes, result->elapsed_ms,
                          has_stayed[i] ? "" : result->final_url, result->content_type, result->cause, result->error,
                          result->path, result->sha256, result->body, result->body_size, result->details, result->etag,
                          result->last_modified);
    }
    sql_run_arguments(
        self,
        "INSERT OR FAIL INTO answers SELECT a, b, nullif(c, 0), d, e, f, g, h, i, j, k, l, m, n, o, p FROM arguments");
}

void sql_record(sqlite_store *self, const result_change *results, size_t count)
{
    for (size_t done = 0; done < count; done += MAX_ARGUMENT_ROWS)
        record_some(self, results + done, sql_next_part(count - done));
}

static int compare_places(const void *left, const void *right)
{
    const claim_id *a = left;
    const claim_id *b = right;
    return a->host != b->host ? (a->host > b->host) - (a->host < b->host)
                              : (a->position > b->position) - (a->position < b->position);
}

/* Requests that were claimed one after the other leave the queue together. */
static void dequeue_all(sqlite_store *self, const result_change *results, size_t count)
{
    claim_id *ids = allocated(reallocarray(NULL, count, sizeof *ids));
    for (size_t i = 0; i < count; i++)
        ids[i] = results[i].id;
    qsort(ids, count, sizeof *ids, compare_places);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && ids[end].host == ids[first].host && ids[end].previous == ids[end - 1].position)
            end++;
        sql_dequeue(self, &ids[first], end - first);
    }
    free(ids);
}

void sql_add_results(sqlite_store *self, const result_change *results, size_t count)
{
    if (count)
        dequeue_all(self, results, count);
    if (!self->may_refresh)
        sql_record(self, results, count);
    for (size_t i = 0; i < count && self->may_refresh; i++)
        if (sql_end_refresh(self, &results[i]))
            sql_record(self, &results[i], 1);
    for (size_t i = 0; i < count && self->may_have_redirects; i++)
        sql_pass_on(self, results[i].id.request, &results[i].result);
}
