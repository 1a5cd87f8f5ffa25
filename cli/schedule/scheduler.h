/* The part of a job that is in memory: leased hosts, a window of requests for each, and what becomes of them. One fiber
 * runs it, for one term of the store's leases. It never waits for the store: it sends exchanges to the writer, one at a
 * time. */
#ifndef WEFT_CLI_SCHEDULE_SCHEDULER_H
#define WEFT_CLI_SCHEDULE_SCHEDULER_H

#include "base/stop.h"
#include "crawl/crawler.h"
#include "http/client.h"
#include "schedule/exchange.h"

#include <weft/queue.h>

typedef struct scheduler scheduler;

/** The channels between the scheduler and the writer. Each has room for one item. */
typedef struct {
    weft_chan *to_writer;   /**< Carries exchange pointers. The scheduler closes it at its end. */
    weft_chan *from_writer; /**< Brings them back, filled in. */
    weft_chan *rows_added;  /**< An empty item says that the writer has added rows, or reached the end of the lists. */
} scheduler_channels;

/** Reads from `store` what earlier runs have learnt of its hosts. Borrows its arguments. `crawler` may be NULL. */
scheduler *scheduler_new(const settings *settings, store *store, http_client *http, crawler *crawler, stopper *stop,
                         scheduler_channels channels);

/** Works until the job is finished, `stop` says so, or the scheduler is halted. */
void scheduler_run(scheduler *self);

/** Has all requests end at once, and the scheduler after them. Safe on any fiber. */
void scheduler_halt(scheduler *self);

/** For reading its counters, from any fiber. */
weft_queue *scheduler_queue(const scheduler *self);

typedef struct {
    size_t hosts_set_aside;
    bool proxy_failed; /**< Some were set aside because of the proxy. */
    bool was_halted;   /**< scheduler_halt() ended it, before the job was finished or stopped. */
    bool more_to_admit;
} scheduler_report;

/** Frees the scheduler, once it has run. */
scheduler_report scheduler_end(scheduler *self);

#endif
