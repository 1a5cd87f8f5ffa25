/* Takes requests through the work queue, hop by hop and attempt by attempt, and hands each one back on a channel. */
#ifndef WEFT_CLI_JOB_FETCHER_H
#define WEFT_CLI_JOB_FETCHER_H

#include "crawl/crawler.h"
#include "job/health.h"
#include "job/stop.h"

#include <weft/queue.h>

typedef STAILQ_HEAD(request_list, request) request_list;

typedef struct request {
    int64_t id;
    result result;            /**< Once it is back: pending if it has none, and may be started again. */
    weft_time sent, answered; /**< Of its last hop. */
    struct window *window;    /**< This and the link are the caller's. */
    STAILQ_ENTRY(request) link;

    host *host; /**< Of its next hop. */
    hop step;
    char *redirected_to;
    unsigned redirects;
    unsigned attempts_used, attempts_before; /**< In all, and before it last entered the queue. */

    leads leads;          /**< In a crawl, once it has a result. */
    bool is_errand;       /**< For a robots.txt: it has no row, and brings back */
    strbuf text;          /**< this, */
    request_list waiting; /**< for these. */
    char url[];
} request;

typedef struct {
    const settings *settings;
    http_client *http;
    stopper *stop;
    crawler *crawler;           /**< The caller sets it for a crawl. */
    const store *shared;        /**< The caller sets it if other processes work on the job too. */
    weft_ctx *work, *transfers; /**< Those of `stop`, and also cancelled by fetcher_halt(). */
    host_table *hosts;
    weft_queue *queue;
    weft_chan *returns; /**< Of request pointers. */
    atomic_size_t hosts_set_aside;
} fetcher;

/** Borrows its arguments. */
void fetcher_init(fetcher *self, const settings *chosen, http_client *http, stopper *stop);

/** Every request must be back. */
void fetcher_destroy(fetcher *self);

request *request_new(fetcher *self, host *first, int64_t id, const char *url);

/** Has a new request go on from where an earlier holder left it, and the reverse. The trail borrows its URL. */
void request_resume(request *made, const trail *progress);
trail request_trail(const request *back);

void request_free(fetcher *self, request *old);

/** Never waits. Returns true if the request will come back on the channel, and false if it is back already. */
bool fetcher_start(fetcher *self, request *wanted);

/** Has all requests come back at once, and refuses new ones. Safe on any fiber. */
void fetcher_halt(fetcher *self);

/** Has the waiting requests of a host come back soon, without results. */
void fetcher_recall(fetcher *self, host *whose);

/** Does that for the rest of the run, and tells the user `why`. */
void fetcher_set_aside(fetcher *self, host *whose, const char *why);

#endif
