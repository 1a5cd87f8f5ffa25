/* The pages that --next finds. Each row has entries of its own for them, which name it in `first_page`. */
#include "store/sqlite/sqlite.h"

void sql_add_next_page(sqlite_store *self, const page_change *next)
{
    const input_row *page = &next->page;
    /* A page that is fetched again may name another successor than before. */
    if (SQL_RUN(self,
                "SELECT 1 FROM entries WHERE page = ?"
                " AND first_page = (SELECT coalesce(first_page, id) FROM entries WHERE id = ?)",
                "ii", page->page, next->after))
        return;
    int64_t host = sql_host(self, page->host, HOST_IDLE);
    int64_t request = SQL_INSERT(self,
                                 "INSERT OR IGNORE INTO entries (url, host, given, data, page, first_page, list, line,"
                                 " input) SELECT ?, ?, ?, ?, ?, coalesce(first_page, id), list, line, input"
                                 " FROM entries WHERE id = ?",
                                 "tittii", page->url, host, page->given, page->data, page->page, next->after);
    if (!request)
        return;
    SQL_RUN(self,
            "INSERT INTO entries (repeats, given, page, first_page, list, line, input)"
            " SELECT ?, ?, ?, coalesce(first_page, id), list, line, input FROM entries WHERE repeats = ? ORDER BY id",
            "itii", request, page->given, page->page, next->after);
    sql_tally(self, OUTCOME_PENDING, NULL, 1 + sqlite3_changes(self->db));
    sql_enqueue(self, &(claim_id){.request = request, .host = host}, 1);
    /* A cursor may soon expire, so the page gets a negative position, and those are claimed first. */
    SQL_RUN(self, "UPDATE pending SET position = position - (1 << 62), request = ? WHERE host = ? AND position = ?",
            "iii", request, host, self->positions);
}

void sql_copy_pages(sqlite_store *self, int64_t entry, record_sink sink)
{
    SQL_RUN(self,
            "INSERT INTO entries (repeats, given, page, first_page, list, line, input)"
            " SELECT later.id, later.given, later.page, own.id, own.list, own.line, own.input"
            " FROM entries AS own CROSS JOIN entries AS later ON later.first_page = own.repeats"
            " WHERE own.id = ? ORDER BY later.page",
            "i", entry);
    for (sqlite3_stmt *copies = sql_query(self, "SELECT id FROM entries WHERE first_page = ?", "i", entry);
         sql_next(self, copies);)
        sql_emit(self, sqlite3_column_int64(copies, 0), sink);
}
