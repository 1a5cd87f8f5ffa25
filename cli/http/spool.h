/* Collects a body as it arrives. While all spools together hold too much memory, a body overflows into a temporary
 * file. Waiting for memory instead could deadlock half-read bodies. Calls return 0 or -errno. */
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
