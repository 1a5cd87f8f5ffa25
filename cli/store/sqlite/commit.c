/* Making the changes of a batch, and counting rows by their results. */
#include "store/sqlite/sqlite.h"

#include <string.h>

static tally *tally_of(sqlite_store *self, outcome which, const char *cause)
{
    for (size_t i = 0; i < self->tallies.count; i++)
        if (self->tallies.items[i].outcome == which && strcmp(self->tallies.items[i].cause, cause) == 0)
            return &self->tallies.items[i];
    APPEND(self->tallies) = (tally){.outcome = which, .cause = copy_of(cause)};
    return &self->tallies.items[self->tallies.count - 1];
}

void sql_tally(sqlite_store *self, outcome which, const char *cause, int64_t rows)
{
    tally_of(self, which, cause ? cause : "")->rows += rows;
}

static void save_tallies(sqlite_store *self)
{
    bool has_changed = false;
    int64_t finished = 0, failed = 0;
    FOR_EACH (each, self->tallies) {
        finished += each->outcome != OUTCOME_PENDING ? each->rows : 0;
        failed += outcome_is_failure(each->outcome) ? each->rows : 0;
        has_changed |= each->rows != each->saved;
        if (each->rows != each->saved)
            SQL_RUN(self, "REPLACE INTO tally VALUES (?, ?, ?)", "tti", outcome_name(each->outcome), each->cause,
                    each->rows);
    }
    if (has_changed)
        SQL_RUN(self, "REPLACE INTO timeline VALUES (?, ?, ?)", "iii", sql_now(), finished, failed);
}

/* The totals have only what is committed. */
static void update_totals(sqlite_store *self)
{
    FOR_EACH (each, self->tallies) {
        self->base.rows.rows += each->rows - each->saved;
        self->base.rows.by_outcome[each->outcome] += each->rows - each->saved;
        each->saved = each->rows;
    }
}

void sql_load_tallies(sqlite_store *self)
{
    sqlite3_stmt *saved = sql_query(self, "SELECT outcome, cause, count FROM tally", "");
    while (sql_next(self, saved))
        sql_tally(self, outcome_named(sql_text(saved, 0)), sql_text(saved, 1), sqlite3_column_int64(saved, 2));
    update_totals(self);
}

int64_t sql_remove_answer(sqlite_store *self, int64_t request)
{
    sqlite3_stmt *old = sql_query(self,
                                  "SELECT outcome, cause, 1 + (SELECT count(*) FROM entries WHERE repeats = ?1)"
                                  " FROM answers WHERE request = ?1",
                                  "i", request);
    if (!sql_next(self, old))
        return 0;
    int64_t rows = sqlite3_column_int64(old, 2);
    sql_tally(self, outcome_named(sql_text(old, 0)), sql_text(old, 1), -rows);
    sql_tally(self, OUTCOME_PENDING, NULL, rows);
    sqlite3_reset(old);
    SQL_RUN(self, "DELETE FROM answers WHERE request = ?", "i", request);
    return rows;
}

static void reopen(sqlite_store *self, int64_t request)
{
    if (sql_is_refreshing(self, request) || !sql_remove_answer(self, request))
        return;
    int64_t host = SQL_RUN(self, "SELECT host FROM entries WHERE id = ?", "i", request);
    sql_enqueue(self, &(claim_id){.request = request, .host = host}, 1);
}

static void apply(sqlite_store *self, const batch *changes)
{
    if (changes->replaces_settings)
        SQL_RUN(self, "DELETE FROM settings", "");
    FOR_EACH (setting, changes->settings)
        SQL_RUN(self, "INSERT INTO settings VALUES (?, ?)", "tb", setting->name, setting->bytes.data,
                setting->bytes.length);
    if (changes->begins_refresh)
        sql_begin_refresh(self);
    FOR_EACH (which, changes->refreshed)
        sql_refresh(self, which->request);
    FOR_EACH (which, changes->reopened)
        reopen(self, which->request);
    FOR_EACH (origin, changes->sites)
        SQL_RUN(self, "INSERT OR IGNORE INTO sites VALUES (?)", "t", *origin);
    sql_add_links(self, changes->starts.items, changes->starts.count);
    sql_add_links(self, changes->links.items, changes->links.count);
    sql_add_results(self, changes->results.items, changes->results.count);
    FOR_EACH (next, changes->next_pages)
        sql_add_next_page(self, next);
    FOR_EACH (redirect, changes->redirects)
        sql_add_redirect(self, redirect);
    FOR_EACH (id, changes->postponed)
        SQL_RUN(self, "UPDATE pending SET position = ?, request = ? WHERE host = ? AND position = ?", "iiii",
                ++self->positions, id->request, id->host, id->position);
    FOR_EACH (file, changes->robots)
        SQL_RUN(self, "REPLACE INTO robots VALUES (?, ?, ?)", "tib", file->name, sql_now() / 1000, file->bytes.data,
                file->bytes.length);
    sql_add_anchors(self, changes);
    if (changes->admits)
        self->base.more_to_admit = !sql_spread_depths(self) || sql_admit(self, changes->limits);
    sql_add_rows(self, changes);
    FOR_EACH (note, changes->notes)
        sql_note_host(self, note);
}

void sqlite_commit(store *store, const batch *changes, record_sink sink)
{
    if (batch_is_empty(changes))
        return;
    sqlite_store *self = sql_enter(store);
    int64_t positions = self->positions;
    self->sink = sink;
    apply(self, changes);
    if (self->positions != positions)
        SQL_RUN(self, "UPDATE job SET positions = ?", "i", self->positions);
    save_tallies(self);
    sql_commit(self);
    if (!store->error) {
        update_totals(self);
        store->pass_is_open = (store->pass_is_open || changes->begins_pass) && !changes->ends_pass;
    }
    sql_exit(self);
}
