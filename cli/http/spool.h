/* A body on its way into memory. Half-read bodies that waited for room could wait for each other, so while too much is
 * held in all, a body goes on in a temporary file. Calls return 0 or -errno. */
#ifndef WEFT_CLI_HTTP_SPOOL_H
#define WEFT_CLI_HTTP_SPOOL_H

#include "base/strbuf.h"

/** Zeroed is empty. */
typedef struct {
    size_t size;
    strbuf start; /**< What came before the file. */
    bool has_file;
    int file;
} spool;

/** Makes room for a body of about this size, so that it is not copied as it grows. */
void spool_expect(spool *body, size_t size);

int spool_add(spool *body, const char *data, size_t size);

/** Moves the whole body to `*into`, and empties the spool. */
int spool_take(spool *body, strbuf *into);

void spool_discard(spool *body);

#endif
