#include "input/source.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    list_source source;
    int fd;
    bool owns_fd, can_block;
    input_wait *wait;
    void *wait_arg;
} file_source;

bool source_fail(list_source *source, const char *format, ...)
{
    if (source->status == INPUT_FAILED || source->status == INPUT_STOPPED)
        return false;
    va_list arguments;
    va_start(arguments, format);
    char *cause = vformatted(format, arguments);
    va_end(arguments);
    strbuf_add_string(&source->error, cause);
    free(cause);
    source->status = INPUT_FAILED;
    return false;
}

static bool fail_with_error(list_source *source, const char *context, int error)
{
    char text[128];
    return source_fail(source, "%s%s", context, strerror_r(error, text, sizeof text));
}

static bool is_readable(int fd, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, timeout_ms) > 0;
}

/* Not inlined: the wait callback may move a fiber to another thread, and the address of errno with it. */
__attribute__((noinline)) static bool read_once(file_source *file, strbuf *out)
{
    ssize_t size = read(file->fd, strbuf_room(out, SOURCE_CHUNK), SOURCE_CHUNK);
    if (size > 0)
        strbuf_resize(out, out->length + (size_t)size);
    else if (size == 0)
        file->source.status = INPUT_END;
    else if (errno != EINTR && errno != EAGAIN)
        fail_with_error(&file->source, "", errno);
    return size > 0;
}

static bool read_from_file(list_source *source, strbuf *out, bool may_wait)
{
    file_source *file = (file_source *)source;
    while (source->status == INPUT_ROW) {
        if (!file->can_block || is_readable(file->fd, 0)) {
            if (read_once(file, out))
                return true;
        } else if (!may_wait) {
            break;
        } else if (!file->wait) {
            is_readable(file->fd, -1);
        } else if (!file->wait(file->wait_arg, file->fd)) {
            source->status = INPUT_STOPPED;
        }
    }
    return false;
}

static void close_file(list_source *source)
{
    file_source *file = (file_source *)source;
    if (file->owns_fd)
        close(file->fd);
}

static const source_kind file_kind = {.read = read_from_file, .close = close_file};

list_source *source_open(const char *path, const input_options *options)
{
    file_source *file = allocate(sizeof *file);
    *file = (file_source){.source = {.kind = &file_kind, .name = copy_of(path)},
                          .fd = STDIN_FILENO,
                          .wait = options->wait,
                          .wait_arg = options->wait_arg};
    if (strcmp(path, "-") != 0) {
        file->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* or a named pipe would wait for its writer */
        file->owns_fd = file->fd >= 0;
    }
    struct stat about;
    if (file->fd < 0 || fstat(file->fd, &about) != 0)
        fail_with_error(&file->source, "", errno);
    else if (S_ISDIR(about.st_mode))
        source_fail(&file->source, "this is a directory; name the lists in it");
    else
        file->can_block = !S_ISREG(about.st_mode);
    return &file->source;
}

void *source_wrap(list_source *inner, const source_kind *kind, size_t size)
{
    list_source *source = allocate(size);
    *source = (list_source){.kind = kind, .inner = inner, .name = copy_of(inner->name)};
    return source;
}

bool source_peek(list_source *source, bool may_wait)
{
    return source->status == INPUT_ROW && source->kind->read(source, &source->head, may_wait);
}

bool source_read(list_source *source, strbuf *out, bool may_wait)
{
    if (source->head.length == 0)
        return source->status == INPUT_ROW && source->kind->read(source, out, may_wait);
    strbuf_add(out, source->head.data, source->head.length);
    strbuf_free(&source->head);
    return true;
}

bool source_read_inner(list_source *source, strbuf *out, bool may_wait)
{
    list_source *inner = source->inner;
    if (source_read(inner, out, may_wait))
        return true;
    if (inner->status == INPUT_FAILED)
        source_fail(source, "%s", inner->error.data);
    else if (inner->status == INPUT_STOPPED)
        source->status = INPUT_STOPPED;
    return false;
}

int source_inner_as_file(list_source *source)
{
    const file_source *file = source->inner->kind == &file_kind ? (file_source *)source->inner : NULL;
    int fd = file && file->owns_fd && !file->can_block ? fcntl(file->fd, F_DUPFD_CLOEXEC, 0) : -1;
    if (fd >= 0)
        return fd;

    fd = open_scratch_file();
    int err = fd < 0 ? fd : 0;
    strbuf bytes = {0};
    for (; !err && source_read_inner(source, &bytes, true); strbuf_resize(&bytes, 0))
        err = write_all(fd, bytes.data, bytes.length);
    strbuf_free(&bytes);
    if (err)
        fail_with_error(source, "cannot make a temporary copy (set TMPDIR to a folder with room): ", -err);
    if (source->status == INPUT_ROW)
        return fd;
    if (fd >= 0)
        close(fd);
    return -1;
}

void source_close(list_source *source)
{
    while (source) {
        list_source *inner = source->inner;
        source->kind->close(source);
        strbuf_free(&source->head);
        strbuf_free(&source->error);
        free(source->name);
        free(source);
        source = inner;
    }
}
