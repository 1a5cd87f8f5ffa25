/* What a hop's end means: its outcome, its cause, and whether to try again. */
#include "http/transfer.h"

#include "base/memory.h"
#include "http/client.h"
#include "http/headers.h"
#include "http/rate_headers.h"
#include "http/resend.h"
#include "http/resume.h"

#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

enum { MAX_SERVER_TEXT = 512 }; /* so that a server cannot bloat the job through a header */

char *printable_copy(const char *text)
{
    char *copy = text ? allocated(strndup(text, MAX_SERVER_TEXT)) : NULL;
    for (char *at = copy; at && *at; at++)
        if ((unsigned char)*at < ' ' || (unsigned char)*at > '~')
            *at = '?';
    return copy;
}

static bool is_retried(const transfer *transfer, int status)
{
    return status_set_has(&transfer->client->settings->retry_on, status) &&
           (!transfer->hop->is_robots || status >= 400);
}

/* A part that nobody asked for will do only to show that a link works. */
static bool is_unwanted_part(const transfer *transfer)
{
    const settings *settings = transfer->client->settings;
    bool wants_body = !transfer->hop->drops_body && (!settings->skip_body || transfer->hop->bytes_to_read);
    return transfer->status == 206 && wants_body && !headers_include(settings, "Range:");
}

bool status_is_accepted(const transfer *transfer)
{
    int status = transfer->status;
    if (status == 304 && (transfer->conditions.headers[0] || transfer->conditions.headers[1]))
        return true;
    return (!transfer->hop->is_robots && status_set_has(&transfer->client->settings->accept, status)) ||
           (status / 100 == 2 && !is_retried(transfer, status) && !is_unwanted_part(transfer));
}

static bool is_definite(int status)
{
    static const int others[] = {401, 403, 407, 408, 421, 425, 429};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (status == others[i])
            return false;
    return status >= 300 && status < 500;
}

static void judge_status(const transfer *transfer, const rate_headers *rates, reply *reply)
{
    int status = transfer->status;
    const char *location = status / 100 == 3 && status != 304 ? weft_http_header(transfer->response, "Location") : NULL;
    bool retried = is_retried(transfer, status);
    if (retried || status == 403 || status == 429 || status == 503)
        reply->retry_after = rate_headers_retry_after(rates, time(NULL));
    bool names_pause = reply->retry_after || (reply->quota.reset && !reply->quota.remaining);
    hop_ending ending = location && *location ? HOP_REDIRECT : HOP_FINAL;
    if (retried)
        ending = status == 429 || status == 503 || names_pause ? HOP_REFUSED : HOP_FAILED;
    else if (status == 403 && names_pause && is_retried(transfer, 429)) /* as some services say 429 */
        ending = HOP_REFUSED;

    char *cause = formatted("HTTP %d", status);
    reply_fail(reply, ending, is_definite(status) ? OUTCOME_BROKEN : OUTCOME_UNVERIFIED, cause,
               is_unwanted_part(transfer) ? copy_of("only a part, which no Range header asked for") : NULL);
    free(cause);
    reply->location = ending == HOP_REDIRECT ? copy_of(location) : NULL;
    reply->is_unprocessed = status == 421 || status == 425;
}

static char *validator_of(const transfer *transfer, const char *name)
{
    const char *value = answer_header(transfer, name);
    return validator_is_usable(value) ? copy_of(value) : NULL;
}

static void judge_success(transfer *transfer, reply *reply)
{
    const char *old_type = type_lost_to_html(transfer->client->settings, transfer->hop, reply->result.content_type);
    if (old_type && transfer->status / 100 == 2) {
        reply_fail(reply, HOP_FINAL, OUTCOME_UNVERIFIED, "HTML in place of the data", formatted("it was %s", old_type));
        return;
    }
    reply->result.outcome = OUTCOME_OK;
    reply->result.etag = validator_of(transfer, "ETag");
    reply->result.last_modified = validator_of(transfer, "Last-Modified");
    if (transfer->client->settings->save && !transfer->hop->drops_body)
        judge_file(transfer, reply);
}

static void describe_answer(const transfer *transfer, rate_headers *rates, reply *reply)
{
    const char *name;
    const char *value;
    for (size_t i = 0; weft_http_header_at(transfer->response, i, &name, &value); i++)
        rate_headers_read(rates, name, value);
    reply->quota = rate_headers_quota(rates, transfer->status == 429, time(NULL));
    reply->result.status = transfer->status;
    reply->result.content_type = printable_copy(answer_header(transfer, "Content-Type"));
    reply->result.bytes = transfer->bytes;
}

/* Waits until the budget has room for what was kept of a whole body. Returns false if the context ended first. */
static bool take_body(weft_ctx *ctx, transfer *transfer, reply *reply)
{
    bool keeps_body = transfer->client->settings->keep_body && !transfer->hop->drops_body;
    size_t size = transfer->body.size + transfer->text.size;
    size = size < BODY_BUDGET ? size : BODY_BUDGET;
    if (size && weft_sem_acquire(ctx, transfer->client->body_budget, size) != 0)
        return false;
    reply->memory = size;
    if (transfer->bytes_to_read)
        transfer->spool_error = spool_take(&transfer->text, &reply->text);
    if (keeps_body && !transfer->spool_error) {
        strbuf body;
        transfer->spool_error = spool_take(&transfer->body, &body);
        reply->result.body = body.data;
        reply->result.body_size = body.length;
    }
    return true;
}

/* A request without a result is sent again by the next run. So one that may have taken effect gets a result, even at a
 * stop. */
static reply abandon(const transfer *transfer)
{
    if ((transfer->response || transfer->info.maybe_processed) && !hop_is_repeatable(transfer->client, transfer->hop))
        return (reply){.ending = HOP_FINAL, .result = result_of_stop()};
    return (reply){.ending = HOP_ABANDONED};
}

reply judge_hop(weft_ctx *ctx, transfer *transfer, int err)
{
    reply reply = {.ending = HOP_FINAL};
    rate_headers rates = {0};
    bool is_whole = !err && !transfer->is_too_large && !transfer->save_error && !transfer->spool_error;
    if ((err && weft_ctx_err(ctx)) || (is_whole && !take_body(ctx, transfer, &reply)))
        return abandon(transfer);
    if (transfer->response)
        describe_answer(transfer, &rates, &reply);

    if (transfer->spool_error)
        reply_fail(&reply, HOP_LOCAL_FAULT, OUTCOME_PENDING, "cannot hold a body in a temporary file",
                   copy_of(weft_strerror(transfer->spool_error)));
    else if (transfer->resume.is_mismatch)
        reply_fail(&reply, HOP_LOST, OUTCOME_UNVERIFIED, "bad range",
                   copy_of("the answer is not the rest of the file"));
    else if (transfer->response && !transfer->is_accepted)
        judge_status(transfer, &rates, &reply); /* whatever became of the body */
    else if (is_whole)
        judge_success(transfer, &reply);
    else if (transfer->is_too_large)
        reply_fail(&reply, HOP_FINAL, OUTCOME_UNVERIFIED, "too large",
                   formatted("the body is over the --max-size of %lld bytes", (long long)transfer->client->max_size));
    else if (err)
        judge_failure(transfer, err, &reply);

    if (transfer->save_error)
        reply_fail(&reply, HOP_LOCAL_FAULT, OUTCOME_PENDING, "cannot save a body",
                   formatted("%s: %s", transfer->client->settings->save, weft_strerror(transfer->save_error)));
    return reply;
}
