/* Records that a report can read through, also more than once. */
#ifndef WEFT_CLI_REPORT_RECORD_SOURCE_H
#define WEFT_CLI_REPORT_RECORD_SOURCE_H

#include "store/store.h"

/** `each` gives `sink` the rows, or in a crawl the links to failures, and returns as store_each_record() does. */
typedef struct {
    bool (*each)(void *arg, record_sink sink);
    void *arg;
} record_source;

#endif
