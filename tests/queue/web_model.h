/* Runs a queue's plan against modelled servers, on a virtual clock. */
#ifndef TESTS_QUEUE_WEB_MODEL_H
#define TESTS_QUEUE_WEB_MODEL_H

#include <weft/queue.h>

/** Zero means no such trait. */
struct host {
    int pages;
    weft_duration latency;
    double quota, burst;            /**< A token bucket. */
    weft_duration window;           /**< The bucket is refilled only this often. */
    weft_time quota_ends;           /**< From then on there is none. */
    weft_duration retry_after;      /**< What a refusal names. */
    int width;                      /**< Requests at once. */
    weft_time down_from, down_till; /**< It refuses everything meanwhile. */
    int flaky;                      /**< One page in this many fails once. */
    int poisoned;                   /**< One page in this many is always refused, */
    int broken;                     /**< and so are this many per cent, chosen at random, */
    int broken_from, broken_till;   /**< and those with these numbers. */
    int shy;                        /**< Each page is refused this many times before it is served. */
    int moody;                      /**< Per cent of the requests are refused at random. */

    /* What happened. */
    int served, failed, refused;
    int hopeless; /**< Pages that are always refused. */
    weft_time finished;

    double tokens;
    weft_time refilled, paused_until;
    int active;
};

/** Fetches every page of every host, and returns how long that took. Fails if a request starts in a pause. */
weft_duration fetch_all(struct host *hosts, int count, weft_queue_options options, uint64_t seed);

#endif
