#include "job/lists.h"

#include "base/console.h"
#include "base/json.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BATCH_ROWS = 256, BATCH_BYTES = 256 * 1024 };

struct row_batch {
    bool starts_list;
    char *list_name; /* if it does; NULL for a list that is never the same twice */
    size_t count;
    struct {
        int64_t line;
        bool valid;
    } rows[BATCH_ROWS];
    strbuf strings; /* for each row: given, columns, and then url and host or else problem */
};

static bool is_url(const char *source)
{
    return strstr(source, "://") && access(source, F_OK) != 0;
}

static bool is_regular_file(const char *source)
{
    struct stat status;
    return strcmp(source, "-") != 0 && stat(source, &status) == 0 && S_ISREG(status.st_mode);
}

static bool check_list(const char *source, const input_options *options)
{
    struct stat status;
    if (stat(source, &status) == 0 && S_ISFIFO(status.st_mode))
        return true; /* opening and closing it would end its writer */
    input *in = input_open(source, options);
    input_row row;
    if (!input_error(in) && is_regular_file(source))
        input_next(in, &row);
    bool usable = !input_error(in);
    if (!usable)
        say("%s", input_error(in));
    input_close(in);
    return usable;
}

bool lists_check(const settings *chosen)
{
    for (size_t i = 0; i < chosen->sources.count; i++) {
        const char *source = chosen->sources.items[i];
        bool is_text = is_utf8(strview_of(source));
        if (is_url(source) && !is_text)
            say("argument %zu is not UTF-8", i + 1);
        if (is_url(source) ? !is_text : !check_list(source, &chosen->input))
            return false;
    }
    return true;
}

static void describe_url(const char *given)
{
    clean_url url;
    bool valid = url_clean(given, NULL, &url);
    strbuf shown = {0};
    strbuf_add_printable(&shown, valid ? url.text : given, URL_MAX_LENGTH);
    printf("%s%s%s\n", shown.data, valid ? "" : ": invalid: ", valid ? "" : url.problem);
    strbuf_free(&shown);
    url_free(&url);
}

int lists_describe(const settings *chosen)
{
    for (size_t i = 0; i < chosen->sources.count; i++) {
        const char *source = chosen->sources.items[i];
        if (is_url(source)) {
            describe_url(source);
            continue;
        }
        int64_t invalid = 0;
        input *in = input_open(source, &chosen->input);
        bool read = input_describe(in, stdout, &invalid, NULL, NULL) == INPUT_END;
        if (!read)
            say("%s", input_error(in));
        input_close(in);
        if (!read)
            return EXIT_FATAL;
    }
    return EXIT_ALL_OK;
}

static void free_batch(row_batch *batch)
{
    strbuf_free(&batch->strings);
    free(batch->list_name);
    free(batch);
}

/* Returns false once the reader is to stop. */
static bool hand_over(list_reader *reader)
{
    if (reader->batch->count == 0)
        return !weft_ctx_err(reader->ctx);
    bool sent = weft_chan_send(reader->ctx, reader->batches, &reader->batch) == 0;
    if (!sent)
        free_batch(reader->batch);
    reader->batch = allocate(sizeof *reader->batch);
    return sent;
}

static bool add_row(list_reader *reader, const input_row *row)
{
    row_batch *batch = reader->batch;
    const char *strings[] = {row->given, row->columns, row->url ? row->url : row->problem, row->host};
    for (size_t i = 0; i < COUNT_OF(strings) && strings[i]; i++)
        strbuf_add(&batch->strings, strings[i], strlen(strings[i]) + 1);
    batch->rows[batch->count].line = row->line;
    batch->rows[batch->count++].valid = row->url != NULL;
    return (batch->count < BATCH_ROWS && batch->strings.length < BATCH_BYTES) || hand_over(reader);
}

static bool start_list(list_reader *reader, char *name)
{
    bool go_on = hand_over(reader);
    reader->batch->starts_list = true;
    replace(&reader->batch->list_name, name);
    return go_on;
}

static bool wait_for_input(void *arg, int fd)
{
    list_reader *reader = arg;
    return hand_over(reader) && weft_fd_wait(reader->ctx, fd, WEFT_READABLE) == 0;
}

static bool read_list(list_reader *reader, const char *source)
{
    if (!start_list(reader, is_regular_file(source) ? realpath(source, NULL) : NULL))
        return false;
    input_options options = reader->settings->input;
    options.wait = wait_for_input;
    options.wait_arg = reader;
    input *in = input_open(source, &options);
    input_row row;
    input_status status = input_next(in, &row);
    while (status == INPUT_ROW && add_row(reader, &row))
        status = input_next(in, &row);
    if (status == INPUT_FAILED) {
        say("%s", input_error(in));
        reader->failed = true;
    }
    input_close(in);
    return status == INPUT_END || status == INPUT_FAILED;
}

static bool read_url(list_reader *reader, const text_list *sources, size_t index)
{
    if ((index == 0 || !is_url(sources->items[index - 1])) && !start_list(reader, NULL))
        return false;
    clean_url url;
    const char *given = sources->items[index];
    url_clean(given, NULL, &url);
    bool go_on = add_row(reader, &(input_row){(int64_t)index + 1, given, url.text, url.host, url.problem, "{}"});
    url_free(&url);
    return go_on;
}

static int read_all(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    list_reader *reader = arg;
    const text_list *sources = &reader->settings->sources;
    bool go_on = true;
    reader->batch = allocate(sizeof *reader->batch);
    for (size_t i = 0; go_on && i < sources->count; i++)
        go_on = is_url(sources->items[i]) ? read_url(reader, sources, i) : read_list(reader, sources->items[i]);
    reader->complete = go_on && (reader->batch->count == 0 || hand_over(reader)) && !reader->failed;
    free_batch(reader->batch);
    weft_chan_close(reader->batches);
    weft_waitgroup_done(&reader->running);
    return 0;
}

void list_reader_start(list_reader *reader, weft_ctx *ctx, const settings *chosen)
{
    *reader =
        (list_reader){.batches = allocated(weft_chan_new(sizeof(row_batch *), 4)), .settings = chosen, .ctx = ctx};
    weft_waitgroup_add(&reader->running, 1);
    allocated(weft_go_with(NULL, read_all, reader, &(weft_task_options){.name = "lists"}) == 0 ? reader : NULL);
}

static const char *next_string(const char **at)
{
    const char *text = *at;
    *at += strlen(text) + 1;
    return text;
}

void list_reader_store(list_reader *reader, row_batch *batch, store *job, record_sink sink,
                       void (*announce)(void *arg, int64_t host), void *arg)
{
    if (batch->starts_list)
        reader->list = store_list(job, batch->list_name);
    const char *at = batch->strings.data;
    for (size_t i = 0; i < batch->count; i++) {
        input_row row = {.line = batch->rows[i].line};
        row.given = next_string(&at);
        row.columns = next_string(&at);
        if (batch->rows[i].valid) {
            row.url = next_string(&at);
            row.host = next_string(&at);
        } else {
            row.problem = next_string(&at);
        }
        int64_t host = store_add(job, reader->list, &row, sink);
        if (host)
            announce(arg, host);
    }
    free_batch(batch);
}

void list_reader_join(list_reader *reader)
{
    weft_waitgroup_wait(NULL, &reader->running);
    weft_chan_free(reader->batches);
}
