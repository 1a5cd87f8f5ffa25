/* How a request leaves the scheduler: with its result, or pending. A result that is a denial is held first. */
#include "schedule/state.h"

#include "base/console.h"
#include "base/memory.h"
#include "http/details.h"
#include "http/resend.h"
#include "http/resume.h"
#include "http/saved_body.h"
#include "model/url.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_HOSTS_NAMED = 20, /* so that the messages fit on a screen */
    MANY_LINKS = 2000,    /* a page with more links takes too long to commit during a stop */
};

#define HAND_ON_TIME (3.0 * WEFT_SECOND) /* for a commit by one worker and a claim by another, on a busy database */

static void name_host(scheduler *self, host *aside)
{
    if (aside->was_named)
        return;
    aside->was_named = true;
    weft_mutex_lock(&aside->lock);
    char *why = copy_of(aside->why_set_aside);
    weft_mutex_unlock(&aside->lock);
    if (self->report.hosts_set_aside++ < MAX_HOSTS_NAMED)
        say("%s %s; its rows stay pending", aside->name, why);
    free(why);
    if (aside->blames_proxy)
        network_note_proxy_failure(self);
}

static void record_result(scheduler *self, request *finished);

/* A POST that was redirected has taken effect, unless that was to a login page. */
static bool must_not_begin_again(const scheduler *self, const request *dropped)
{
    const denials *seen = &dropped->owner->window.denials;
    return dropped->progress.turned_to_get && !dropped->is_robots && !self->settings->retry_post &&
           !method_is_idempotent(settings_method(self->settings)) &&
           !(denials_are_a_run(seen) && denial_by_redirect(dropped->progress.url, NULL).place == seen->latest.place);
}

static void hand_on(scheduler *self, request *begun)
{
    batch_hand_on(self->changes, begun->id, begun->host->name, &begun->progress);
    cookies_keep(self, begun);
}

void results_leave_pending(scheduler *self, request *dropped, host *aside)
{
    window *open = &dropped->owner->window;
    result_clear(&dropped->result);
    saved_body_withdraw(&dropped->draft);
    if (aside)
        name_host(self, aside);
    bool is_postponed = aside && aside == dropped->owner && !dropped->is_robots;
    /* The work queue turns requests away as soon as a stop begins, which is before the scheduler notices it. */
    if ((aside || weft_ctx_err(self->work)) && must_not_begin_again(self, dropped)) {
        dropped->result = result_of_stop();
        record_result(self, dropped);
        return;
    }
    if (dropped->is_robots)
        robots_conclude(self, dropped);
    else if (self->is_shared && dropped->sent && !is_postponed && !dropped->leads.is_redirect)
        hand_on(self, dropped);
    open->has_unfinished |= !dropped->is_robots;
    if (is_postponed)
        STAILQ_INSERT_TAIL(&open->postponed, dropped, link);
    request_disown(self, dropped);
    if (!is_postponed)
        request_free(dropped);
}

static void add_next_page(scheduler *self, const request *finished)
{
    const next_page *next = &finished->next_page;
    input_row page = {.url = next->url.text, .host = next->url.host, .data = next->data, .page = next->number};
    batch_add_next_page(self->changes, finished->id, &page, next->identity);
}

static void record_result(scheduler *self, request *finished)
{
    if (self->is_stopping && finished->leads.count > MANY_LINKS) {
        results_leave_pending(self, finished, NULL);
        return;
    }
    result *ending = &finished->result;
    if (finished->was_sent && !finished->is_robots && !method_is_idempotent(settings_method(self->settings)))
        result_mark_sent(ending);
    if (finished->draft)
        saved_body_confirm(&finished->draft, ending->path);
    if (self->settings->save && !finished->is_robots)
        resume_forget(finished->url, finished->data);
    if (ending->attempts || finished->progress.redirects)
        ending->final_url = copy_of(finished->progress.url);
    if (self->settings->keep_redirects && !self->crawler)
        details_add_redirects(&ending->details, finished->chain);
    if (self->settings->verbose)
        verdict_on_request(finished);
    if (finished->next_page.url.text)
        add_next_page(self, finished);
    finished->owner->hops += !finished->sent;
    finished->owner->answered |= ending->outcome == OUTCOME_OK;
    if (finished->is_robots)
        robots_conclude(self, finished);
    else if (self->crawler)
        crawler_record(self->changes, finished->id, ending, &finished->leads);
    else
        batch_add_result(self->changes, finished->id, ending);
    request_disown(self, finished);
    request_free(finished);
}

static void record_all(scheduler *self, request_list *finished)
{
    for (request *each; (each = request_list_pop(finished));)
        record_result(self, each);
}

void results_take(scheduler *self, request *finished)
{
    host *owner = finished->owner;
    denials *seen = &owner->window.denials;
    /* Without a credential, a host that has never served anything simply wants one. */
    if (self->rules.keep_going || (finished->result.status == 401 && !finished->has_credential && !owner->answered))
        finished->denial = (denial){0};
    if (finished->is_robots || (!finished->denial.place && !seen->run && !seen->held_count)) {
        record_result(self, finished);
        return;
    }
    request_list freed = STAILQ_HEAD_INITIALIZER(freed);
    bool was_a_run = denials_are_a_run(seen);
    finished->state = REQUEST_HELD;
    denials_take(seen, finished, &freed);
    if (!was_a_run && denials_are_a_run(seen))
        weft_queue_drop_key(self->queue, owner->name, RECALLED);
    record_all(self, &freed);
    window_review(self, owner);
}

static void set_aside_for_denials(host *owner, const request *denied)
{
    const char *url = denied->leads.is_redirect ? denied->leads.targets[0].url : denied->progress.url;
    weft_mutex_lock(&owner->lock);
    policy_set_aside(&owner->history);
    if (denied->token.is_doubtful)
        host_explain(owner,
                     formatted("refuses the headers of --header-command with HTTP %d, also after it has run again",
                               denied->result.status));
    else if (denied->result.status == 401)
        host_explain(
            owner, copy_of("answers HTTP 401 to ten requests in a row, as if a credential were wrong or had expired"));
    else
        host_explain(owner, formatted("redirects ten URLs in a row to %.*s, as if a session had expired and that were "
                                      "its login page",
                                      (int)strcspn(url_path(url), "?;"), url_path(url)));
    weft_mutex_unlock(&owner->lock);
}

/* In a shared job, redirects from another host arrive a few at a time, at that host's pace. */
static bool awaits_redirects(const scheduler *self, const denials *seen)
{
    const settings *chosen = self->settings;
    double rate = chosen->rate_per_host > 0 ? chosen->rate_per_host : chosen->rate;
    double gap = rate > 0 ? WEFT_SECOND / rate : 0;
    for (const request *each = STAILQ_FIRST(&seen->held); self->is_shared && each; each = STAILQ_NEXT(each, link)) {
        weft_duration waited = weft_now() - each->answered;
        if (each->progress.left_origin && waited < chosen->max_wait &&
            (double)waited < HAND_ON_TIME + 2 * (gap + (double)each->progress.spent))
            return true;
    }
    return false;
}

void results_settle_denials(scheduler *self, host *owner)
{
    window *open = &owner->window;
    request_list held = STAILQ_HEAD_INITIALIZER(held);
    request_list suspended = STAILQ_HEAD_INITIALIZER(suspended);
    bool is_a_run = denials_are_a_run(&open->denials);
    bool blames_token = tokens_are_at_fault(self, &open->denials);
    bool more_will_come = (open->has_more && !open->is_leaving) || open->suspended_count ||
                          awaits_redirects(self, &open->denials) || (blames_token && self->is_reading);
    if ((is_a_run && open->denials.held_count) || (blames_token && !more_will_come))
        set_aside_for_denials(owner, STAILQ_FIRST(&open->denials.held));
    bool is_aside = host_recall(owner).state == HOST_SET_ASIDE;
    if (is_aside || self->is_stopping || !more_will_come)
        denials_release(&open->denials, &held);
    STAILQ_CONCAT(&suspended, &open->suspended);
    open->suspended_count = 0;

    for (request *each; (is_aside || self->is_stopping) && (each = request_list_pop(&held));)
        results_leave_pending(self, each, is_aside ? owner : NULL);
    record_all(self, &held);
    dispatch_all(self, &suspended);
}
