/* Adding the rows of lists. The first entry with some URL is also the request for it, which later ones repeat. An
 * invalid row repeats request 0. */
#include "store/sqlite.h"

#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

static void set_pass(sqlite_store *job, int64_t pass, bool is_open)
{
    job->pass = pass;
    job->pass_is_open = is_open;
    sql_run(job, sql_query(job, "UPDATE job SET pass = ?, pass_is_open = ?", "ii", pass, (int64_t)is_open));
}

void sqlite_begin_pass(sqlite_store *job)
{
    set_pass(job, job->pass + 1, true);
}

void sqlite_end_pass(sqlite_store *job)
{
    set_pass(job, job->pass, false);
}

bool sqlite_pass_is_open(const sqlite_store *job)
{
    return job->pass_is_open;
}

int64_t sqlite_list(sqlite_store *job, const char *name)
{
    int64_t id = sql_run(job, sql_query(job, "SELECT id FROM lists WHERE name = ?", "t", name));
    return id ? id : sql_insert(job, sql_query(job, "INSERT INTO lists (name) VALUES (?)", "t", name));
}

int64_t sql_ready_host(sqlite_store *job, const char *name)
{
    if (job->ready_name && strcmp(job->ready_name, name) == 0)
        return job->ready_id;
    int64_t id;
    sqlite3_stmt *known = sql_query(job, "SELECT id, state FROM hosts WHERE name = ?", "t", name);
    if (sql_next(job, known)) {
        id = sqlite3_column_int64(known, 0);
        bool idle = sqlite3_column_int(known, 1) == HOST_IDLE;
        sqlite3_reset(known);
        if (idle)
            sql_run(job, sql_query(job, "UPDATE hosts SET state = 1 WHERE id = ?", "i", id));
    } else {
        id = sql_insert(job, sql_query(job, "INSERT INTO hosts (name, state) VALUES (?, 1)", "t", name));
    }
    replace(&job->ready_name, copy_of(name));
    job->ready_id = id;
    return id;
}

#define SAME_CONTENT                                                                                             \
    "(id = ?1 OR repeats = ?1 AND digest = ?2 AND occurrence = ?5) AND coalesce(given, url) = ?3 AND input = ?4" \
    " AND occurrence = ?5"

/* Which occurrence of its content a row is in this pass. The first occurrence keeps the count. */
static int64_t count_occurrence(sqlite_store *job, const input_row *row, int64_t request, int64_t digest)
{
    sqlite3_stmt *first = sql_query(job, "SELECT id, iif(pass = ?6, met, 0) FROM entries WHERE " SAME_CONTENT, "iittii",
                                    request, digest, row->given, row->columns, (int64_t)1, job->pass);
    if (!sql_next(job, first))
        return 1;
    int64_t id = sqlite3_column_int64(first, 0);
    int64_t met = sqlite3_column_int64(first, 1) + 1;
    sqlite3_reset(first);
    sql_run(job, sql_query(job, "UPDATE entries SET pass = ?, met = ? WHERE id = ?", "iii", job->pass, met, id));
    return met;
}

/* Whether the job has the row. If it has moved within its list, its line follows. */
static bool recognise(sqlite_store *job, int64_t list, const input_row *row, int64_t request, int64_t digest,
                      int64_t occurrence)
{
    sqlite3_stmt *known = sql_query(job, "SELECT id, list, line FROM entries WHERE " SAME_CONTENT, "iitti", request,
                                    digest, row->given, row->columns, occurrence);
    if (!sql_next(job, known))
        return false;
    int64_t id = sqlite3_column_int64(known, 0);
    bool moved = sqlite3_column_int64(known, 1) == list && sqlite3_column_int64(known, 2) != row->line;
    sqlite3_reset(known);
    if (moved)
        sql_run(job, sql_query(job, "UPDATE entries SET line = ? WHERE id = ?", "ii", row->line, id));
    return true;
}

typedef struct {
    sqlite_store *job;
    record_sink sink;
} counting_sink;

static bool count_and_pass_on(void *arg, const record *row)
{
    counting_sink *counting = arg;
    tally_add(counting->job, row->result->outcome, row->result->cause, 1);
    return row->result->outcome == OUTCOME_PENDING || counting->sink.take(counting->sink.arg, row);
}

static void add_repeat(sqlite_store *job, int64_t list, const input_row *row, record_sink sink)
{
    int64_t request = sql_run(job, sql_query(job, "SELECT id FROM entries WHERE url = ?", "t", row->url));
    int64_t digest = (int64_t)(hash_text(hash_text(HASH_START, row->given), row->columns) >> 17);
    int64_t occurrence = count_occurrence(job, row, request, digest);
    if (recognise(job, list, row, request, digest, occurrence))
        return;
    sql_run(job, sql_query(job,
                           "INSERT INTO entries (given, list, line, input, repeats, problem, digest, occurrence, pass)"
                           " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                           "tiititiii", row->given, list, row->line, row->columns, request, row->problem, digest,
                           occurrence, job->pass));
    counting_sink counting = {job, sink};
    sql_emit(job, (record){.url = row->given, .line = row->line, .input = row->columns}, request, row->problem,
             (record_sink){count_and_pass_on, &counting});
}

/* Returns its id, or 0 if the job has a request for that URL. */
static int64_t add_request(sqlite_store *job, int64_t list, const input_row *row, int64_t host)
{
    return sql_insert(job, sql_query(job,
                                     "INSERT OR IGNORE INTO entries (url, host, given, list, line, input, pass)"
                                     " VALUES (?, ?, ?, ?, ?, ?, ?)",
                                     "titiiti", row->url, host, strcmp(row->given, row->url) ? row->given : NULL, list,
                                     row->line, row->columns, job->pass));
}

int64_t sqlite_add(sqlite_store *job, int64_t list, const input_row *row, record_sink sink)
{
    int64_t host = row->url ? sql_ready_host(job, row->host) : 0;
    int64_t request = row->url ? add_request(job, list, row, host) : 0;
    if (!request) {
        add_repeat(job, list, row, sink);
        return 0;
    }
    sql_run(job, sql_query(job, "INSERT INTO pending VALUES (?, ?)", "ii", host, request));
    tally_add(job, OUTCOME_PENDING, NULL, 1);
    return host;
}
