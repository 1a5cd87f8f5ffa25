#include "run/lists.h"

#include "base/console.h"
#include "base/exit_status.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/printable.h"
#include "input/input.h"
#include "input/request_template.h"
#include "run/preflight.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* In rows. The first batches are small and double, so that requests start at once. */
enum { FIRST_BATCH = 512, LAST_EARLY_BATCH = 8192 };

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

static bool check_url(const char *given, size_t index, const input_options *options)
{
    request_template pattern = {0};
    const char *misuse = request_template_parse(&pattern, options);
    bool is_text = is_utf8(strview_of(given));
    if (!is_text)
        say("argument %zu is not UTF-8", index + 1);
    else if (misuse)
        say("%s", misuse);
    else if (pattern.slots.count)
        say("%s names the column {%s}, and a URL on the command line has none; give a list, and the URL with --url",
            pattern.slots.items[0].option, pattern.slots.items[0].name);
    bool usable = is_text && !misuse && !pattern.slots.count;
    request_template_free(&pattern);
    return usable;
}

bool lists_check(const settings *settings)
{
    for (size_t i = 0; i < settings->sources.count; i++) {
        const char *source = settings->sources.items[i];
        if (is_url(source) ? !check_url(source, i, &settings->input) : !check_list(source, &settings->input))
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

static bool admit_row(const void *chosen, const input_row *row)
{
    return preflight_row(chosen, row);
}

int lists_describe(const settings *settings)
{
    for (size_t i = 0; i < settings->sources.count; i++) {
        const char *source = settings->sources.items[i];
        if (is_url(source)) {
            describe_url(source);
            continue;
        }
        int64_t invalid = 0;
        input *in = input_open(source, &settings->input);
        bool read = input_describe(in, stdout, &invalid, admit_row, settings) == INPUT_END;
        if (input_error(in))
            say("%s", input_error(in));
        input_close(in);
        if (!read)
            return EXIT_FATAL;
    }
    return EXIT_ALL_OK;
}

/* Returns false once the reader is to stop. The writer takes every batch, also during a stop. */
static bool send_batch(list_reader *reader)
{
    if (!batch_is_empty(reader->batch)) {
        weft_chan_send(NULL, reader->batches, &reader->batch);
        reader->batch = store_new_batch(reader->store);
    }
    return !weft_ctx_err(reader->ctx);
}

static bool add_row(list_reader *reader, input_row *row)
{
    reader->was_refused = !preflight_row(reader->settings, row);
    if (reader->was_refused)
        return false;
    row->page = reader->settings->next != NULL;
    batch_add_row(reader->batch, row);
    reader->rows++;
    bool is_early_batch =
        reader->rows >= FIRST_BATCH && reader->rows <= LAST_EARLY_BATCH && (reader->rows & (reader->rows - 1)) == 0;
    return !(is_early_batch || batch_is_full(reader->batch)) || send_batch(reader);
}

static bool wait_for_input(void *arg, int fd)
{
    list_reader *reader = arg;
    return send_batch(reader) && weft_fd_wait(reader->ctx, fd, WEFT_READABLE) == 0;
}

static bool read_list(list_reader *reader, const char *source)
{
    char *name = is_regular_file(source) ? realpath(source, NULL) : NULL;
    batch_begin_list(reader->batch, name);
    free(name);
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
    if (index == 0 || !is_url(sources->items[index - 1]))
        batch_begin_list(reader->batch, NULL);
    clean_url url;
    const char *given = sources->items[index];
    url_clean(given, NULL, &url);
    request_template pattern = {0};
    strbuf problem = {0};
    request_template_parse(&pattern, &reader->settings->input);
    input_row row = {(int64_t)index + 1, given, url.text, url.host, url.problem, .columns = "{}"};
    row.data = row.url ? request_template_fill(&pattern, &problem) : NULL;
    row.name = pattern.name.data;
    if (problem.length)
        row = (input_row){row.line, given, .problem = problem.data, .columns = "{}"};
    bool go_on = add_row(reader, &row);
    request_template_free(&pattern);
    strbuf_free(&problem);
    url_free(&url);
    return go_on;
}

static int read_all(weft_ctx *ctx, void *arg)
{
    (void)ctx;
    list_reader *reader = arg;
    const text_list *sources = &reader->settings->sources;
    bool go_on = true;
    reader->batch = store_new_batch(reader->store);
    for (size_t i = 0; go_on && i < sources->count; i++)
        go_on = is_url(sources->items[i]) ? read_url(reader, sources, i) : read_list(reader, sources->items[i]);
    reader->failed |= reader->was_refused;
    reader->complete = go_on && !reader->failed;
    send_batch(reader);
    batch_free(reader->batch);
    weft_chan_close(reader->batches);
    weft_waitgroup_done(&reader->running);
    return 0;
}

void list_reader_start(list_reader *reader, weft_ctx *ctx, const settings *settings, const store *store)
{
    *reader =
        (list_reader){allocated(weft_chan_new(sizeof(batch *), 0)), .settings = settings, .store = store, .ctx = ctx};
    weft_waitgroup_add(&reader->running, 1);
    allocated(weft_go_with(NULL, read_all, reader, &(weft_task_options){.name = "lists"}) == 0 ? reader : NULL);
}

void list_reader_join(list_reader *reader)
{
    weft_waitgroup_wait(NULL, &reader->running);
    weft_chan_free(reader->batches);
}
