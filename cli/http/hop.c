/* Sends one hop, on the caller's fiber. */
#include "http/transfer.h"

#include "base/memory.h"
#include "http/address_rule.h"
#include "http/details.h"
#include "http/headers.h"
#include "http/resend.h"
#include "http/route.h"
#include "http/verbose.h"

#include <stdlib.h>
#include <weft/weft.h>

#define DESCRIPTOR_PATIENCE (30 * WEFT_SECOND) /* the default time-out, by which other hops have closed theirs */

enum { ROW_JAR_SIZE = 128 << 10 }; /* bounds what a server can make each redirected row hold */

const char *hop_method(const http_client *client, const hop *step)
{
    return step->turned_to_get ? "GET" : settings_method(client->settings);
}

bool hop_is_repeatable(const http_client *client, const hop *step)
{
    return client->settings->retry_post || method_is_idempotent(hop_method(client, step));
}

static bool allow_address(const weft_ip *address, void *user)
{
    const transfer *running = user;
    return address_judge(running->client->settings, address, running->step->is_guarded) == ADDRESS_ALLOWED;
}

static void watch_for_silence(const weft_http_event *event, void *user)
{
    transfer *running = user;
    silence_watch *watch = &running->client->silence;
    if (event->phase == WEFT_HTTP_CONNECTING && !event->info->maybe_processed)
        silence_begin(watch, &running->connecting, event->fd);
    else if (event->phase == WEFT_HTTP_SENDING && hop_is_repeatable(running->client, running->step))
        silence_begin(watch, &running->connecting, -1);
    else if (event->phase == WEFT_HTTP_SENDING)
        silence_end(watch, &running->connecting);
}

static void watch_and_tell(const weft_http_event *event, void *user)
{
    transfer *running = user;
    watch_for_silence(event, user);
    verbose_event(running->client->settings, running->step, &running->log, event);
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
static int send_request(weft_ctx *ctx, transfer *running, bool only_connects)
{
    http_client *client = running->client;
    const settings *chosen = client->settings;
    const hop *step = running->step;
    weft_ip addresses[MAX_ADDRESSES];
    strview body = body_for_hop(chosen, step);
    header_list headers = only_connects ? (header_list){0} : headers_for_hop(chosen, step);
    for (size_t i = 0; i < 2; i++) {
        add_header(&headers, running->resume.headers[i]);
        add_header(&headers, running->conditions.headers[i]);
    }
    add_header(&headers, running->resume.encoding);
    weft_http_request request = {.method = hop_method(client, step),
                                 .url = step->url,
                                 .headers = headers.items,
                                 .body = body.data,
                                 .body_size = body.length,
                                 .no_redirects = true,
                                 .accept_partial = true,
                                 .idempotent = chosen->retry_post,
                                 .connect_only = only_connects,
                                 .cookies = client->jar ? client->jar : step->cookies,
                                 .addresses = addresses,
                                 .address_count = route_parse(step->addresses, addresses),
                                 .allow_address = address_rule_is_idle(chosen, step->is_guarded) ? NULL : allow_address,
                                 .trace = chosen->verbose && !only_connects ? watch_and_tell : watch_for_silence,
                                 .user = running,
                                 .info = &running->info};
    running->connecting =
        (connecting){.ctx = step->is_patient ? NULL : ctx, .has_other_addresses = request.address_count > 1};
    int err = weft_http_do(ctx, client->pool, &request, &running->response);
    silence_end(&client->silence, &running->connecting);
    free(headers.items);
    allocated(err == -ENOMEM ? NULL : running);
    if (running->info.connected)
        silence_learn(&client->silence, running->info.connected - running->info.resolved);
    return err;
}

static int run_in_time(weft_ctx *ctx, transfer *running, bool only_connects)
{
    weft_duration limit = only_connects ? WEFT_FOREVER : running->client->attempt_limit;
    weft_ctx *bounded = weft_ctx_with_timeout(ctx, limit == WEFT_FOREVER ? limit : limit - running->step->spent);
    allocated(weft_ctx_cause(bounded) == -ENOMEM ? NULL : bounded);
    int err = send_request(bounded, running, only_connects);
    if (running->response) {
        running->status = weft_http_status(running->response);
        resume_read_head(running);
        running->is_accepted = status_is_accepted(running);
        err = transfer_read_body(bounded, running);
    }
    weft_ctx_free(bounded);
    return err;
}

bool wait_for_descriptors(weft_ctx *ctx, int err, weft_duration *waited)
{
    const weft_duration pause = 50 * WEFT_MS;
    *waited += pause;
    return (err == -EMFILE || err == -ENFILE) && *waited <= DESCRIPTOR_PATIENCE && weft_sleep(ctx, pause) == 0;
}

int transfer_run(weft_ctx *ctx, transfer *running, bool only_connects)
{
    int err = run_in_time(ctx, running, only_connects);
    for (weft_duration waited = 0; wait_for_descriptors(ctx, err, &waited);)
        err = run_in_time(ctx, running, only_connects);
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
static bool was_internal(const transfer *done)
{
    return done->info.has_address ? address_is_internal(&done->info.address) : route_is_internal(done->step->addresses);
}

reply http_hop(weft_ctx *ctx, http_client *client, const hop *step)
{
    transfer running = {.client = client, .step = step, .conditions = conditions_for(client->settings, step)};
    resume_begin(&running);
    int err = transfer_run(ctx, &running, false);
    if (!err && running.resume.is_resumed)
        err = transfer_reread_body(ctx, &running);
    reply judged = judge_hop(ctx, &running, err);
    resume_end(&running, &judged);
    judged.has_connected = !running.info.reused && running.info.phase >= WEFT_HTTP_SENDING;
    judged.is_internal = was_internal(&running);
    if (judged.ending == HOP_REDIRECT && !client->jar && !step->cookies)
        judged.cookies = first_cookies(running.response);
    if (client->settings->next && running.response)
        judged.links = joined_header(running.response, "Link");
    judged.result.details = details_of_hop(client->settings, running.response, &running.info);
    if (client->settings->verbose)
        verbose_reply(step, &running.log, &judged);
    weft_http_response_free(running.response);
    saved_body_discard(&running.saved);
    free(running.conditions.headers[0]);
    free(running.conditions.headers[1]);
    spool_discard(&running.body);
    spool_discard(&running.text);
    return judged;
}
