/* Where a request goes next. model/request.h has the diagram. */
#include "schedule/state.h"

#include "base/memory.h"
#include "http/paging.h"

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
    cookies_restore(self, made);
    self->requests++;
}

void request_disown(scheduler *self, request *old)
{
    self->requests--;
    depart(self, old->host);
    if (!old->is_robots) {
        old->owner->window.out--;
        window_review(self, old->owner);
    }
    host_release(self, old->owner);
}

static void park(request *waiting, request_list *list)
{
    waiting->state = REQUEST_PARKED;
    STAILQ_INSERT_TAIL(list, waiting, link);
}

/* The probes were made for the first row that waited for them, so they count as its attempts. */
static void end_for_dead_host(scheduler *self, request *ended, unsigned probes)
{
    host *dead = ended->host;
    const result *failure = &dead->failure;
    bool is_first = !dead->has_ended_a_row;
    dead->has_ended_a_row = true;
    bool is_tried = is_first || ended->history.unconnected;
    unsigned attempts = ended->progress.attempts + (is_first ? probes : is_tried);
    ended->result = (result){.outcome = failure->outcome,
                             .attempts = attempts <= self->rules.retries ? attempts : (unsigned)self->rules.retries + 1,
                             .cause = copy_of(failure->cause),
                             .error = formatted("%s%s", failure->error, is_tried ? "" : " (gave up on this host)")};
    results_take(self, ended);
}

/* Three kinds of request go to the front of their host's queue: a redirect's target and a new token may soon expire,
 * and other rows wait for a robots.txt. */
static void enqueue(scheduler *self, request *ready)
{
    ready->state = REQUEST_QUEUED;
    ready->next_attempt = 1;
    ready->host->has_queued = true;
    int err = ready->progress.redirects || ready->token.refusals || ready->is_robots
                  ? weft_queue_add_ahead(self->queue, ready->host->name, ready)
                  : weft_queue_try_add(self->queue, ready->host->name, ready);
    allocated(err == -ENOMEM ? NULL : ready);
    if (err)
        results_leave_pending(self, ready, NULL);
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
        results_leave_pending(self, ready, NULL);
        return;
    }
    if (self->settings->next && paging_refuses(self->settings, ready)) {
        results_take(self, ready);
        return;
    }
    probe_route(self, at, ready->progress.url);
    ready->is_guarded = guard_applies(self, ready);
    at->has_unguarded |= !ready->is_guarded;
    if (guard_refuses(self, ready)) {
        results_take(self, ready);
        return;
    }
    host_history history = host_recall(at);
    gate allowed = GATE_OPEN;
    if (history.state == HOST_SET_ASIDE) {
        results_leave_pending(self, ready, at);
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
        results_take(self, ready);
    }
}

void dispatch_all(scheduler *self, request_list *requests)
{
    request_list ready = STAILQ_HEAD_INITIALIZER(ready);
    STAILQ_CONCAT(&ready, requests);
    for (request *each; (each = request_list_pop(&ready));)
        dispatch_request(self, each);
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
    bool *has_misplaced = is_open ? &at->has_doubted : &at->has_queued;
    if (!*has_misplaced)
        return;
    /* Cleared first: an attempt may change the state again while the requests are being moved. */
    *has_misplaced = false;
    if (!is_open)
        weft_queue_drop_key(self->queue, at->name, RECALLED);
    dispatch_parked(self, at);
}

void dispatch_return(scheduler *self, request *back)
{
    host *at = host_retain(back->host);
    self->queued--;
    at->returning -= back->state == REQUEST_FINISHED;
    http_release_memory(self->http, back->memory);
    back->memory = 0;
    back->owner->retrying -= back->is_retrying;
    back->is_retrying = false;
    if (back->result.status) {
        network_note_answer(self, back->answered);
        self->proxy_failures = 0;
    }
    if (back->result.status && !at->is_witness) {
        at->is_witness = true;
        network_add_witness(self, at->name, at->addresses);
    }
    if (back->was_silent)
        probe_note_silence(self, at);
    back->was_silent = false;

    if (back->state == REQUEST_FINISHED) {
        results_take(self, back);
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
