/* The part of the job that is in memory: for each leased host, a window of its pending requests.
 * One fiber uses it, the same that uses the store. */
#ifndef WEFT_CLI_JOB_WINDOWS_H
#define WEFT_CLI_JOB_WINDOWS_H

#include "job/fetcher.h"
#include "store/store.h"

typedef struct window_set window_set;

/** `sink` gets the record of each result that goes to the store. */
window_set *windows_new(store *job, fetcher *sender, record_sink sink);

/** Ends the leases. No request may be out. */
void windows_free(window_set *set);

/** Notes that a host has gained a pending request. */
void windows_announce(window_set *set, int64_t host_id);

/** Leases hosts and starts requests, as far as there is room. Returns true if it should be called again at once. */
bool windows_feed(window_set *set);

/** Lets the next feed lease more hosts if workers are idle, as they are behind throttled ones. Call it now and then. */
void windows_widen(window_set *set);

/** Lets the next feed start many more rows of each host that refuses all it has been asked for, since the fault may lie
 *  with those URLs. The queue then tries some from all over. Call it now and then. */
void windows_reach_past_refusals(window_set *set);

/** Takes a request that came back from the fetcher. */
void windows_receive(window_set *set, request *back);

/** How many requests will come back. */
size_t windows_out(const window_set *set);

#endif
