/* A batch is a list of changes to a job, as plain data. Filling one touches no database and never waits, so one fiber
 * can fill the next while another commits the last. store_commit() makes its changes durable.
 *
 * Every call copies what it is given, unless it says otherwise. */
#ifndef WEFT_CLI_STORE_BATCH_H
#define WEFT_CLI_STORE_BATCH_H

#include "base/strview.h"
#include "model/claim.h"
#include "model/link.h"
#include "model/row.h"

/** From store_new_batch(). */
typedef struct batch batch;

/** Accepts NULL. */
void batch_free(batch *changes);

bool batch_is_empty(const batch *changes);

/** Whether it should be committed before more is added. A full batch takes about a tenth of a second to commit, and
 *  holds a few megabytes. */
bool batch_is_full(const batch *changes);

/* Settings: named values in order, which the store does not interpret. */

void batch_clear_settings(batch *changes);
void batch_add_setting(batch *changes, const char *name, const char *value, size_t size);

/* Reading lists. A pass is one reading of a run's lists. Within a pass, the nth row with some content is the job's nth
 * row with that content, which is how a resumed job recognises its rows. */

void batch_begin_pass(batch *changes);

/** The rows that follow, in this batch and later ones, are from this list. A list without a name, such as a pipe, is a
 *  new one each time. */
void batch_begin_list(batch *changes, const char *name);

/** Adds a row, unless the job has it.
 *
 *  The name of a file belongs to the first request that has it. Another's row with that name is invalid, as is one that
 *  needs it for a folder, or the other way round. But a request that has failed, is of this list alone and has not been
 *  met in this pass is taken to have been corrected: it is removed, and passes its name on. */
void batch_add_row(batch *changes, const input_row *row);

/** Every list of the pass was read to its end. The invalid rows that a named list no longer has are removed. */
void batch_end_pass(batch *changes);

/** Leaves the pass open, but has no worker wait for the rest of it. */
void batch_abandon_pass(batch *changes);

/* Doing the work. These changes are dropped if another worker has taken over this one's leases. */

/** Records the one result of a request. Takes the strings of `*taken`, and zeroes it. */
void batch_add_result(batch *changes, claim_id id, result *taken);

/** Adds the page that follows the request `id`, with an entry for each of that request's rows. Of `page`, the URL,
 * host, data and number count. Nothing is added if those rows have a page of that number, or the job has a request with
 * that URL and `identity`, which stands in for the data. */
void batch_add_next_page(batch *changes, claim_id id, const input_row *page, const char *identity);

/** Moves a pending request behind the others of its host, so that the next run begins with those. The lease must end in
 *  the same batch. */
void batch_postpone(batch *changes, claim_id id);

/** Leaves a request that has begun to the holder of `host`, who gets `progress` with its claim. For shared jobs. */
void batch_hand_on(batch *changes, claim_id id, const char *host, const request_progress *progress);

/** What is to be remembered of a host, for later runs and other workers. */
typedef struct {
    const char *name;
    int64_t host;        /**< 0 if it is not leased. In a job that is not shared, a redirect leads to such hosts. */
    weft_duration pause; /**< No request may be sent for this long from now. A longer pause that is stored stands. */
    weft_duration gap;   /**< Nor for this long after its lease ends. */
    int64_t refusals;    /**< Since the last note. */
    bool answered;       /**< It has served a request. This is never unset. */
    bool released;       /**< The lease ends, after the batch's other changes. */
    bool set_aside;      /**< With `released`: it is not offered again in this run. */
} host_note;

void batch_note_host(batch *changes, const host_note *note);

/** The robots.txt of an origin, such as "https://example.com". Any bytes. */
void batch_save_robots(batch *changes, const char *origin, strview text);

/* Crawls. Every URL that a crawl has seen is a page. A page becomes a row of the job, with a request of its own, when
 * it is admitted. Until then it has no result, so it can still be admitted when a shorter path or a higher limit turns
 * up. The depth of a page is the least number of links from a start, over all the links recorded so far. */

/** Records the links of the page whose request is `request`, or with 0 the starts. A URL may be given more than once.
 *  A new page gets this one as its referrer, for good. Pages that are now nearer to a start get their new depth, and
 *  so do the pages behind them. */
void batch_add_links(batch *changes, int64_t request, const link_target *targets, size_t count);

/** In place of a result, for a request that was redirected. It is claimed no more, but its row stays pending until the
 *  target has a result. It then gets a copy, whose final URL is the target's if it has none.
 *  The target is as deep as this page, and is admitted at once, outside the limits and their count. If the target
 *  waits for this request, or is a new page MAX_REDIRECTS redirects away from a link, the request is broken with
 *  LOOP_CAUSE instead. */
void batch_add_redirect(batch *changes, claim_id id, const link_target *target);

/** Keeps the anchors of the page of `request`, as in crawl/anchors.h, in place of any earlier ones. It is dropped with
 *  the results if the leases were taken over. */
void batch_save_anchors(batch *changes, int64_t request, const char *text);

/** Makes the verdict on a URL with a fragment the result of its row, whatever that was. With the request of a page that
 *  links to it as `source`, the link is recorded too, and the row is added if there is none, outside the limits. */
void batch_judge_anchor(batch *changes, int64_t source, const link_target *target);

/** Notes an origin to which a start has moved. */
void batch_add_site(batch *changes, const char *origin);

typedef struct {
    int64_t depth; /**< The greatest that is admitted. */
    int64_t pages; /**< Nothing is admitted once the job has admitted this many pages to be fetched. */
} crawl_limits;

/** After the batch's other changes, admits some of the pages that the limits allow, by depth and then in the order of
 *  their finding. The receipt says whether more are left. A row's line is its number in the order of admission.
 *  A start may yet move the site, so the other pages that have a role wait while a start is to be fetched. A
 *  sibling on the host of a noted site then loses a verdict of OUTSIDE_CAUSE. */
void batch_admit(batch *changes, crawl_limits limits);

#endif
