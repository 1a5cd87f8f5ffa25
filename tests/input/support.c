#include "support.h"

#include "base/memory.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

input *open_list(const char *name, strview content, const input_options *options)
{
    char directory[] = "/tmp/weft-list-XXXXXX";
    EXPECT(mkdtemp(directory));
    EXPECT_OK(chdir(directory));
    FILE *file = allocated(fopen(name, "w"));
    EXPECT_EQ(fwrite(content.data, 1, content.length, file), content.length);
    EXPECT_OK(fclose(file));
    input *in = input_open(name, options);
    EXPECT_OK(unlink(name));
    EXPECT_OK(chdir("/"));
    EXPECT_OK(rmdir(directory));
    return in;
}

const char *transcript(input *in)
{
    static strbuf text;
    strbuf_resize(&text, 0);
    input_row row;
    input_status status;
    while ((status = input_next(in, &row)) == INPUT_ROW) {
        EXPECT_EQ(row.url == NULL, row.problem != NULL);
        EXPECT_EQ(row.url == NULL, row.host == NULL);
        bool bare = strcmp(row.columns, "{}") == 0;
        strbuf_printf(&text, "%lld %s%s%s%s\n", (long long)row.line, row.url ? "" : "!",
                      row.url ? row.url : row.problem, bare ? "" : " ", bare ? "" : row.columns);
    }
    EXPECT_EQ(input_next(in, &row), status);
    EXPECT_EQ(status == INPUT_FAILED, input_error(in) != NULL);
    if (status == INPUT_FAILED)
        strbuf_printf(&text, "failed: %s", input_error(in));
    if (status == INPUT_STOPPED)
        strbuf_add_string(&text, "stopped");
    input_close(in);
    return strbuf_string(&text);
}

const char *read_bytes(const char *name, strview content, const input_options *options)
{
    return transcript(open_list(name, content, options));
}

const char *read_list(const char *name, const char *content, const input_options *options)
{
    return read_bytes(name, strview_of(content), options);
}

typedef struct {
    int fd;
    strview rest; /* written a byte for each wait */
    bool then_close;
} slow_writer;

static bool write_a_byte(void *arg, int fd)
{
    slow_writer *writer = arg;
    EXPECT_EQ(fd, STDIN_FILENO);
    if (writer->rest.length == 0)
        return writer->then_close && close(writer->fd) == 0;
    EXPECT_EQ(write(writer->fd, writer->rest.data, 1), 1);
    writer->rest = (strview){writer->rest.data + 1, writer->rest.length - 1};
    return true;
}

const char *read_slowly(strview content, const char *format, bool then_close)
{
    int ends[2];
    EXPECT_OK(pipe(ends));
    EXPECT_EQ(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    EXPECT_OK(close(ends[0]));
    slow_writer writer = {ends[1], content, then_close};
    const char *text =
        transcript(input_open("-", OPTIONS(.format = format, .wait = write_a_byte, .wait_arg = &writer)));
    if (!then_close)
        EXPECT_OK(close(ends[1]));
    return text;
}

void add_archive(strbuf *out, const char *format, const char *filter, const archive_file *files, size_t count)
{
    struct archive *archive = allocated(archive_write_new());
    size_t room = 1 << 20;
    size_t size = 0;
    EXPECT_OK(archive_write_set_format_by_name(archive, format));
    EXPECT_OK(filter ? archive_write_add_filter_by_name(archive, filter) : 0);
    EXPECT_OK(archive_write_set_bytes_in_last_block(archive, 1));
    EXPECT_OK(archive_write_open_memory(archive, strbuf_room(out, room), room, &size));
    for (size_t i = 0; i < count; i++) {
        struct archive_entry *entry = allocated(archive_entry_new());
        archive_entry_set_pathname(entry, files[i].name);
        archive_entry_set_mode(entry, files[i].content.data ? AE_IFREG | 0644 : AE_IFDIR | 0755);
        archive_entry_set_size(entry, (int64_t)files[i].content.length);
        EXPECT_OK(archive_write_header(archive, entry));
        if (files[i].content.length > 0)
            EXPECT_EQ(archive_write_data(archive, files[i].content.data, files[i].content.length),
                      files[i].content.length);
        archive_entry_free(entry);
    }
    EXPECT_OK(archive_write_free(archive));
    strbuf_resize(out, out->length + size);
}

strview bytes_of(const strbuf *buffer)
{
    return (strview){strbuf_string(buffer), buffer->length};
}

void add_gzipped(strbuf *out, strview content)
{
    z_stream zlib = {.next_in = (const Bytef *)content.data, .avail_in = (uInt)content.length};
    EXPECT_EQ(deflateInit2(&zlib, Z_BEST_SPEED, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY), Z_OK);
    zlib.avail_out = (uInt)deflateBound(&zlib, content.length) + 16;
    zlib.next_out = (Bytef *)strbuf_room(out, zlib.avail_out);
    EXPECT_EQ(deflate(&zlib, Z_FINISH), Z_STREAM_END);
    strbuf_resize(out, out->length + zlib.total_out);
    deflateEnd(&zlib);
}

void add_repeated(strbuf *out, const char *text, size_t times)
{
    for (size_t i = 0; i < times; i++)
        strbuf_add_string(out, text);
}
