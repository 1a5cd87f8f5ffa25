/* Watches the hops that have had no reply yet. A new connection is silent if the server does not acknowledge it for
 * much longer than usual. Its hop is ended before it has sent anything, so that a probe can wait for that host instead,
 * which costs less and takes no slot. */
#ifndef WEFT_CLI_HTTP_SILENCE_H
#define WEFT_CLI_HTTP_SILENCE_H

#include <pthread.h>
#include <stdbool.h>
#include <sys/queue.h>
#include <weft/time.h>

/** The entry of one hop. It is ready when zeroed and given a context. */
typedef struct connecting {
    weft_ctx *ctx;   /**< Is cancelled to end the hop. NULL if the hop is to wait. */
    int socket;      /**< -1 once the request is sent. */
    weft_time since; /**< 0 unless it is being watched. */
    bool has_other_addresses, was_silent;
    LIST_ENTRY(connecting) link;
} connecting;

/** Zeroed is ready. Safe on any fiber. No call waits as a fiber. */
typedef struct {
    pthread_mutex_t lock;
    LIST_HEAD(, connecting) watched;
    weft_duration usual_time; /**< A moving average of what connecting takes; 0 before the first. */
} silence_watch;

/** Call this for each socket that the hop opens, and with -1 when it sends a request that may be repeated. */
void silence_begin(silence_watch *watch, connecting *hop, int socket);

/** Stops watching: before the hop sends a request that may not be repeated, and once it has an answer or has failed. */
void silence_end(silence_watch *watch, connecting *hop);

/** Takes note of how long a connection took. */
void silence_learn(silence_watch *watch, weft_duration took);

/** Ends the hops that have been silent for too long. */
void silence_check(silence_watch *watch);

/** Ends the hops that sent their request before `time`, and have no answer yet. */
void silence_cut_unanswered(silence_watch *watch, weft_time time);

#endif
