/* Hosts, and the requests that wait at them. */
#include "store/sqlite/sqlite.h"

enum { MAX_NAMES_SIZE = 4 << 20 }; /* bytes; bounds the cache of host ids */
/* The least change of a backlog that is worth an update. Most hosts of a wide list never have more rows. */
enum { MIN_CHANGE = 8 };

static void save_backlog(sqlite_store *self, cached_host *host)
{
    SQL_RUN(self, "UPDATE hosts SET backlog = max(backlog + ?, 0) WHERE id = ?", "ii", (int64_t)host->unsaved,
            host->id);
    host->saved = (int32_t)SQL_RUN(self, "SELECT min(backlog, 1 << 30) FROM hosts WHERE id = ?", "i", host->id);
    host->unsaved = 0;
}

/* When a host is evicted, a change of a row or two in its backlog is dropped, or each of very many hosts would cost an
 * update. */
cached_host *sql_cached_host(sqlite_store *self, int64_t id)
{
    cached_host *host = &self->hosts[id % CACHED_HOSTS];
    if (host->id != id && abs(host->unsaved) > 2)
        save_backlog(self, host);
    if (host->id != id)
        *host = (cached_host){.id = id, .state = HOST_UNKNOWN};
    return host;
}

int64_t sql_host(sqlite_store *self, const char *name, int state)
{
    int64_t *id = memo_at(&self->host_ids, name, sizeof *id, MAX_NAMES_SIZE);
    if (*id)
        return *id;
    *id = SQL_INSERT(self, "INSERT OR IGNORE INTO hosts (name, state) VALUES (?, ?)", "ti", name, (int64_t)state);
    if (*id)
        sql_cached_host(self, *id)->state = state;
    else
        *id = SQL_RUN(self, "SELECT id FROM hosts WHERE name = ?", "t", name);
    return *id;
}

/* The table follows only when a backlog has changed by half, which takes few updates however long it gets. */
static void change_backlog(sqlite_store *self, cached_host *host, int change)
{
    host->unsaved += change;
    if (abs(host->unsaved) >= MIN_CHANGE + host->saved / 2)
        save_backlog(self, host);
}

static void note_new_request(sqlite_store *self, int64_t host_id)
{
    cached_host *host = sql_cached_host(self, host_id);
    change_backlog(self, host, 1);
    if (host->state == HOST_UNKNOWN)
        host->state = (int)SQL_RUN(self, "SELECT state FROM hosts WHERE id = ?", "i", host_id);
    if (host->state == HOST_IDLE)
        SQL_RUN(self, "UPDATE hosts SET state = 1 WHERE id = ?", "i", host_id);
    if (host->state == HOST_LEASED)
        APPEND(self->refilled) = host_id;
    host->state = HOST_READY;
}

void sql_enqueue(sqlite_store *self, const claim_id *requests, size_t count)
{
    for (const claim_id *each = requests; each < requests + count; each++) {
        self->positions = each->request > self->positions ? each->request : self->positions + 1;
        sql_add_arguments(self, "iii", each->host, self->positions, each->request);
        note_new_request(self, each->host);
    }
    sql_run_arguments(self, "INSERT OR FAIL INTO pending SELECT a, b, nullif(c, b) FROM arguments");
}

void sql_dequeue(sqlite_store *self, const claim_id *requests, size_t count)
{
    if (count == 1)
        SQL_RUN(self, "DELETE FROM pending WHERE host = ? AND position = ?", "ii", requests->host, requests->position);
    else
        SQL_RUN(self, "DELETE FROM pending WHERE host = ? AND position BETWEEN ? AND ?", "iii", requests->host,
                requests->position, requests[count - 1].position);
    change_backlog(self, sql_cached_host(self, requests->host), -(int)count);
}

static void release(sqlite_store *self, const host_note *note)
{
    cached_host *host = sql_cached_host(self, note->host);
    int state = note->set_aside ? HOST_SET_ASIDE : HOST_READY;
    if (!SQL_RUN(self, "SELECT 1 FROM pending WHERE host = ?", "i", host->id))
        state = HOST_IDLE;
    SQL_RUN(self,
            "UPDATE hosts SET state = ?1, backlog = iif(?1, max(backlog + ?2, 0), 0), answered = answered OR ?3"
            " WHERE id = ?4",
            "iiii", (int64_t)state, (int64_t)host->unsaved, (int64_t)note->answered, host->id);
    *host = (cached_host){.id = note->host, .state = state};
}

void sql_note_host(sqlite_store *self, const host_note *note)
{
    int64_t id = note->host ? note->host : sql_host(self, note->name, HOST_IDLE);
    weft_duration pause = note->pause > note->gap ? note->pause : note->gap;
    /* Both the clock and the pause are rounded down to milliseconds, and a pause must not end early. */
    if (pause > 0)
        SQL_RUN(self, "UPDATE hosts SET rest = ?2, rest_ends = ?2 + ?3 WHERE id = ?1 AND rest_ends < ?2 + ?3", "iii",
                id, pause / WEFT_MS + 2, sql_now());
    if (note->refusals)
        SQL_RUN(self, "UPDATE hosts SET refusals = refusals + ? WHERE id = ?", "ii", note->refusals, id);
    if (note->released && note->host)
        release(self, note);
    else if (note->answered)
        SQL_RUN(self, "UPDATE hosts SET answered = 1 WHERE id = ? AND NOT answered", "i", id);
}

void sql_save_backlogs(sqlite_store *self)
{
    for (size_t i = 0; i < CACHED_HOSTS; i++)
        if (abs(self->hosts[i].unsaved) >= MIN_CHANGE)
            save_backlog(self, &self->hosts[i]);
}
