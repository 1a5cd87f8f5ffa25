/* Where a redirect takes a request, on a fiber of the work queue. */
#include "schedule/state.h"

#include "base/memory.h"
#include "http/details.h"
#include "model/url.h"

#include <string.h>

static void end_as(request *ended, outcome which, const char *cause, const char *detail)
{
    ended->result.outcome = which;
    replace(&ended->result.cause, copy_of(cause));
    replace(&ended->result.error, formatted("%s: %s", cause, detail));
}

/* In a crawl the target of a redirect is a page like any other, and the store decides if it is still to be fetched.
 * Returns whether the request must follow it anyway, to see if it is a login page: only the body tells /login?next=7
 * from /item?id=7. */
static bool note_crawl_redirect(const scheduler *self, request *moving, const clean_url *target, const char *location)
{
    moving->leads = crawler_redirect(self->crawler, moving->id.roles, moving->url, target->text, location);
    if (!moving->leads.is_redirect)
        moving->state = REQUEST_QUEUED; /* the run is stopping, so it stays pending */
    if (!moving->leads.is_redirect || !request_has_credential(self, moving))
        return false;
    moving->denial = denial_by_redirect(target->text, NULL);
    bool is_repeated = atomic_exchange(&moving->host->latest_place, moving->denial.place) == moving->denial.place;
    return is_repeated && strpbrk(target->text, "?;") && strcmp(target->host, moving->host->name) == 0 &&
           moving->leads.targets[0].verdict == OUTCOME_PENDING;
}

/* Some sites send a visitor away to get a cookie, and then back. The store would take that for a loop, so the request
 * follows this redirect itself. */
static bool returns_with_cookies(const scheduler *self, const hop *step, const clean_url *target)
{
    return crawler_closes_loop(self->crawler, step->url, target->text) &&
           http_client_has_cookies(self->http, target->text);
}

/* Takes the strings of `target`. */
static void move_to(const scheduler *self, request *moving, const hop *step, clean_url *target)
{
    request_progress *progress = &moving->progress;
    int status = moving->result.status;
    const char *method = hop_method(self->http, step);
    progress->turned_to_get |=
        status == 303 ? strcmp(method, "HEAD") != 0 : status < 303 && strcmp(method, "POST") == 0;
    progress->left_origin |=
        strcmp(target->host, step->host) != 0 || starts_with(target->text, "https") != starts_with(step->url, "https");
    progress->spent += moving->answered - moving->sent;
    if (self->settings->keep_redirects)
        details_note_redirect(&moving->chain, step->url, status);
    progress->chain = moving->chain;
    replace(&moving->redirected_to, target->text);
    progress->url = moving->redirected_to;
    moving->next_host = target->host;
    *target = (clean_url){0};
    moving->state = REQUEST_REDIRECTED;
}

void redirect_follow(const scheduler *self, request *moving, const hop *step, const char *location)
{
    clean_url target = {0};
    if (moving->leads.is_redirect) {
        moving->denial.page = denial_by_redirect(location, NULL).place;
    } else if (++moving->progress.redirects > MAX_REDIRECTS) {
        end_as(moving, OUTCOME_BROKEN, LOOP_CAUSE, "still redirected after 20 hops");
    } else if (!url_clean(location, step->url, &target)) {
        end_as(moving, OUTCOME_BROKEN, "bad redirect", target.problem);
    } else if (self->crawler && moving->is_robots && !crawler_may_contact(self->crawler, moving->url, target.text)) {
        result_clear(&moving->result);
        moving->result =
            (result){.outcome = OUTCOME_UNVERIFIED,
                     .cause = copy_of("moved to another host"),
                     .error = formatted("it has moved to %s; start there, or add --allow-host", target.text)};
    } else if (!self->crawler || moving->is_robots || returns_with_cookies(self, step, &target) ||
               note_crawl_redirect(self, moving, &target, location)) {
        move_to(self, moving, step, &target);
    }
    url_free(&target);
}

void redirect_return_to_start(request *moving)
{
    request_progress *progress = &moving->progress;
    clean_url first;
    progress->spent = 0;
    /* A redirect may have turned a POST into this GET. */
    if (!progress->redirects || progress->turned_to_get || !url_resolve(moving->url, NULL, &first))
        return;
    *progress = (request_progress){
        .url = moving->url, .attempts = progress->attempts, .has_restarted = progress->has_restarted};
    replace(&moving->chain, NULL);
    moving->next_host = copy_of(first.host);
    moving->state = REQUEST_REDIRECTED;
    url_free(&first);
}
