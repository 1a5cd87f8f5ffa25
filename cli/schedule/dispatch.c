/* Where a request goes next. model/request.h has the diagram. */
#include "schedule/state.h"

#include "base/memory.h"
#include "paging/paging.h"

static void count_rows(host *host)
{
    host->rows_left = host->window.has_more ? SIZE_MAX : host->inbound;
}

static void arrive(request *request, host *host)
{
    request->host = host;
    request->history = (request_history){0};
    host->inbound++;
    count_rows(host);
}

static void depart(scheduler *self, host *host)
{
    host->inbound--;
    count_rows(host);
    host_release(self, host);
}

void request_adopt(scheduler *self, request *request, host *owner)
{
    request->owner = host_retain(owner);
    arrive(request, host_retain(owner));
    owner->window.outstanding += !request->is_robots;
    cookies_restore(self, request);
    self->requests++;
}

void request_disown(scheduler *self, request *request)
{
    self->requests--;
    depart(self, request->host);
    if (!request->is_robots) {
        request->owner->window.outstanding--;
        window_review(self, request->owner);
    }
    host_release(self, request->owner);
}

static void park(request *request, request_list *list)
{
    request->state = REQUEST_PARKED;
    STAILQ_INSERT_TAIL(list, request, link);
}

/* The probes were made for the first row that waited for them, so they count as its attempts. */
static void end_for_dead_host(scheduler *self, request *request, unsigned probes)
{
    host *host = request->host;
    const result *failure = &host->failure;
    bool is_first = !host->has_ended_a_row;
    host->has_ended_a_row = true;
    bool is_tried = is_first || request->history.connect_failed;
    unsigned attempts = request->progress.attempts + (is_first ? probes : is_tried);
    request->result =
        (result){.outcome = failure->outcome,
                 .attempts = attempts <= self->rules.retries ? attempts : (unsigned)self->rules.retries + 1,
                 .cause = copy_of(failure->cause),
                 .error = formatted("%s%s", failure->error, is_tried ? "" : " (gave up on this host)")};
    results_take(self, request);
}

/* Three kinds of request go to the front of their host's queue: a redirect's target and a new token may soon expire,
 * and other rows wait for a robots.txt. */
static void enqueue(scheduler *self, request *request)
{
    request->state = REQUEST_QUEUED;
    request->next_attempt = 1;
    request->host->has_queued = true;
    int err = request->progress.redirects || request->token.refusals || request->token.has_waited || request->is_robots
                  ? weft_queue_add_ahead(self->queue, request->host->name, request)
                  : weft_queue_try_add(self->queue, request->host->name, request);
    allocated(err == -ENOMEM ? NULL : request);
    if (err)
        results_leave_pending(self, request, NULL);
    else
        self->queued++;
}

void dispatch_request(scheduler *self, request *request)
{
    host *host = request->host;
    window *window = &request->owner->window;
    request->state = REQUEST_READY;
    /* In a shared job, a host's rows are sent only by the worker that holds it. */
    bool is_for_another = self->is_shared && !request->is_robots && (host != request->owner || window->is_leaving);
    if (self->is_stopping || is_for_another) {
        results_leave_pending(self, request, NULL);
        return;
    }
    if (self->settings->next && paging_refuses(self->settings, request)) {
        results_take(self, request);
        return;
    }
    probe_route(self, host, request->progress.url);
    request->is_guarded = guard_applies(self, request);
    host->has_unguarded |= !request->is_guarded;
    if (guard_refuses(self, request)) {
        results_take(self, request);
        return;
    }
    host_history history = host_get_history(host);
    gate allowed = GATE_OPEN;
    if (history.state == HOST_SET_ASIDE) {
        results_leave_pending(self, request, host);
    } else if (denials_are_a_streak(&window->denials) && host == request->owner && !request->is_robots) {
        park(request, &window->suspended);
        window->suspended_count++;
        window_review(self, host);
    } else if (history.state == HOST_DEAD) {
        end_for_dead_host(self, request, history.probes);
    } else if (history.state == HOST_PROBING) {
        park(request, &host->parked);
        host->has_parked_for_probe = true;
        probe_host(self, host);
    } else if (request->is_robots || (allowed = robots_check(self, request)) == GATE_OPEN) {
        enqueue(self, request);
    } else if (allowed == GATE_WAIT) {
        park(request, &host->parked);
    } else {
        results_take(self, request);
    }
}

void dispatch_all(scheduler *self, request_list *requests)
{
    request_list ready = STAILQ_HEAD_INITIALIZER(ready);
    STAILQ_CONCAT(&ready, requests);
    for (request *each; (each = request_list_pop(&ready));)
        dispatch_request(self, each);
}

void dispatch_parked(scheduler *self, host *host)
{
    host_retain(host);
    dispatch_all(self, &host->parked);
    window_review(self, host);
    host_release(self, host);
}

void dispatch_ready(scheduler *self)
{
    while (!STAILQ_EMPTY(&self->ready))
        dispatch_all(self, &self->ready);
}

void dispatch_for_state(scheduler *self, host *host)
{
    bool is_open = host_get_history(host).state == HOST_OPEN;
    bool *has_misplaced = is_open ? &host->has_parked_for_probe : &host->has_queued;
    if (!*has_misplaced)
        return;
    /* Cleared first: an attempt may change the state again while the requests are being moved. */
    *has_misplaced = false;
    if (!is_open)
        weft_queue_drop_key(self->queue, host->name, RECALLED);
    dispatch_parked(self, host);
}

void dispatch_return(scheduler *self, request *request)
{
    host *host = host_retain(request->host);
    self->queued--;
    host->returning -= request->state == REQUEST_FINISHED;
    http_release_memory(self->http, request->memory);
    request->memory = 0;
    request->owner->retrying -= request->is_retrying;
    request->is_retrying = false;
    if (request->result.status) {
        network_note_answer(self, request->answered);
        self->proxy_failures = 0;
    }
    if (request->result.status && !host->is_canary) {
        host->is_canary = true;
        network_add_canary(self, host->name, host->addresses);
    }
    if (request->was_silent)
        probe_note_silence(self, host);
    request->was_silent = false;

    if (request->state == REQUEST_FINISHED) {
        results_take(self, request);
    } else if (request->state == REQUEST_UNCONFIRMED) {
        network_confirm_request(self, request);
    } else {
        if (request->state == REQUEST_REDIRECTED) {
            arrive(request, host_acquire(self, request->next_host));
            replace(&request->next_host, NULL);
            depart(self, host);
        }
        result_clear(&request->result);
        dispatch_request(self, request);
    }
    dispatch_for_state(self, host);
    host_release(self, host);
}
