/* libcurl transfers that park only the calling fiber. This is a library of its own: link weft-curl.
 *
 * A client is one libcurl multi handle: its transfers share connections and caches, and use one processor at a time.
 * To use more, make several clients and always give a host to the same one. Call curl_global_init() first. */
#ifndef WEFT_CURL_H
#define WEFT_CURL_H

#include <curl/curl.h>
#include <weft/error.h>

typedef struct weft_curl weft_curl;

/** Zero means the default. */
typedef struct weft_curl_options {
    size_t connections; /**< With more than this open, the oldest idle one is closed. No transfer waits. Default 256. */
    uint64_t reserved[7];
} weft_curl_options;

/** A client, which holds four descriptors besides its connections. Returns NULL without memory or descriptors. */
WEFT_API weft_curl *weft_curl_new(const weft_curl_options *options);

/** Does what curl_easy_perform() does, and waits for the end of the transfer. `easy` stays the caller's, and gets
 *  CURLOPT_NOSIGNAL. Its callbacks run with the client locked, on the stack of any of the client's callers or on a
 *  fiber of its own: they must not wait, panic or pause the transfer, and libcurl needs about 64 KiB of stack.
 *  Returns 0, the positive CURLcode, or the context's error: the transfer is then abandoned, perhaps half done. */
WEFT_API int weft_curl_perform(weft_ctx *ctx, weft_curl *client, CURL *easy);

/** Closes the client's connections and frees it. Waits only for calls that are already returning; aborts if a transfer
 *  is still running. */
WEFT_API void weft_curl_free(weft_curl *client);

#endif
