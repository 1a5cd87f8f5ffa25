/* What the libFuzzer targets share. */
#ifndef WEFT_TESTS_FUZZ_H
#define WEFT_TESTS_FUZZ_H

#undef NDEBUG
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/strbuf.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* An input with several parts has a form feed between them. Past the last, they are empty. */
static inline strview next_part(strview *rest)
{
    const char *end = memchr(rest->data, '\f', rest->length);
    strview part = {rest->data, end ? (size_t)(end - rest->data) : rest->length};
    size_t used = part.length + (end != NULL);
    *rest = (strview){rest->data + used, rest->length - used};
    return part;
}

static inline void set_contents(int fd, strview bytes)
{
    bool written = pwrite(fd, bytes.data, bytes.length, 0) == (ssize_t)bytes.length;
    written &= ftruncate(fd, (off_t)bytes.length) == 0;
    assert(written);
}

#endif
