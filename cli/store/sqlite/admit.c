/* Making rows of a crawl's pages. */
#include "store/sqlite/sqlite.h"

enum { PAGES_PER_STEP = 4096 }; /* which one commit admits in a few hundredths of a second */

typedef struct {
    int64_t page, host;
    outcome verdict;
    char *cause;
} candidate;

#define SELECT_CANDIDATES "SELECT id, host, verdict, cause, roles FROM pages WHERE request IS NULL AND "

/* Takes back the verdict that a page is out of scope, if a site has moved to its host. The host is what follows the
 * "//" of the site's origin. */
static bool include_if_site_has_moved(sqlite_store *self, int64_t page)
{
    return SQL_RUN(self,
                   "UPDATE pages SET verdict = 'pending', cause = NULL WHERE id = ? AND cause = ? AND EXISTS (SELECT 1"
                   " FROM sites WHERE instr(url, substr(origin, instr(origin, '//')) || '/') = instr(url, '//'))"
                   " RETURNING 1",
                   "it", page, OUTSIDE_CAUSE);
}

static candidate candidate_in(sqlite_store *self, sqlite3_stmt *row, bool may_have_moved)
{
    candidate found = {sqlite3_column_int64(row, 0), sql_host(self, sql_text(row, 1), HOST_IDLE),
                       outcome_named(sql_text(row, 2)), copy_of(sql_text(row, 3))};
    if (may_have_moved && include_if_site_has_moved(self, found.page))
        found.verdict = OUTCOME_PENDING;
    return found;
}

/* Takes up to MAX_ARGUMENT_ROWS, and frees their causes. */
static void admit_some(sqlite_store *self, const candidate *pages, size_t count)
{
    claim_id wanted[MAX_ARGUMENT_ROWS];
    size_t wanted_count = 0;
    VECTOR(result_change) ruled_out = {0};
    int64_t request = SQL_RUN(self, "SELECT max(id) FROM entries", "");
    for (const candidate *each = pages; each < pages + count; each++) {
        claim_id id = {.request = ++request, .host = each->host};
        sql_add_arguments(self, "iii", each->page, id.request, id.host);
        if (each->verdict == OUTCOME_PENDING)
            wanted[wanted_count++] = id;
        else
            APPEND(ruled_out) =
                (result_change){id, {.outcome = each->verdict, .cause = each->cause, .error = each->cause}};
    }
    SQL_RUN(self,
            "INSERT OR FAIL INTO entries (id, url, host, list, line, input, referrer)"
            " SELECT b, url, c, 0, b, '{}', coalesce((SELECT url FROM pages WHERE id = own.referrer), '')"
            " FROM arguments CROSS JOIN pages AS own ON id = a",
            "");
    sql_run_arguments(self, "UPDATE OR FAIL pages SET request = b FROM arguments WHERE id = a");
    sql_tally(self, OUTCOME_PENDING, NULL, (int64_t)count);
    sql_enqueue(self, wanted, wanted_count);
    sql_record(self, ruled_out.items, ruled_out.count);
    free(ruled_out.items);
    for (size_t i = 0; i < count; i++)
        free(pages[i].cause);
}

void sql_admit_page(sqlite_store *self, int64_t page)
{
    sqlite3_stmt *row = sql_query(self, SELECT_CANDIDATES "id = ?", "i", page);
    if (!sql_next(self, row))
        return;
    candidate found = candidate_in(self, row, true);
    sqlite3_reset(row);
    admit_some(self, &found, 1);
}

_Static_assert(ROLE_START == 1, "as in the index pages_starts");

static bool has_start_to_fetch(sqlite_store *self)
{
    return SQL_RUN(self,
                   "SELECT 1 FROM pages INDEXED BY pages_starts WHERE roles & 1 AND request IS NOT NULL"
                   " AND request NOT IN (SELECT request FROM answers)"
                   " AND request NOT IN (SELECT request FROM redirects) LIMIT 1",
                   "");
}

bool sql_admit(sqlite_store *self, crawl_limits limits)
{
    int64_t pages = SQL_RUN(self, "SELECT pages FROM job", "");
    enum { UNKNOWN, MAY_MOVE, SETTLED } site = UNKNOWN;
    VECTOR(candidate) chosen = {0};
    bool has_chosen_start = false;
    sqlite3_stmt *next = sql_query(self, SELECT_CANDIDATES "depth <= ? ORDER BY depth, id", "i", limits.depth);
    while (chosen.count < PAGES_PER_STEP && pages < limits.pages && sql_next(self, next)) {
        int64_t roles = sqlite3_column_int64(next, 4);
        bool depends_on_site = roles & ~ROLE_INTERNAL && !(roles & ROLE_START);
        if (depends_on_site && site == UNKNOWN)
            site = has_chosen_start || has_start_to_fetch(self) ? MAY_MOVE : SETTLED;
        if (depends_on_site && site == MAY_MOVE)
            continue;
        candidate found = candidate_in(self, next, roles & ROLE_SIBLING);
        pages += found.verdict == OUTCOME_PENDING;
        has_chosen_start |= roles & ROLE_START && found.verdict == OUTCOME_PENDING;
        APPEND(chosen) = found;
    }
    sqlite3_reset(next);
    for (size_t done = 0; done < chosen.count; done += MAX_ARGUMENT_ROWS)
        admit_some(self, chosen.items + done, sql_next_part(chosen.count - done));
    free(chosen.items);
    SQL_RUN(self, "UPDATE job SET pages = ?1 WHERE pages <> ?1", "i", pages);
    return chosen.count == PAGES_PER_STEP;
}
