/* HTTP, one hop at a time: no queueing, no retry and no redirect happens below here. */
#ifndef WEFT_CLI_HTTP_CLIENT_H
#define WEFT_CLI_HTTP_CLIENT_H

#include "http/route.h"
#include "store/record.h"

typedef struct http_client http_client;

/** Checks the settings, which it borrows. Returns NULL after saying what is wrong with them. */
http_client *http_client_new(const settings *chosen);

/** How many hops may run at once: what the user asked for, or less if descriptors are short. */
size_t http_client_concurrency(const http_client *client);

void http_client_free(http_client *client);

typedef struct {
    const char *url, *host;
    route *route;
    const char *first_url; /**< Names the saved file. */
    weft_duration spent;   /**< By the attempt's earlier hops. */
    bool left_origin;      /**< A redirect led to another origin, so the user's headers stay behind. */
    bool turned_to_get;    /**< A redirect dropped the method and the body. */
    bool drops_body;       /**< It is neither saved nor kept, and no more of it is fetched than is to be read. */
    /** How much of an ok body the reply is to hold as its text. NULL is none. */
    size_t (*bytes_to_read)(const settings *chosen, const char *url, const char *content_type);
} hop;

const char *hop_method(const http_client *client, const hop *step);

/** Whether it may be sent again when it is unknown if the first took effect. */
bool hop_is_repeatable(const http_client *client, const hop *step);

typedef enum {
    HOP_FINAL,       /**< Asking again would change nothing. */
    HOP_REDIRECT,    /**< `location` is set. */
    HOP_FAILED,      /**< Another attempt may do better. */
    HOP_THROTTLED,   /**< The same, after waiting for the host. */
    HOP_UNREACHABLE, /**< The same, and the request was never sent. */
    HOP_NO_SUCH_HOST,
    HOP_ABANDONED,   /**< The context was cancelled. */
    HOP_LOCAL_FAULT, /**< This machine failed, as `result.error` says. The URL is not to blame. */
} hop_ending;

typedef struct {
    hop_ending ending;
    result result; /**< What the request comes to if it ends here, but for its attempts, time and final URL. */
    char *location;
    strbuf text; /**< What was to be read, and a byte more if the body went on. */
    weft_duration retry_after;
} reply;

/** Waits for the hop. The caller owns the reply's strings. */
reply http_hop(weft_ctx *ctx, http_client *client, const hop *step);

#endif
