/* What the HTTP client is given, and what it gives back. */
#ifndef WEFT_CLI_HTTP_MESSAGES_H
#define WEFT_CLI_HTTP_MESSAGES_H

#include "http/header_command.h"
#include "model/answer.h"
#include "model/result.h"
#include "options/settings.h"

#include <weft/cookies.h>

typedef struct http_client http_client;

/** How many of each may run at once, within the limit on descriptors. */
typedef struct {
    size_t hops, look_ups, connections; /**< The last two count probes. */
} http_capacity;

/** One HTTP request to send. */
typedef struct {
    int64_t request;    /**< The request's id, for -v. */
    const json_t *data; /**< As in input/request_template.h, or NULL. */
    token token;        /**< The headers of --header-command. */
    const char *url, *host;
    const char *addresses;  /**< As in route.h. NULL leaves the name to a proxy. */
    const char *first_url;  /**< Names the saved file. */
    weft_cookies *cookies;  /**< The row's own jar, or NULL. */
    weft_duration spent;    /**< Time taken by the attempt's earlier hops. */
    bool left_origin;       /**< A redirect led to another origin, so most of the user's headers are not sent. */
    bool turned_to_get;     /**< A redirect dropped the method and the body. */
    bool drops_body;        /**< The body is neither saved nor kept, and only `bytes_to_read` of it are fetched. */
    bool is_robots;         /**< The user's choice of statuses does not apply, nor headers that are about the rows. */
    bool waits_for_connect; /**< A silent connection is not cut short before the time-out. */
    bool may_be_login;      /**< Its result may be dropped, so its saved file stays a draft. */
    bool is_guarded;        /**< As in address_rule.h. */
    bool has_restarted;     /**< An earlier hop has given up a partial file. */
    bool wants_identity;    /**< An earlier hop was cut within an encoded body. */
    /** How much of an ok body the reply is to hold as its text. NULL is none. */
    size_t (*bytes_to_read)(const settings *settings, const char *url, const char *content_type);
} hop;

/** What came of a hop. */
typedef struct {
    hop_ending ending;
    result result; /**< The request's result if it ends here, without its attempts, time and final URL. */
    char *location;
    char *links;   /**< With --next, its Link headers. */
    char *draft;   /**< As in saved_body.h. */
    strbuf text;   /**< The first `bytes_to_read` of the body, and one byte more if it is longer. */
    size_t memory; /**< What the text and the result's body take of the budget for bodies. */
    weft_duration retry_after;
    quota quota;
    weft_cookies *cookies; /**< A new jar for the row, if its redirect set the first cookies. */
    bool has_connected;    /**< It made a new connection. */
    bool is_internal;      /**< It went to an internal address. */
    bool is_unprocessed;   /**< It is certain that the server did not act on it. */
    bool is_proxy_fault;   /**< The result says nothing about the URL. */
    bool has_restarted;    /**< It removed the partial file of earlier attempts. */
    bool has_advanced;     /**< A download got far enough not to count as an attempt, or must begin again. */
    bool was_cut_encoded;  /**< It could not keep what it got, because of the body's encoding. */
} reply;

/** A look-up or a connection, or one after the other, without a request. Its strings are the caller's to free. */
typedef struct {
    char *url, *host;
    char *addresses; /**< Those that are known, or NULL. A look-up that succeeds replaces them. */
    bool looks_up, connects;
    bool is_urgent;  /**< It skips the DNS pace and the budget of sockets, as a canary's probe must. */
    bool is_guarded; /**< As in address_rule.h. */

    probe_ending ending; /**< A look-up that fails is no failure while older addresses are known. */
    result failure;
    bool was_resolved, is_proxy_fault;
    weft_duration took; /**< The time that connecting took. */
} probe;

#endif
