/* What a hop's end means: its outcome, its cause, and whether to try again. */
#include "http/transfer.h"

#include "base/memory.h"
#include "http/headers.h"
#include "http/rate_headers.h"
#include "http/resend.h"

#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

enum { MAX_SERVER_TEXT = 512 }; /* so that a server cannot bloat the job through a header */

char *tamed(const char *text)
{
    char *copy = text ? allocated(strndup(text, MAX_SERVER_TEXT)) : NULL;
    for (char *at = copy; at && *at; at++)
        if ((unsigned char)*at < ' ' || (unsigned char)*at > '~')
            *at = '?';
    return copy;
}

static bool is_retried(const transfer *running, int status)
{
    return status_set_has(&running->client->settings->retry_on, status) && (!running->step->is_robots || status >= 400);
}

/* A part that nobody asked for will do only to show that a link works. */
static bool is_unwanted_part(const transfer *running)
{
    const settings *chosen = running->client->settings;
    bool wants_body = !running->step->drops_body && (!chosen->skip_body || running->step->bytes_to_read);
    return running->status == 206 && wants_body && !headers_include(chosen, "Range:");
}

bool status_is_accepted(const transfer *running)
{
    int status = running->status;
    if (status == 304 && (running->conditions.headers[0] || running->conditions.headers[1]))
        return true;
    return (!running->step->is_robots && status_set_has(&running->client->settings->accept, status)) ||
           (status / 100 == 2 && !is_retried(running, status) && !is_unwanted_part(running));
}

static bool is_definite(int status)
{
    static const int others[] = {401, 403, 407, 408, 421, 425, 429};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (status == others[i])
            return false;
    return status >= 300 && status < 500;
}

static void judge_status(const transfer *done, const rate_headers *rates, reply *judged)
{
    int status = done->status;
    const char *location = status / 100 == 3 && status != 304 ? weft_http_header(done->response, "Location") : NULL;
    bool retried = is_retried(done, status);
    if (retried || status == 403 || status == 429 || status == 503)
        judged->retry_after = rate_headers_retry_after(rates, time(NULL));
    bool names_pause = judged->retry_after || (judged->quota.reset && !judged->quota.remaining);
    hop_ending ending = location && *location ? HOP_REDIRECT : HOP_FINAL;
    if (retried)
        ending = status == 429 || status == 503 || names_pause ? HOP_REFUSED : HOP_FAILED;
    else if (status == 403 && names_pause && is_retried(done, 429)) /* as some services say 429 */
        ending = HOP_REFUSED;

    char *cause = formatted("HTTP %d", status);
    reply_fail(judged, ending, is_definite(status) ? OUTCOME_BROKEN : OUTCOME_UNVERIFIED, cause,
               is_unwanted_part(done) ? copy_of("only a part, which no Range header asked for") : NULL);
    free(cause);
    judged->location = ending == HOP_REDIRECT ? copy_of(location) : NULL;
    judged->is_unprocessed = status == 421 || status == 425;
}

static char *validator_of(const transfer *done, const char *name)
{
    const char *value = answer_header(done, name);
    return validator_is_usable(value) ? copy_of(value) : NULL;
}

static void judge_success(transfer *done, reply *judged)
{
    const char *old_type = type_lost_to_html(done->client->settings, done->step, judged->result.content_type);
    if (old_type && done->status / 100 == 2) {
        reply_fail(judged, HOP_FINAL, OUTCOME_UNVERIFIED, "HTML in place of the data",
                   formatted("it was %s", old_type));
        return;
    }
    judged->result.outcome = OUTCOME_OK;
    judged->result.etag = validator_of(done, "ETag");
    judged->result.last_modified = validator_of(done, "Last-Modified");
    if (done->client->settings->save && !done->step->drops_body)
        judge_file(done, judged);
}

static void describe_answer(const transfer *done, rate_headers *rates, reply *judged)
{
    const char *name;
    const char *value;
    for (size_t i = 0; weft_http_header_at(done->response, i, &name, &value); i++)
        rate_headers_read(rates, name, value);
    judged->quota = rate_headers_quota(rates, done->status == 429, time(NULL));
    judged->result.status = done->status;
    judged->result.content_type = tamed(answer_header(done, "Content-Type"));
    judged->result.bytes = done->bytes;
}

/* Waits until the budget has room for what was kept of a whole body. Returns false if the context ended first. */
static bool take_body(weft_ctx *ctx, transfer *done, reply *judged)
{
    bool keeps_body = done->client->settings->keep_body && !done->step->drops_body;
    size_t size = done->body.size + done->text.size;
    size = size < BODY_BUDGET ? size : BODY_BUDGET;
    if (size && weft_sem_acquire(ctx, done->client->body_budget, size) != 0)
        return false;
    judged->memory = size;
    if (done->bytes_to_read)
        done->spool_error = spool_take(&done->text, &judged->text);
    if (keeps_body && !done->spool_error) {
        strbuf body;
        done->spool_error = spool_take(&done->body, &body);
        judged->result.body = body.data;
        judged->result.body_size = body.length;
    }
    return true;
}

/* A request without a result is sent again by the next run. So one that may have taken effect gets a result, even at a
 * stop. */
static reply abandon(const transfer *done)
{
    if ((done->response || done->info.maybe_processed) && !hop_is_repeatable(done->client, done->step))
        return (reply){.ending = HOP_FINAL, .result = result_of_stop()};
    return (reply){.ending = HOP_ABANDONED};
}

reply judge_hop(weft_ctx *ctx, transfer *done, int err)
{
    reply judged = {.ending = HOP_FINAL};
    rate_headers rates = {0};
    bool is_whole = !err && !done->is_too_large && !done->save_error && !done->spool_error;
    if ((err && weft_ctx_err(ctx)) || (is_whole && !take_body(ctx, done, &judged)))
        return abandon(done);
    if (done->response)
        describe_answer(done, &rates, &judged);

    if (done->spool_error)
        reply_fail(&judged, HOP_LOCAL_FAULT, OUTCOME_PENDING, "cannot hold a body in a temporary file",
                   copy_of(weft_strerror(done->spool_error)));
    else if (done->resume.is_misfit)
        reply_fail(&judged, HOP_LOST, OUTCOME_UNVERIFIED, "bad range",
                   copy_of("the answer is not the rest of the file"));
    else if (done->response && !done->is_accepted)
        judge_status(done, &rates, &judged); /* whatever became of the body */
    else if (is_whole)
        judge_success(done, &judged);
    else if (done->is_too_large)
        reply_fail(&judged, HOP_FINAL, OUTCOME_UNVERIFIED, "too large",
                   formatted("the body is over the --max-size of %lld bytes", (long long)done->client->max_size));
    else if (err)
        judge_failure(done, err, &judged);

    if (done->save_error)
        reply_fail(&judged, HOP_LOCAL_FAULT, OUTCOME_PENDING, "cannot save a body",
                   formatted("%s: %s", done->client->settings->save, weft_strerror(done->save_error)));
    return judged;
}
