#include "store/sqlite.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void sql_fail(sqlite_store *job, char *message)
{
    if (job->error)
        free(message);
    else
        job->error = message;
}

static void fail_as_sqlite(sqlite_store *job)
{
    int code = sqlite3_errcode(job->db);
    int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(job->db) : 0;
    sql_fail(job, formatted("%s: %s%s%s", job->path, sqlite3_errmsg(job->db), cause ? ": " : "",
                            cause ? strerror(cause) : ""));
}

void sql_script(sqlite_store *job, const char *sql)
{
    if (!job->error && sqlite3_exec(job->db, sql, NULL, NULL, NULL) != SQLITE_OK)
        fail_as_sqlite(job);
}

static sqlite3_stmt *prepared(sqlite_store *job, const char *sql)
{
    size_t slot = (uintptr_t)sql % STATEMENT_SLOTS;
    while (job->statements[slot].sql && job->statements[slot].sql != sql)
        slot = (slot + 1) % STATEMENT_SLOTS;
    sqlite3_stmt **statement = &job->statements[slot].prepared;
    job->statements[slot].sql = sql;
    if (!*statement && sqlite3_prepare_v3(job->db, sql, -1, SQLITE_PREPARE_PERSISTENT, statement, NULL) != SQLITE_OK)
        fail_as_sqlite(job);
    return *statement;
}

sqlite3_stmt *sql_query(sqlite_store *job, const char *sql, const char *types, ...)
{
    if (!job->error && sqlite3_get_autocommit(job->db))
        sql_script(job, job->lock >= 0 ? "BEGIN IMMEDIATE" : "BEGIN");
    sqlite3_stmt *statement = job->error ? NULL : prepared(job, sql);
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
    fail_as_sqlite(job);
    return NULL;
}

bool sql_next(sqlite_store *job, sqlite3_stmt *statement)
{
    int code = statement && !job->error ? sqlite3_step(statement) : SQLITE_DONE;
    if (code == SQLITE_ROW)
        return true;
    if (code != SQLITE_DONE && code != SQLITE_INTERRUPT)
        fail_as_sqlite(job);
    sqlite3_reset(statement);
    return false;
}

int64_t sql_run(sqlite_store *job, sqlite3_stmt *statement)
{
    if (!sql_next(job, statement))
        return 0;
    int64_t value = sqlite3_column_int64(statement, 0);
    sqlite3_reset(statement);
    return value;
}

int64_t sql_insert(sqlite_store *job, sqlite3_stmt *statement)
{
    sql_run(job, statement);
    return !job->error && sqlite3_changes(job->db) ? sqlite3_last_insert_rowid(job->db) : 0;
}
