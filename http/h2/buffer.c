#include "h2/buffer.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 16 << 10 };

typedef struct weft__h2_chunk {
    struct weft__h2_chunk *next;
    size_t start, end, capacity;
    char data[];
} chunk;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static chunk *add_chunk(weft__h2_buffer *buffer, size_t capacity)
{
    chunk *added = malloc(sizeof *added + capacity);
    if (!added)
        return NULL;
    *added = (chunk){.capacity = capacity};
    *(buffer->last ? &buffer->last->next : &buffer->first) = added;
    buffer->last = added;
    return added;
}

/* Pieces share chunks, so a body in frames of one byte takes no more memory than any other. */
int weft__h2_buffer_put(weft__h2_buffer *buffer, const void *data, size_t size, uint64_t more)
{
    for (const char *from = data; size;) {
        chunk *last = buffer->last;
        if (!last || last->end == last->capacity)
            last = add_chunk(buffer, more < CHUNK_SIZE ? smaller(size + more, CHUNK_SIZE) : CHUNK_SIZE);
        if (!last)
            return -ENOMEM;
        size_t step = smaller(size, last->capacity - last->end);
        memcpy(last->data + last->end, from, step);
        last->end += step;
        buffer->size += step;
        from += step;
        size -= step;
    }
    return 0;
}

size_t weft__h2_buffer_take(weft__h2_buffer *buffer, void *to, size_t size)
{
    size_t count = 0;
    while (buffer->first && count < size) {
        chunk *first = buffer->first;
        size_t step = smaller(size - count, first->end - first->start);
        if (to)
            memcpy((char *)to + count, first->data + first->start, step);
        first->start += step;
        count += step;
        if (first->start == first->end) {
            buffer->first = first->next;
            free(first);
        }
    }
    if (!buffer->first)
        buffer->last = NULL;
    buffer->size -= count;
    return count;
}
