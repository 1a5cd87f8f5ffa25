#include "input/json/shape.h"

#include "base/memory.h"
#include "base/printable.h"
#include "input/json/keys.h"

#include <stdlib.h>
#include <string.h>

#define MAX_PATH_SHOWN 100

typedef struct {
    input *in;
    json_shape *shape;
    char *other_path; /* the path of another array with URLs, or of a URL beside the array */
    bool is_row;      /* the first object has the URL column itself */
} shape_search;

/* What --column has after `path`: "" if nothing, and NULL if it does not start with it. */
static const char *column_within(const input *in, const char *path)
{
    const char *column = in->options.column;
    if (!column || !*path || !starts_with(column, path))
        return NULL;
    column += strlen(path);
    return *column == '.' ? column + 1 : *column ? NULL : column;
}

/* Whether an element of an array is what the options ask for, or else has a URL in it. */
static bool could_be_row(const input *in, const list_line *item)
{
    const char *wanted = in->options.url_template ? first_named_column(in) : in->options.column;
    if (!wanted)
        return strcasestr(item->text, "\"http:") || strcasestr(item->text, "\"https:") ||
               strcasestr(item->text, "\"url\"");
    json_row row = {0};
    strbuf problem = {0};
    json_row_parse(&row, (strview){item->text, item->length}, &problem);
    bool found = json_find_key(row.value, wanted).value != NULL;
    json_decref(row.value);
    strbuf_free(&problem);
    return found;
}

/* "images.0" is one value of a row, and not an array of rows. */
static bool is_chosen(const input *in, const char *path)
{
    const char *rest = column_within(in, path);
    return rest && (*rest < '0' || *rest > '9');
}

static void sample_item(shape_search *search, const json_walker *walker, const list_line *item)
{
    json_shape *shape = search->shape;
    const char *path = strbuf_string(&walker->path);
    if (shape->path_chosen || (shape->path && strcmp(shape->path, path) == 0))
        return;
    if (!walker->in_array) {
        bool is_url = starts_with(item->text, "\"http:") || starts_with(item->text, "\"https:");
        bool has_options = search->in->options.column || search->in->options.url_template;
        search->is_row |= kind_of_wanted_name(search->in, path) == NAME_IS_URL && (is_url || has_options);
        if (is_url && !has_options && walker->depth == 1 && !search->other_path)
            search->other_path = copy_of(path);
    } else if (is_chosen(search->in, path)) {
        replace(&shape->path, copy_of(path));
        replace(&search->other_path, NULL);
        shape->path_chosen = true;
    } else if (!search->other_path || !shape->path) {
        if (could_be_row(search->in, item))
            *(shape->path ? &search->other_path : &shape->path) = copy_of(path);
    }
}

/* An object wraps the rows only if it is alone in the file. Followed by another, it is a row with an array in it. */
static bool scan_object(void *arg, bool last)
{
    shape_search *search = arg;
    json_shape *shape = search->shape;
    replace(&shape->path, NULL);
    replace(&search->other_path, NULL);
    shape->path_chosen = false;
    json_walker walker = {.lines = &search->in->lines, .enters_objects = true};
    size_t rows = 0;
    for (list_line item; !search->is_row && json_walk(&walker, &item) && walker.documents == 1;) {
        sample_item(search, &walker, &item);
        rows += shape->path != NULL;
    }
    if (search->is_row || (walker.documents > 1 && !walker.problem))
        replace(&shape->path, NULL);
    /* A file of one malformed line is a broken document, not JSON Lines with one bad row. */
    shape->is_document |= walker.problem && walker.documents == 1 && walker.lines->position.lines_before == 0 &&
                          lines_unread(walker.lines).length == 0;
    bool has_ended = walker.documents > 0 && walker.depth == 0;
    bool enough = last || walker.problem || search->is_row || (has_ended && !shape->path) || rows >= SAMPLE_ROWS;
    json_walker_free(&walker);
    return enough;
}

static bool fail_as_ambiguous(input *in, const char *path, const char *other_path)
{
    strbuf_add_string(&in->error, "both \"");
    strbuf_add_printable(&in->error, path, MAX_PATH_SHOWN);
    strbuf_add_string(&in->error, "\" and \"");
    strbuf_add_printable(&in->error, other_path, MAX_PATH_SHOWN);
    strbuf_add_string(&in->error, "\" hold URLs; choose one with --column");
    return false;
}

bool json_find_shape(input *in, json_shape *shape)
{
    json_skip_comments(&in->lines);
    const char *text = strview_trim(lines_unread(&in->lines)).data;
    shape->is_document = *text == '[';
    if (*text != '{')
        return true;
    /* An object that is spread over lines, as jq prints them. */
    shape->is_document = text[1 + strspn(text + 1, " \t")] == '\n' || text[1 + strspn(text + 1, " \t")] == '\r';
    shape_search search = {.in = in, .shape = shape};
    bool found = lines_sample(&in->lines, scan_object, &search);
    if (found && shape->path && search.other_path)
        found = fail_as_ambiguous(in, shape->path, search.other_path);
    free(search.other_path);
    shape->is_document |= shape->path != NULL;
    if (shape->path && shape->path_chosen) {
        const char *rest = column_within(in, shape->path);
        in->options.column = *rest ? rest : NULL;
    }
    return found;
}

static bool next_line(input *in, list_line *line)
{
    strview text;
    do {
        if (!lines_next(&in->lines, line))
            return false;
        text = strview_trim((strview){line->text, line->length});
    } while (text.length == 0
                 ? !line->problem
                 : json_is_comment(text.data) || (*text.data == '#' && !without_comment(text.data).length));
    return true;
}

bool json_next_row(input *in, const json_shape *shape, json_walker *walker, list_line *row)
{
    if (!shape->is_document)
        return next_line(in, row);
    while (json_walk(walker, row)) {
        const char *path = strbuf_string(&walker->path);
        if (!shape->path || (walker->in_array && strcmp(path, shape->path) == 0))
            return true;
        if (walker->in_array && !shape->path_chosen && could_be_row(in, row))
            return fail_as_ambiguous(in, shape->path, path);
    }
    if (walker->problem) {
        strbuf_printf(&in->error, "line %lld: %s", (long long)in->lines.position.lines_before + 1, walker->problem);
        in->line = 0; /* the message has a better one */
    }
    return false;
}
