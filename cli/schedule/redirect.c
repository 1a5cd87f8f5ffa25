/* Where a redirect takes a request, on a fiber of the work queue. */
#include "schedule/state.h"

#include "base/memory.h"
#include "http/details.h"
#include "model/url.h"

#include <string.h>

static void end_as(request *request, outcome which, const char *cause, const char *detail)
{
    request->result.outcome = which;
    replace(&request->result.cause, copy_of(cause));
    replace(&request->result.error, formatted("%s: %s", cause, detail));
}

/* In a crawl the target of a redirect is a page like any other, and the store decides if it is still to be fetched.
 * Returns whether the request must follow it anyway, to see if it is a login page: only the body tells /login?next=7
 * from /item?id=7. */
static bool note_crawl_redirect(const scheduler *self, request *request, const clean_url *target, const char *location)
{
    request->outlinks = crawler_redirect(self->crawler, request->id.roles, request->url, target->text, location);
    if (!request->outlinks.is_redirect)
        request->state = REQUEST_QUEUED; /* the run is stopping, so it stays pending */
    if (!request->outlinks.is_redirect || !request_has_credential(self, request))
        return false;
    request->denial = denial_by_redirect(target->text, NULL);
    bool is_repeated = atomic_exchange(&request->host->latest_location, request->denial.location_hash) ==
                       request->denial.location_hash;
    return is_repeated && strpbrk(target->text, "?;") && strcmp(target->host, request->host->name) == 0 &&
           request->outlinks.targets[0].verdict == OUTCOME_PENDING;
}

/* Some sites send a visitor away to get a cookie, and then back. The store would take that for a loop, so the request
 * follows this redirect itself. */
static bool returns_with_cookies(const scheduler *self, const hop *hop, const clean_url *target)
{
    return crawler_closes_loop(self->crawler, hop->url, target->text) &&
           http_client_has_cookies(self->http, target->text);
}

/* Takes the strings of `target`. */
static void move_to(const scheduler *self, request *request, const hop *hop, clean_url *target)
{
    request_progress *progress = &request->progress;
    int status = request->result.status;
    const char *method = hop_method(self->http, hop);
    progress->turned_to_get |=
        status == 303 ? strcmp(method, "HEAD") != 0 : status < 303 && strcmp(method, "POST") == 0;
    progress->left_origin |=
        strcmp(target->host, hop->host) != 0 || url_is_https(target->text) != url_is_https(hop->url);
    progress->spent += request->answered - request->sent;
    if (self->settings->keep_redirects)
        details_note_redirect(&request->chain, hop->url, status);
    progress->chain = request->chain;
    replace(&request->redirected_to, target->text);
    progress->url = request->redirected_to;
    request->next_host = target->host;
    *target = (clean_url){0};
    request->state = REQUEST_REDIRECTED;
}

void redirect_follow(const scheduler *self, request *request, const hop *hop, const char *location)
{
    clean_url target = {0};
    if (request->outlinks.is_redirect) {
        request->denial.body_hash = denial_by_redirect(location, NULL).location_hash;
    } else if (++request->progress.redirects > MAX_REDIRECTS) {
        end_as(request, OUTCOME_BROKEN, LOOP_CAUSE, "still redirected after 20 hops");
    } else if (!url_clean(location, hop->url, &target)) {
        end_as(request, OUTCOME_BROKEN, "bad redirect", target.problem);
    } else if (self->crawler && request->is_robots && !crawler_may_contact(self->crawler, request->url, target.text)) {
        result_clear(&request->result);
        request->result =
            (result){.outcome = OUTCOME_UNVERIFIED,
                     .cause = copy_of("moved to another host"),
                     .error = formatted("it has moved to %s; start there, or add --allow-host", target.text)};
    } else if (!self->crawler || request->is_robots || returns_with_cookies(self, hop, &target) ||
               note_crawl_redirect(self, request, &target, location)) {
        move_to(self, request, hop, &target);
    }
    url_free(&target);
}

void redirect_return_to_start(request *request)
{
    request_progress *progress = &request->progress;
    clean_url first;
    progress->spent = 0;
    /* A redirect may have turned a POST into this GET. */
    if (!progress->redirects || progress->turned_to_get || !url_resolve(request->url, NULL, &first))
        return;
    *progress = (request_progress){
        .url = request->url, .attempts = progress->attempts, .has_restarted = progress->has_restarted};
    replace(&request->chain, NULL);
    request->next_host = copy_of(first.host);
    request->state = REQUEST_REDIRECTED;
    url_free(&first);
}
