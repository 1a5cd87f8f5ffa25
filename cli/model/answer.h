/* How hops and probes end, and what a request remembers of its earlier hops. This is the input of the host policy. */
#ifndef WEFT_CLI_MODEL_ANSWER_H
#define WEFT_CLI_MODEL_ANSWER_H

#include <stdbool.h>
#include <stddef.h>
#include <weft/time.h>

/** How a hop ended. A hop is one HTTP request and its answer. */
typedef enum {
    HOP_FINAL,       /**< Sending it again would change nothing. */
    HOP_REDIRECT,    /**< The answer is a redirect. */
    HOP_FAILED,      /**< The status is one that a retry may improve on, such as 502. */
    HOP_REFUSED,     /**< The host asks for fewer requests, as with 429 or 503. */
    HOP_LOST,        /**< It was sent, and no whole answer came. */
    HOP_UNREACHABLE, /**< It was not sent, because no connection could be made. */
    HOP_SILENT,      /**< It was not sent: its connection stalled, and was closed before the time-out. */
    HOP_ABANDONED,   /**< The context was cancelled. */
    HOP_LOCAL_FAULT, /**< This machine failed. The URL is not to blame. */
} hop_ending;

/** What a server says is left of its quota. Zeroed is unknown. */
typedef struct {
    size_t remaining;
    weft_duration reset;
} quota;

/** What has happened to a request at its current host. It is zeroed when the request moves to another. */
typedef struct {
    unsigned refusals, failed_connections, excuses; /**< An excuse is a failure that an outage of ours explains. */
    weft_time first_refused, connect_failed;        /**< The second is when it last failed to connect. */
    bool is_singled_out; /**< The work queue has found that the host refuses it, and serves the others. */
} request_history;

/** What has happened to a request that was sent with tokens of --header-command. Starts zeroed. */
typedef struct {
    unsigned refusals, renewals;
    unsigned serial;      /**< Of the token that was refused last. */
    weft_time first_sent; /**< When the first of its refused hops was sent. */
    bool has_waited;      /**< For the command to run. */
    bool is_doubtful;     /**< Its result is a refusal, but the token has never worked and may be to blame. */
} token_history;

/** How a probe ended. A probe is a DNS look-up, or a connection that carries no request. */
typedef enum {
    PROBE_OK,
    PROBE_NO_NAME,
    PROBE_DNS_FAILED,
    PROBE_DNS_BUSY, /**< The look-up failed, and so do those of other names: the resolver is overloaded. */
    PROBE_NO_CONNECTION,
    PROBE_ABANDONED,
    PROBE_LOCAL_FAULT,
} probe_ending;

#endif
