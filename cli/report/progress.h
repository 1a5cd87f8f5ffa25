/* The progress bar, which shows only on a terminal. */
#ifndef WEFT_CLI_REPORT_PROGRESS_H
#define WEFT_CLI_REPORT_PROGRESS_H

#include "store/store.h"

#include <weft/queue.h>

typedef struct {
    bool shown;
    weft_time sampled;
    int64_t done; /**< At that time. */
    double rate;  /**< Rows a second, smoothed. */
} progress;

void progress_start(progress *bar, const totals *rows);

/** While `reading`, the total is still growing. */
void progress_show(progress *bar, const totals *rows, bool reading, weft_queue *queue);

#endif
