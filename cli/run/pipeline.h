/* A run is four stages, each on a fiber of its own and joined by channels, so that a commit overlaps the fetching:
 *
 *   lists ---- batches ----> writer ---- records ----> printer
 *                            ^    |
 *                  exchanges |    v
 *                           scheduler <----> work queue <----> hosts */
#ifndef WEFT_CLI_RUN_PIPELINE_H
#define WEFT_CLI_RUN_PIPELINE_H

#include "base/stop.h"
#include "http/client.h"
#include "store/store.h"

typedef struct {
    totals totals;    /**< As last committed. */
    int64_t produced; /**< The records that this run has produced. */
    size_t hosts_set_aside;
    bool proxy_failed; /**< Some were set aside because of the proxy. */
    bool list_failed;
    bool was_refused;   /**< A crawl cannot go on with these options, and has said why. */
    bool more_to_admit; /**< A crawl was stopped before it had made rows of all that it found. */
    bool anchors_left;  /**< A stop or a failure cut the check of anchors short. */
} run_report;

/** Reads the lists of `settings`, if it has any, and works until nothing more can be done or `stop` says so. */
run_report pipeline_run(const settings *settings, store *store, http_client *http, stopper *stop);

#endif
