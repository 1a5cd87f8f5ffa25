/* How far a run has come, on standard error: a bar on a terminal, and elsewhere a line now and then. */
#ifndef WEFT_CLI_REPORT_PROGRESS_H
#define WEFT_CLI_REPORT_PROGRESS_H

#include "store/store.h"

#include <weft/queue.h>

#define PROGRESS_LINE_EVERY (30 * WEFT_SECOND)

/** A count, and how quickly it grows. */
typedef struct {
    int64_t count;
    double rate; /**< Per second. */
} meter;

typedef struct {
    bool has_bar;
    weft_time sampled;
    meter rows, bytes; /**< As of `sampled`. */
} progress;

typedef struct {
    totals rows;
    int64_t bytes;   /**< Of the bodies that this run has read, also of those that are still arriving. */
    bool is_reading; /**< The list is still being read, so the total may grow. */
} standing;

/** `prints_records` says that standard output gets them as they come. */
void progress_start(progress *bar, const totals *rows, bool prints_records);

void progress_show(progress *bar, const standing *now, weft_queue *queue);

#endif
