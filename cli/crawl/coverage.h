/* Whether a crawl has seen its sites at all. Skipped rows are no failures, so without this check a crawl whose start is
 * forbidden, or leads elsewhere, would look like one that found nothing wrong. */
#ifndef WEFT_CLI_CRAWL_COVERAGE_H
#define WEFT_CLI_CRAWL_COVERAGE_H

#include "options/settings.h"
#include "store/store.h"

/** For a finished crawl, prints each start URL on whose host no page was read, with the reason. Returns true if there
 *  are none, or if the job is no crawl. */
bool coverage_check(const settings *settings, store *store);

#endif
