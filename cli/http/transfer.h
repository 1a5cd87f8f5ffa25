/* What the files of the HTTP client share. */
#ifndef WEFT_CLI_HTTP_TRANSFER_H
#define WEFT_CLI_HTTP_TRANSFER_H

#include "http/client.h"
#include "http/dns_cache.h"
#include "http/headers.h"
#include "http/saved_body.h"

#include <weft/curl.h>

enum { MAX_LANES = 32 };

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
        answer_headers headers;
        int64_t bytes;
        size_t bytes_to_read;
        strbuf location, body, text;
        saved_body saved;
        int sendings;     /* libcurl sends again by itself when a used connection turns out to be closed */
        int socket_error; /* both -errno, and both this machine's fault */
        int save_error;
        bool has_headers, too_large;
        bool has_enough; /* nobody needs the rest of the body */
    } now;
} transfer;

struct http_client {
    const settings *settings;
    weft_duration attempt_limit, stall_limit; /* each may be WEFT_FOREVER */
    int64_t max_size;
    size_t concurrency;
    resolver *dns;
    weft_curl *lanes[MAX_LANES]; /* libcurl's tables are small and its walks linear, so hosts are spread */
    size_t lane_count;
    weft_mutex spare_lock;
    transfer *spare;
};

/** Sets `concurrency`, and makes the lanes, within the limit on descriptors. Returns false if that is too low. */
bool make_lanes(http_client *client);

/** Sets the options of a new handle that no hop changes. */
void transfer_configure(transfer *made);

/** Whether the user counts `status` as ok. */
bool status_is_accepted(const settings *chosen, long status);

/** Judges a hop that ended with `code`: 0, a CURLcode, or an error of the look-up or the context. */
reply judge_hop(transfer *done, int code);

#endif
