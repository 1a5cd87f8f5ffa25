/* Compares the links with a fragment to the anchors of their targets. It works from what the job has kept of its pages,
 * so neither their order matters, nor which run or worker read them. A link to a missing anchor becomes a row. */
#ifndef WEFT_CLI_CRAWL_ANCHOR_CHECK_H
#define WEFT_CLI_CRAWL_ANCHOR_CHECK_H

#include "options/settings.h"
#include "store/store.h"

/** Commits a batch, which it borrows. Returns whether it did. */
typedef bool batch_committer(void *arg, const batch *changes);

typedef bool row_predicate(const settings *settings, const char *url, const result *result);

/** Brings the rows of anchors up to date, also if --check-anchors has been switched off. Returns false if the context
 *  or a failure cut that short. */
bool anchor_check(weft_ctx *ctx, const settings *settings, store *store, batch_committer *commit, void *arg);

/** Makes the pages pending again that were fetched without --check-anchors, if that is on. */
void anchor_check_reopen_unread(weft_ctx *ctx, const settings *settings, store *store);

/** Returns false, after saying what to do, if there are still such pages. */
bool anchor_check_is_complete(const settings *settings, store *store);

/** Makes the pages pending again that lack an anchor, if `wanted` accepts the row of a link to that anchor. Returns how
 *  many such rows there are. */
int64_t anchor_check_reopen_targets(weft_ctx *ctx, const settings *settings, store *store, row_predicate *wanted);

#endif
