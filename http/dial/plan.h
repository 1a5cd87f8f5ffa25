/* What a dial is asked to do, and what it reports back. */
#ifndef WEFT_HTTP_DIAL_PLAN_H
#define WEFT_HTTP_DIAL_PLAN_H

#include <weft/proxy.h>
#include <weft/resolver.h>
#include <weft/tls.h>

typedef struct weft__dial_plan {
    weft_resolver *resolver;
    const char *host; /**< A name or an address, as in a URL. */
    uint16_t port;
    const weft_ip *addresses; /**< If there are any, `host` is not looked up. */
    size_t address_count;

    /** Optional. Is asked about each address of the origin that is known here, and never about a proxy's. Those that it
     *  refuses are left out. */
    bool (*allows)(const weft_ip *ip, void *user);
    void *user;
    const weft_socket_options *socket_options; /**< Optional. */

    const weft_proxy *proxy; /**< Or NULL. */
    weft_tls *proxy_tls;     /**< For an https proxy. It must not offer h2. */
    /** Whether an http or https proxy gets a CONNECT. If not, the stream ends at the proxy: send it absolute URLs, with
     *  its `authorization`. SOCKS always leads to the origin. */
    bool tunnels;
    const char *user_agent; /**< Optional, for the CONNECT. */
} weft__dial_plan;

typedef enum weft__dial_step {
    WEFT__DIAL_LOOK_UP, /**< Of the origin's name. */
    WEFT__DIAL_CONNECT, /**< To the origin, directly or by asking the proxy. */
    WEFT__DIAL_PROXY    /**< Finding, reaching and greeting the proxy. */
} weft__dial_step;

typedef struct weft__dial_report {
    weft__dial_step step; /**< The last step that began, which is where any error occurred. */
    weft_time resolved;   /**< When the look-up ended, or 0. */
    bool has_address;
    weft_ip address;  /**< The origin's, if it is known here: the one connected to, or else the first refused. */
    int proxy_status; /**< Of the answer to a CONNECT, or 0. */
    char detail[WEFT_TLS_ERROR_SIZE]; /**< After an error: one line that says more than the code, or "". */
} weft__dial_report;

#endif
