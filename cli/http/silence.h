/* Watches the hops that have heard nothing yet. One whose new connection stays silent is ended before it has sent
 * anything: a probe can then wait for that host at far less cost, and without a slot. */
#ifndef WEFT_CLI_HTTP_SILENCE_H
#define WEFT_CLI_HTTP_SILENCE_H

#include <pthread.h>
#include <stdbool.h>
#include <sys/queue.h>
#include <weft/time.h>

/** One hop's. Zeroed with a context is ready. */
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

/** For each socket that the hop opens, and with -1 for a request that may be sent again. */
void silence_begin(silence_watch *watch, connecting *hop, int socket);

/** Before the hop sends, when its answer begins, and when it has ended. */
void silence_end(silence_watch *watch, connecting *hop);

/** Takes note of how long a connection took. */
void silence_learn(silence_watch *watch, weft_duration took);

/** Ends the hops that have been silent for too long. */
void silence_check(silence_watch *watch);

/** Ends the hops that sent their request before `time`, and have no answer yet. */
void silence_cut_unanswered(silence_watch *watch, weft_time time);

#endif
