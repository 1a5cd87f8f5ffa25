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
    FOR_EACH (each, self->tallies)
        if (each->rows != each->saved)
            SQL_RUN(self, "REPLACE INTO tally VALUES (?, ?, ?)", "tti", outcome_name(each->outcome), each->cause,
                    each->rows);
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

/* An empty `final_url` stands for the request's own. */
static void add_answer(sqlite_store *self, int64_t request, const char *url, const result *ending)
{
    const char *final_url = ending->final_url && strcmp(ending->final_url, url) == 0 ? "" : ending->final_url;
    SQL_RUN(self, "INSERT INTO answers VALUES (?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", "itiiiittttttb",
            request, outcome_name(ending->outcome), (int64_t)ending->status, (int64_t)ending->attempts, ending->bytes,
            ending->elapsed_ms, final_url, ending->content_type, ending->cause, ending->error, ending->path,
            ending->sha256, ending->body, ending->body_size);
}

#define SELECT_ROWS "SELECT url, given, line, input, referrer FROM entries WHERE "

void sql_record(sqlite_store *self, int64_t request, const result *ending)
{
    const char *sql =
        self->may_have_repeats ? SELECT_ROWS "id = ?1 UNION ALL " SELECT_ROWS "repeats = ?1" : SELECT_ROWS "id = ?1";
    sqlite3_stmt *rows = sql_query(self, sql, "i", request);
    int64_t count = 0;
    for (; sql_next(self, rows); count++) {
        const char *url = sql_text(rows, 0);
        const char *given = sql_text(rows, 1);
        if (url)
            add_answer(self, request, url, ending);
        self->sink.take(self->sink.arg, &(record){given ? given : url, sqlite3_column_int64(rows, 2), sql_text(rows, 3),
                                                  ending, sql_text(rows, 4)});
    }
    sql_tally(self, OUTCOME_PENDING, NULL, -count);
    sql_tally(self, ending->outcome, ending->cause, count);
}

static void reopen(sqlite_store *self, int64_t request)
{
    sqlite3_stmt *old = sql_query(self,
                                  "SELECT outcome, cause, 1 + (SELECT count(*) FROM entries WHERE repeats = ?1), host"
                                  " FROM answers JOIN entries ON entries.id = request"
                                  " WHERE request = ?1",
                                  "i", request);
    if (!sql_next(self, old))
        return;
    sql_tally(self, outcome_named(sql_text(old, 0)), sql_text(old, 1), -sqlite3_column_int64(old, 2));
    sql_tally(self, OUTCOME_PENDING, NULL, sqlite3_column_int64(old, 2));
    int64_t host = sqlite3_column_int64(old, 3);
    sqlite3_reset(old);
    SQL_RUN(self, "DELETE FROM answers WHERE request = ?", "i", request);
    sql_enqueue(self, host, request);
}

static void apply(sqlite_store *self, const batch *changes)
{
    if (changes->replaces_settings)
        SQL_RUN(self, "DELETE FROM settings", "");
    FOR_EACH (setting, changes->settings)
        SQL_RUN(self, "INSERT INTO settings VALUES (?, ?)", "tb", setting->name, setting->bytes.data,
                setting->bytes.length);
    FOR_EACH (which, changes->reopened)
        reopen(self, which->request);
    FOR_EACH (origin, changes->sites)
        SQL_RUN(self, "INSERT OR IGNORE INTO sites VALUES (?)", "t", *origin);
    sql_add_links(self, changes->starts.items, changes->starts.count);
    sql_add_links(self, changes->links.items, changes->links.count);
    FOR_EACH (ended, changes->results) {
        sql_dequeue(self, ended->id);
        sql_record(self, ended->id.request, &ended->ending);
        if (self->may_have_redirects)
            sql_pass_on(self, ended->id.request, &ended->ending);
    }
    FOR_EACH (redirect, changes->redirects)
        sql_add_redirect(self, redirect);
    FOR_EACH (id, changes->postponed)
        SQL_RUN(self, "UPDATE pending SET position = ?, request = ? WHERE host = ? AND position = ?", "iiii",
                ++self->positions, id->request, id->host, id->position);
    FOR_EACH (file, changes->robots)
        SQL_RUN(self, "REPLACE INTO robots VALUES (?, ?, ?)", "tib", file->name, sql_now() / 1000, file->bytes.data,
                file->bytes.length);
    if (changes->admits)
        self->base.more_to_admit = sql_admit(self, changes->limits);
    sql_add_rows(self, changes);
    FOR_EACH (note, changes->notes)
        sql_note_host(self, note);
}

void sqlite_commit(store *store, const batch *changes, record_sink sink)
{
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
