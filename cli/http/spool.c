#include "http/spool.h"

#include "base/file.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    MEMORY_BUDGET = 32 << 20, /* for all spools */
    SMALL_BODY = 32 << 10,    /* is not worth a file, whatever the others hold */
    MAX_EXPECTED = 256 << 10, /* the most that is allocated on the strength of a Content-Length alone */
};

static atomic_size_t held_in_memory;

void spool_expect(spool *body, size_t size)
{
    if (size && size <= MAX_EXPECTED && held_in_memory + size <= MEMORY_BUDGET)
        strbuf_room(&body->start, size);
}

int spool_add(spool *body, const char *data, size_t size)
{
    body->size += size;
    if (!body->has_file && (body->size <= SMALL_BODY || held_in_memory + size <= MEMORY_BUDGET)) {
        held_in_memory += size;
        strbuf_add(&body->start, data, size);
        return 0;
    }
    if (!body->has_file)
        body->file = open_scratch_file();
    body->has_file = body->file >= 0;
    return body->has_file ? write_all(body->file, data, size) : body->file;
}

int spool_take(spool *body, strbuf *into)
{
    held_in_memory -= body->start.length;
    *into = body->start;
    body->start = (strbuf){0};
    size_t done = into->length;
    strbuf_room(into, body->size - done);
    int err = 0;
    for (off_t offset = 0; !err && done < body->size;) {
        ssize_t count = pread(body->file, into->data + done, body->size - done, offset);
        err = count > 0 ? 0 : count < 0 ? -errno : -EIO;
        done += err ? 0 : (size_t)count;
        offset += count;
    }
    strbuf_resize(into, done);
    spool_discard(body);
    return err;
}

void spool_discard(spool *body)
{
    if (!body->size && !body->start.data)
        return;
    held_in_memory -= body->start.length;
    strbuf_free(&body->start);
    if (body->has_file)
        close(body->file);
    *body = (spool){0};
}
