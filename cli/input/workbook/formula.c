#include "input/workbook/formula.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The most terms to evaluate for one cell, including those of the cells that it refers to. This bounds the time and the
 * stack, and ends circular references. */
#define MAX_TERMS 64

typedef struct {
    cell_store *cells;
    const sheet_cell *cell;
    const char *at;
    strbuf *link; /* NULL within a cell that is only referred to */
    int *terms_left;
} evaluation;

static bool add_joined(evaluation *e, strbuf *out);

bool formula_has_link(const char *formula)
{
    return strcasestr(formula, "HYPERLINK(") != NULL;
}

bool formula_gives_text(const char *formula)
{
    parse_cell_name(&formula, 0, 0);
    formula += strspn(formula, " ");
    return *formula == '"' || *formula == '&' || starts_with(formula, "HYPERLINK(") || starts_with(formula, "CONCAT") ||
           starts_with(formula, "_xlfn.CONCAT(");
}

static bool take(evaluation *e, const char *token)
{
    e->at += strspn(e->at, " \r\n");
    if (!starts_with(e->at, token))
        return false;
    e->at += strlen(token);
    return true;
}

static bool add_whole(evaluation *e, strbuf *out)
{
    take(e, "=");
    return add_joined(e, out) && !*e->at;
}

static bool add_quoted(evaluation *e, strbuf *out)
{
    for (const char *quote; (quote = strchr(e->at, '"')) != NULL;) {
        bool doubled = quote[1] == '"';
        strbuf_add(out, e->at, (size_t)(quote - e->at) + doubled);
        e->at = quote + 1 + doubled;
        if (!doubled)
            return true;
    }
    return false;
}

static bool add_reference(evaluation *e, strbuf *out)
{
    cell_position position = parse_cell_name(&e->at, e->cell->origin, e->cell->position);
    sheet_cell cell;
    if (position < 0 || !cells_get(e->cells, position, &cell))
        return position >= 0;
    if (cell.text) {
        strbuf_add_string(out, cell.text);
        return true;
    }
    char *formula = copy_of(cell.formula); /* the next lookup invalidates the store's copy */
    bool known = add_whole(&(evaluation){e->cells, &cell, formula, NULL, e->terms_left}, out);
    free(formula);
    return known;
}

static bool add_hyperlink(evaluation *e, strbuf *out)
{
    strbuf target = {0};
    bool known = add_joined(e, &target) && (*e->at == ',' || *e->at == ')');
    if (known && e->link)
        strbuf_set(e->link, (strview){target.data, target.length});
    if (known && take(e, ","))
        known = add_joined(e, out);
    else
        strbuf_add(out, target.data, target.length);
    strbuf_free(&target);
    return known && take(e, ")");
}

static bool add_term(evaluation *e, strbuf *out)
{
    if (--*e->terms_left < 0 || out->length > INPUT_MAX_ROW)
        return false;
    if (take(e, "\""))
        return add_quoted(e, out);
    if (take(e, "HYPERLINK("))
        return add_hyperlink(e, out);
    if (take(e, "CONCATENATE(") || take(e, "CONCAT(") || take(e, "_xlfn.CONCAT(")) {
        bool known = add_joined(e, out);
        while (known && take(e, ","))
            known = add_joined(e, out);
        return known && take(e, ")");
    }
    if (!isdigit((unsigned char)*e->at) || *e->at == '0')
        return add_reference(e, out);
    size_t digits = strspn(e->at, "0123456789");
    strbuf_add(out, e->at, digits);
    e->at += digits;
    return true;
}

static bool add_joined(evaluation *e, strbuf *out)
{
    bool known = add_term(e, out);
    while (known && take(e, "&"))
        known = add_term(e, out);
    return known;
}

bool formula_evaluate(cell_store *cells, const sheet_cell *cell, strbuf *text, strbuf *link)
{
    int terms_left = MAX_TERMS;
    return add_whole(&(evaluation){cells, cell, cell->formula, link, &terms_left}, text);
}
