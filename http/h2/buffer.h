/* A queue of bytes, for a body that has arrived and is not read yet. */
#ifndef WEFT_H2_BUFFER_H
#define WEFT_H2_BUFFER_H

#include <stddef.h>
#include <stdint.h>

/* All zeros is empty. An empty one holds no memory. */
typedef struct weft__h2_buffer {
    struct weft__h2_chunk *first, *last;
    size_t size;
} weft__h2_buffer;

/* `more` is how many bytes may follow these, which spares a small body a large chunk. Returns 0 or -ENOMEM. */
int weft__h2_buffer_put(weft__h2_buffer *buffer, const void *data, size_t size, uint64_t more);

/* Removes up to `size` bytes, and returns how many. They are copied to `to`, unless that is NULL. */
size_t weft__h2_buffer_take(weft__h2_buffer *buffer, void *to, size_t size);

#endif
