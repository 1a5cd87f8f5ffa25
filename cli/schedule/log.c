/* What -v says of the scheduler's decisions. */
#include "schedule/state.h"

#include "http/verbose.h"

static const char *why_last(const scheduler *self, const request *request, const hop *hop, const reply *reply)
{
    if (reply->ending == HOP_FINAL)
        return request->result.status ? "this status is not in --retry-on" : "another attempt would change nothing";
    if (!reply->is_unprocessed && !hop_is_repeatable(self->http, hop))
        return "it may have taken effect, and there is no --retry-post";
    return request->progress.attempts >= self->rules.retries ? "--retries allows no more" : "--max-wait allows no more";
}

void log_decision(const scheduler *self, const request *request, const hop *hop, const reply *reply, decision decision)
{
    if (decision.pause)
        verbose_say(hop, "%s rests for %g s", hop->host, (double)decision.pause / WEFT_SECOND);
    if (decision.next == NEXT_FOLLOW)
        verbose_say(hop, "redirected to %s", reply->location);
    else if (decision.next == NEXT_RETRY || decision.next == NEXT_DEFER)
        verbose_say(hop, "%s may pass, so it is tried again after a backoff", request->result.cause);
    else if (decision.next == NEXT_RESUME)
        verbose_say(hop, "the download goes on, using no attempt");
    else if (decision.next == NEXT_THROTTLE)
        verbose_say(hop, "the host is asked too much, so it is tried again more slowly, using no attempt");
    else if (decision.next == NEXT_WAIT)
        verbose_say(hop, "it waits to see what becomes of the host");
    else if (request->result.outcome != OUTCOME_OK)
        verbose_say(hop, "no further attempt: %s", why_last(self, request, hop, reply));
}

void log_result(const request *request)
{
    const result *result = &request->result;
    const hop *step = &(hop){.request = request->id.request};
    const char *name = outcome_name(result->outcome);
    if (request->next_page.url.text)
        verbose_say(step, "page %lld is %s", (long long)request->next_page.number, request->next_page.url.text);
    if (request->outlinks.is_redirect)
        verbose_say(step, "verdict: that of the page that it leads to");
    else if (result->outcome == OUTCOME_OK)
        verbose_say(step, "verdict: ok, HTTP %d", result->status);
    else if (result->outcome == OUTCOME_BROKEN || result->outcome == OUTCOME_UNVERIFIED)
        verbose_say(step, "verdict: %s, as there is %s definite answer: %s", name,
                    result->outcome == OUTCOME_BROKEN ? "a" : "no", result->error);
    else
        verbose_say(step, "verdict: %s: %s", name, result->error ? result->error : "");
}
