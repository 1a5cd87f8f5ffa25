/* The pages of a crawl, the links between them, and the redirects that wait for their targets. */
#include "store/sqlite/sqlite.h"

enum { LINKS_PER_STEP = 32768 }; /* along which one commit passes depths on, in a few hundredths of a second */

typedef struct {
    int64_t id, depth, hops, roles;
} page;

enum { MAX_RECENT_SIZE = 6 << 20 }; /* bytes; bounds the cache of pages that were just linked to */

/* Zeroed if the statement finds none. */
static page page_in(sqlite_store *self, sqlite3_stmt *row)
{
    if (!sql_next(self, row))
        return (page){0};
    page found = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1), sqlite3_column_int64(row, 2),
                  sqlite3_column_int64(row, 3)};
    sqlite3_reset(row);
    return found;
}

#define SELECT_PAGE "SELECT id, depth, hops, roles FROM pages WHERE "

static page page_of_request(sqlite_store *self, int64_t id)
{
    return page_in(self, sql_query(self, SELECT_PAGE "request = ?", "i", id));
}

static page page_at(sqlite_store *self, const char *url)
{
    return page_in(self, sql_query(self, SELECT_PAGE "url = ?", "t", url));
}

/* Only an admitted page can have links, to pass its new depth on to. */
static void bring_nearer(sqlite_store *self, int64_t id, int64_t depth)
{
    SQL_RUN(self, "UPDATE pages SET depth = ?2, has_moved = request IS NOT NULL WHERE id = ?1 AND depth > ?2", "ii", id,
            depth);
}

/* Returns the target's page, which it adds or changes as needed. */
static page reach(sqlite_store *self, page source, const link_target *target, int64_t steps)
{
    int64_t depth = source.depth + steps;
    page known = page_at(self, target->url);
    if (!known.id) {
        known = (page){0, depth, source.id && !steps ? source.hops + 1 : 0, target->roles};
        known.id = SQL_INSERT(self,
                              "INSERT INTO pages (url, host, depth, hops, referrer, verdict, cause, roles)"
                              " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                              "ttiiitti", target->url, target->host, depth, known.hops, source.id,
                              outcome_name(target->verdict), target->cause, known.roles);
    }
    if (depth < known.depth) {
        known.depth = depth;
        bring_nearer(self, known.id, depth);
    }
    if (target->roles & ~known.roles) {
        known.roles |= target->roles;
        SQL_RUN(self, "UPDATE pages SET roles = ? WHERE id = ?", "ii", known.roles, known.id);
    }
    return known;
}

static void save_links(sqlite_store *self)
{
    sql_run_arguments(self, "INSERT OR IGNORE INTO links SELECT a, b, c FROM arguments");
}

/* A link is one step, and a redirect or a start none. Returns the target's page. save_links() must follow. */
static int64_t add_link(sqlite_store *self, page source, const link_target *target, int64_t steps)
{
    /* Its page may have come nearer since, or gained roles, but never goes away. */
    page *known = memo_at(&self->recent_pages, target->url, sizeof *known, MAX_RECENT_SIZE);
    if (!known->id || source.depth + steps < known->depth || target->roles & ~known->roles)
        *known = reach(self, source, target, steps);
    if (self->arguments.count == MAX_ARGUMENT_ROWS)
        save_links(self);
    sql_add_arguments(self, "iii", source.id, known->id, steps);
    return known->id;
}

void sql_add_links(sqlite_store *self, const link_change *links, size_t count)
{
    page source = {0};
    self->may_have_pages |= count > 0;
    for (size_t i = 0; i < count; i++) {
        int64_t request = links[i].source.request;
        if (i == 0 || request != links[i - 1].source.request)
            source = page_of_request(self, request);
        add_link(self, source, &links[i].target, request != 0);
    }
    save_links(self);
}

bool sql_spread_depths(sqlite_store *self)
{
    enum { PAGE_COST = 8 }; /* updating a page counts as this many links */
    for (int64_t spent = 0; spent < LINKS_PER_STEP; spent += PAGE_COST) {
        page moved = page_in(self, sql_query(self, SELECT_PAGE "has_moved ORDER BY depth LIMIT 1", ""));
        if (!moved.id)
            return true;
        SQL_RUN(self, "UPDATE pages SET has_moved = 0 WHERE id = ?", "i", moved.id);
        sqlite3_stmt *links = sql_query(self, "SELECT target, steps FROM links WHERE source = ?", "i", moved.id);
        for (; sql_next(self, links); spent++)
            bring_nearer(self, sqlite3_column_int64(links, 0), moved.depth + sqlite3_column_int64(links, 1));
    }
    return false;
}

void sql_pass_on(sqlite_store *self, int64_t request, const result *original)
{
    VECTOR(int64_t) ended = {0};
    APPEND(ended) = request;
    for (size_t i = 0; i < ended.count; i++) {
        sqlite3_stmt *waiting = sql_query(self, "SELECT request FROM redirects WHERE target = ?", "i", ended.items[i]);
        while (sql_next(self, waiting))
            APPEND(ended) = sqlite3_column_int64(waiting, 0);
    }
    sqlite3_stmt *own = ended.count > 1 ? sql_query(self, "SELECT url FROM entries WHERE id = ?", "i", request) : NULL;
    result copy = *original;
    if (sql_next(self, own) && !copy.final_url)
        copy.final_url = sql_text(own, 0);
    for (size_t i = 1; i < ended.count; i++) {
        SQL_RUN(self, "DELETE FROM redirects WHERE request = ?", "i", ended.items[i]);
        sql_record(self, &(result_change){{.request = ended.items[i]}, copy}, 1);
    }
    sqlite3_reset(own);
    free(ended.items);
}

static bool waits_for(sqlite_store *self, int64_t waiting, int64_t request)
{
    while (waiting && waiting != request)
        waiting = SQL_RUN(self, "SELECT target FROM redirects WHERE request = ?", "i", waiting);
    return waiting != 0;
}

/* In a crawl a row's line is its id. */
static bool pass_on_if_ended(void *self, const record *row)
{
    if (row->result->outcome != OUTCOME_PENDING)
        sql_pass_on(self, row->line, row->result);
    return true;
}

void sql_add_redirect(sqlite_store *self, const link_change *redirect)
{
    int64_t id = redirect->source.request;
    page source = page_of_request(self, id);
    int64_t awaited = 0;
    sql_dequeue(self, &redirect->source, 1);
    if (source.hops < MAX_REDIRECTS || page_at(self, redirect->target.url).id) {
        int64_t target = add_link(self, source, &redirect->target, 0);
        save_links(self);
        sql_admit_page(self, target);
        awaited = SQL_RUN(self, "SELECT request FROM pages WHERE id = ?", "i", target);
    }
    if (awaited && !waits_for(self, awaited, id)) {
        SQL_RUN(self, "INSERT INTO redirects VALUES (?, ?)", "ii", id, awaited);
        self->may_have_redirects = true;
        sql_emit(self, awaited, (record_sink){pass_on_if_ended, self});
        return;
    }
    result loop = {.outcome = OUTCOME_BROKEN,
                   .attempts = 1,
                   .final_url = redirect->target.url,
                   .cause = LOOP_CAUSE,
                   .error = LOOP_ERROR};
    sql_record(self, &(result_change){redirect->source, loop}, 1);
    sql_pass_on(self, id, &loop);
}
