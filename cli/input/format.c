/* In detecting a format, a character that a URL could contain, such as a comma, is never evidence by itself. */
#include "input/format.h"

#include "base/memory.h"
#include "input/markup_kind.h"
#include "input/workbook.h"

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
        {"json", &json_format, 0},    {"html", &html_format, 0},   {"sitemap", &sitemap_format, 0},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strview_is(strview_of(name), formats[i].name)) {
            in->format = formats[i].format;
            in->default_delimiter = formats[i].delimiter;
            return true;
        }
    }
    return false;
}

static strview extension_of(const input *in)
{
    const char *dot = strrchr(in->lines.decoder.source->name, '.');
    return strview_of(dot ? dot + 1 : "");
}

static bool opens_json(const char *line, char bracket, const char *then)
{
    return line[0] == bracket && strchr(then, line[1 + strspn(line + 1, " \t")]);
}

static bool opens_json_array(const char *line)
{
    return opens_json(line, '[', "{[\"]");
}

typedef struct {
    line_reader *lines;
    strbuf line; /* the first that is not blank */
    markup_kind markup;
} list_start;

/* JSON and markup may be all on one line, so its end is not waited for. */
static bool scan_start(void *arg, bool last)
{
    list_start *head = arg;
    const char *text = strview_trim(lines_unread(head->lines)).data;
    head->markup = kind_of_markup(text, last);
    if (head->markup != MARKUP_NONE)
        return head->markup != MARKUP_UNDECIDED;
    for (list_line line; head->line.length == 0 && lines_next(head->lines, &line);)
        strbuf_set(&head->line, without_comment(line.text));
    if (head->line.length == 0 && (starts_with(text, "[{") || starts_with(text, "[\"") || starts_with(text, "{\"")))
        strbuf_set(&head->line, (strview){text, 2});
    return head->line.length > 0;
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

static bool has_table_options(const input *in)
{
    return in->options.delimiter || in->options.header_line || in->options.no_header;
}

static const char *infer_format(input *in, const char *line, bool named_txt)
{
    if (opens_json(line, '{', "\"}") || opens_json_array(line)) {
        in->format = &json_format;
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

/* HTML in a file with the extension of another format is probably an error page that a failed download has saved. */
static const char *choose_markup(input *in, markup_kind markup)
{
    static const char *const others[] = {"txt", "text", "csv", "tsv", "tab", "json", "jsonl", "ndjson", "xls", NULL};
    if (markup == MARKUP_OTHER_XML)
        return "this is XML, but neither a sitemap nor a feed; save the URLs as text or CSV";
    if (in->options.format || (markup == MARKUP_HTML && strview_is_one_of(extension_of(in), others)))
        return "this is HTML or XML; for its links add --input-format html or --input-format sitemap, and if it is a "
               "workbook, save it as .xlsx or CSV";
    in->format = markup == MARKUP_HTML ? &html_format : &sitemap_format;
    return NULL;
}

static const char *choose_by_start(input *in, const list_start *head)
{
    static const char *const of_pages[] = {"html", "htm", "xhtml", NULL};
    const char *line = strbuf_string(&head->line);
    strview extension = extension_of(in);
    if (workbook_description(in->lines.decoder.source))
        in->format = &table_format;
    else if (in->format == &html_format || in->format == &sitemap_format)
        return NULL;
    else if (head->markup != MARKUP_NONE)
        return choose_markup(in, head->markup);
    else if (!in->format && strview_is_one_of(extension, of_pages))
        in->format = !*line || *line == '<' || strcasestr(in->lines.window.data, "href") ? &html_format : NULL;
    else if (!in->format && strview_is(extension, "xml"))
        in->format = !*line || *line == '<' ? &sitemap_format : NULL;
    else if (!in->format)
        set_named_format(in, extension.data);
    if (in->format == &jsonl_format && (opens_json_array(line) || strcmp(line, "{") == 0))
        in->format = &json_format;
    return in->format ? NULL : infer_format(in, line, strview_is(extension, "txt"));
}

bool choose_format(input *in)
{
    list_start head = {.lines = &in->lines};
    in->lines.decoder.copy = &in->first_bytes;
    bool seen = lines_sample(&in->lines, scan_start, &head);
    in->lines.decoder.copy = NULL;
    const char *problem = seen ? choose_by_start(in, &head) : NULL;
    if (problem)
        strbuf_add_string(&in->error, problem);
    strbuf_free(&head.line);
    return seen && !problem;
}
