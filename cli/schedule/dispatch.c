/* Where a request goes next. model/request.h has the diagram. */
#include "schedule/state.h"

#include "base/console.h"
#include "base/memory.h"
#include "http/resend.h"
#include "http/saved_body.h"
#include "input/url.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_HOSTS_NAMED = 20,
    MANY_LINKS = 2000, /* more take too long to commit during a stop */
};

#define HAND_ON_TIME (3.0 * WEFT_SECOND) /* for a commit by one worker and a claim by another, on a busy database */

static void count_rows(host *changed)
{
    changed->rows_left = changed->window.has_more ? SIZE_MAX : changed->present;
}

static void arrive(request *moving, host *at)
{
    moving->host = at;
    moving->history = (request_history){0};
    at->present++;
    count_rows(at);
}

static void depart(scheduler *self, host *from)
{
    from->present--;
    count_rows(from);
    host_release(self, from);
}

void request_adopt(scheduler *self, request *made, host *owner)
{
    made->owner = host_retain(owner);
    arrive(made, host_retain(owner));
    owner->window.out += !made->is_robots;
    self->requests++;
}

/* The caller frees or keeps the request itself. */
static void disown(scheduler *self, request *old)
{
    self->requests--;
    depart(self, old->host);
    if (!old->is_robots) {
        old->owner->window.out--;
        window_review(self, old->owner);
    }
    host_release(self, old->owner);
}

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

/* `aside` is the host that was set aside, if that is the reason. */
static void leave_pending(scheduler *self, request *dropped, host *aside)
{
    window *open = &dropped->owner->window;
    result_clear(&dropped->result);
    saved_body_withdraw(&dropped->draft);
    if (aside)
        name_host(self, aside);
    bool is_postponed = aside && aside == dropped->owner && !dropped->is_robots;
    if ((aside || self->is_stopping) && must_not_begin_again(self, dropped)) {
        dropped->result = result_of_stop();
        record_result(self, dropped);
        return;
    }
    if (dropped->is_robots)
        robots_conclude(self, dropped);
    else if (self->is_shared && dropped->sent && !is_postponed && !dropped->leads.is_redirect)
        batch_hand_on(self->changes, dropped->id, dropped->host->name, &dropped->progress);
    open->has_unfinished |= !dropped->is_robots;
    if (is_postponed)
        STAILQ_INSERT_TAIL(&open->postponed, dropped, link);
    disown(self, dropped);
    if (!is_postponed)
        request_free(dropped);
}

static void record_result(scheduler *self, request *finished)
{
    if (self->is_stopping && finished->leads.count > MANY_LINKS) {
        leave_pending(self, finished, NULL);
        return;
    }
    result *ending = &finished->result;
    if (finished->was_sent && !finished->is_robots && !method_is_idempotent(settings_method(self->settings)))
        result_mark_sent(ending);
    if (finished->draft)
        saved_body_confirm(&finished->draft, ending->path);
    if (ending->attempts || finished->progress.redirects)
        ending->final_url = copy_of(finished->progress.url);
    finished->owner->hops += !finished->sent;
    finished->owner->answered |= ending->outcome == OUTCOME_OK;
    if (finished->is_robots)
        robots_conclude(self, finished);
    else if (self->crawler)
        crawler_record(self->changes, finished->id, ending, &finished->leads);
    else
        batch_add_result(self->changes, finished->id, ending);
    disown(self, finished);
    request_free(finished);
}

static void record_all(scheduler *self, request_list *finished)
{
    for (request *each; (each = request_list_pop(finished));)
        record_result(self, each);
}

static void dispatch_all(scheduler *self, request_list *requests)
{
    request_list ready = STAILQ_HEAD_INITIALIZER(ready);
    STAILQ_CONCAT(&ready, requests);
    for (request *each; (each = request_list_pop(&ready));)
        dispatch_request(self, each);
}

void dispatch_result(scheduler *self, request *finished)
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
    if (denied->result.status == 401)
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

void dispatch_denials(scheduler *self, host *owner)
{
    window *open = &owner->window;
    request_list held = STAILQ_HEAD_INITIALIZER(held);
    request_list suspended = STAILQ_HEAD_INITIALIZER(suspended);
    bool is_a_run = denials_are_a_run(&open->denials);
    if (is_a_run && open->denials.held_count)
        set_aside_for_denials(owner, STAILQ_FIRST(&open->denials.held));
    bool is_aside = host_recall(owner).state == HOST_SET_ASIDE;
    bool more_will_come =
        (open->has_more && !open->is_leaving) || open->suspended_count || awaits_redirects(self, &open->denials);
    if (is_aside || self->is_stopping || !more_will_come)
        denials_release(&open->denials, &held);
    STAILQ_CONCAT(&suspended, &open->suspended);
    open->suspended_count = 0;

    for (request *each; (is_aside || self->is_stopping) && (each = request_list_pop(&held));)
        leave_pending(self, each, is_aside ? owner : NULL);
    record_all(self, &held);
    dispatch_all(self, &suspended);
}

static void park(request *waiting, request_list *list)
{
    waiting->state = REQUEST_PARKED;
    STAILQ_INSERT_TAIL(list, waiting, link);
}

/* The probes were made for the first row that waited for them, so they count as its attempts. */
static void end_for_dead_host(scheduler *self, request *ended, unsigned probes)
{
    result *failure = &ended->host->failure;
    unsigned attempts = ended->progress.attempts + (failure->attempts ? probes : ended->history.unconnected != 0);
    bool is_tried = failure->attempts || ended->history.unconnected;
    failure->attempts = 0;
    ended->result = (result){.outcome = failure->outcome,
                             .attempts = attempts <= self->rules.retries ? attempts : (unsigned)self->rules.retries + 1,
                             .cause = copy_of(failure->cause),
                             .error = formatted("%s%s", failure->error, is_tried ? "" : " (gave up on this host)")};
    dispatch_result(self, ended);
}

/* A redirect may lead to a URL that is soon out of date, and rows are waiting for a robots.txt. */
static void enqueue(scheduler *self, request *ready)
{
    ready->state = REQUEST_QUEUED;
    ready->next_attempt = 1;
    ready->host->has_queued = true;
    int err = ready->progress.redirects || ready->is_robots
                  ? weft_queue_add_ahead(self->queue, ready->host->name, ready)
                  : weft_queue_try_add(self->queue, ready->host->name, ready);
    allocated(err == -ENOMEM ? NULL : ready);
    if (err)
        leave_pending(self, ready, NULL);
    else
        self->queued++;
}

void dispatch_request(scheduler *self, request *ready)
{
    host *at = ready->host;
    window *open = &ready->owner->window;
    ready->state = REQUEST_READY;
    /* In a shared job, a host's rows are sent only by the worker that holds it. */
    bool is_for_another = self->is_shared && !ready->is_robots && (at != ready->owner || open->is_leaving);
    if (self->is_stopping || is_for_another) {
        leave_pending(self, ready, NULL);
        return;
    }
    probe_route(self, at, ready->progress.url);
    host_history history = host_recall(at);
    gate allowed = GATE_OPEN;
    if (history.state == HOST_SET_ASIDE) {
        leave_pending(self, ready, at);
    } else if (denials_are_a_run(&open->denials) && at == ready->owner && !ready->is_robots) {
        park(ready, &open->suspended);
        open->suspended_count++;
        window_review(self, at);
    } else if (history.state == HOST_DEAD) {
        end_for_dead_host(self, ready, history.probes);
    } else if (history.state == HOST_PROBING) {
        park(ready, &at->parked);
        at->has_doubted = true;
        probe_host(self, at);
    } else if (ready->is_robots || (allowed = robots_check(self, ready)) == GATE_OPEN) {
        enqueue(self, ready);
    } else if (allowed == GATE_WAIT) {
        park(ready, &at->parked);
    } else {
        dispatch_result(self, ready);
    }
}

void dispatch_parked(scheduler *self, host *changed)
{
    host_retain(changed);
    dispatch_all(self, &changed->parked);
    window_review(self, changed);
    host_release(self, changed);
}

void dispatch_ready(scheduler *self)
{
    while (!STAILQ_EMPTY(&self->ready))
        dispatch_all(self, &self->ready);
}

void dispatch_for_state(scheduler *self, host *at)
{
    bool is_open = host_recall(at).state == HOST_OPEN;
    if (!is_open && at->has_queued)
        weft_queue_drop_key(self->queue, at->name, RECALLED);
    if (is_open ? at->has_doubted : at->has_queued)
        dispatch_parked(self, at);
    at->has_queued &= is_open;
    at->has_doubted &= !is_open;
}

void dispatch_return(scheduler *self, request *back)
{
    host *at = host_retain(back->host);
    self->queued--;
    http_release_memory(self->http, back->memory);
    back->memory = 0;
    if (back->result.status)
        network_note_answer(self, back->answered);
    if (back->result.status && !at->is_witness) {
        at->is_witness = true;
        network_add_witness(self, at->name, at->addresses);
    }
    if (back->was_silent)
        probe_note_silence(self, at);
    back->was_silent = false;

    if (back->state == REQUEST_FINISHED) {
        dispatch_result(self, back);
    } else if (back->state == REQUEST_UNCONFIRMED) {
        network_confirm_request(self, back);
    } else {
        if (back->state == REQUEST_REDIRECTED) {
            arrive(back, host_acquire(self, back->next_host));
            replace(&back->next_host, NULL);
            depart(self, at);
        }
        result_clear(&back->result);
        dispatch_request(self, back);
    }
    dispatch_for_state(self, at);
    host_release(self, at);
}
