#include "input/compressed.h"

#include "base/memory.h"

#include <archive.h>

typedef struct {
    list_source source;
    const char *method;
    struct archive *archive;
    bool opened;
    strbuf compressed;   /* what libarchive is working on */
    strbuf next_input;   /* what it gets next */
    int64_t bytes_given; /* all that it has been given, in bytes */
} compressed_source;

static la_ssize_t on_read(struct archive *archive, void *arg, const void **bytes)
{
    (void)archive;
    compressed_source *self = arg;
    if (self->next_input.length == 0 && !source_read_inner(&self->source, &self->next_input, true))
        return self->source.status == INPUT_ROW ? 0 : ARCHIVE_FATAL;
    *bytes = strbuf_set(&self->compressed, (strview){self->next_input.data, self->next_input.length});
    strbuf_resize(&self->next_input, 0);
    self->bytes_given += (int64_t)self->compressed.length;
    return (la_ssize_t)self->compressed.length;
}

/* Returns false unless a filter has recognised the data, since libarchive passes unknown data through unchanged. */
static bool start(compressed_source *self)
{
    struct archive_entry *entry = NULL;
    self->opened = true;
    return archive_read_open(self->archive, self, NULL, on_read, NULL) == ARCHIVE_OK &&
           archive_filter_count(self->archive) > 1 && archive_read_next_header(self->archive, &entry) >= ARCHIVE_OK;
}

/* Whether libarchive has consumed all the input. In concatenated files, it mistakes a damaged start of the next file
 * for the end of the data. */
static bool has_used_all(compressed_source *self)
{
    return archive_filter_bytes(self->archive, -1) == self->bytes_given && self->next_input.length == 0 &&
           !source_read_inner(&self->source, &self->next_input, true) && self->source.status == INPUT_ROW;
}

static bool read_compressed(list_source *source, strbuf *out, bool may_wait)
{
    compressed_source *self = (compressed_source *)source;
    /* Once called, libarchive waits until it has a whole block. */
    if (!may_wait && self->next_input.length == 0 && !source_read_inner(source, &self->next_input, false) &&
        source->inner->status != INPUT_END)
        return false;
    la_ssize_t size = ARCHIVE_FATAL;
    if (self->opened || start(self))
        size = archive_format(self->archive) == ARCHIVE_FORMAT_EMPTY
                   ? 0
                   : archive_read_data(self->archive, strbuf_room(out, SOURCE_CHUNK), SOURCE_CHUNK);
    strbuf_resize(out, out->length + (size > 0 ? (size_t)size : 0));
    if (size == 0 && has_used_all(self))
        source->status = INPUT_END;
    else if (size <= 0)
        source_fail(source, "the %s data is damaged or cut short; get the file again", self->method);
    return size > 0;
}

static void close_compressed(list_source *source)
{
    compressed_source *self = (compressed_source *)source;
    archive_read_free(self->archive);
    strbuf_free(&self->compressed);
    strbuf_free(&self->next_input);
}

static list_source *open_with(list_source *inner, const source_kind *kind, const char *method,
                              int (*support)(struct archive *archive))
{
    compressed_source *self = source_wrap(inner, kind, sizeof *self);
    self->method = method;
    self->archive = allocated(archive_read_new());
    archive_read_support_format_raw(self->archive);
    archive_read_support_format_empty(self->archive);
    if (support(self->archive) != ARCHIVE_OK)
        source_fail(&self->source, "libarchive was built without %s; unpack the list", method);
    return &self->source;
}

list_source *xz_open(list_source *inner)
{
    static const source_kind kind = {read_compressed, close_compressed, "compressed with xz"};
    return open_with(inner, &kind, "xz", archive_read_support_filter_xz);
}

list_source *zstd_open(list_source *inner)
{
    static const source_kind kind = {read_compressed, close_compressed, "compressed with zstd"};
    return open_with(inner, &kind, "zstd", archive_read_support_filter_zstd);
}

list_source *bzip2_open(list_source *inner)
{
    static const source_kind kind = {read_compressed, close_compressed, "compressed with bzip2"};
    return open_with(inner, &kind, "bzip2", archive_read_support_filter_bzip2);
}
