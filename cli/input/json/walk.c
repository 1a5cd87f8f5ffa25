#include "input/json/walk.h"

#include <string.h>

#define SPACES " \t\r\n\x1A" /* Ctrl-Z ends a DOS file */
#define NO_MORE (-1)

/* A key is only compared with --column and shown, and this keeps a path short. */
#define MAX_KEY_LENGTH 200

static bool fail(json_walker *walker, const char *problem)
{
    walker->problem = problem;
    return false;
}

static bool fail_at_end(json_walker *walker)
{
    return fail(walker, lines_status(walker->lines) == INPUT_END ? "the JSON is cut short; get the file again" : NULL);
}

/* Skips spaces, and returns the next byte without taking it. */
static int peek(line_reader *lines)
{
    for (;;) {
        strview rest = lines_unread(lines);
        size_t spaces = starts_with(rest.data, "\uFEFF") ? strlen("\uFEFF") : strspn(rest.data, SPACES);
        if (spaces > 0)
            lines_skip(lines, spaces);
        else if (rest.length > 0)
            return (unsigned char)*rest.data;
        else if (!lines_read_more(lines))
            return NO_MORE;
    }
}

bool json_is_comment(const char *line)
{
    size_t length = strcspn(line, "\r\n");
    if (starts_with(line, "```"))
        return strcspn(line, "[{\"") >= length;
    return starts_with(line, "// ") || starts_with(line, "# ");
}

void json_skip_comments(line_reader *lines)
{
    for (int next; (next = peek(lines)) == '`' || next == '/' || next == '#';) {
        while (!strpbrk(lines_unread(lines).data, "\r\n") && lines_unread(lines).length < INPUT_MAX_ROW &&
               lines_read_more(lines))
            continue;
        if (!json_is_comment(lines_unread(lines).data))
            return;
        lines_skip(lines, strcspn(lines_unread(lines).data, "\r\n"));
    }
}

typedef struct {
    size_t depth;
    bool in_string, escaped, ended, broken;
} value_scan;

/* Returns how much of `text` belongs to the value. */
static size_t scan_value(value_scan *scan, strview text)
{
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (scan->in_string) {
            scan->broken = byte == '\n' || byte == '\r';
            scan->in_string = scan->escaped || byte != '"';
            scan->escaped = !scan->escaped && byte == '\\';
            scan->ended = scan->broken || (!scan->in_string && scan->depth == 0);
        } else if (scan->depth == 0 && strchr(SPACES ",:]}", byte)) {
            scan->ended = true;
            return i;
        } else if (byte == '"') {
            scan->in_string = true;
        } else if (byte == '[' || byte == '{') {
            scan->depth++;
        } else if (byte == ']' || byte == '}') {
            scan->ended = --scan->depth == 0;
        }
        if (scan->ended)
            return i + 1;
    }
    return text.length;
}

static bool read_value(json_walker *walker, list_line *item)
{
    line_reader *lines = walker->lines;
    value_scan scan = {0};
    item->number = lines->position.lines_before + 1;
    strbuf_resize(&walker->item, 0);
    while (!scan.ended) {
        strview rest = lines_unread(lines);
        size_t length = scan_value(&scan, rest);
        if (walker->item.length <= INPUT_MAX_ROW)
            strbuf_add(&walker->item, rest.data, length);
        lines_skip(lines, length - scan.broken);
        if (!scan.ended && !lines_read_more(lines))
            return fail_at_end(walker);
    }
    if (scan.broken || walker->item.length == 0)
        return fail(walker,
                    scan.broken ? "not valid JSON: a string is not closed" : "not valid JSON: a value is missing");
    lines_check_text(lines, (strview){walker->item.data, walker->item.length}, item);
    if (walker->item.length > INPUT_MAX_ROW)
        item->problem = "the row is longer than 1 MiB";
    walker->after_value = true;
    return true;
}

/* Reads up to the member's value. */
static bool read_key(json_walker *walker)
{
    list_line text;
    if (!read_value(walker, &text))
        return false;
    json_t *key = *text.text == '"' ? json_loads(text.text, JSON_DECODE_ANY, NULL) : NULL;
    strview name = strview_cut(strview_of(key ? json_string_value(key) : text.text), MAX_KEY_LENGTH);
    strbuf_resize(&walker->path, walker->path_length[walker->depth - 1]);
    strbuf_add_string(&walker->path, walker->depth > 1 ? "." : "");
    strbuf_add(&walker->path, name.data, name.length);
    json_decref(key);
    int next = peek(walker->lines);
    if (next == NO_MORE)
        return fail_at_end(walker);
    if (*text.text != '"' || next != ':')
        return fail(walker, "not valid JSON: a key or its colon is missing");
    lines_skip(walker->lines, 1);
    return true;
}

/* Goes into an array or an object that starts here, if it is not an item. */
static bool enter(json_walker *walker)
{
    int next = peek(walker->lines);
    if (next == '[')
        walker->in_array = true;
    else if (next == '{' && walker->enters_objects && walker->depth < MAX_JSON_DEPTH)
        walker->path_length[walker->depth++] = walker->path.length;
    else
        return false;
    lines_skip(walker->lines, 1);
    walker->after_value = false;
    return true;
}

static void leave(json_walker *walker)
{
    lines_skip(walker->lines, 1);
    walker->depth -= !walker->in_array;
    walker->in_array = false;
    walker->after_value = true;
}

bool json_walk(json_walker *walker, list_line *item)
{
    for (;;) {
        bool at_top = walker->depth == 0 && !walker->in_array;
        if (at_top)
            json_skip_comments(walker->lines);
        int next = peek(walker->lines);
        if (next == NO_MORE)
            return !at_top && fail_at_end(walker);
        if (at_top) {
            walker->documents++;
            strbuf_resize(&walker->path, 0);
            if (next != '[' && next != '{')
                return fail(walker, "not valid JSON: other text follows it");
            if (!enter(walker))
                return read_value(walker, item);
        } else if (next == (walker->in_array ? ']' : '}')) {
            leave(walker);
        } else if (walker->after_value) {
            if (next != ',')
                return fail(walker, "not valid JSON: a comma or a bracket is missing");
            lines_skip(walker->lines, 1);
            walker->after_value = false;
        } else if (!walker->in_array && !read_key(walker)) {
            return false;
        } else if (walker->in_array || !enter(walker)) {
            return read_value(walker, item);
        }
    }
}

void json_walker_free(json_walker *walker)
{
    strbuf_free(&walker->path);
    strbuf_free(&walker->item);
}
