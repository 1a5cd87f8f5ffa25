/* HTTP, one hop at a time: no queueing, no retry and no redirect happens below here. */
#ifndef WEFT_CLI_HTTP_CLIENT_H
#define WEFT_CLI_HTTP_CLIENT_H

#include "http/messages.h"

/** Checks the settings, which it borrows. Returns NULL after saying what is wrong with them. */
http_client *http_client_new(const settings *settings);

http_capacity http_client_capacity(const http_client *client);

/** The bytes of all bodies so far, decompressed. */
int64_t http_client_bytes_read(const http_client *client);

/** Whether the jar that all rows share, if there is one, has cookies for `url`. */
bool http_client_has_cookies(const http_client *client, const char *url);

/** Ends the hops whose connection has stayed silent, with HOP_SILENT. Call it several times a second. */
void http_client_check_silence(http_client *client);

/** For the end of an outage of the DNS: forgets that the resolver was overloaded. */
void http_client_reset_pace(http_client *client);

/** For the end of an outage of the network, after which TCP may back off for as long again. Ends with HOP_LOST the hops
 *  that were sent before `time`, have no answer yet, and may be sent again. */
void http_client_cut_unanswered(http_client *client, weft_time time);

/** Closes the unused connections to the origin of `url`. May wait, but not for the server. */
void http_client_close_idle(http_client *client, const char *url);

void http_client_free(http_client *client);

const char *hop_method(const http_client *client, const hop *hop);

/** Whether it may be sent again when it is unknown if the first took effect. */
bool hop_is_repeatable(const http_client *client, const hop *hop);

/** Waits for the hop, and for room for its body. The caller owns the reply's strings and jar, and gives its `memory` to
 *  http_release_memory(). */
reply http_hop(weft_ctx *ctx, http_client *client, const hop *hop);

void http_release_memory(http_client *client, size_t memory);

/** Waits for the probe, and fills in its second half. */
void http_probe(weft_ctx *ctx, http_client *client, probe *probe);

#endif
