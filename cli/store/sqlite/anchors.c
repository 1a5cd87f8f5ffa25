/* What is kept of pages for --check-anchors, and the rows of links to missing anchors. */
#include "store/sqlite/sqlite.h"

static void judge(sqlite_store *self, const link_change *link)
{
    const link_target *target = &link->target;
    if (link->source.request) {
        sql_add_links(self, link, 1);
        sql_admit_page(self, SQL_RUN(self, "SELECT id FROM pages WHERE url = ?", "t", target->url));
    }
    sqlite3_stmt *other = sql_query(self,
                                    "SELECT request, outcome, answers.cause FROM pages JOIN answers USING (request)"
                                    " WHERE url = ? AND outcome <> ?",
                                    "tt", target->url, outcome_name(target->verdict));
    if (!sql_next(self, other))
        return;
    claim_id id = {.request = sqlite3_column_int64(other, 0)};
    sql_tally(self, outcome_named(sql_text(other, 1)), sql_text(other, 2), -1);
    sql_tally(self, OUTCOME_PENDING, NULL, 1);
    sqlite3_reset(other);
    SQL_RUN(self, "DELETE FROM answers WHERE request = ?", "i", id.request);
    char *cause = (char *)target->cause;
    sql_record(self, &(result_change){id, {.outcome = target->verdict, .cause = cause, .error = cause}}, 1);
}

void sql_add_anchors(sqlite_store *self, const batch *changes)
{
    FOR_EACH (page, changes->anchors)
        SQL_RUN(self, "REPLACE INTO anchors VALUES (?, ?)", "it", page->request, page->text);
    FOR_EACH (link, changes->anchor_verdicts)
        judge(self, link);
}
