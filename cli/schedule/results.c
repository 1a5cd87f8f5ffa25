/* How a request leaves the scheduler: with its result, or pending. A result that is a denial is held first. */
#include "schedule/state.h"

#include "base/console.h"
#include "base/memory.h"
#include "http/details.h"
#include "http/resend.h"
#include "model/url.h"
#include "save/saved_body.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_HOSTS_ANNOUNCED = 20, /* so that the messages fit on a screen */
    MANY_LINKS = 2000,        /* a page with more links takes too long to commit during a stop */
};

#define HAND_ON_TIME (3.0 * WEFT_SECOND) /* for a commit by one worker and a claim by another, on a busy database */

static void announce_set_aside(scheduler *self, host *host)
{
    if (host->was_announced)
        return;
    host->was_announced = true;
    weft_mutex_lock(&host->lock);
    char *why = copy_of(host->why_set_aside);
    weft_mutex_unlock(&host->lock);
    if (self->report.hosts_set_aside++ < MAX_HOSTS_ANNOUNCED)
        say("%s %s; its rows stay pending", host->name, why);
    free(why);
    if (host->blames_proxy)
        network_note_proxy_failure(self);
}

static void record_result(scheduler *self, request *request);

/* A POST that was redirected has taken effect, unless that was to a login page. */
static bool must_not_begin_again(const scheduler *self, const request *request)
{
    const denials *denials = &request->owner->window.denials;
    return request->progress.turned_to_get && !request->is_robots && !self->settings->retry_post &&
           !method_is_idempotent(settings_method(self->settings)) &&
           !(denials_are_a_streak(denials) &&
             denial_by_redirect(request->progress.url, NULL).location_hash == denials->latest.location_hash);
}

static void hand_on(scheduler *self, request *request)
{
    batch_hand_on(self->changes, request->id, request->host->name, &request->progress);
    cookies_keep(self, request);
}

void results_leave_pending(scheduler *self, request *request, host *host)
{
    window *window = &request->owner->window;
    result_clear(&request->result);
    saved_body_withdraw(&request->draft);
    if (host)
        announce_set_aside(self, host);
    bool is_postponed = host && host == request->owner && !request->is_robots;
    /* The work queue turns requests away as soon as a stop begins, which is before the scheduler notices it. */
    if ((host || weft_ctx_err(self->work)) && must_not_begin_again(self, request)) {
        request->result = result_of_stop();
        record_result(self, request);
        return;
    }
    if (request->is_robots)
        robots_conclude(self, request);
    else if (self->is_shared && request->sent && !is_postponed && !request->outlinks.is_redirect)
        hand_on(self, request);
    window->has_unfinished |= !request->is_robots;
    if (is_postponed)
        STAILQ_INSERT_TAIL(&window->postponed, request, link);
    request_disown(self, request);
    if (!is_postponed)
        request_free(request);
}

static void add_next_page(scheduler *self, const request *request)
{
    const next_page *next = &request->next_page;
    input_row page = {.url = next->url.text, .host = next->url.host, .data = next->data, .page = next->number};
    batch_add_next_page(self->changes, request->id, &page, next->identity);
}

/* Whether weft retry may be able to go on with its partial file. A server that has made it start again is unlikely to
 * allow that, and so is one that answers 500 to every request for the rest. */
static bool may_go_on_later(const request *request)
{
    return request->result.outcome == OUTCOME_UNVERIFIED && !request->progress.has_restarted &&
           (request->result.status != 500 || request->has_advanced);
}

static void record_result(scheduler *self, request *request)
{
    if (self->is_stopping && request->outlinks.count > MANY_LINKS) {
        results_leave_pending(self, request, NULL);
        return;
    }
    result *result = &request->result;
    if (request->was_sent && !request->is_robots && !method_is_idempotent(settings_method(self->settings)))
        result_mark_sent(result);
    if (request->draft)
        saved_body_confirm(&request->draft, result->path);
    if (self->settings->save && !request->is_robots && !may_go_on_later(request))
        saved_body_remove_partial(request->url, request->data);
    if (result->attempts || request->progress.redirects)
        result->final_url = copy_of(request->progress.url);
    if (self->settings->keep_redirects && !self->crawler)
        details_add_redirects(&result->details, request->chain);
    if (self->settings->verbose)
        log_result(request);
    if (request->next_page.url.text)
        add_next_page(self, request);
    request->owner->hops += !request->sent;
    request->owner->answered |= result->outcome == OUTCOME_OK;
    if (request->is_robots)
        robots_conclude(self, request);
    else if (self->crawler)
        crawler_record(self->changes, request->id, result, &request->outlinks);
    else
        batch_add_result(self->changes, request->id, result);
    request_disown(self, request);
    request_free(request);
}

/* Takes requests that are no longer held. A later success says nothing about one that had a worse token. */
static void record_all(scheduler *self, request_list *finished)
{
    for (request *each; (each = request_list_pop(finished));) {
        if (!tokens_have_improved(self, each)) {
            record_result(self, each);
            continue;
        }
        result_clear(&each->result);
        each->denial = (denial){0};
        each->token.is_doubtful = false;
        dispatch_request(self, each);
    }
}

void results_take(scheduler *self, request *request)
{
    host *owner = request->owner;
    denials *denials = &owner->window.denials;
    /* Without a credential, a host that has never served anything simply wants one. */
    if (self->rules.keep_going || (request->result.status == 401 && !request->has_credential && !owner->answered))
        request->denial = (denial){0};
    if (request->is_robots || (!request->denial.location_hash && !denials->streak && !denials->held_count)) {
        record_result(self, request);
        return;
    }
    request_list freed = STAILQ_HEAD_INITIALIZER(freed);
    bool was_a_streak = denials_are_a_streak(denials);
    request->state = REQUEST_HELD;
    denials_take(denials, request, &freed);
    if (!was_a_streak && denials_are_a_streak(denials))
        weft_queue_drop_key(self->queue, owner->name, RECALLED);
    record_all(self, &freed);
    window_review(self, owner);
}

static void set_aside_for_denials(host *owner, const request *denied)
{
    const char *url = denied->outlinks.is_redirect ? denied->outlinks.targets[0].url : denied->progress.url;
    weft_mutex_lock(&owner->lock);
    policy_set_aside(&owner->history);
    if (denied->token.is_doubtful)
        host_keep_reason(owner,
                         formatted("refuses the headers of --header-command with HTTP %d, also after it has run again",
                                   denied->result.status));
    else if (denied->result.status == 401)
        host_keep_reason(
            owner, copy_of("answers HTTP 401 to ten requests in a row, as if a credential were wrong or had expired"));
    else
        host_keep_reason(owner,
                         formatted("redirects ten URLs in a row to %.*s, as if a session had expired and that were "
                                   "its login page",
                                   (int)strcspn(url_path(url), "?;"), url_path(url)));
    weft_mutex_unlock(&owner->lock);
}

/* In a shared job, redirects from another host arrive a few at a time, at that host's pace. */
static bool awaits_redirects(const scheduler *self, const denials *denials)
{
    const settings *settings = self->settings;
    double rate = settings->rate_per_host > 0 ? settings->rate_per_host : settings->rate;
    double gap = rate > 0 ? WEFT_SECOND / rate : 0;
    for (const request *each = STAILQ_FIRST(&denials->held); self->is_shared && each; each = STAILQ_NEXT(each, link)) {
        weft_duration waited = weft_now() - each->answered;
        if (each->progress.left_origin && waited < settings->max_wait &&
            (double)waited < HAND_ON_TIME + 2 * (gap + (double)each->progress.spent))
            return true;
    }
    return false;
}

void results_settle_denials(scheduler *self, host *owner)
{
    window *window = &owner->window;
    request_list held = STAILQ_HEAD_INITIALIZER(held);
    request_list suspended = STAILQ_HEAD_INITIALIZER(suspended);
    bool is_a_streak = denials_are_a_streak(&window->denials);
    bool blames_token = tokens_are_at_fault(self, &window->denials);
    bool more_will_come = (window->has_more && !window->is_leaving) || window->suspended_count ||
                          awaits_redirects(self, &window->denials) || (blames_token && self->is_reading);
    if ((is_a_streak && window->denials.held_count) || (blames_token && !more_will_come))
        set_aside_for_denials(owner, STAILQ_FIRST(&window->denials.held));
    bool is_aside = host_get_history(owner).state == HOST_SET_ASIDE;
    if (is_aside || self->is_stopping || !more_will_come)
        denials_release(&window->denials, &held);
    STAILQ_CONCAT(&suspended, &window->suspended);
    window->suspended_count = 0;

    for (request *each; (is_aside || self->is_stopping) && (each = request_list_pop(&held));)
        results_leave_pending(self, each, is_aside ? owner : NULL);
    record_all(self, &held);
    dispatch_all(self, &suspended);
}
