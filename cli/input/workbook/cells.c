#include "input/workbook/cells.h"

#include "base/memory.h"

#include <ctype.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdlib.h>

/* Linking a cell, or passing over one, takes SQLite fewer steps than this. */
#define STEPS_PER_LINK 200

static const char schema[] = "PRAGMA journal_mode = OFF; BEGIN;"
                             "CREATE TABLE strings (number INTEGER PRIMARY KEY, text);"
                             "CREATE TABLE targets (id PRIMARY KEY, target) WITHOUT ROWID;"
                             "CREATE TABLE formulas (number INTEGER PRIMARY KEY, formula, origin);"
                             "CREATE TABLE cells (position INTEGER PRIMARY KEY, text, link, formula, origin);";

enum { ADD_STRING, STRING, ADD_TARGET, TARGET, ADD_FORMULA, FORMULA, ADD_CELL, LINK, CELL, ALL_CELLS, STATEMENTS };

/* A parameter is text if its name starts with '$', and otherwise a number. */
static const char *const sql[STATEMENTS] = {
    [ADD_STRING] = "INSERT INTO strings (text) VALUES ($text)",
    [STRING] = "SELECT text FROM strings WHERE number = :number + 1",
    [ADD_TARGET] = "REPLACE INTO targets VALUES ($id, $target)",
    [TARGET] = "SELECT target FROM targets WHERE id = $id",
    [ADD_FORMULA] = "REPLACE INTO formulas VALUES (:number, $formula, :origin)",
    [FORMULA] = "SELECT formula, origin FROM formulas WHERE number = :number",
    [ADD_CELL] = "INSERT OR IGNORE INTO cells VALUES (:position, $text, NULL, $formula, :origin)",
    [LINK] = ("UPDATE cells SET link = $target WHERE position BETWEEN :first AND :last"
              " AND position % :columns BETWEEN :first % :columns AND :last % :columns"),
    [CELL] = "SELECT * FROM cells WHERE position = :position",
    [ALL_CELLS] = "SELECT * FROM cells ORDER BY position",
};

struct cell_store {
    list_source *owner;
    sqlite3 *db;
    sqlite3_stmt *statements[STATEMENTS];
    size_t width;
    int64_t steps_left; /* for linking; each cell and each link adds some */
};

cell_position parse_cell_name(const char **text, cell_position from, cell_position to)
{
    const char *at = *text;
    bool fixed_column = *at == '$';
    int64_t column = 0;
    for (at += fixed_column; isupper((unsigned char)*at) && column <= SHEET_COLUMNS; at++)
        column = 26 * column + (*at - 'A' + 1);
    bool fixed_row = *at == '$';
    int64_t row = 0;
    for (at += fixed_row; isdigit((unsigned char)*at) && row <= SHEET_ROWS; at++)
        row = 10 * row + (*at - '0');
    if (column == 0 || row == 0)
        return -1;
    column += (fixed_column ? 0 : to % SHEET_COLUMNS - from % SHEET_COLUMNS) - 1;
    row += (fixed_row ? 0 : to / SHEET_COLUMNS - from / SHEET_COLUMNS) - 1;
    *text = at;
    return column >= 0 && column < SHEET_COLUMNS && row >= 0 && row < SHEET_ROWS ? row * SHEET_COLUMNS + column : -1;
}

static void check(cell_store *cells, int result)
{
    if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE)
        source_fail(cells->owner, "cannot make a temporary copy (set TMPDIR to a folder with room): %s",
                    sqlite3_errstr(result));
}

cell_store *cells_open(list_source *owner)
{
    cell_store *cells = allocate(sizeof *cells);
    cells->owner = owner;
    check(cells, sqlite3_open_v2("", &cells->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
    check(cells, sqlite3_exec(cells->db, schema, NULL, NULL, NULL));
    for (size_t i = 0; i < STATEMENTS; i++)
        check(cells, sqlite3_prepare_v2(cells->db, sql[i], -1, &cells->statements[i], NULL));
    return cells;
}

void cells_close(cell_store *cells)
{
    for (size_t i = 0; i < STATEMENTS; i++)
        sqlite3_finalize(cells->statements[i]);
    sqlite3_close(cells->db);
    free(cells);
}

/* Returns the statement if it has a row, and otherwise NULL. */
static sqlite3_stmt *step(cell_store *cells, sqlite3_stmt *statement)
{
    int result = cells->owner->status == INPUT_ROW ? sqlite3_step(statement) : SQLITE_DONE;
    check(cells, result);
    return result == SQLITE_ROW ? statement : NULL;
}

static sqlite3_stmt *run(cell_store *cells, int which, ...)
{
    sqlite3_stmt *statement = cells->statements[which];
    sqlite3_reset(statement);
    va_list values;
    va_start(values, which);
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++) {
        if (*sqlite3_bind_parameter_name(statement, i) == '$')
            sqlite3_bind_text(statement, i, va_arg(values, const char *), -1, SQLITE_STATIC);
        else
            sqlite3_bind_int64(statement, i, va_arg(values, int64_t));
    }
    va_end(values);
    return step(cells, statement);
}

static const char *text_of(sqlite3_stmt *row, int column)
{
    return row ? (const char *)sqlite3_column_text(row, column) : NULL;
}

void cells_add_string(cell_store *cells, const char *text)
{
    run(cells, ADD_STRING, text);
}

const char *cells_string(cell_store *cells, int64_t number)
{
    return text_of(run(cells, STRING, number), 0);
}

void cells_add_target(cell_store *cells, const char *id, const char *target)
{
    run(cells, ADD_TARGET, id, target);
}

const char *cells_target(cell_store *cells, const char *id)
{
    return text_of(run(cells, TARGET, id), 0);
}

void cells_add_formula(cell_store *cells, int64_t number, const char *formula, cell_position origin)
{
    run(cells, ADD_FORMULA, number, formula, origin);
}

const char *cells_formula(cell_store *cells, int64_t number, cell_position *origin)
{
    sqlite3_stmt *row = run(cells, FORMULA, number);
    if (row)
        *origin = sqlite3_column_int64(row, 1);
    return text_of(row, 0);
}

bool cells_add(cell_store *cells, const sheet_cell *cell)
{
    size_t column = (size_t)(cell->position % SHEET_COLUMNS);
    if (column >= cells->width)
        cells->width = column + 1;
    cells->steps_left += STEPS_PER_LINK;
    run(cells, ADD_CELL, cell->position, cell->text, cell->formula, cell->formula ? cell->origin : 0);
    return sqlite3_changes(cells->db) == 1;
}

bool cells_link(cell_store *cells, cell_position first, cell_position last, const char *target)
{
    run(cells, LINK, target, first, last, (int64_t)SHEET_COLUMNS);
    cells->steps_left += STEPS_PER_LINK - sqlite3_stmt_status(cells->statements[LINK], SQLITE_STMTSTATUS_VM_STEP, true);
    return cells->steps_left >= 0;
}

static bool take_cell(sqlite3_stmt *row, sheet_cell *cell)
{
    if (row)
        *cell = (sheet_cell){sqlite3_column_int64(row, 0), text_of(row, 1), text_of(row, 2), text_of(row, 3),
                             sqlite3_column_int64(row, 4)};
    return row != NULL;
}

bool cells_get(cell_store *cells, cell_position position, sheet_cell *cell)
{
    return take_cell(run(cells, CELL, position), cell);
}

bool cells_next(cell_store *cells, sheet_cell *cell)
{
    return take_cell(step(cells, cells->statements[ALL_CELLS]), cell);
}

size_t cells_width(const cell_store *cells)
{
    return cells->width;
}
