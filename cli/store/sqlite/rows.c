/* Adding the rows of lists. The first entry with some URL is also the request for it, which later ones repeat. An
 * invalid row repeats request 0. */
#include "store/sqlite/sqlite.h"

#include "base/hash.h"

#include <string.h>

#define SAME_CONTENT                                                                                             \
    "(id = ?1 OR repeats = ?1 AND digest = ?2 AND occurrence = ?5) AND coalesce(given, url) = ?3 AND input = ?4" \
    " AND occurrence = ?5"

/* Which occurrence of its content a row is in this pass. The first occurrence keeps the count. */
static int64_t count_occurrence(sqlite_store *self, const input_row *row, int64_t request, int64_t digest)
{
    sqlite3_stmt *first = sql_query(self, "SELECT id, iif(pass = ?6, met, 0) FROM entries WHERE " SAME_CONTENT,
                                    "iittii", request, digest, row->given, row->columns, (int64_t)1, self->pass);
    if (!sql_next(self, first))
        return 1;
    int64_t id = sqlite3_column_int64(first, 0);
    int64_t met = sqlite3_column_int64(first, 1) + 1;
    sqlite3_reset(first);
    SQL_RUN(self, "UPDATE entries SET pass = ?, met = ? WHERE id = ?", "iii", self->pass, met, id);
    return met;
}

/* Whether the job has the row. If it has moved within its list, its line follows. */
static bool recognise(sqlite_store *self, const input_row *row, int64_t request, int64_t digest, int64_t occurrence)
{
    sqlite3_stmt *known = sql_query(self, "SELECT id, list, line FROM entries WHERE " SAME_CONTENT, "iitti", request,
                                    digest, row->given, row->columns, occurrence);
    if (!sql_next(self, known))
        return false;
    int64_t id = sqlite3_column_int64(known, 0);
    bool moved = sqlite3_column_int64(known, 1) == self->list && sqlite3_column_int64(known, 2) != row->line;
    sqlite3_reset(known);
    if (moved)
        SQL_RUN(self, "UPDATE entries SET line = ?1 WHERE id = ?2 OR first_page = ?2", "ii", row->line, id);
    return true;
}

static bool count_and_pass_on(void *arg, const record *row)
{
    sqlite_store *self = arg;
    sql_tally(self, row->result->outcome, row->result->cause, 1);
    return row->result->outcome == OUTCOME_PENDING || self->sink.take(self->sink.arg, row);
}

static void add_repeat(sqlite_store *self, const input_row *row)
{
    int64_t request = SQL_RUN(self, "SELECT id FROM entries WHERE url = ?", "t", row->url);
    int64_t digest = (int64_t)(hash_text(hash_text(HASH_START, row->given), row->columns) >> 17);
    int64_t occurrence = count_occurrence(self, row, request, digest);
    if (recognise(self, row, request, digest, occurrence))
        return;
    int64_t id = SQL_INSERT(self,
                            "INSERT INTO entries (given, list, line, input, repeats, problem, digest, occurrence, pass,"
                            " page) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0))",
                            "tiititiiii", row->given, self->list, row->line, row->columns, request, row->problem,
                            digest, occurrence, self->pass, row->page);
    self->may_have_repeats |= request != 0;
    sql_emit(self, id, (record_sink){count_and_pass_on, self});
    if (request && row->page)
        sql_copy_pages(self, id, (record_sink){count_and_pass_on, self});
}

/* Makes requests of the rows whose URLs are new, and gives those their ids in `requests`. */
static void add_requests(sqlite_store *self, const row_change *rows, size_t count, claim_id *requests)
{
    int64_t first = SQL_RUN(self, "SELECT max(id) FROM entries", "") + 1;
    for (size_t i = 0; i < count; i++) {
        const input_row *row = &rows[i].row;
        if (!row->url)
            continue;
        requests[i].host = sql_host(self, row->host, HOST_READY);
        sql_add_arguments(self, "itititti", first + (int64_t)i, row->url, requests[i].host,
                          strcmp(row->given, row->url) ? row->given : NULL, row->line, row->columns, row->data,
                          row->page);
    }
    SQL_RUN(self,
            "INSERT OR IGNORE INTO entries (id, url, host, given, line, input, data, page, list, pass)"
            " SELECT a, b, c, d, e, f, g, nullif(h, 0), ?, ? FROM arguments",
            "ii", self->list, self->pass);
    self->arguments.count = 0;
    for (sqlite3_stmt *ids = sql_query(self, "SELECT id FROM entries WHERE id >= ?", "i", first); sql_next(self, ids);)
        requests[sqlite3_column_int64(ids, 0) - first].request = sqlite3_column_int64(ids, 0);
}

/* Takes up to MAX_ARGUMENT_ROWS of one list. */
static void add_some(sqlite_store *self, const row_change *rows, size_t count)
{
    claim_id requests[MAX_ARGUMENT_ROWS] = {0};
    add_requests(self, rows, count, requests);
    size_t made = 0;
    for (size_t i = 0; i < count; i++) {
        if (requests[i].request)
            requests[made++] = requests[i];
        else
            add_repeat(self, &rows[i].row);
    }
    sql_enqueue(self, requests, made);
    sql_tally(self, OUTCOME_PENDING, NULL, (int64_t)made);
}

static void add_some_with_names(sqlite_store *self, const row_change *rows, size_t count)
{
    row_change *checked = allocate(count * sizeof *checked);
    for (size_t i = 0; i < count; i++) {
        const input_row *row = &rows[i].row;
        checked[i] = rows[i];
        if (row->name && !sql_claim_name(self, row))
            checked[i].row = (input_row){row->line, row->given, .problem = NAME_IS_TAKEN, .columns = row->columns};
    }
    add_some(self, checked, count);
    free(checked);
}

static void begin_list(sqlite_store *self, const char *name)
{
    self->list = SQL_RUN(self, "UPDATE lists SET pass = ? WHERE name = ? RETURNING id", "it", self->pass, name);
    if (!self->list)
        self->list = SQL_INSERT(self, "INSERT INTO lists (name) VALUES (?)", "t", name);
}

static void remove_stale_rows(sqlite_store *self)
{
    sqlite3_stmt *stale =
        sql_query(self,
                  "DELETE FROM entries AS e WHERE repeats = 0 AND list IN (SELECT id FROM lists WHERE pass = ?1)"
                  " AND NOT EXISTS (SELECT 1 FROM entries WHERE repeats = 0 AND digest = e.digest AND occurrence = 1"
                  "  AND given = e.given AND input = e.input AND pass = ?1 AND met >= e.occurrence)"
                  " RETURNING " CAUSE_OF_PROBLEM,
                  "i", self->pass);
    while (sql_next(self, stale))
        sql_tally(self, OUTCOME_INVALID, sql_text(stale, 0), -1);
}

void sql_add_rows(sqlite_store *self, const batch *changes)
{
    if (changes->begins_pass) {
        self->pass++;
        self->is_reading = true;
        SQL_RUN(self, "UPDATE job SET pass = ?, pass_is_open = 1", "i", self->pass);
    }
    const row_change *rows = changes->rows.items;
    for (size_t list = 0, next = 0; list <= changes->lists.count; list++) {
        if (list)
            begin_list(self, changes->lists.items[list - 1]);
        while (next < changes->rows.count && rows[next].list == list) {
            size_t first = next;
            while (next < changes->rows.count && rows[next].list == list && next - first < MAX_ARGUMENT_ROWS)
                next++;
            (changes->has_names ? add_some_with_names : add_some)(self, rows + first, next - first);
        }
    }
    if (changes->ends_pass && self->is_reading)
        remove_stale_rows(self);
    if (changes->ends_pass)
        SQL_RUN(self, "UPDATE job SET pass_is_open = 0", "");
    if (changes->ends_pass || changes->abandons_pass)
        self->is_reading = false;
}
