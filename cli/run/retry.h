/* Which finished rows weft retry fetches again: the failures, and the ok rows that lack the file or the body that is
 * now asked for. Counts are of rows, and are -1 if a stop or a failure of the store cut them short. */
#ifndef WEFT_CLI_RUN_RETRY_H
#define WEFT_CLI_RUN_RETRY_H

#include "options/command_line.h"
#include "store/store.h"

/** The ok rows that could have a file under --save, or a body under --body, and have none, or whose file is gone. */
int64_t retry_count_lacking(const command_line *line, store *store);

/** The rows that only --retry-post sends again, since they may have taken effect. */
int64_t retry_count_risky(const command_line *line, store *store);

/** Whether this command line is one that sends those. A stored --retry-post is not enough. */
bool retry_takes_risk(const command_line *line);

/** The rows that retry_reopen() makes pending. */
int64_t retry_count(const command_line *line, store *store);
void retry_reopen(weft_ctx *ctx, const command_line *line, store *store);

#endif
