/* Which format a list is in. What a URL could contain, such as a comma, never counts as evidence. */
#include "input/reader.h"

#include "base/memory.h"

#include <string.h>

#define DELIMITERS "\t,;|"

bool set_named_format(input *in, const char *name)
{
    static const struct {
        const char *name;
        const list_format *format;
        char delimiter;
    } formats[] = {
        {"text", &text_format, 0},    {"csv", &table_format, ','}, {"tsv", &table_format, '\t'},
        {"tab", &table_format, '\t'}, {"jsonl", &jsonl_format, 0}, {"ndjson", &jsonl_format, 0},
        {"json", &jsonl_format, 0},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strview_is(strview_of(name), formats[i].name)) {
            in->format = formats[i].format;
            in->usual_delimiter = formats[i].delimiter;
            return true;
        }
    }
    return false;
}

/* The extension under any ".gz", or "". */
static const char *extension_of(const char *path, strbuf *extension)
{
    size_t length = strlen(path);
    if (length > 3 && starts_with(path + length - 3, ".gz"))
        length -= 3;
    const char *dot = memrchr(path, '.', length);
    return dot ? strbuf_set(extension, (strview){dot + 1, (size_t)(path + length - dot - 1)}) : "";
}

typedef struct {
    line_reader *lines;
    strbuf text;
} first_line;

static bool find_first_line(void *arg, bool last)
{
    (void)last;
    first_line *first = arg;
    for (list_line line; first->text.length == 0 && lines_next(first->lines, &line);)
        strbuf_set(&first->text, without_comment(line.text));
    return first->text.length > 0;
}

/* Whether the line has several cells, no URL, and the name of the column that is wanted. */
static bool is_header(const input *in, const char *line)
{
    if (!strpbrk(line, DELIMITERS) || strstr(line, "://"))
        return false;
    bool like_prose = strstr(line, ", ") != NULL; /* "Broken links, home page" */
    bool named = false;
    bool has_url = false;
    strbuf cell = {0};
    while (*(line += strspn(line, DELIMITERS "\""))) {
        size_t length = strcspn(line, DELIMITERS "\"");
        const char *text = strbuf_set(&cell, (strview){line, length});
        name_kind kind = kind_of_wanted_name(in, text);
        named |= kind == NAME_IS_URL || (kind == NAME_SUGGESTS_URL && !like_prose);
        has_url |= kind != NAME_IS_URL && kind_of_value(text) >= VALUE_BARE_URL;
        line += length;
    }
    strbuf_free(&cell);
    return named && !has_url;
}

static bool opens_json(const char *line, char bracket, const char *then)
{
    return line[0] == bracket && strchr(then, line[1 + strspn(line + 1, " \t")]);
}

static const char *why_unreadable(const input *in, const char *line)
{
    static const char *const markup[] = {"<?xml", "<!doctype", "<html", "<table", "<urlset"};
    for (size_t i = 0; i < COUNT_OF(markup); i++)
        if (starts_with(line, markup[i]))
            return "this is HTML or XML, not a list; save a workbook as CSV, or give a page's URL to `weft crawl`";
    if (in->format != &table_format && (opens_json(line, '[', "{[\"]") || strcmp(line, "{") == 0))
        return "this is one JSON document, not JSON Lines; put each row on a line of its own, as `jq -c '.[]'` does";
    return NULL;
}

static bool has_table_options(const input *in)
{
    return in->options.delimiter || in->options.header_line || in->options.no_header;
}

static const char *infer_format(input *in, const char *line, bool named_txt)
{
    if (opens_json(line, '{', "\"}")) {
        in->format = &jsonl_format;
    } else if (in->options.column || has_table_options(in) || (starts_with(line, "sep=") && strlen(line) <= 5)) {
        in->format = &table_format;
    } else if (is_header(in, line)) {
        /* Spreadsheets save tab-separated values as .txt. */
        if (named_txt && !strchr(line, '\t'))
            return "the first line looks like a table's header; add --input-format csv, or --input-format text";
        in->format = &table_format;
    } else {
        in->format = &text_format;
    }
    return NULL;
}

bool choose_format(input *in)
{
    first_line first = {.lines = &in->lines};
    if (!lines_sample(&in->lines, find_first_line, &first)) {
        strbuf_free(&first.text);
        return false;
    }
    strbuf buffer = {0};
    const char *extension = extension_of(in->path, &buffer);
    if (!in->format)
        set_named_format(in, extension);
    const char *problem = why_unreadable(in, strbuf_string(&first.text));
    if (!problem && !in->format)
        problem = infer_format(in, strbuf_string(&first.text), strview_is(strview_of(extension), "txt"));
    if (problem)
        strbuf_add_string(&in->error, problem);
    strbuf_free(&buffer);
    strbuf_free(&first.text);
    return !problem;
}
