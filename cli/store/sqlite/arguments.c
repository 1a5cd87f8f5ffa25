/* The virtual table `arguments`, through which one statement does the work of many. Starting a statement and opening
 * its cursors costs more than the change of a row. */
#include "store/sqlite/sqlite.h"

#include <stdarg.h>

typedef struct {
    sqlite3_vtab base;
    const sql_arguments *rows;
} table;

typedef struct {
    sqlite3_vtab_cursor base;
    const sql_arguments *rows;
    size_t at;
} cursor;

void sql_add_arguments(sqlite_store *self, const char *types, ...)
{
    sql_value *value = self->arguments.rows[self->arguments.count++];
    va_list given;
    va_start(given, types);
    for (; *types; types++, value++) {
        value->type = *types;
        if (*types != 'i')
            value->data = va_arg(given, const char *);
        if (*types != 't')
            value->number = *types == 'i' ? va_arg(given, int64_t) : (int64_t)va_arg(given, size_t);
    }
    va_end(given);
}

static int connect_table(sqlite3 *db, void *rows, int argc, const char *const *argv, sqlite3_vtab **made, char **error)
{
    (void)argc, (void)argv, (void)error;
    int code = sqlite3_declare_vtab(db, "CREATE TABLE x (a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)");
    if (code != SQLITE_OK)
        return code;
    table *self = allocate(sizeof *self);
    self->rows = rows;
    *made = &self->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *self)
{
    free(self);
    return SQLITE_OK;
}

static int plan(sqlite3_vtab *self, sqlite3_index_info *info)
{
    (void)self;
    info->estimatedCost = 1;
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *from, sqlite3_vtab_cursor **made)
{
    cursor *self = allocate(sizeof *self);
    self->rows = ((table *)from)->rows;
    *made = &self->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *self)
{
    free(self);
    return SQLITE_OK;
}

static int rewind_cursor(sqlite3_vtab_cursor *self, int index, const char *name, int argc, sqlite3_value **argv)
{
    (void)index, (void)name, (void)argc, (void)argv;
    ((cursor *)self)->at = 0;
    return SQLITE_OK;
}

static int advance(sqlite3_vtab_cursor *self)
{
    ((cursor *)self)->at++;
    return SQLITE_OK;
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    const cursor *self = (cursor *)base;
    return self->at >= self->rows->count;
}

/* A column is NULL unless it is given a value. */
static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *to, int column)
{
    const cursor *self = (cursor *)base;
    const sql_value *value = &self->rows->rows[self->at][column];
    if (value->type == 'i')
        sqlite3_result_int64(to, value->number);
    else if (value->data && value->type == 't')
        sqlite3_result_text(to, value->data, -1, SQLITE_STATIC);
    else if (value->data)
        sqlite3_result_blob64(to, value->data, (uint64_t)value->number, SQLITE_STATIC);
    return SQLITE_OK;
}

static int read_rowid(sqlite3_vtab_cursor *self, sqlite3_int64 *rowid)
{
    *rowid = (sqlite3_int64)((cursor *)self)->at;
    return SQLITE_OK;
}

int sql_define_arguments(sqlite_store *self)
{
    static const sqlite3_module module = {.xConnect = connect_table,
                                          .xDisconnect = disconnect_table,
                                          .xBestIndex = plan,
                                          .xOpen = open_cursor,
                                          .xClose = close_cursor,
                                          .xFilter = rewind_cursor,
                                          .xNext = advance,
                                          .xEof = is_at_end,
                                          .xColumn = read_column,
                                          .xRowid = read_rowid};
    return sqlite3_create_module(self->db, "arguments", &module, &self->arguments);
}

void sql_run_arguments(sqlite_store *self, const char *sql)
{
    if (self->arguments.count)
        SQL_RUN(self, sql, "");
    self->arguments.count = 0;
}
