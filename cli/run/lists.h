/* Reads the lists of a command line on a fiber of its own, and hands their rows over in batches. */
#ifndef WEFT_CLI_RUN_LISTS_H
#define WEFT_CLI_RUN_LISTS_H

#include "options/settings.h"
#include "store/store.h"

#include <weft/weft.h>

/** Looks at every list without using any up, so that a mistake is reported before a job starts. */
bool lists_check(const settings *settings);

/** Prints how the lists are read, and returns the exit status. */
int lists_describe(const settings *settings);

typedef struct {
    /** Carries batch pointers. It is closed at the end, for whatever reason, and must be drained. */
    weft_chan *batches;
    bool complete; /**< Once it is closed: whether every row was handed over. */
    bool failed;   /**< Once it is closed: whether a list could not be read. The user has been told. */

    const settings *settings;
    weft_ctx *ctx;
    weft_waitgroup running;
    const store *store;
    batch *batch;
    uint64_t rows;
    bool was_refused;
} list_reader;

/** Reads until the lists end or `ctx` does. */
void list_reader_start(list_reader *reader, weft_ctx *ctx, const settings *settings, const store *store);

/** Waits for the fiber, once the channel has been drained. */
void list_reader_join(list_reader *reader);

#endif
