/* Hosts, their leases, and the requests that wait at them. */
#include "store/sqlite/sqlite.h"

#include <string.h>

enum { LEAST_CHANGE = 4 }; /* of a backlog, that is worth an update: most hosts of a wide list never have more rows */

int64_t sql_choose_host(sqlite_store *self, const char *name, int64_t state)
{
    if (self->host.id && strcmp(self->host.name.data, name) == 0)
        return self->host.id;
    strbuf_set(&self->host.name, strview_of(name));
    sqlite3_stmt *known = sql_query(self, "SELECT id, state FROM hosts WHERE name = ?", "t", name);
    if (sql_next(self, known)) {
        self->host.id = sqlite3_column_int64(known, 0);
        self->host.state = sqlite3_column_int64(known, 1);
        sqlite3_reset(known);
    } else {
        self->host.id = SQL_INSERT(self, "INSERT INTO hosts (name, state) VALUES (?, ?)", "ti", name, state);
        self->host.state = state;
    }
    return self->host.id;
}

static void save_backlog(sqlite_store *self, backlog *count)
{
    SQL_RUN(self, "UPDATE hosts SET backlog = max(backlog + ?, 0) WHERE id = ?", "ii", (int64_t)count->unsaved,
            count->host);
    count->saved = (int32_t)SQL_RUN(self, "SELECT min(backlog, 1 << 30) FROM hosts WHERE id = ?", "i", count->host);
    count->unsaved = 0;
}

/* Takes the host's slot. A change of a row or two is dropped, or very many hosts would each cost an update. */
static backlog *backlog_of(sqlite_store *self, int64_t host)
{
    backlog *count = &self->backlogs[host % BACKLOG_SLOTS];
    if (count->host != host && abs(count->unsaved) > 2)
        save_backlog(self, count);
    if (count->host != host)
        *count = (backlog){.host = host};
    return count;
}

/* The table follows only when a backlog has changed by half, which takes few updates however long it gets. */
static void change_backlog(sqlite_store *self, int64_t host, int change)
{
    backlog *count = backlog_of(self, host);
    count->unsaved += change;
    if (abs(count->unsaved) >= LEAST_CHANGE + count->saved / 2)
        save_backlog(self, count);
}

void sql_enqueue(sqlite_store *self, int64_t request)
{
    int64_t host = self->host.id;
    SQL_RUN(self, "INSERT INTO pending VALUES (?, ?, ?)", "iii", host, ++self->positions, request);
    change_backlog(self, host, 1);
    if (self->host.state == HOST_IDLE)
        SQL_RUN(self, "UPDATE hosts SET state = 1 WHERE id = ?", "i", host);
    if (self->host.state == HOST_LEASED)
        APPEND(self->refilled) = host;
    self->host.state = HOST_READY; /* the rest of this run of rows needs neither */
}

void sql_dequeue(sqlite_store *self, claim_id id)
{
    SQL_RUN(self, "DELETE FROM pending WHERE host = ? AND position = ?", "ii", id.host, id.position);
    change_backlog(self, id.host, -1);
}

static void release(sqlite_store *self, int64_t host, bool set_aside)
{
    backlog *count = backlog_of(self, host);
    if (SQL_RUN(self, "SELECT 1 FROM pending WHERE host = ?", "i", host))
        SQL_RUN(self, "UPDATE hosts SET state = ?, backlog = max(backlog + ?, 0) WHERE id = ?", "iii",
                (int64_t)(set_aside ? HOST_SET_ASIDE : HOST_READY), (int64_t)count->unsaved, host);
    else
        SQL_RUN(self, "UPDATE hosts SET state = 0, backlog = 0 WHERE id = ?", "i", host);
    *count = (backlog){0};
}

void sql_note_host(sqlite_store *self, const host_note *note)
{
    int64_t host = note->host ? note->host : sql_choose_host(self, note->name, HOST_IDLE);
    weft_duration rest = note->pause > note->gap ? note->pause : note->gap;
    if (note->answered)
        SQL_RUN(self, "UPDATE hosts SET answered = 1 WHERE id = ? AND NOT answered", "i", host);
    /* Both the clock and the rest are rounded down to milliseconds, and a rest must not end early. */
    if (rest > 0)
        SQL_RUN(self, "UPDATE hosts SET rest = ?2, rest_ends = ?2 + ?3 WHERE id = ?1 AND rest_ends < ?2 + ?3", "iii",
                host, rest / WEFT_MS + 2, sql_now());
    if (note->released && note->host)
        release(self, host, note->set_aside);
}

void sql_reset_hosts(sqlite_store *self)
{
    SQL_RUN(self, "UPDATE hosts SET state = 1 WHERE state > 0 AND state > 1", "");
    SQL_RUN(self, "UPDATE hosts SET rest_ends = ?1 + rest WHERE rest_ends > 0 AND rest_ends > ?1 + rest", "i",
            sql_now());
}

void sqlite_leave(store *store)
{
    sqlite_store *self = sql_enter(store);
    for (size_t i = 0; i < BACKLOG_SLOTS; i++)
        if (abs(self->backlogs[i].unsaved) >= LEAST_CHANGE)
            save_backlog(self, &self->backlogs[i]);
    SQL_RUN(self, "UPDATE hosts SET state = 1 WHERE state > 0 AND state = 2", "");
    sql_commit(self);
    sql_exit(self);
}

static int compare_ids(const void *left, const void *right)
{
    return (*(const int64_t *)left > *(const int64_t *)right) - (*(const int64_t *)left < *(const int64_t *)right);
}

static void report_refilled(sqlite_store *self, const look_query *query)
{
    if (self->refilled.count)
        qsort(self->refilled.items, self->refilled.count, sizeof(int64_t), compare_ids);
    int64_t last = 0;
    FOR_EACH (host, self->refilled) {
        if (*host != last && SQL_RUN(self, "SELECT state FROM hosts WHERE id = ?", "i", *host) == HOST_LEASED)
            query->refilled(query->arg, *host);
        last = *host;
    }
    self->refilled.count = 0;
}

static bool lease_next(sqlite_store *self, const look_query *query, int64_t now)
{
    sqlite3_stmt *next = sql_query(self,
                                   "SELECT id, name, backlog, max(min(rest_ends - ?, rest), 0), answered FROM hosts"
                                   " WHERE state > 0 AND state = 1 ORDER BY rest_ends, backlog DESC, id LIMIT 1",
                                   "i", now);
    if (!sql_next(self, next))
        return false;
    int64_t host = sqlite3_column_int64(next, 0);
    const backlog *count = &self->backlogs[host % BACKLOG_SLOTS];
    int64_t waiting = sqlite3_column_int64(next, 2) + (count->host == host ? count->unsaved : 0);
    query->leased(query->arg, &(lease){.host = host,
                                       .name = sql_text(next, 1),
                                       .backlog = waiting > 0 ? waiting : 1,
                                       .pause = sqlite3_column_int64(next, 3) * WEFT_MS,
                                       .answered = sqlite3_column_int(next, 4)});
    sqlite3_reset(next);
    SQL_RUN(self, "UPDATE hosts SET state = 2 WHERE id = ?", "i", host);
    return true;
}

outlook sqlite_look(store *store, const look_query *query)
{
    sqlite_store *self = sql_enter(store);
    report_refilled(self, query);
    int64_t now = sql_now();
    if (query->more_hosts && SQL_RUN(self, "SELECT 1 FROM hosts WHERE rest_ends > 0 AND rest_ends <= ?", "i", now))
        SQL_RUN(self, "UPDATE hosts SET rest_ends = 0 WHERE rest_ends > 0 AND rest_ends <= ?", "i", now);
    for (size_t i = 0; i < query->more_hosts && lease_next(self, query, now); i++)
        continue;
    outlook found = {.rate_share = 1};
    found.finished = !self->is_reading && !store->more_to_admit &&
                     !SQL_RUN(self, "SELECT 1 FROM hosts WHERE state > 0 AND state < 3", "") && !store->error;
    if (found.finished)
        found.hosts_set_aside = (size_t)SQL_RUN(self, "SELECT count(*) FROM hosts WHERE state > 0", "");
    sql_exit(self);
    return found;
}

static void claim_one(sqlite_store *self, claim *asked, size_t index, request_visitor *visit, void *arg)
{
    sqlite3_stmt *next = sql_query(self,
                                   "SELECT position, pending.request, entries.url, roles FROM pending"
                                   " JOIN entries ON entries.id = pending.request"
                                   " LEFT JOIN pages ON pages.request = pending.request"
                                   " WHERE pending.host = ? AND position > ? ORDER BY position",
                                   "ii", asked->host, asked->cursor.waiting);
    for (size_t found = 0; found < asked->count && sql_next(self, next); found++) {
        asked->cursor.waiting = sqlite3_column_int64(next, 0);
        claim_id id = {.request = sqlite3_column_int64(next, 1),
                       .host = asked->host,
                       .position = asked->cursor.waiting,
                       .roles = (unsigned)sqlite3_column_int(next, 3)};
        visit(arg, index, id, sql_text(next, 2), NULL);
    }
    sqlite3_reset(next);
}

void sqlite_claim(store *store, claim *claims, size_t count, request_visitor *visit, void *arg)
{
    sqlite_store *self = sql_enter(store);
    for (size_t i = 0; i < count; i++)
        claim_one(self, &claims[i], i, visit, arg);
    sql_exit(self);
}
