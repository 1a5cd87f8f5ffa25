/* One hop of a request, on a fiber of the work queue: send it, ask the policy, and tell the queue. */
#include "schedule/state.h"

#include "base/memory.h"
#include "http/headers.h"
#include "http/resend.h"
#include "http/verbose.h"
#include "model/url.h"
#include "paging/paging.h"

#include <limits.h>
#include <stdlib.h>

/* The handler's code for the work queue, which takes 0 to mean that the host has served the request. */
enum { NOT_SERVED = 1 };

/* A host is set aside when the proxy fails one request this often in a row, although probes get through. */
enum { MAX_PROXY_FAULTS = 3 };

enum { LOGIN_PAGE_SIZE = 256 << 10 }; /* how much of a page is read to tell whether it is a login page */

static size_t robots_limit(const settings *settings, const char *url, const char *content_type)
{
    (void)settings, (void)url, (void)content_type;
    return MAX_ROBOTS_SIZE;
}

static size_t login_page_limit(const settings *settings, const char *url, const char *content_type)
{
    (void)settings, (void)url, (void)content_type;
    return LOGIN_PAGE_SIZE;
}

/* Goes by the first URL, because the owner of a request that came from another worker is not its first host. */
bool request_has_credential(const scheduler *self, const request *request)
{
    clean_url first;
    bool found = !request->is_robots && !self->rules.keep_going && !paging_has_left_origin(request) &&
                 url_resolve(request->url, NULL, &first);
    if (found) {
        found = carries_credential(self->settings, first.text, first.host) ||
                (self->settings->cookies && http_client_has_cookies(self->http, first.text));
        url_free(&first);
    }
    return found;
}

static hop plan_hop(const scheduler *self, const request *request)
{
    const request_progress *progress = &request->progress;
    hop hop = {.request = request->id.request,
               .data = request->data,
               .url = progress->url,
               .host = request->host->name,
               .first_url = request->url,
               .cookies = request->cookies,
               .is_guarded = request->is_guarded,
               .has_restarted = progress->has_restarted,
               .wants_identity = request->wants_identity,
               .spent = progress->spent,
               .left_origin = progress->left_origin,
               .turned_to_get = progress->turned_to_get};
    if (self->crawler)
        crawler_prepare(self->crawler, request->id.roles, &hop);
    if (request->is_robots) {
        hop.is_robots = hop.turned_to_get = hop.drops_body = true;
        hop.bytes_to_read = robots_limit;
    } else if ((self->crawler ? request->outlinks.is_redirect : progress->redirects > 0) &&
               request_has_credential(self, request)) {
        hop.drops_body |= self->crawler != NULL;
        hop.bytes_to_read = login_page_limit;
        hop.may_be_login = true;
    }
    if (self->settings->next && !request->is_robots)
        paging_prepare(self->settings, request, &hop);
    return hop;
}

/* Takes the text of `reply`. */
static void read_answer(const scheduler *self, request *request, const hop *hop, reply *reply)
{
    bool is_landing = hop->may_be_login && request->result.status / 100 == 2;
    if (self->settings->next)
        paging_read(self->settings, request, hop, reply);
    if (request->token.is_doubtful ||
        (request->result.status == 401 && request->result.outcome != OUTCOME_OK && !request->is_robots)) {
        request->denial = denial_by_status();
        request->has_credential = request_has_credential(self, request);
    } else if (is_landing) {
        /* An answer without a body is like another only if it has the same URL. */
        if (!reply->text.length)
            strbuf_add_string(&reply->text, hop->url);
        request->denial = denial_by_redirect(hop->url, &reply->text);
    } else if (request->outlinks.is_redirect) {
        request->denial = (denial){0};
    } else if (request->is_robots) {
        request->text = reply->text;
        reply->text = (strbuf){0};
    } else if (self->crawler) {
        request->outlinks = crawler_read(self->crawler, request->id.roles, hop->url, reply->text, &request->result);
        reply->text = (strbuf){0};
    }
}

static char *why_set_aside(const scheduler *self, const host_history *history, const reply *reply, weft_duration pause)
{
    double cap = (double)self->rules.max_wait / WEFT_SECOND;
    int status = reply->result.status;
    if (pause > self->rules.max_wait)
        return formatted("asks for a wait of %.0f s (HTTP %d with %s), past the --max-wait of %g s",
                         (double)pause / WEFT_SECOND, status, reply->retry_after ? "Retry-After" : "a spent quota",
                         cap);
    if (!history->has_served && !history->names_quota)
        return formatted("has served nothing, and keeps answering HTTP %d", status);
    return formatted("keeps answering HTTP %d, and a longer wait would pass the --max-wait of %g s", status, cap);
}

static decision ask_policy(scheduler *self, request *request, const hop *hop, const reply *reply)
{
    host *host = request->host;
    weft_time now = request->answered;
    answer summary = {.ending = reply->ending,
                      .status = request->result.status,
                      .retry_after = reply->retry_after,
                      .quota = reply->quota,
                      .sent = request->sent,
                      .rows_left = request->is_robots ? 1 : host->rows_left,
                      .is_repeatable = reply->is_unprocessed || hop_is_repeatable(self->http, hop),
                      /* A file may well change once. One that keeps changing must not be fetched for ever. */
                      .has_advanced = reply->has_advanced && !(reply->has_restarted && request->progress.has_restarted),
                      .is_excused = request->sent < self->excused_until || now - self->last_tick > FREEZE};
    weft_mutex_lock(&host->lock);
    decision decision =
        policy_answer(&self->rules, &host->history, &request->history, &request->progress.attempts, &summary, now);
    if (host->history.state == HOST_SET_ASIDE)
        host_keep_reason(host, why_set_aside(self, &host->history, reply, decision.pause));
    host_set_policy_limit(self, host, decision.concurrency);
    weft_mutex_unlock(&host->lock);
    if (decision.pause)
        weft_queue_pause_key(self->queue, host->name, decision.pause);
    return decision;
}

/* Leaves the request in the work queue for another try. The queue counts each try as an attempt, except a throttled
 * one, which it counts only if it blames the request itself. */
static int try_again(weft_item *item, decision decision)
{
    request *request = item->arg;
    result_clear(&request->result);
    request->progress.spent = 0;
    request->next_attempt = item->attempts + (decision.next != NEXT_THROTTLE);
    if (decision.next == NEXT_THROTTLE)
        return weft_item_throttled(item, NOT_SERVED, decision.pause);
    request->owner->retrying += !request->is_retrying;
    request->is_retrying = true;
    return decision.next == NEXT_DEFER ? weft_item_defer(item, NOT_SERVED, decision.delay)
                                       : weft_item_retry(item, NOT_SERVED);
}

/* Sets the host aside if the proxy refuses or fails its requests. A proxy that takes no connection at all is left to
 * the probes. */
static bool gives_up_on_proxy(const request *request, const reply *reply)
{
    if (!reply->is_proxy_fault ||
        (reply->ending != HOP_FINAL && request->history.failed_connections < MAX_PROXY_FAULTS))
        return false;
    weft_mutex_lock(&request->host->lock);
    network_blame_proxy(request->host, &request->result);
    weft_mutex_unlock(&request->host->lock);
    return true;
}

static int act_on(scheduler *self, weft_item *item, const hop *hop, reply *reply)
{
    request *request = item->arg;
    if (gives_up_on_proxy(request, reply))
        return NOT_SERVED;
    decision decision = ask_policy(self, request, hop, reply);
    if (self->settings->verbose)
        log_decision(self, request, hop, reply, decision);
    request->was_silent = reply->ending == HOP_SILENT;
    request->progress.has_restarted |= reply->has_restarted;
    request->has_advanced |= reply->has_advanced;
    request->wants_identity |= reply->was_cut_encoded;
    if (decision.next == NEXT_RESUME)
        redirect_return_to_start(request);
    if (decision.next == NEXT_WAIT || decision.next == NEXT_RESUME)
        return NOT_SERVED;
    if (decision.next != NEXT_FINISH && decision.next != NEXT_CONFIRM && decision.next != NEXT_FOLLOW)
        return try_again(item, decision);

    request->state = decision.next == NEXT_CONFIRM ? REQUEST_UNCONFIRMED : REQUEST_FINISHED;
    request->memory = reply->memory;
    reply->memory = 0;
    if (decision.next != NEXT_CONFIRM)
        request->progress.from_public = hop->is_guarded || !reply->is_internal;
    if (decision.next == NEXT_FOLLOW)
        redirect_follow(self, request, hop, reply->location);
    else if (reply->text.data && weft_ctx_err(self->transfers))
        request->state = REQUEST_QUEUED; /* there is no time left to read it */
    else if (request->result.status)
        read_answer(self, request, hop, reply);
    if (self->crawler && !request->progress.from_public)
        crawler_mark_internal(self->crawler, &request->outlinks);
    return reply->ending == HOP_FINAL || reply->ending == HOP_REDIRECT ? 0 : NOT_SERVED;
}

/* Stops the run. The request stays pending, unless sending it again could repeat its effect. */
static void stop_for_local_fault(scheduler *self, request *request, const hop *hop)
{
    stop_because(self->stop, request->result.error);
    if (!request->result.status || hop_is_repeatable(self->http, hop))
        return;
    result_clear(&request->result);
    request->result = result_of_stop();
    request->state = REQUEST_FINISHED;
}

static void note_connection(scheduler *self, weft_time began)
{
    for (weft_time known = 0; known < began && !atomic_compare_exchange_weak(&self->connected, &known, began);)
        continue;
}

static int handle(weft_ctx *ctx, weft_item *item, void *user)
{
    (void)ctx; /* the hop uses `transfers`, which a stop cancels later than the queue's context */
    scheduler *self = user;
    request *request = item->arg;
    host *host = request->host;
    if (!store_term_holds(self->store)) {
        scheduler_halt(self);
        return NOT_SERVED;
    }
    hop hop = plan_hop(self, request);
    weft_mutex_lock(&host->lock);
    bool is_open = host->history.state == HOST_OPEN;
    char *addresses = is_open ? copy_of(host->addresses) : NULL;
    hop.waits_for_connect = host->history.connects_slowly;
    weft_mutex_unlock(&host->lock);
    if (!is_open || !tokens_attach(self, request, &hop)) {
        free(addresses);
        return NOT_SERVED;
    }
    if (self->settings->verbose)
        verbose_say(&hop, "%s %s, attempt %u", hop_method(self->http, &hop), hop.url, request->progress.attempts + 1);

    hop.addresses = addresses;
    request->history.is_singled_out |= item->attempts > request->next_attempt;
    request->sent = weft_now();
    reply reply = http_hop(self->transfers, self->http, &hop);
    request->answered = weft_now();
    host->hops++;
    if (reply.ending == HOP_REFUSED)
        host->refusals++;
    if (reply.has_connected)
        note_connection(self, request->sent);
    request->result = reply.result;
    replace(&request->draft, reply.draft);
    request->cookies = reply.cookies ? reply.cookies : request->cookies;
    request->result.attempts = request->progress.attempts + 1;
    request->result.elapsed_ms = (hop.spent + request->answered - request->sent) / WEFT_MS;
    if (reply.ending == HOP_LOCAL_FAULT)
        stop_for_local_fault(self, request, &hop);
    bool has_ending = reply.ending != HOP_LOCAL_FAULT && reply.ending != HOP_ABANDONED;
    has_ending = has_ending && !tokens_resend(self, request, &hop, &reply);
    request->was_sent |= has_ending && !reply.is_unprocessed && result_may_be_sent(&request->result);
    int verdict = has_ending ? act_on(self, item, &hop, &reply) : NOT_SERVED;
    http_release_memory(self->http, reply.memory);
    strbuf_free(&reply.text);
    free(reply.location);
    free(reply.links);
    json_decref(hop.token.headers);
    free(addresses);
    /* After a host's last row, its connections would only take memory until others push them out. */
    if (request->state == REQUEST_FINISHED && ++host->returning == host->rows_left && host->gets_no_more)
        http_client_close_idle(self->http, request->progress.url);
    return verdict;
}

static void finish(const weft_item *item, int code, void *user)
{
    scheduler *self = user;
    if (code == WEFT_EPANIC)
        stop_because(self->stop, weft_strerror(code));
    weft_chan_send(NULL, self->returns, &item->arg);
}

/* The queue never gives up on anything: that is the policy's to decide. */
weft_queue *attempt_queue_new(scheduler *self)
{
    weft_queue_options options = {.handle = handle,
                                  .finish = finish,
                                  .user = self,
                                  .concurrency = self->concurrency,
                                  .key_concurrency = self->settings->per_host,
                                  .group_concurrency = settings_per_address(self->settings),
                                  .share_by_time = true,
                                  .rate = self->settings->rate,
                                  .key_rate = self->settings->rate_per_host,
                                  .attempts = UINT_MAX,
                                  .patience = WEFT_FOREVER,
                                  .name = "fetch"};
    return allocated(weft_queue_new(self->work, &options));
}
