/* Reads the lists of a command line on a fiber of its own, and hands their rows over in batches. */
#ifndef WEFT_CLI_JOB_LISTS_H
#define WEFT_CLI_JOB_LISTS_H

#include "options/settings.h"
#include "store/store.h"

#include <weft/weft.h>

/** Looks at every list without using any up, so that a mistake is reported before a job starts. */
bool lists_check(const settings *chosen);

/** Prints how the lists are read, and returns the exit status. */
int lists_describe(const settings *chosen);

typedef struct row_batch row_batch;

typedef struct {
    weft_chan *batches; /**< Of row_batch pointers. Closed at the end, for whatever reason. */
    bool complete;      /**< Once it is closed: whether every row was handed over. */
    bool failed;        /**< The same: whether a list could not be read, which the user was told. */

    const settings *settings;
    weft_ctx *ctx;
    weft_waitgroup running;
    row_batch *batch;
    int64_t list; /**< The receiver's: the id of the list that the batches are from. */
} list_reader;

/** Reads until the lists end or `ctx` does. */
void list_reader_start(list_reader *reader, weft_ctx *ctx, const settings *chosen);

/** Stores a batch and frees it. `announce` gets each host that has gained a request. */
void list_reader_store(list_reader *reader, row_batch *batch, store *job, record_sink sink,
                       void (*announce)(void *arg, int64_t host), void *arg);

/** Waits for the fiber, once the channel has been drained. */
void list_reader_join(list_reader *reader);

#endif
