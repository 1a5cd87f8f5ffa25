#include "support.h"

#include "base/memory.h"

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
