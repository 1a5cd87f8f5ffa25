/* weft refresh: asking again for the ok rows of a job. store_refresh() says what becomes of their results. */
#ifndef WEFT_CLI_RUN_REFRESH_H
#define WEFT_CLI_RUN_REFRESH_H

#include "options/settings.h"
#include "store/store.h"

/** Returns false after saying why the job cannot be refreshed. */
bool refresh_is_possible(const settings *settings);

/** Whether a refresh has begun, and has requests left. */
bool refresh_is_under_way(store *store);

/** Says what the latest refresh has found so far. Returns whether none of its requests has failed. */
bool refresh_summarise(store *store);

#endif
