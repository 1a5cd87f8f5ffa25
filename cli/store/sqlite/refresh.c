/* Refreshing. A request of a refresh keeps its answer while it is pending, and is tallied once as pending in place of
 * ok. Its verdict in `refreshes` is NULL until then. */
#include "store/sqlite/sqlite.h"

void sql_begin_refresh(sqlite_store *self)
{
    SQL_RUN(self, "DELETE FROM refreshes WHERE NOT EXISTS (SELECT 1 FROM refreshes WHERE verdict IS NULL)", "");
}

void sql_refresh(sqlite_store *self, int64_t request)
{
    if (!SQL_RUN(self, "INSERT OR IGNORE INTO refreshes (request) VALUES (?) RETURNING 1", "i", request))
        return;
    self->may_refresh = true;
    sql_tally(self, OUTCOME_OK, NULL, -1);
    sql_tally(self, OUTCOME_PENDING, NULL, 1);
    int64_t host = SQL_RUN(self, "SELECT host FROM entries WHERE id = ?", "i", request);
    sql_enqueue(self, &(claim_id){.request = request, .host = host}, 1);
}

bool sql_is_refreshing(sqlite_store *self, int64_t request)
{
    return self->may_refresh &&
           SQL_RUN(self, "SELECT 1 FROM refreshes WHERE request = ? AND verdict IS NULL", "i", request);
}

static void emit_again(sqlite_store *self, int64_t request)
{
    sqlite3_stmt *rows = sql_query(self, "SELECT ?1 UNION ALL SELECT id FROM entries WHERE repeats = ?1", "i", request);
    while (sql_next(self, rows))
        sql_emit(self, sqlite3_column_int64(rows, 0), self->sink);
}

bool sql_end_refresh(sqlite_store *self, const result_change *change)
{
    int64_t request = change->id.request;
    const result *result = &change->result;
    if (!sql_is_refreshing(self, request))
        return true;
    sql_tally(self, OUTCOME_PENDING, NULL, -1);
    sql_tally(self, OUTCOME_OK, NULL, 1);
    bool has_failed = result->outcome != OUTCOME_OK;
    if (has_failed || result->status == 304) {
        SQL_RUN(self, "UPDATE refreshes SET verdict = ?, error = ? WHERE request = ?", "tti",
                has_failed ? "failed" : "unchanged", result->error, request);
        emit_again(self, request);
        return false;
    }
    SQL_RUN(self,
            "UPDATE refreshes SET verdict = (SELECT iif(status <> ? OR bytes <> ? OR"
            " coalesce(sha256 <> ?, body <> ?, etag <> ?, last_modified <> ?), 'changed', 'unchanged')"
            " FROM answers WHERE answers.request = refreshes.request) WHERE request = ?",
            "iitbtti", (int64_t)result->status, result->bytes, result->sha256, result->body, result->body_size,
            result->etag, result->last_modified, request);
    sql_remove_answer(self, request);
    return true;
}
