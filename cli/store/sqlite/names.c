/* Which request each name of a file belongs to. batch_add_row() has the rules. */
#include "store/sqlite/sqlite.h"

#include <string.h>

/* '0' is the character after '/'. */
static bool crosses_another(sqlite_store *self, const char *name)
{
    bool crosses = SQL_RUN(self, "SELECT 1 FROM names WHERE name > ?1 || '/' AND name < ?1 || '0'", "t", name);
    for (const char *slash = name; !crosses && (slash = strchr(slash + 1, '/'));)
        crosses = SQL_RUN(self, "SELECT 1 FROM names WHERE name = CAST(? AS TEXT)", "b", name, (size_t)(slash - name));
    return crosses;
}

static void remove_superseded(sqlite_store *self, const input_row *row)
{
    int64_t request = SQL_RUN(self,
                              "SELECT id FROM names CROSS JOIN entries AS e ON e.url = names.url"
                              " CROSS JOIN answers ON request = id"
                              " WHERE name = ? AND names.url <> ? AND names.pass <> ? AND outcome <> 'ok' AND list = ?"
                              " AND NOT EXISTS (SELECT 1 FROM entries WHERE repeats = e.id AND list <> e.list)",
                              "ttii", row->name, row->url, self->pass, self->list);
    if (!request)
        return;
    sql_tally(self, OUTCOME_PENDING, NULL, -sql_remove_answer(self, request));
    SQL_RUN(self, "DELETE FROM entries WHERE id = ?1 OR repeats = ?1", "i", request);
    SQL_RUN(self, "DELETE FROM names WHERE name = ?", "t", row->name);
}

bool sql_claim_name(sqlite_store *self, const input_row *row)
{
    if (crosses_another(self, row->name))
        return false;
    remove_superseded(self, row);
    SQL_RUN(
        self,
        "INSERT INTO names VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET pass = excluded.pass WHERE url = excluded.url",
        "tti", row->name, row->url, self->pass);
    return sqlite3_changes(self->db) > 0;
}
