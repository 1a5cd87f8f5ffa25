/* Leasing hosts, and claiming their requests. */
#include "store/sqlite/sqlite.h"

/* Here and below, a redundant `state > 0` or `rest_ends > 0` lets SQLite use the partial index with that condition. */
void sql_reset_hosts(sqlite_store *self)
{
    SQL_RUN(self, "UPDATE hosts SET state = 1 WHERE state > 0 AND state > 1", "");
    SQL_RUN(self, "UPDATE hosts SET rest_ends = ?1 + rest WHERE rest_ends > 0 AND rest_ends > ?1 + rest", "i",
            sql_now());
}

void sqlite_leave(store *store)
{
    sqlite_store *self = sql_enter(store);
    sql_save_backlogs(self);
    SQL_RUN(self, "UPDATE hosts SET state = 1 WHERE state > 0 AND state = 2", "");
    sql_commit(self);
    sql_exit(self);
}

static int compare_ids(const void *left, const void *right)
{
    return (*(const int64_t *)left > *(const int64_t *)right) - (*(const int64_t *)left < *(const int64_t *)right);
}

static void report_refilled(sqlite_store *self, const lease_query *query)
{
    if (self->refilled.count)
        qsort(self->refilled.items, self->refilled.count, sizeof(int64_t), compare_ids);
    int64_t last = 0;
    FOR_EACH (id, self->refilled) {
        if (*id != last && SQL_RUN(self, "SELECT state FROM hosts WHERE id = ?", "i", *id) == HOST_LEASED) {
            sql_cached_host(self, *id)->state = HOST_LEASED;
            query->refilled(query->arg, *id);
        }
        last = *id;
    }
    self->refilled.count = 0;
}

static void lease_hosts(sqlite_store *self, const lease_query *query)
{
    int64_t now = sql_now();
    if (SQL_RUN(self, "SELECT 1 FROM hosts WHERE rest_ends > 0 AND rest_ends <= ?", "i", now))
        SQL_RUN(self, "UPDATE hosts SET rest_ends = 0 WHERE rest_ends > 0 AND rest_ends <= ?", "i", now);
    sqlite3_stmt *ready = sql_query(self,
                                    "SELECT id, name, backlog, max(min(rest_ends - ?, rest), 0), answered FROM hosts"
                                    " WHERE state > 0 AND state = 1 ORDER BY rest_ends, backlog DESC, id",
                                    "i", now);
    VECTOR(int64_t) leased = {0};
    while (leased.count < query->more_hosts && sql_next(self, ready)) {
        int64_t id = sqlite3_column_int64(ready, 0);
        const cached_host *host = &self->hosts[id % CACHED_HOSTS];
        int64_t backlog = sqlite3_column_int64(ready, 2) + (host->id == id ? host->unsaved : 0);
        APPEND(leased) = id;
        query->leased(query->arg, &(lease){.host = id,
                                           .name = sql_text(ready, 1),
                                           .backlog = backlog > 0 ? backlog : 1,
                                           .pause = sqlite3_column_int64(ready, 3) * WEFT_MS,
                                           .answered = sqlite3_column_int(ready, 4)});
    }
    sqlite3_reset(ready);
    FOR_EACH (id, leased) {
        sql_cached_host(self, *id)->state = HOST_LEASED;
        sql_add_arguments(self, "i", *id);
        if (self->arguments.count == MAX_ARGUMENT_ROWS || id + 1 == leased.items + leased.count)
            sql_run_arguments(self, "UPDATE OR FAIL hosts SET state = 2 WHERE id IN (SELECT a FROM arguments)");
    }
    free(leased.items);
}

lease_status sqlite_lease(store *store, const lease_query *query)
{
    sqlite_store *self = sql_enter(store);
    report_refilled(self, query);
    if (query->more_hosts)
        lease_hosts(self, query);
    lease_status found = {.rate_share = 1};
    found.finished = !self->is_reading && !store->more_to_admit &&
                     !SQL_RUN(self, "SELECT 1 FROM hosts WHERE state > 0 AND state < 3", "") && !store->error;
    if (found.finished)
        found.hosts_set_aside = (size_t)SQL_RUN(self, "SELECT count(*) FROM hosts WHERE state > 0", "");
    sql_exit(self);
    return found;
}

#define SELECT_PENDING(roles, data)                                              \
    "SELECT position, entries.id, entries.url, " roles ", " data " FROM pending" \
    " CROSS JOIN entries ON entries.id = coalesce(pending.request, position)"    \
    " WHERE pending.host = ? AND position > ? ORDER BY position"

/* Only a refresh leaves a pending request its answer. */
#define DATA_WITH_OLD                                                                    \
    "coalesce((SELECT json_set(coalesce(data, '{}'), '$.old', json_object('etag', etag," \
    " 'last_modified', last_modified, 'final_url', iif(final_url = '', url, final_url)," \
    " 'content_type', content_type, 'path', path, 'bytes', bytes,"                       \
    " 'has_body', json(iif(typeof(body) = 'null', 'false', 'true')))) FROM answers WHERE request = entries.id), data)"

/* Visits up to `count` requests on one side of position 0, behind `*cursor`, and returns how many. */
static size_t claim_some(sqlite_store *self, int64_t host, int64_t *cursor, size_t count, size_t index,
                         request_visitor *visit, void *arg)
{
    const char *sql = self->may_refresh ? SELECT_PENDING("0", DATA_WITH_OLD) : SELECT_PENDING("0", "data");
    if (self->may_have_pages)
        sql = SELECT_PENDING("(SELECT roles FROM pages WHERE request = entries.id)", "data");
    sqlite3_stmt *next = sql_query(self, sql, "ii", host, *cursor);
    size_t found = 0;
    for (; found < count && sql_next(self, next) && (*cursor >= 0 || sqlite3_column_int64(next, 0) < 0); found++) {
        claim_id id = {.request = sqlite3_column_int64(next, 1),
                       .host = host,
                       .position = sqlite3_column_int64(next, 0),
                       .previous = *cursor,
                       .roles = (unsigned)sqlite3_column_int(next, 3)};
        *cursor = id.position;
        visit(arg, index, id, sql_text(next, 2), sql_text(next, 4), NULL);
    }
    sqlite3_reset(next);
    return found;
}

/* The later pages of --next have negative positions, and go first. They use the cursor `handed_on`, since nothing is
 * handed on in a job that is not shared. */
void sqlite_claim(store *store, claim *claims, size_t count, request_visitor *visit, void *arg)
{
    sqlite_store *self = sql_enter(store);
    bool has_later_pages = SQL_RUN(self, "SELECT 1 FROM entries WHERE first_page IS NOT NULL", "");
    for (size_t i = 0; i < count; i++) {
        claim *asked = &claims[i];
        size_t left = asked->count;
        if (has_later_pages) {
            asked->cursor.handed_on = asked->cursor.handed_on ? asked->cursor.handed_on : INT64_MIN;
            left -= claim_some(self, asked->host, &asked->cursor.handed_on, left, i, visit, arg);
        }
        claim_some(self, asked->host, &asked->cursor.waiting, left, i, visit, arg);
    }
    sql_exit(self);
}
