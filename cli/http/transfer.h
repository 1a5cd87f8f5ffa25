/* What the files of the HTTP client share. */
#ifndef WEFT_CLI_HTTP_TRANSFER_H
#define WEFT_CLI_HTTP_TRANSFER_H

#include "http/client.h"
#include "http/dns.h"
#include "http/dns_cache.h"
#include "http/headers.h"
#include "http/rate_headers.h"
#include "http/resend.h"
#include "http/route.h"
#include "http/saved_body.h"
#include "http/silence.h"
#include "http/spool.h"

#include <weft/curl.h>
#include <weft/lock.h>
#include <weft/sem.h>

enum {
    MAX_LANES = 32,
    BODY_BUDGET = 32 << 20, /* for whole bodies that the caller has not yet released; a larger one takes all of it */
};

/* An easy handle, which serves one hop after another. */
typedef struct transfer {
    CURL *easy;
    dns_cache addresses;
    http_client *client;
    struct transfer *next_spare;
    char detail[CURL_ERROR_SIZE];
    struct hop_progress {
        const hop *step;
        long status;
        rate_headers headers;
        connecting connecting;
        int64_t bytes;
        size_t bytes_to_read;
        strbuf location;
        spool body, text;
        saved_body saved;
        int sendings;     /* libcurl sends again by itself when a used connection turns out to be closed */
        int socket_error; /* all three -errno, and this machine's fault */
        int save_error, spool_error;
        bool has_socket, has_headers, too_large;
        bool has_enough; /* nobody needs the rest of the body */
    } now;
} transfer;

struct http_client {
    const settings *settings;
    weft_duration attempt_limit, stall_limit, connect_limit; /* each may be WEFT_FOREVER */
    int64_t max_size;
    http_capacity capacity;
    weft_sem *probe_budget, *body_budget; /* of sockets, and of bytes */
    silence_watch silence;
    resolver *dns;
    weft_curl *lanes[MAX_LANES]; /* libcurl's tables are small and its walks linear, so hosts are spread */
    size_t lane_count;
    weft_mutex spare_lock;
    transfer *spare;
};

/** Sets `capacity`, and makes the lanes, within the limit on descriptors. Returns false if that is too low. */
bool make_lanes(http_client *client);

/** Sets the options of a new handle that no hop changes. */
void transfer_configure(transfer *made);

/** Whether the answer's status counts as ok. */
bool status_is_accepted(const transfer *running);

/** If `err` is -EMFILE, waits a little for others to close descriptors, and returns whether to try again. */
bool wait_for_descriptors(weft_ctx *ctx, int err, weft_duration *waited);

/** A new string. */
char *describe_timeout(weft_duration limit);

/** Judges a hop that ended with `code`: 0, a CURLcode, -EMFILE or the context's error. */
reply judge_hop(weft_ctx *ctx, transfer *done, int code);

#endif
