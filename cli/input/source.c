#include "input/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK_SIZE 65536
#define GZIP_ONLY (16 + MAX_WBITS)

bool source_fail(list_source *source, const char *cause)
{
    source->status = INPUT_FAILED;
    strbuf_set(&source->error, strview_of(cause));
    return false;
}

static void fail_with_errno(list_source *source)
{
    char text[128];
    source_fail(source, strerror_r(errno, text, sizeof text));
}

void source_open(list_source *source, const char *path, const input_options *options)
{
    *source = (list_source){.fd = STDIN_FILENO, .wait = options->wait, .wait_arg = options->wait_arg};
    if (strcmp(path, "-") != 0) {
        source->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* or a named pipe would wait for its writer */
        source->owns_fd = source->fd >= 0;
    }
    struct stat about;
    if (source->fd < 0 || fstat(source->fd, &about) != 0)
        fail_with_errno(source);
    else if (S_ISDIR(about.st_mode))
        source_fail(source, "this is a directory; name the lists in it");
    else
        source->can_block = !S_ISREG(about.st_mode);
}

static bool is_readable(int fd, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, timeout_ms) > 0;
}

/* Not inlined: the wait callback may move a fiber to another thread, and the address of errno with it. */
__attribute__((noinline)) static bool read_once(list_source *source, strbuf *out)
{
    ssize_t size = read(source->fd, strbuf_room(out, CHUNK_SIZE), CHUNK_SIZE);
    if (size > 0)
        strbuf_resize(out, out->length + (size_t)size);
    else if (size == 0)
        source->status = INPUT_END;
    else if (errno != EINTR && errno != EAGAIN)
        fail_with_errno(source);
    return size > 0;
}

static bool read_raw(list_source *source, strbuf *out, bool may_wait)
{
    while (source->status == INPUT_ROW) {
        if (!source->can_block || is_readable(source->fd, 0)) {
            if (read_once(source, out))
                return true;
        } else if (!may_wait) {
            break;
        } else if (!source->wait) {
            is_readable(source->fd, -1);
        } else if (!source->wait(source->wait_arg, source->fd)) {
            source->status = INPUT_STOPPED;
        }
    }
    return false;
}

/* Returns whether anything came out. One member may follow another, and zeros may pad the last. */
static bool inflate_some(list_source *source, strbuf *out)
{
    z_stream *zlib = &source->zlib;
    zlib->next_out = (Bytef *)strbuf_room(out, CHUNK_SIZE);
    zlib->avail_out = CHUNK_SIZE;
    int result = Z_OK;
    while (result == Z_OK && zlib->avail_out > 0 && (zlib->avail_in > 0 || source->inside_member)) {
        if (!source->inside_member && *zlib->next_in == 0) {
            zlib->next_in++;
            zlib->avail_in--;
            continue;
        }
        result = inflate(zlib, Z_NO_FLUSH);
        source->inside_member = result != Z_STREAM_END;
        if (result == Z_STREAM_END)
            result = inflateReset(zlib);
    }
    strbuf_resize(out, out->length + CHUNK_SIZE - zlib->avail_out);
    if (result != Z_OK && result != Z_BUF_ERROR)
        source_fail(source, "the gzip data is damaged; get the file again");
    return zlib->avail_out < CHUNK_SIZE;
}

static void offer_packed(list_source *source)
{
    source->zlib.next_in = (Bytef *)source->packed.data;
    source->zlib.avail_in = (uInt)source->packed.length;
}

static bool read_gzipped(list_source *source, strbuf *out, bool may_wait)
{
    while (source->status == INPUT_ROW) {
        if (inflate_some(source, out))
            return true;
        strbuf_resize(&source->packed, 0);
        if (!read_raw(source, &source->packed, may_wait))
            break;
        offer_packed(source);
    }
    if (source->status == INPUT_END && source->inside_member)
        source_fail(source, "the gzip data is cut short; get the file again");
    return false;
}

bool source_read(list_source *source, strbuf *out, bool may_wait)
{
    strbuf *packed = &source->packed;
    if (!source->sniffed) {
        while (packed->length < 2 && read_raw(source, packed, may_wait))
            continue;
        if (packed->length == 0 || (packed->length < 2 && source->status == INPUT_ROW))
            return false;
        source->sniffed = true;
        source->gzipped = starts_with(packed->data, "\x1F\x8B");
        if (!source->gzipped) {
            strbuf_add(out, packed->data, packed->length);
            return true;
        }
        if (inflateInit2(&source->zlib, GZIP_ONLY) != Z_OK)
            return source_fail(source, "zlib could not start");
        offer_packed(source);
    }
    return source->gzipped ? read_gzipped(source, out, may_wait) : read_raw(source, out, may_wait);
}

void source_close(list_source *source)
{
    if (source->gzipped)
        inflateEnd(&source->zlib);
    if (source->owns_fd)
        close(source->fd);
    strbuf_free(&source->packed);
    strbuf_free(&source->error);
}
