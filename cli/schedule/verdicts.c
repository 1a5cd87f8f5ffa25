/* What -v says of the scheduler's decisions. */
#include "schedule/state.h"

#include "http/verbose.h"

static const char *why_last(const scheduler *self, const request *back, const hop *step, const reply *seen)
{
    if (seen->ending == HOP_FINAL)
        return back->result.status ? "this status is not in --retry-on" : "another attempt would change nothing";
    if (!seen->is_unprocessed && !hop_is_repeatable(self->http, step))
        return "it may have taken effect, and there is no --retry-post";
    return back->progress.attempts >= self->rules.retries ? "--retries allows no more" : "--max-wait allows no more";
}

void verdict_on_hop(const scheduler *self, const request *back, const hop *step, const reply *seen, decision made)
{
    if (made.pause)
        verbose_say(step, "%s rests for %g s", step->host, (double)made.pause / WEFT_SECOND);
    if (made.next == NEXT_FOLLOW)
        verbose_say(step, "redirected to %s", seen->location);
    else if (made.next == NEXT_RETRY || made.next == NEXT_DEFER)
        verbose_say(step, "%s may pass, so it is tried again after a backoff", back->result.cause);
    else if (made.next == NEXT_RESUME)
        verbose_say(step, "the download goes on, using no attempt");
    else if (made.next == NEXT_THROTTLE)
        verbose_say(step, "the host is asked too much, so it is tried again more slowly, using no attempt");
    else if (made.next == NEXT_WAIT)
        verbose_say(step, "it waits to see what becomes of the host");
    else if (back->result.outcome != OUTCOME_OK)
        verbose_say(step, "no further attempt: %s", why_last(self, back, step, seen));
}

void verdict_on_request(const request *finished)
{
    const result *ending = &finished->result;
    const hop *step = &(hop){.request = finished->id.request};
    const char *name = outcome_name(ending->outcome);
    if (finished->next_page.url.text)
        verbose_say(step, "page %lld is %s", (long long)finished->next_page.number, finished->next_page.url.text);
    if (finished->leads.is_redirect)
        verbose_say(step, "verdict: that of the page that it leads to");
    else if (ending->outcome == OUTCOME_OK)
        verbose_say(step, "verdict: ok, HTTP %d", ending->status);
    else if (ending->outcome == OUTCOME_BROKEN || ending->outcome == OUTCOME_UNVERIFIED)
        verbose_say(step, "verdict: %s, as there is %s definite answer: %s", name,
                    ending->outcome == OUTCOME_BROKEN ? "a" : "no", ending->error);
    else
        verbose_say(step, "verdict: %s: %s", name, ending->error ? ending->error : "");
}
