#include "store/sqlite/sqlite.h"

#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>

#define TICK (10 * WEFT_MS) /* between two checks while waiting; short beside a stop */

enum { BUSY_TICKS = 1000 }; /* ten seconds, to wait for another program's lock on the file */

/* SQLite forgets an interruption that comes between two statements, so it is repeated. */
static void interrupt_when_late(void *arg)
{
    sqlite_store *self = arg;
    for (weft_duration delay = STOP_GRACE; weft_sleep(self->closing, delay) == 0; delay = TICK)
        if (self->began < weft_now() - STOP_GRACE)
            sqlite3_interrupt(self->db);
}

static int wait_while_busy(void *stop_ctx, int ticks)
{
    return ticks < BUSY_TICKS && weft_sleep(stop_ctx, TICK) == 0;
}

void sql_watch(sqlite_store *self)
{
    sqlite3_busy_handler(self->db, wait_while_busy, self->base.stop_ctx);
    self->closing = weft_ctx_new(NULL);
    self->watchdog = allocated(weft_ctx_on_cancel(self->base.stop_ctx, interrupt_when_late, self));
}

void sql_unwatch(sqlite_store *self)
{
    weft_ctx_cancel(self->closing, 0);
    if (self->watchdog)
        weft_hook_free(self->watchdog);
    weft_ctx_free(self->closing);
}

sqlite_store *sql_enter(store *store)
{
    sqlite_store *self = (sqlite_store *)store;
    weft_blocking_begin();
    self->began = weft_now();
    return self;
}

void sql_exit(sqlite_store *self)
{
    self->began = WEFT_FOREVER;
    weft_blocking_end();
}

int64_t sql_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / WEFT_MS;
}

static void fail_as_sqlite(sqlite_store *self)
{
    int code = sqlite3_errcode(self->db);
    int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(self->db) : 0;
    if (code != SQLITE_INTERRUPT)
        store_fail(&self->base, "%s: %s%s%s", self->path, sqlite3_errmsg(self->db), cause ? ": " : "",
                   cause ? strerror(cause) : "");
    else if (!self->is_selecting)
        store_fail(&self->base, "%s: the last change took too long for a stop, and was undone", self->path);
}

void sql_script(sqlite_store *self, const char *sql)
{
    if (!self->base.error && sqlite3_exec(self->db, sql, NULL, NULL, NULL) != SQLITE_OK)
        fail_as_sqlite(self);
}

static sqlite3_stmt *prepared(sqlite_store *self, const char *sql)
{
    size_t slot = (uintptr_t)sql % STATEMENT_SLOTS;
    while (self->statements[slot].sql && self->statements[slot].sql != sql)
        slot = (slot + 1) % STATEMENT_SLOTS;
    sqlite3_stmt **statement = &self->statements[slot].prepared;
    self->statements[slot].sql = sql;
    if (!*statement && sqlite3_prepare_v3(self->db, sql, -1, SQLITE_PREPARE_PERSISTENT, statement, NULL) != SQLITE_OK)
        fail_as_sqlite(self);
    return *statement;
}

sqlite3_stmt *sql_query(sqlite_store *self, const char *sql, const char *types, ...)
{
    if (!self->base.error && sqlite3_get_autocommit(self->db))
        sql_script(self, self->writes ? "BEGIN IMMEDIATE" : "BEGIN");
    sqlite3_stmt *statement = self->base.error ? NULL : prepared(self, sql);
    if (!statement)
        return NULL;

    va_list arguments;
    va_start(arguments, types);
    int code = SQLITE_OK;
    for (int i = 0; types[i] && code == SQLITE_OK; i++) {
        if (types[i] == 'i') {
            code = sqlite3_bind_int64(statement, i + 1, va_arg(arguments, int64_t));
        } else if (types[i] == 't') {
            code = sqlite3_bind_text(statement, i + 1, va_arg(arguments, const char *), -1, SQLITE_STATIC);
        } else {
            const char *data = va_arg(arguments, const char *);
            code = sqlite3_bind_blob64(statement, i + 1, data, va_arg(arguments, size_t), SQLITE_STATIC);
        }
    }
    va_end(arguments);
    if (code == SQLITE_OK)
        return statement;
    fail_as_sqlite(self);
    return NULL;
}

bool sql_next(sqlite_store *self, sqlite3_stmt *statement)
{
    int code = statement && !self->base.error ? sqlite3_step(statement) : SQLITE_DONE;
    if (code == SQLITE_ROW)
        return true;
    if (code != SQLITE_DONE)
        fail_as_sqlite(self);
    sqlite3_reset(statement);
    return false;
}

int64_t sql_run(sqlite_store *self, sqlite3_stmt *statement)
{
    if (!sql_next(self, statement))
        return 0;
    int64_t value = sqlite3_column_int64(statement, 0);
    sqlite3_reset(statement);
    return value;
}

int64_t sql_insert(sqlite_store *self, sqlite3_stmt *statement)
{
    sql_run(self, statement);
    return !self->base.error && sqlite3_changes(self->db) ? sqlite3_last_insert_rowid(self->db) : 0;
}

static cell cell_of(sqlite3_stmt *statement, int column)
{
    sqlite3_value *value = sqlite3_column_value(statement, column);
    int type = sqlite3_value_type(value);
    if (type == SQLITE_NULL || type == SQLITE_INTEGER)
        return (cell){.number = sqlite3_value_int64(value)};
    char *text = allocated((void *)sqlite3_value_text(value));
    return (cell){.text = text, .size = (size_t)sqlite3_value_bytes(value)};
}

bool sql_each_row(weft_ctx *ctx, sqlite_store *self, sqlite3_stmt *statement, row_sink sink)
{
    int code = SQLITE_ROW;
    while (statement && !weft_ctx_err(ctx) && (code = sqlite3_step(statement)) == SQLITE_ROW) {
        cell row[MAX_CELLS];
        for (int i = 0, count = sqlite3_column_count(statement); i < count; i++)
            row[i] = cell_of(statement, i);
        if (!sink.take(sink.arg, row))
            break;
    }
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        fail_as_sqlite(self);
    sqlite3_reset(statement);
    return code == SQLITE_DONE;
}

void sql_commit(sqlite_store *self)
{
    if (self->base.error || sqlite3_get_autocommit(self->db))
        return;
    SQL_RUN(self, "COMMIT", "");
    /* The disk starts on the log now, so that the next checkpoint, and the end of the run, have less to wait for. */
    if (self->is_open && self->log >= 0)
        sync_file_range(self->log, 0, 0, SYNC_FILE_RANGE_WRITE);
}
