/* One hop of a request, on a fiber of the work queue: send it, ask the policy, and tell the queue. */
#include "schedule/state.h"

#include "base/memory.h"
#include "http/headers.h"
#include "http/paging.h"
#include "http/resend.h"
#include "http/verbose.h"
#include "model/url.h"

#include <limits.h>
#include <stdlib.h>

/* The handler's code for the work queue, which takes 0 to mean that the host has served the request. */
enum { NOT_SERVED = 1 };

/* A host is set aside when the proxy fails one request this often in a row, although probes get through. */
enum { MAX_PROXY_FAULTS = 3 };

enum { LOGIN_PAGE_SIZE = 256 << 10 }; /* how much of a page is read to tell whether it is a login page */

static size_t robots_limit(const settings *chosen, const char *url, const char *content_type)
{
    (void)chosen, (void)url, (void)content_type;
    return MAX_ROBOTS_SIZE;
}

static size_t login_page_limit(const settings *chosen, const char *url, const char *content_type)
{
    (void)chosen, (void)url, (void)content_type;
    return LOGIN_PAGE_SIZE;
}

/* Goes by the first URL, because the owner of a request that came from another worker is not its first host. */
bool request_has_credential(const scheduler *self, const request *sent)
{
    clean_url first;
    bool found = !sent->is_robots && !self->rules.keep_going && !paging_has_left_origin(sent) &&
                 url_resolve(sent->url, NULL, &first);
    if (found) {
        found = credential_is_in_play(self->settings, first.text, first.host) ||
                (self->settings->cookies && http_client_has_cookies(self->http, first.text));
        url_free(&first);
    }
    return found;
}

static hop plan_hop(const scheduler *self, const request *wanted)
{
    const request_progress *progress = &wanted->progress;
    hop step = {.request = wanted->id.request,
                .data = wanted->data,
                .url = progress->url,
                .host = wanted->host->name,
                .first_url = wanted->url,
                .cookies = wanted->cookies,
                .is_guarded = wanted->is_guarded,
                .spent = progress->spent,
                .left_origin = progress->left_origin,
                .turned_to_get = progress->turned_to_get};
    if (self->crawler)
        crawler_prepare(self->crawler, wanted->id.roles, &step);
    if (wanted->is_robots) {
        step.is_robots = step.turned_to_get = step.drops_body = true;
        step.bytes_to_read = robots_limit;
    } else if ((self->crawler ? wanted->leads.is_redirect : progress->redirects > 0) &&
               request_has_credential(self, wanted)) {
        step.drops_body |= self->crawler != NULL;
        step.bytes_to_read = login_page_limit;
        step.may_be_login = true;
    }
    if (self->settings->next && !wanted->is_robots)
        paging_prepare(self->settings, wanted, &step);
    return step;
}

/* Takes the text of `seen`. */
static void read_answer(const scheduler *self, request *served, const hop *step, reply *seen)
{
    bool is_landing = step->may_be_login && served->result.status / 100 == 2;
    if (self->settings->next)
        paging_read(self->settings, served, step, seen);
    if (served->token.is_doubtful ||
        (served->result.status == 401 && served->result.outcome != OUTCOME_OK && !served->is_robots)) {
        served->denial = denial_by_status();
        served->has_credential = request_has_credential(self, served);
    } else if (is_landing) {
        /* An answer without a body is like another only if it has the same URL. */
        if (!seen->text.length)
            strbuf_add_string(&seen->text, step->url);
        served->denial = denial_by_redirect(step->url, &seen->text);
    } else if (served->leads.is_redirect) {
        served->denial = (denial){0};
    } else if (served->is_robots) {
        served->text = seen->text;
        seen->text = (strbuf){0};
    } else if (self->crawler) {
        served->leads = crawler_read(self->crawler, served->id.roles, step->url, seen->text, &served->result);
        seen->text = (strbuf){0};
    }
}

static char *why_set_aside(const scheduler *self, const host_history *history, const reply *seen, weft_duration pause)
{
    double cap = (double)self->rules.max_wait / WEFT_SECOND;
    int status = seen->result.status;
    if (pause > self->rules.max_wait)
        return formatted("asks for a wait of %.0f s (HTTP %d with %s), past the --max-wait of %g s",
                         (double)pause / WEFT_SECOND, status, seen->retry_after ? "Retry-After" : "a spent quota", cap);
    if (!history->has_served && !history->names_quota)
        return formatted("has served nothing, and keeps answering HTTP %d", status);
    return formatted("keeps answering HTTP %d, and a longer wait would pass the --max-wait of %g s", status, cap);
}

static decision ask_policy(scheduler *self, request *current, const hop *step, const reply *seen)
{
    host *at = current->host;
    weft_time now = current->answered;
    answer summary = {.ending = seen->ending,
                      .status = current->result.status,
                      .retry_after = seen->retry_after,
                      .quota = seen->quota,
                      .sent = current->sent,
                      .rows_left = current->is_robots ? 1 : at->rows_left,
                      .is_repeatable = seen->is_unprocessed || hop_is_repeatable(self->http, step),
                      /* A file may well change once. One that keeps changing must not be fetched for ever. */
                      .has_advanced = seen->has_advanced && !(seen->has_restarted && current->progress.has_restarted),
                      .is_excused = current->sent < self->excused_until || now - self->last_tick > FREEZE};
    weft_mutex_lock(&at->lock);
    decision made =
        policy_answer(&self->rules, &at->history, &current->history, &current->progress.attempts, &summary, now);
    if (at->history.state == HOST_SET_ASIDE)
        host_explain(at, why_set_aside(self, &at->history, seen, made.pause));
    host_allow(self, at, made.concurrency);
    weft_mutex_unlock(&at->lock);
    if (made.pause)
        weft_queue_pause_key(self->queue, at->name, made.pause);
    return made;
}

/* Leaves the request in the work queue for another try. The queue counts each try as an attempt, except a throttled
 * one, which it counts only if it blames the request itself. */
static int try_again(weft_item *item, decision made)
{
    request *failed = item->arg;
    result_clear(&failed->result);
    failed->progress.spent = 0;
    failed->next_attempt = item->attempts + (made.next != NEXT_THROTTLE);
    if (made.next == NEXT_THROTTLE)
        return weft_item_throttled(item, NOT_SERVED, made.pause);
    failed->owner->retrying += !failed->is_retrying;
    failed->is_retrying = true;
    return made.next == NEXT_DEFER ? weft_item_defer(item, NOT_SERVED, made.delay) : weft_item_retry(item, NOT_SERVED);
}

/* Sets the host aside if the proxy refuses or fails its requests. A proxy that takes no connection at all is left to
 * the probes. */
static bool gives_up_on_proxy(const request *failed, const reply *seen)
{
    if (!seen->is_proxy_fault || (seen->ending != HOP_FINAL && failed->history.failed_connections < MAX_PROXY_FAULTS))
        return false;
    weft_mutex_lock(&failed->host->lock);
    network_blame_proxy(failed->host, &failed->result);
    weft_mutex_unlock(&failed->host->lock);
    return true;
}

static int act_on(scheduler *self, weft_item *item, const hop *step, reply *seen)
{
    request *current = item->arg;
    if (gives_up_on_proxy(current, seen))
        return NOT_SERVED;
    decision made = ask_policy(self, current, step, seen);
    if (self->settings->verbose)
        verdict_on_hop(self, current, step, seen, made);
    current->was_silent = seen->ending == HOP_SILENT;
    current->progress.has_restarted |= seen->has_restarted;
    if (made.next == NEXT_RESUME)
        redirect_return_to_start(current);
    if (made.next == NEXT_WAIT || made.next == NEXT_RESUME)
        return NOT_SERVED;
    if (made.next != NEXT_FINISH && made.next != NEXT_CONFIRM && made.next != NEXT_FOLLOW)
        return try_again(item, made);

    current->state = made.next == NEXT_CONFIRM ? REQUEST_UNCONFIRMED : REQUEST_FINISHED;
    current->memory = seen->memory;
    seen->memory = 0;
    if (made.next != NEXT_CONFIRM)
        current->progress.from_public = step->is_guarded || !seen->is_internal;
    if (made.next == NEXT_FOLLOW)
        redirect_follow(self, current, step, seen->location);
    else if (seen->text.data && weft_ctx_err(self->transfers))
        current->state = REQUEST_QUEUED; /* there is no time left to read it */
    else if (current->result.status)
        read_answer(self, current, step, seen);
    if (self->crawler && !current->progress.from_public)
        crawler_mark_internal(self->crawler, &current->leads);
    return seen->ending == HOP_FINAL || seen->ending == HOP_REDIRECT ? 0 : NOT_SERVED;
}

/* Stops the run. The request stays pending, unless sending it again could repeat its effect. */
static void stop_for_local_fault(scheduler *self, request *current, const hop *step)
{
    stop_because(self->stop, current->result.error);
    if (!current->result.status || hop_is_repeatable(self->http, step))
        return;
    result_clear(&current->result);
    current->result = result_of_stop();
    current->state = REQUEST_FINISHED;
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
    request *current = item->arg;
    host *at = current->host;
    if (!store_term_holds(self->store)) {
        scheduler_halt(self);
        return NOT_SERVED;
    }
    hop step = plan_hop(self, current);
    weft_mutex_lock(&at->lock);
    bool is_open = at->history.state == HOST_OPEN;
    char *addresses = is_open ? copy_of(at->addresses) : NULL;
    step.is_patient = at->history.connects_slowly;
    weft_mutex_unlock(&at->lock);
    if (!is_open || !tokens_equip(self, current, &step)) {
        free(addresses);
        return NOT_SERVED;
    }
    if (self->settings->verbose)
        verbose_say(&step, "%s %s, attempt %u", hop_method(self->http, &step), step.url,
                    current->progress.attempts + 1);

    step.addresses = addresses;
    current->history.is_singled_out |= item->attempts > current->next_attempt;
    current->sent = weft_now();
    reply seen = http_hop(self->transfers, self->http, &step);
    current->answered = weft_now();
    at->hops++;
    if (seen.ending == HOP_REFUSED)
        at->refusals++;
    if (seen.has_connected)
        note_connection(self, current->sent);
    current->result = seen.result;
    replace(&current->draft, seen.draft);
    current->cookies = seen.cookies ? seen.cookies : current->cookies;
    current->result.attempts = current->progress.attempts + 1;
    current->result.elapsed_ms = (step.spent + current->answered - current->sent) / WEFT_MS;
    if (seen.ending == HOP_LOCAL_FAULT)
        stop_for_local_fault(self, current, &step);
    bool has_ending = seen.ending != HOP_LOCAL_FAULT && seen.ending != HOP_ABANDONED;
    has_ending = has_ending && !tokens_resend(self, current, &step, &seen);
    current->was_sent |= has_ending && !seen.is_unprocessed && result_may_be_sent(&current->result);
    int verdict = has_ending ? act_on(self, item, &step, &seen) : NOT_SERVED;
    http_release_memory(self->http, seen.memory);
    strbuf_free(&seen.text);
    free(seen.location);
    free(seen.links);
    json_decref(step.token.headers);
    free(addresses);
    /* After a host's last row, its connections would only take memory until others push them out. */
    if (current->state == REQUEST_FINISHED && ++at->returning == at->rows_left && at->gets_no_more)
        http_client_close_idle(self->http, current->progress.url);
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
