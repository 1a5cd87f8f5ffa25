/* The pages of a crawl, the links between them, and the redirects that wait for their targets. */
#include "store/sqlite.h"

#include "base/hash.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    int64_t id, depth, hops;
} page;

/* Pages or requests that are still to be looked at. */
typedef struct {
    int64_t *ids;
    size_t count, capacity;
} id_list;

static void add_id(id_list *list, int64_t id)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        list->ids = allocated(reallocarray(list->ids, list->capacity, sizeof *list->ids));
    }
    list->ids[list->count++] = id;
}

static void add_ids(sqlite_store *job, id_list *list, sqlite3_stmt *rows)
{
    while (sql_next(job, rows))
        add_id(list, sqlite3_column_int64(rows, 0));
}

/* Zeroed if the statement finds none. */
static page page_in(sqlite_store *job, sqlite3_stmt *row)
{
    if (!sql_next(job, row))
        return (page){0};
    page found = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1), sqlite3_column_int64(row, 2)};
    sqlite3_reset(row);
    return found;
}

static page page_of_request(sqlite_store *job, int64_t id)
{
    return page_in(job, sql_query(job, "SELECT id, depth, hops FROM pages WHERE request = ?", "i", id));
}

static page page_at(sqlite_store *job, const char *url)
{
    return page_in(job, sql_query(job, "SELECT id, depth, hops FROM pages WHERE url = ?", "t", url));
}

static void bring_nearer(sqlite_store *job, int64_t id, int64_t depth)
{
    id_list moved = {0};
    sql_run(job, sql_query(job, "UPDATE pages SET depth = ? WHERE id = ?", "ii", depth, id));
    add_id(&moved, id);
    for (size_t i = 0; i < moved.count; i++)
        add_ids(job, &moved,
                sql_query(job,
                          "UPDATE pages SET depth = nearer FROM (SELECT target, depth + steps AS nearer"
                          " FROM links JOIN pages ON id = source WHERE source = ?)"
                          " WHERE id = target AND depth > nearer RETURNING id",
                          "i", moved.ids[i]));
    free(moved.ids);
}

/* Returns the target's page, which it adds or brings nearer as needed. */
static int64_t reach(sqlite_store *job, page source, const link_target *target, int64_t steps)
{
    int64_t depth = source.depth + steps;
    page known = page_at(job, target->url);
    if (!known.id)
        known.id =
            sql_insert(job, sql_query(job, "INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, NULL)", "ttiiitt",
                                      target->url, target->host, depth, source.id && !steps ? source.hops + 1 : 0,
                                      source.id, outcome_name(target->verdict), target->cause));
    else if (depth < known.depth)
        bring_nearer(job, known.id, depth);
    return known.id;
}

/* A link is one step, and a redirect or a start none. Returns the target's page. */
static int64_t add_link(sqlite_store *job, page source, const link_target *target, int64_t steps)
{
    int64_t depth = source.depth + steps;
    recent_page *known = &job->recent[hash_text(HASH_START, target->url) % RECENT_PAGES];
    if (!known->url || strcmp(known->url, target->url) != 0 || depth < known->depth) {
        free(known->url);
        *known = (recent_page){copy_of(target->url), reach(job, source, target, steps), depth};
    }
    sql_run(job, sql_query(job, "INSERT OR IGNORE INTO links VALUES (?, ?, ?)", "iii", source.id, known->id, steps));
    return known->id;
}

void sqlite_add_links(sqlite_store *job, int64_t id, const link_target *targets, size_t count)
{
    page source = page_of_request(job, id);
    for (size_t i = 0; i < count; i++)
        add_link(job, source, &targets[i], id != 0);
}

/* Returns the id of the host that has gained a pending request, or 0. */
static int64_t admit(sqlite_store *job, int64_t id, record_sink sink)
{
    sqlite3_stmt *row = sql_query(job,
                                  "SELECT url, host, verdict, cause,"
                                  " coalesce((SELECT url FROM pages WHERE id = own.referrer), '')"
                                  " FROM pages AS own WHERE id = ? AND request IS NULL",
                                  "i", id);
    if (!sql_next(job, row))
        return 0;
    const char *url = sql_text(row, 0);
    result known = {.outcome = outcome_named(sql_text(row, 2)), .cause = sql_text(row, 3), .error = sql_text(row, 3)};
    int64_t host = sql_ready_host(job, sql_text(row, 1));
    int64_t request = sql_run(job, sql_query(job, "SELECT max(id) FROM entries", "")) + 1;
    sql_run(job, sql_query(job,
                           "INSERT INTO entries (id, url, host, list, line, input, referrer)"
                           " VALUES (?1, ?2, ?3, 0, ?1, '{}', ?4)",
                           "itit", request, url, host, sql_text(row, 4)));
    tally_add(job, OUTCOME_PENDING, NULL, 1);
    if (known.outcome == OUTCOME_PENDING)
        sql_run(job, sql_query(job, "INSERT INTO pending VALUES (?, ?)", "ii", host, request));
    else
        sql_record(job, request, &known, sink);
    sqlite3_reset(row);
    sql_run(job, sql_query(job, "UPDATE pages SET request = ? WHERE id = ?", "ii", request, id));
    return known.outcome == OUTCOME_PENDING ? host : 0;
}

void sqlite_admit(sqlite_store *job, crawl_limits limits, record_sink sink, void (*announce)(void *arg, int64_t host),
                  void *arg)
{
    int64_t before = sql_run(job, sql_query(job, "SELECT pages FROM job", ""));
    int64_t pages = before;
    while (pages < limits.pages) {
        int64_t id = sql_run(
            job, sql_query(job, "SELECT id FROM pages WHERE request IS NULL AND depth <= ? ORDER BY depth, id LIMIT 1",
                           "i", limits.depth));
        if (!id)
            break;
        int64_t host = admit(job, id, sink);
        pages += host != 0;
        if (host)
            announce(arg, host);
    }
    if (pages != before)
        sql_run(job, sql_query(job, "UPDATE job SET pages = ?", "i", pages));
}

int64_t sqlite_count_unadmitted(sqlite_store *job)
{
    return sql_run(job, sql_query(job, "SELECT count(*) FROM pages WHERE request IS NULL", ""));
}

void sql_pass_on(sqlite_store *job, int64_t request, const result *ending, record_sink sink)
{
    id_list ended = {0};
    add_id(&ended, request);
    for (size_t i = 0; i < ended.count; i++)
        add_ids(job, &ended, sql_query(job, "SELECT request FROM redirects WHERE target = ?", "i", ended.ids[i]));
    sqlite3_stmt *own = ended.count > 1 ? sql_query(job, "SELECT url FROM entries WHERE id = ?", "i", request) : NULL;
    result copy = *ending;
    if (sql_next(job, own) && !copy.final_url)
        copy.final_url = sql_text(own, 0);
    for (size_t i = 1; i < ended.count; i++) {
        sql_run(job, sql_query(job, "DELETE FROM redirects WHERE request = ?", "i", ended.ids[i]));
        sql_record(job, ended.ids[i], &copy, sink);
    }
    sqlite3_reset(own);
    free(ended.ids);
}

static bool waits_for(sqlite_store *job, int64_t waiting, int64_t request)
{
    while (waiting && waiting != request)
        waiting = sql_run(job, sql_query(job, "SELECT target FROM redirects WHERE request = ?", "i", waiting));
    return waiting != 0;
}

typedef struct {
    sqlite_store *job;
    int64_t request;
    record_sink sink;
} awaited;

static bool pass_on_if_ended(void *arg, const record *row)
{
    awaited *target = arg;
    if (row->result->outcome != OUTCOME_PENDING)
        sql_pass_on(target->job, target->request, row->result, target->sink);
    return true;
}

int64_t sqlite_redirect(sqlite_store *job, lease *held, int64_t id, const link_target *target, record_sink sink)
{
    page source = page_of_request(job, id);
    int64_t host = 0;
    int64_t request = 0;
    if (source.hops < MAX_REDIRECTS || page_at(job, target->url).id) {
        int64_t page_id = add_link(job, source, target, 0);
        host = admit(job, page_id, sink);
        request = sql_run(job, sql_query(job, "SELECT request FROM pages WHERE id = ?", "i", page_id));
    }
    if (!request || waits_for(job, request, id)) {
        result loop = {.outcome = OUTCOME_BROKEN,
                       .attempts = 1,
                       .final_url = target->url,
                       .cause = LOOP_CAUSE,
                       .error = LOOP_ERROR};
        sqlite_finish(job, held, id, &loop, sink);
        return host;
    }
    sql_run(job, sql_query(job, "DELETE FROM pending WHERE host = ? AND request = ?", "ii", held->host, id));
    sql_run(job, sql_query(job, "INSERT INTO redirects VALUES (?, ?)", "ii", id, request));
    job->may_have_redirects = true;
    sql_emit(job, (record){0}, request, NULL, (record_sink){pass_on_if_ended, &(awaited){job, request, sink}});
    return host;
}

bool sqlite_each_broken_link(weft_ctx *ctx, sqlite_store *job, record_sink sink)
{
    sqlite3_stmt *rows = sql_query(job,
                                   "SELECT dead.url, dead.request, '{}', dead.request, NULL, coalesce(page.url, '')"
                                   " FROM links JOIN pages AS dead ON dead.id = target"
                                   " JOIN answers ON answers.request = dead.request"
                                   " LEFT JOIN pages AS page ON page.id = source"
                                   " WHERE (steps OR source = 0) AND outcome IN ('broken', 'unverified', 'invalid')"
                                   " ORDER BY dead.request, page.request",
                                   "");
    return sql_emit_all(ctx, job, rows, sink);
}

void sqlite_save_robots(sqlite_store *job, const char *origin, strview text)
{
    sql_run(job, sql_query(job, "REPLACE INTO robots VALUES (?, ?, ?)", "tib", origin, (int64_t)time(NULL),
                           text.data ? text.data : "", text.length));
}

bool sqlite_load_robots(sqlite_store *job, const char *origin, strbuf *into)
{
    sqlite3_stmt *saved = sql_query(job, "SELECT text FROM robots WHERE origin = ? AND saved >= ?", "ti", origin,
                                    (int64_t)time(NULL) - ROBOTS_LIFE_SECONDS);
    if (!sql_next(job, saved))
        return false;
    const char *text = sql_text(saved, 0);
    strbuf_add(into, text ? text : "", (size_t)sqlite3_column_bytes(saved, 0));
    sqlite3_reset(saved);
    return true;
}
