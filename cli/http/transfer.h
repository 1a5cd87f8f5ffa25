/* The client's state, which only http/ includes. A hop is sent in hop.c, read in body.c, and judged in judge.c. */
#ifndef WEFT_CLI_HTTP_TRANSFER_H
#define WEFT_CLI_HTTP_TRANSFER_H

#include "http/client.h"
#include "http/dns.h"
#include "http/resume.h"
#include "http/revalidate.h"
#include "http/saved_body.h"
#include "http/silence.h"
#include "http/spool.h"
#include "http/verbose.h"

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

/* One hop on its way. */
typedef struct transfer {
    http_client *client;
    const hop *step;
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
int transfer_run(weft_ctx *ctx, transfer *running, bool only_connects);

/** Reads as much of the body as is wanted. Returns 0, or the error that kept it from that. */
int transfer_read_body(weft_ctx *ctx, transfer *running);

/** Reads a body that came in parts from its file, as if it had come in one. Returns 0 or the context's error. */
int transfer_reread_body(weft_ctx *ctx, transfer *running);

/** If `err` is for want of a descriptor, waits a little for others to close some, and returns whether to try again. */
bool wait_for_descriptors(weft_ctx *ctx, int err, weft_duration *waited);

/** Whether the answer's status counts as ok. */
bool status_is_accepted(const transfer *running);

/** Judges a hop that ended with `err`, which may be 0. */
reply judge_hop(weft_ctx *ctx, transfer *done, int err);

/** The part of judge_hop() for an error, where the status does not decide. */
void judge_failure(const transfer *done, int err, reply *judged);

/** The part of judge_hop() for a whole answer whose status is ok: saves its file, unless that is the wrong one. */
void judge_file(transfer *done, reply *judged);

/** A copy of what a server sent, as printable ASCII; or NULL for NULL. */
char *tamed(const char *text);

/** Makes the reply a failure. Takes `detail`, which may be NULL. */
void reply_fail(reply *judged, hop_ending ending, outcome which, const char *cause, char *detail);

#endif
