/* The client's state, which only http/ includes. A hop is sent in hop.c, read in body.c, and judged in judge.c. */
#ifndef WEFT_CLI_HTTP_TRANSFER_H
#define WEFT_CLI_HTTP_TRANSFER_H

#include "http/dns.h"
#include "http/messages.h"
#include "http/revalidate.h"
#include "http/silence.h"
#include "http/spool.h"
#include "http/validators.h"
#include "http/verbose.h"
#include "save/partial.h"
#include "save/saved_body.h"

#include <weft/http_client.h>
#include <weft/sem.h>

enum { BODY_BUDGET = 32 << 20 }; /* for whole bodies that the caller has not yet released; a larger one takes all */

struct http_client {
    const settings *settings;
    weft_duration attempt_limit, stall_limit, connect_limit; /* each may be WEFT_FOREVER */
    int64_t max_size;
    _Atomic int64_t bytes_read; /* only counted, so relaxed */
    http_capacity capacity;
    weft_sem *probe_budget, *body_budget; /* of sockets, and of bytes */
    silence_watch silence;
    resolver *dns;
    weft_http_client *pool;
    weft_cookies *jar; /* for all rows; NULL if each has its own */
};

/** The state of resume.c. Zeroed is a hop that keeps nothing. */
typedef struct {
    char *stem; /**< The path of the request's partial file, without its ending. */
    partial part;
    char *headers[2];     /**< Range and If-Range, or NULL. */
    const char *encoding; /**< A header that asks for a body that can be gone on with, or NULL. */
    byte_range range;     /**< The bytes that the answer brings. The total is -1 if it is not known. */
    bool may_keep;        /**< The answer could be resumed if it were cut. */
    bool is_resumed;      /**< It is the rest of `part`. */
    bool is_mismatch;     /**< It does not fit `part`, which has been removed. */
    bool has_restarted;
} resumption;

/* One hop on its way. */
typedef struct {
    http_client *client;
    const hop *hop;
    connecting connecting;
    conditions conditions;
    resumption resume;
    verbose_log log;
    weft_http_info info;
    weft_http_response *response; /* NULL without an answer */
    int status;
    bool is_accepted; /* the status counts as ok */

    int64_t bytes;
    size_t bytes_to_read;
    spool body, text;
    saved_body saved;
    int save_error, spool_error; /* -errno, and this machine's fault */
    int name_error;              /* -errno, if something is in the way of the file */
    bool is_too_large, has_wrong_type;
} transfer;

/** Sets `capacity`, and the limits on connections in `pool`. Returns false if too few files may be open. */
bool share_descriptors(http_client *client, weft_http_client_options *pool);

/** Sends the hop and reads its answer, or with `only_connects` makes its connection. Returns 0 or an error. */
int transfer_run(weft_ctx *ctx, transfer *transfer, bool only_connects);

/** Reads as much of the body as is wanted. Returns 0, or the error that kept it from that. */
int transfer_read_body(weft_ctx *ctx, transfer *transfer);

/** Reads a body that came in parts from its file, as if it had come in one. Returns 0 or the context's error. */
int transfer_reread_body(weft_ctx *ctx, transfer *transfer);

/** If `err` is for want of a descriptor, waits a little for others to close some, and returns whether to try again. */
bool wait_for_descriptors(weft_ctx *ctx, int err, weft_duration *waited);

/** Whether the answer's status counts as ok. */
bool status_is_accepted(const transfer *transfer);

/** Judges a hop that ended with `err`, which may be 0. */
reply judge_hop(weft_ctx *ctx, transfer *transfer, int err);

/** The part of judge_hop() for an error, where the status does not decide. */
void judge_failure(const transfer *transfer, int err, reply *reply);

/** The part of judge_hop() for a whole answer whose status is ok: saves its file, unless that is the wrong one. */
void judge_file(transfer *transfer, reply *reply);

/** A copy of what a server sent, as printable ASCII; or NULL for NULL. */
char *printable_copy(const char *text);

/** Makes the reply a failure. Takes `detail`, which may be NULL. */
void reply_fail(reply *reply, hop_ending ending, outcome which, const char *cause, char *detail);

#endif
