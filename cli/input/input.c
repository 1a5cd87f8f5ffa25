#include "input/reader.h"

#include "base/json.h"
#include "base/memory.h"
#include "input/format.h"
#include "input/input.h"
#include "input/workbook.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool parse_delimiter(const char *text, char *delimiter)
{
    if (strview_is(strview_of(text), "tab") || strcmp(text, "\\t") == 0)
        text = "\t";
    *delimiter = text[0];
    return strlen(text) == 1 && *text != '"' && (ispunct((unsigned char)*text) || isblank((unsigned char)*text));
}

static const char *apply_options(input *in)
{
    const input_options *options = &in->options;
    if (options->format && !set_named_format(in, options->format))
        return "--input-format must be text, csv, tsv, json, jsonl, html or sitemap";
    if (options->encoding && !decoder_knows(options->encoding))
        return "--encoding names no known encoding; `iconv -l` lists them";
    if (options->delimiter && !parse_delimiter(options->delimiter, &in->delimiter))
        return "--delimiter must be one punctuation mark other than a quote, a space, or \"tab\"";
    if (options->no_header && options->header_line)
        return "give either --no-header or --header-line";
    if (options->column && options->url_template)
        return "give either --column or --url";
    const char *naming = options->column ? options->column : options->url_template;
    if (naming && !is_utf8(strview_of(naming)))
        return "--column and --url must be valid UTF-8";
    const char *usage_error = request_template_parse(&in->request, options);
    if (usage_error || !options->url_template)
        return usage_error;
    usage_error = template_parse(&in->pattern, options->url_template);
    if (!usage_error && !first_named_column(in))
        return "--url names no column; write it like 'https://example.com/orders/{id}'";
    return usage_error;
}

/* Sets the final status and the message. A format that stops without an error of its own has run out of lines. A
 * failure of the source takes precedence, since it may be why the text looked wrong. */
static input_status finish(input *in)
{
    const char *cause =
        strbuf_string(lines_status(&in->lines) == INPUT_FAILED ? &in->lines.decoder.source->error : &in->error);
    in->status = *cause ? INPUT_FAILED : lines_status(&in->lines);
    if (in->status == INPUT_FAILED) {
        add_list_name(&in->message, in);
        const char *sheet = cause == in->error.data ? workbook_description(in->lines.decoder.source) : NULL;
        if (sheet)
            strbuf_printf(&in->message, ", %s", sheet);
        if (in->line > 0)
            strbuf_printf(&in->message, ": after line %lld", (long long)in->line);
        strbuf_printf(&in->message, ": %s", cause);
    }
    return in->status;
}

input *input_open(const char *path, const input_options *options)
{
    input *in = allocate(sizeof *in);
    in->path = copy_of(path);
    if (options)
        in->options = *options;
    in->default_delimiter = ',';
    in->names = allocated(json_array());
    in->name_set = allocated(json_object());
    lines_open(&in->lines, path, &in->options);

    const char *usage_error = apply_options(in);
    if (usage_error) {
        strbuf_add_string(&in->message, usage_error);
        in->status = INPUT_FAILED;
    } else if (lines_status(&in->lines) == INPUT_FAILED) {
        finish(in);
    }
    return in;
}

input_status input_next(input *in, input_row *row)
{
    if (in->status != INPUT_ROW)
        return in->status;
    if (!in->started && !(choose_format(in) && in->format->start(in)))
        return finish(in);
    in->started = true;

    strbuf_resize(&in->given, 0);
    strbuf_resize(&in->problem, 0);
    strbuf_resize(&in->columns, 0);
    FOR_EACH (slot, in->request.slots)
        strbuf_resize(&slot->value, 0);
    if (!in->format->next(in))
        return finish(in);
    /* A row that could not be split into columns would be shown whole, with its secret. */
    if (in->problem.length && !in->columns.length && has_secret_column(in))
        strbuf_set(&in->given, strview_of(MASKED_COLUMN));
    const char *data = request_template_fill(&in->request, &in->problem);
    url_free(&in->url);
    if (in->problem.length == 0)
        url_clean(strbuf_string(&in->given), NULL, &in->url);
    *row = (input_row){.line = in->line,
                       .given = strbuf_string(&in->given),
                       .url = in->url.text,
                       .host = in->url.host,
                       .problem = in->problem.length ? in->problem.data : in->url.problem,
                       .columns = in->columns.length ? in->columns.data : "{}",
                       .data = in->url.text ? data : NULL,
                       .name = in->url.text ? in->request.name.data : NULL};
    return INPUT_ROW;
}

const char *input_error(const input *in)
{
    return in->message.data;
}

size_t input_column_count(const input *in)
{
    return json_array_size(in->names);
}

const char *input_column_name(const input *in, size_t index)
{
    return json_string_value(json_array_get(in->names, index));
}

const char *input_url_column(const input *in)
{
    return in->url_column;
}

void input_close(input *in)
{
    if (!in)
        return;
    if (in->state)
        in->format->free_state(in->state);
    lines_close(&in->lines);
    template_free(&in->pattern);
    request_template_free(&in->request);
    url_free(&in->url);
    json_decref(in->names);
    json_decref(in->name_set);
    strbuf *buffers[] = {&in->first_bytes, &in->description, &in->given,  &in->problem,
                         &in->columns,     &in->error,       &in->message};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        strbuf_free(buffers[i]);
    free(in->url_column);
    free(in->path);
    free(in);
}
