/* What came of asking a host, as far as the policy needs to know. */
#ifndef WEFT_CLI_MODEL_ANSWER_H
#define WEFT_CLI_MODEL_ANSWER_H

#include <stdbool.h>
#include <stddef.h>
#include <weft/time.h>

/** How a hop, one exchange of HTTP, ended. */
typedef enum {
    HOP_FINAL,       /**< Asking again would change nothing. */
    HOP_REDIRECT,    /**< The request goes on elsewhere. */
    HOP_FAILED,      /**< With a status for which another attempt may do better. */
    HOP_REFUSED,     /**< The same, and the status says that the host wants to be asked less. */
    HOP_LOST,        /**< It was sent, and no whole answer came. */
    HOP_UNREACHABLE, /**< It was not sent, for want of a connection. */
    HOP_SILENT,      /**< The same, and its connection was given up before the time-out. */
    HOP_ABANDONED,   /**< The context was cancelled. */
    HOP_LOCAL_FAULT, /**< This machine failed. The URL is not to blame. */
} hop_ending;

/** What a server says is left of its quota. Zeroed is unknown. */
typedef struct {
    size_t remaining;
    weft_duration reset;
} quota;

/** What has happened to a request at its present host. Zeroed is nothing. */
typedef struct {
    unsigned refusals, failed_connections, excuses;
    weft_time first_refused, unconnected;
    bool is_singled_out; /**< The work queue has found that the host refuses it, and serves the others. */
} request_history;

/** What has happened to a request that took tokens of --header-command along. Zeroed is nothing. */
typedef struct {
    unsigned refusals, renewals;
    weft_time first_sent; /**< Of the hops that were refused. */
    bool is_doubtful;     /**< Its result is the refusal of a token that had served nothing. */
} token_history;

/** How a probe, a look-up or a connection without a request, ended. */
typedef enum {
    PROBE_OK,
    PROBE_NO_NAME,
    PROBE_DNS_FAILED,
    PROBE_DNS_BUSY, /**< The same, while the resolver fails for other names too. */
    PROBE_NO_CONNECTION,
    PROBE_ABANDONED,
    PROBE_LOCAL_FAULT,
} probe_ending;

#endif
