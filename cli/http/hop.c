/* Sends one hop, on the caller's fiber. */
#include "http/transfer.h"

#include "base/memory.h"
#include "http/address_rule.h"
#include "http/client.h"
#include "http/details.h"
#include "http/headers.h"
#include "http/resend.h"
#include "http/resume.h"
#include "http/route.h"
#include "http/verbose.h"

#include <stdlib.h>
#include <weft/weft.h>

#define DESCRIPTOR_WAIT (30 * WEFT_SECOND) /* the default time-out, by which other hops have closed theirs */

enum { ROW_JAR_SIZE = 128 << 10 }; /* bounds what a server can make each redirected row hold */

const char *hop_method(const http_client *client, const hop *hop)
{
    return hop->turned_to_get ? "GET" : settings_method(client->settings);
}

bool hop_is_repeatable(const http_client *client, const hop *hop)
{
    return client->settings->retry_post || method_is_idempotent(hop_method(client, hop));
}

static bool allow_address(const weft_ip *address, void *user)
{
    const transfer *transfer = user;
    return address_judge(transfer->client->settings, address, transfer->hop->is_guarded) == ADDRESS_ALLOWED;
}

static void watch_for_silence(const weft_http_event *event, void *user)
{
    transfer *transfer = user;
    silence_watch *watch = &transfer->client->silence;
    if (event->phase == WEFT_HTTP_CONNECTING && !event->info->maybe_processed)
        silence_begin(watch, &transfer->connecting, event->fd);
    else if (event->phase == WEFT_HTTP_SENDING && hop_is_repeatable(transfer->client, transfer->hop))
        silence_begin(watch, &transfer->connecting, -1);
    else if (event->phase == WEFT_HTTP_SENDING)
        silence_end(watch, &transfer->connecting);
}

static void watch_and_log(const weft_http_event *event, void *user)
{
    transfer *transfer = user;
    watch_for_silence(event, user);
    verbose_event(transfer->client->settings, transfer->hop, &transfer->log, event);
}

static void add_header(header_list *list, const char *header)
{
    if (!header)
        return;
    list->count -= list->count > 0;
    APPEND(*list) = header;
    APPEND(*list) = NULL;
}

/* Waits for the head of the answer. */
static int send_request(weft_ctx *ctx, transfer *transfer, bool only_connects)
{
    http_client *client = transfer->client;
    const settings *settings = client->settings;
    const hop *hop = transfer->hop;
    weft_ip addresses[MAX_ADDRESSES];
    strview body = body_for_hop(settings, hop);
    header_list headers = only_connects ? (header_list){0} : headers_for_hop(settings, hop);
    for (size_t i = 0; i < 2; i++) {
        add_header(&headers, transfer->resume.headers[i]);
        add_header(&headers, transfer->conditions.headers[i]);
    }
    add_header(&headers, transfer->resume.encoding);
    weft_http_request request = {.method = hop_method(client, hop),
                                 .url = hop->url,
                                 .headers = headers.items,
                                 .body = body.data,
                                 .body_size = body.length,
                                 .no_redirects = true,
                                 .accept_partial = true,
                                 .idempotent = settings->retry_post,
                                 .connect_only = only_connects,
                                 .cookies = client->jar ? client->jar : hop->cookies,
                                 .addresses = addresses,
                                 .address_count = route_parse(hop->addresses, addresses),
                                 .allow_address =
                                     address_rule_is_idle(settings, hop->is_guarded) ? NULL : allow_address,
                                 .trace = settings->verbose && !only_connects ? watch_and_log : watch_for_silence,
                                 .user = transfer,
                                 .info = &transfer->info};
    transfer->connecting =
        (connecting){.ctx = hop->waits_for_connect ? NULL : ctx, .has_other_addresses = request.address_count > 1};
    int err = weft_http_do(ctx, client->pool, &request, &transfer->response);
    silence_end(&client->silence, &transfer->connecting);
    free(headers.items);
    allocated(err == -ENOMEM ? NULL : transfer);
    if (transfer->info.connected)
        silence_learn(&client->silence, transfer->info.connected - transfer->info.resolved);
    return err;
}

static int run_in_time(weft_ctx *ctx, transfer *transfer, bool only_connects)
{
    weft_duration limit = only_connects ? WEFT_FOREVER : transfer->client->attempt_limit;
    weft_ctx *bounded = weft_ctx_with_timeout(ctx, limit == WEFT_FOREVER ? limit : limit - transfer->hop->spent);
    allocated(weft_ctx_cause(bounded) == -ENOMEM ? NULL : bounded);
    int err = send_request(bounded, transfer, only_connects);
    if (transfer->response) {
        transfer->status = weft_http_status(transfer->response);
        resume_read_head(transfer);
        transfer->is_accepted = status_is_accepted(transfer);
        err = transfer_read_body(bounded, transfer);
    }
    weft_ctx_free(bounded);
    return err;
}

bool wait_for_descriptors(weft_ctx *ctx, int err, weft_duration *waited)
{
    const weft_duration pause = 50 * WEFT_MS;
    *waited += pause;
    return (err == -EMFILE || err == -ENFILE) && *waited <= DESCRIPTOR_WAIT && weft_sleep(ctx, pause) == 0;
}

int transfer_run(weft_ctx *ctx, transfer *transfer, bool only_connects)
{
    int err = run_in_time(ctx, transfer, only_connects);
    for (weft_duration waited = 0; wait_for_descriptors(ctx, err, &waited);)
        err = run_in_time(ctx, transfer, only_connects);
    return err;
}

/* Few rows are redirected with a cookie, so a row gets its jar only then. */
static weft_cookies *first_cookies(const weft_http_response *redirect)
{
    weft_cookies *jar = NULL;
    const char *name;
    const char *value;
    for (size_t i = 0; weft_http_header_at(redirect, i, &name, &value); i++) {
        if (!strview_is(strview_of(name), "Set-Cookie"))
            continue;
        jar = jar ? jar : allocated(weft_cookies_new(&(weft_cookies_options){.max_size = ROW_JAR_SIZE}));
        allocated(weft_cookies_set(jar, weft_http_response_url(redirect), value) == -ENOMEM ? NULL : jar);
    }
    return jar;
}

/* Behind a proxy, a name is taken to be public. */
static bool was_internal(const transfer *transfer)
{
    return transfer->info.has_address ? address_is_internal(&transfer->info.address)
                                      : route_is_internal(transfer->hop->addresses);
}

reply http_hop(weft_ctx *ctx, http_client *client, const hop *hop)
{
    transfer transfer = {.client = client, .hop = hop, .conditions = conditions_for(client->settings, hop)};
    resume_begin(&transfer);
    int err = transfer_run(ctx, &transfer, false);
    if (!err && transfer.resume.is_resumed)
        err = transfer_reread_body(ctx, &transfer);
    reply reply = judge_hop(ctx, &transfer, err);
    resume_end(&transfer, &reply);
    reply.has_connected = !transfer.info.reused && transfer.info.phase >= WEFT_HTTP_SENDING;
    reply.is_internal = was_internal(&transfer);
    if (reply.ending == HOP_REDIRECT && !client->jar && !hop->cookies)
        reply.cookies = first_cookies(transfer.response);
    if (client->settings->next && transfer.response)
        reply.links = joined_header(transfer.response, "Link");
    reply.result.details = details_of_hop(client->settings, transfer.response, &transfer.info);
    if (client->settings->verbose)
        verbose_reply(hop, &transfer.log, &reply);
    weft_http_response_free(transfer.response);
    saved_body_discard(&transfer.saved);
    free(transfer.conditions.headers[0]);
    free(transfer.conditions.headers[1]);
    spool_discard(&transfer.body);
    spool_discard(&transfer.text);
    return reply;
}
