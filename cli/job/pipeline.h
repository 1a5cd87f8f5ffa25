/* lists → store → a window for each host → work queue → one HTTP hop → channel → store → output */
#ifndef WEFT_CLI_JOB_PIPELINE_H
#define WEFT_CLI_JOB_PIPELINE_H

#include "http/client.h"
#include "job/stop.h"
#include "store/store.h"

typedef struct {
    totals totals;    /**< As last committed. */
    int64_t produced; /**< Records, by this run. */
    size_t hosts_set_aside;
    bool list_failed;
} run_report;

/** Reads the lists of `chosen`, if it has any, and works until nothing more can be done or `stop` says so. */
run_report pipeline_run(const settings *chosen, store *job, http_client *http, stopper *stop);

#endif
