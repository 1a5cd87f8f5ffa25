#include "input/gzip.h"

#include <zlib.h>

#define GZIP_ONLY (16 + MAX_WBITS)

typedef struct {
    list_source source;
    strbuf compressed; /* read, and not yet inflated */
    z_stream zlib;
    bool inside_member;
} gzip_source;

/* Returns whether anything came out. One member may follow another, and zeros may pad the last. */
static bool inflate_some(gzip_source *gzip, strbuf *out)
{
    z_stream *zlib = &gzip->zlib;
    zlib->next_out = (Bytef *)strbuf_room(out, SOURCE_CHUNK);
    zlib->avail_out = SOURCE_CHUNK;
    int result = Z_OK;
    while (result == Z_OK && zlib->avail_out > 0 && (zlib->avail_in > 0 || gzip->inside_member)) {
        if (!gzip->inside_member && *zlib->next_in == 0) {
            zlib->next_in++;
            zlib->avail_in--;
            continue;
        }
        result = inflate(zlib, Z_NO_FLUSH);
        gzip->inside_member = result != Z_STREAM_END;
        if (result == Z_STREAM_END)
            result = inflateReset(zlib);
    }
    strbuf_resize(out, out->length + SOURCE_CHUNK - zlib->avail_out);
    if (result != Z_OK && result != Z_BUF_ERROR)
        source_fail(&gzip->source, "the gzip data is damaged; get the file again");
    return zlib->avail_out < SOURCE_CHUNK;
}

static bool read_gzip(list_source *source, strbuf *out, bool may_wait)
{
    gzip_source *gzip = (gzip_source *)source;
    while (!inflate_some(gzip, out)) {
        strbuf_resize(&gzip->compressed, 0);
        if (source->status != INPUT_ROW || !source_read_inner(source, &gzip->compressed, may_wait)) {
            if (source->status == INPUT_ROW && source->inner->status == INPUT_END)
                source->status = INPUT_END;
            if (source->status == INPUT_END && gzip->inside_member)
                source_fail(source, "the gzip data is cut short; get the file again");
            return false;
        }
        gzip->zlib.next_in = (Bytef *)gzip->compressed.data;
        gzip->zlib.avail_in = (uInt)gzip->compressed.length;
    }
    return true;
}

static void close_gzip(list_source *source)
{
    gzip_source *gzip = (gzip_source *)source;
    inflateEnd(&gzip->zlib);
    strbuf_free(&gzip->compressed);
}

list_source *gzip_open(list_source *inner)
{
    static const source_kind kind = {.read = read_gzip, .close = close_gzip, .label = "gzipped"};
    gzip_source *gzip = source_wrap(inner, &kind, sizeof *gzip);
    if (inflateInit2(&gzip->zlib, GZIP_ONLY) != Z_OK)
        source_fail(&gzip->source, "zlib could not start");
    return &gzip->source;
}
