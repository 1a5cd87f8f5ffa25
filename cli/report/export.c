#include "report/export.h"

#include "base/console.h"
#include "base/file.h"
#include "base/memory.h"
#include "options/command_line.h"
#include "options/filter.h"
#include "options/stored.h"
#include "report/by_page.h"
#include "report/csv_table.h"
#include "report/format.h"
#include "report/html/page.h"
#include "report/output.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/weft.h>

enum { WRITE_SIZE = 256 * 1024 }; /* records are buffered up to this size, to save system calls */

typedef struct {
    weft_ctx *ctx;
    int fd, err;
    csv_table *table; /* NULL for JSON Lines */
    strbuf unwritten;
    int64_t results; /* that write_result() has let through */
} writer;

/* Whether it is a device or a named pipe. Those are written in place, whereas a regular file is replaced. */
static bool is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static int open_replacement(whole_file *file, const char *path)
{
    struct stat old;
    char *target = realpath(path, NULL); /* a symbolic link stays */
    int err = whole_file_open(file, target ? target : path);
    if (!err && stat(path, &old) == 0)
        fchmod(file->fd, old.st_mode & 0777);
    free(target);
    return err;
}

int export_try(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return -EISDIR;
    whole_file trial = {0};
    int err = is_special(path) ? 0 : open_replacement(&trial, path);
    whole_file_discard(&trial);
    return err;
}

static bool flush(writer *out)
{
    out->err = write_lines(out->ctx, out->fd, out->unwritten.data, out->unwritten.length);
    strbuf_resize(&out->unwritten, 0);
    return !out->err;
}

static bool write_record(void *arg, const record *row)
{
    writer *out = arg;
    if (out->table)
        csv_table_row(out->table, &out->unwritten, row);
    else
        format_json(&out->unwritten, row);
    return out->unwritten.length < WRITE_SIZE || flush(out);
}

/* The records to write. */
typedef struct {
    weft_ctx *ctx;
    store *store;
    bool broken_links;
    const settings *filter; /* or NULL */
    bool has_match;
    record_sink sink; /* where take_if_matching() passes the records */
} source;

static bool take_if_matching(void *arg, const record *row)
{
    source *from = arg;
    if (!filter_takes(from->filter, row->url, row->result))
        return true;
    from->has_match = true;
    return from->sink.take(from->sink.arg, row);
}

static bool each_record(void *arg, record_sink sink)
{
    source *from = arg;
    from->sink = sink;
    bool whole = (from->broken_links ? store_each_broken_link : store_each_record)(
        from->ctx, from->store, from->filter ? (record_sink){take_if_matching, from} : sink);
    from->sink = (record_sink){0};
    return whole;
}

static bool write_table(writer *out, source *from)
{
    out->table = csv_table_new();
    bool whole = each_record(from, (record_sink){csv_table_collect_columns, out->table});
    csv_table_header(out->table, &out->unwritten);
    whole = whole && each_record(from, (record_sink){write_record, out});
    csv_table_free(out->table);
    return whole;
}

static int write_by_page(source *from)
{
    writer out = {.ctx = from->ctx, .fd = STDOUT_FILENO};
    bool whole =
        list_by_page(&out.unwritten, (record_source){each_record, from}, console_has_color(out.fd)) && flush(&out);
    strbuf_free(&out.unwritten);
    return whole || out.err ? out.err : WEFT_ECANCELED;
}

static int write_job(source *from, int fd, const settings *settings)
{
    output_format format = output_format_of(settings);
    writer out = {.ctx = from->ctx, .fd = fd};
    bool whole = format == FORMAT_HTML  ? html_report(&out.unwritten, from->store, (record_source){each_record, from})
                 : format == FORMAT_CSV ? write_table(&out, from)
                                        : each_record(from, (record_sink){write_record, &out});
    whole = whole && flush(&out);
    strbuf_free(&out.unwritten);
    return whole || out.err ? out.err : WEFT_ECANCELED;
}

/* Returns a descriptor or an error. A named pipe opens only once it has a reader, which may never come. */
static int open_special(weft_ctx *ctx, const char *path)
{
    struct stat status;
    bool is_pipe = stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
    for (;;) {
        int fd = open(path, O_WRONLY | O_CLOEXEC | (is_pipe ? O_NONBLOCK : 0));
        if (fd >= 0 || !is_pipe || errno != ENXIO)
            return fd < 0 ? -errno : fd;
        int err = weft_sleep(ctx, 20 * WEFT_MS);
        if (err)
            return err;
    }
}

static int write_to_path(source *from, const char *path, const settings *settings)
{
    if (is_special(path)) {
        int fd = open_special(from->ctx, path);
        if (fd < 0)
            return fd;
        int err = write_job(from, fd, settings);
        close(fd);
        return err;
    }
    whole_file file = {0};
    int err = open_replacement(&file, path);
    err = err ? err : write_job(from, file.fd, settings);
    err = err ? err : whole_file_publish(&file);
    whole_file_discard(&file);
    return err;
}

static bool explain(int err, const char *target, const store *store)
{
    const char *reason = err == WEFT_ECANCELED ? "stopped before its end" : weft_strerror(err);
    if (err)
        say("cannot write %s: %s", output_is_stdout(target) ? "to standard output" : target,
            store && store_error(store) ? store_error(store) : reason);
    return !err;
}

static source source_for(weft_ctx *ctx, store *store, const settings *settings)
{
    return (source){ctx, store,
                    .broken_links = settings->broken_links || (output_is_report(settings) && job_is_crawl(store))};
}

static int write_output(source *from, const settings *settings)
{
    const char *path = settings->output;
    return output_is_stdout(path) ? write_job(from, STDOUT_FILENO, settings) : write_to_path(from, path, settings);
}

bool export_job(weft_ctx *ctx, store *store, const settings *settings)
{
    source from = source_for(ctx, store, settings);
    return explain(write_output(&from, settings), settings->output, store);
}

bool export_matching(store *store, const settings *settings)
{
    source from = source_for(NULL, store, settings);
    from.filter = filter_is_given(settings) ? settings : NULL;
    bool is_for_people =
        settings->broken_links && !settings->output && settings->format == FORMAT_DEFAULT && isatty(STDOUT_FILENO);
    int err = is_for_people ? write_by_page(&from) : write_output(&from, settings);
    if (!err && from.filter && !from.has_match)
        filter_say_no_match(from.broken_links ? "broken link" : "row");
    return explain(err, settings->output, store);
}

bool print_broken_links(weft_ctx *ctx, store *store)
{
    return explain(write_by_page(&(source){ctx, store, .broken_links = true}), NULL, store);
}

static bool write_result(void *arg, const record *row)
{
    writer *out = arg;
    if (row->result->outcome == OUTCOME_PENDING)
        return true;
    out->results++;
    return write_record(out, row);
}

bool print_results(weft_ctx *ctx, store *store, int64_t *count)
{
    writer out = {.ctx = ctx, .fd = STDOUT_FILENO};
    bool whole = store_each_record(ctx, store, (record_sink){write_result, &out}) && flush(&out);
    strbuf_free(&out.unwritten);
    *count = out.results;
    return explain(whole || out.err ? out.err : WEFT_ECANCELED, NULL, store);
}

bool reprint_results(weft_ctx *ctx, store *store)
{
    int64_t count;
    bool emptied = ftruncate(STDOUT_FILENO, 0) == 0 && lseek(STDOUT_FILENO, 0, SEEK_SET) == 0;
    return explain(emptied ? 0 : -errno, NULL, NULL) && print_results(ctx, store, &count);
}

bool sync_standard_output(void)
{
    return explain(sync_file(STDOUT_FILENO), NULL, NULL);
}
