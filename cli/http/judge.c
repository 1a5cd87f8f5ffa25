/* What a hop's end means: its outcome, its cause, and whether to try again. */
#include "http/transfer.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

enum { MAX_SERVER_TEXT = 512 };

static const struct {
    int code;
    hop_ending ending;
    outcome outcome;
    const char *cause;
} failures[] = {
    {CURLE_COULDNT_RESOLVE_HOST, HOP_UNREACHABLE, OUTCOME_UNVERIFIED, "DNS failure"},
    {CURLE_COULDNT_CONNECT, HOP_UNREACHABLE, OUTCOME_UNVERIFIED, "cannot connect"},
    {CURLE_COULDNT_RESOLVE_PROXY, HOP_UNREACHABLE, OUTCOME_UNVERIFIED, "proxy failure"},
    {CURLE_PROXY, HOP_UNREACHABLE, OUTCOME_UNVERIFIED, "proxy failure"},
    {WEFT_EDEADLINE, HOP_LOST, OUTCOME_UNVERIFIED, "timeout"},
    {CURLE_OPERATION_TIMEDOUT, HOP_LOST, OUTCOME_UNVERIFIED, "timeout"},
    {CURLE_PEER_FAILED_VERIFICATION, HOP_FINAL, OUTCOME_BROKEN, "bad certificate"},
    {CURLE_SSL_CONNECT_ERROR, HOP_LOST, OUTCOME_UNVERIFIED, "TLS failure"},
    {CURLE_PARTIAL_FILE, HOP_LOST, OUTCOME_UNVERIFIED, "body cut short"},
    {CURLE_GOT_NOTHING, HOP_LOST, OUTCOME_UNVERIFIED, "connection lost"},
    {CURLE_SEND_ERROR, HOP_LOST, OUTCOME_UNVERIFIED, "connection lost"},
    {CURLE_RECV_ERROR, HOP_LOST, OUTCOME_UNVERIFIED, "connection lost"},
    {CURLE_ABORTED_BY_CALLBACK, HOP_LOST, OUTCOME_UNVERIFIED, "connection lost"},
    {WEFT_ECANCELED, HOP_LOST, OUTCOME_UNVERIFIED, "connection lost"}, /* in an outage */
    {CURLE_BAD_CONTENT_ENCODING, HOP_FINAL, OUTCOME_UNVERIFIED, "bad compression"},
    {CURLE_URL_MALFORMAT, HOP_FINAL, OUTCOME_INVALID, "not a usable URL"},
    {0, HOP_LOST, OUTCOME_UNVERIFIED, "protocol error"}, /* any other */
};

/* A copy of what a server sent, as printable ASCII. */
static char *tamed(const char *text)
{
    char *copy = text ? allocated(strndup(text, MAX_SERVER_TEXT)) : NULL;
    for (char *at = copy; at && *at; at++)
        if ((unsigned char)*at < ' ' || (unsigned char)*at > '~')
            *at = '?';
    return copy;
}

static bool is_retried(const transfer *running, long status)
{
    return status_set_has(&running->client->settings->retry_on, status) &&
           (!running->now.step->is_robots || status >= 400);
}

/* A part that nobody asked for is not the body that the user wants to keep. */
static bool is_unwanted_part(const transfer *running)
{
    const settings *chosen = running->client->settings;
    return running->now.status == 206 && (chosen->save || chosen->keep_body) && !running->now.step->drops_body &&
           !headers_include(chosen, "Range:");
}

bool status_is_accepted(const transfer *running)
{
    long status = running->now.status;
    return (!running->now.step->is_robots && status_set_has(&running->client->settings->accept, status)) ||
           (status / 100 == 2 && !is_retried(running, status) && !is_unwanted_part(running));
}

char *describe_timeout(weft_duration limit)
{
    return formatted("timed out after %g s", (double)limit / WEFT_SECOND);
}

/* Takes `detail`, which may be NULL. */
static void fail(reply *judged, hop_ending ending, outcome which, const char *cause, char *detail)
{
    judged->ending = ending;
    judged->result.outcome = which;
    judged->result.cause = copy_of(cause);
    judged->result.error = detail ? formatted("%s: %s", cause, detail) : copy_of(cause);
    free(detail);
}

static void judge_status(const transfer *done, reply *judged)
{
    long status = done->now.status;
    const char *location = status / 100 == 3 && status != 304 ? done->now.location.data : NULL;
    bool retried = is_retried(done, status);
    if (retried || status == 403 || status == 429 || status == 503)
        judged->retry_after = rate_headers_retry_after(&done->now.headers, time(NULL));
    bool names_pause = judged->retry_after || (judged->quota.reset && !judged->quota.remaining);
    hop_ending ending = location ? HOP_REDIRECT : HOP_FINAL;
    if (retried)
        ending = status == 429 || status == 503 || names_pause ? HOP_REFUSED : HOP_FAILED;
    else if (status == 403 && names_pause && is_retried(done, 429)) /* as some services say 429 */
        ending = HOP_REFUSED;

    bool definite = status >= 300 && status < 500 && status != 401 && status != 403 && status != 407 && status != 408 &&
                    status != 429;
    char *cause = formatted("HTTP %ld", status);
    fail(judged, ending, definite ? OUTCOME_BROKEN : OUTCOME_UNVERIFIED, cause, NULL);
    free(cause);
    judged->location = ending == HOP_REDIRECT ? copy_of(location) : NULL;
}

static char *detail_of(const transfer *done, int code)
{
    const hop *step = done->now.step;
    long cause = 0;
    if (code == WEFT_EDEADLINE)
        return describe_timeout(done->client->attempt_limit);
    if (code < 0)
        return copy_of(weft_strerror(code));
    if (code == CURLE_COULDNT_CONNECT && curl_easy_getinfo(done->easy, CURLINFO_OS_ERRNO, &cause) == CURLE_OK && cause)
        return formatted("%s%s", strerror((int)cause),
                         may_use_proxy(done->client->settings, step->url) ? " (a proxy is set)" : "");
    if (code == CURLE_ABORTED_BY_CALLBACK)
        return copy_of("closed without an answer");
    /* libcurl quotes the URL of a proxy that it cannot use, with its password. */
    bool quotable = done->detail[0] && !strchr(done->detail, '@');
    return tamed(quotable ? done->detail : curl_easy_strerror((CURLcode)code));
}

static void judge_failure(const transfer *done, int code, reply *judged)
{
    long tunnel = 0;
    if (code > 0)
        curl_easy_getinfo(done->easy, CURLINFO_HTTP_CONNECTCODE, &tunnel);
    int kind = tunnel >= 300 ? CURLE_PROXY : code;
    size_t i = 0;
    while (failures[i].code && failures[i].code != kind)
        i++;
    bool never_sent = failures[i].ending == HOP_LOST && done->now.sendings == 0;
    /* Earlier hops may have used up the attempt's time, which says nothing about this host. */
    if (never_sent && (code == CURLE_OPERATION_TIMEDOUT || (code == WEFT_EDEADLINE && !done->now.step->spent)))
        fail(judged, HOP_UNREACHABLE, OUTCOME_UNVERIFIED, "cannot connect",
             describe_timeout(done->client->connect_limit));
    else if (done->now.sendings && cause_precedes_sending(failures[i].cause) &&
             !method_is_idempotent(hop_method(done->client, done->now.step))) /* libcurl tried to send it again */
        fail(judged, HOP_LOST, OUTCOME_UNVERIFIED, "connection lost", detail_of(done, CURLE_ABORTED_BY_CALLBACK));
    else
        fail(judged, never_sent && code != WEFT_EDEADLINE ? HOP_UNREACHABLE : failures[i].ending, failures[i].outcome,
             failures[i].cause, detail_of(done, code));
}

static void judge_success(transfer *done, reply *judged)
{
    judged->result.outcome = OUTCOME_OK;
    if (!done->now.saved.digest)
        return;
    const hop *step = done->now.step;
    bool redirected = strcmp(step->url, step->first_url) != 0;
    weft_blocking_begin();
    done->now.save_error = saved_body_publish(&done->now.saved, hop_method(done->client, step), redirected,
                                              &judged->result, step->may_be_login ? &judged->draft : NULL);
    weft_blocking_end();
}

static void describe_answer(const transfer *done, reply *judged)
{
    char *type = NULL;
    curl_easy_getinfo(done->easy, CURLINFO_CONTENT_TYPE, &type);
    judged->result.status = (int)done->now.status;
    judged->result.content_type = tamed(type);
    judged->result.bytes = done->now.has_enough && !done->now.bytes_to_read ? 0 : done->now.bytes;
    judged->quota = rate_headers_quota(&done->now.headers, done->now.status == 429, time(NULL));
}

/* Waits until the budget has room for what was kept of the body. Returns false if the context ended first. */
static bool take_body(weft_ctx *ctx, transfer *done, int code, reply *judged)
{
    struct hop_progress *now = &done->now;
    bool keeps_body = code == 0 && done->client->settings->keep_body && !now->step->drops_body;
    bool keeps_text = (code == 0 || now->has_enough) && now->bytes_to_read;
    size_t size = (keeps_body ? now->body.size : 0) + (keeps_text ? now->text.size : 0);
    size = size < BODY_BUDGET ? size : BODY_BUDGET;
    if (size && weft_sem_acquire(ctx, done->client->body_budget, size) != 0)
        return false;
    judged->memory = size;
    if (keeps_text && !now->spool_error)
        now->spool_error = spool_take(&now->text, &judged->text);
    if (keeps_body && !now->spool_error) {
        strbuf body;
        now->spool_error = spool_take(&now->body, &body);
        judged->result.body = body.data;
        judged->result.body_size = body.length;
    }
    return true;
}

static void blame_machine(reply *judged, const char *what, char *detail)
{
    replace(&judged->result.cause, NULL);
    replace(&judged->result.error, NULL);
    fail(judged, HOP_LOCAL_FAULT, OUTCOME_PENDING, what, detail);
}

/* A request without a result is sent again by the next run, which must not befall one that may have taken effect. */
static reply abandon(const transfer *done)
{
    if (done->now.sendings && !hop_is_repeatable(done->client, done->now.step))
        return (reply){.ending = HOP_FINAL, .result = result_of_stop()};
    return (reply){.ending = HOP_ABANDONED};
}

reply judge_hop(weft_ctx *ctx, transfer *done, int code)
{
    const struct hop_progress *now = &done->now;
    reply judged = {.ending = HOP_FINAL};
    if ((code && weft_ctx_err(ctx)) || (now->has_headers && !take_body(ctx, done, code, &judged)))
        return abandon(done);
    if (now->has_headers)
        describe_answer(done, &judged);

    if (now->connecting.was_silent)
        fail(&judged, HOP_SILENT, OUTCOME_UNVERIFIED, "cannot connect", copy_of("no answer"));
    else if (code == -EMFILE || code == CURLE_SSL_CACERT_BADFILE)
        blame_machine(&judged, "cannot make a connection", detail_of(done, code));
    else if (now->spool_error)
        blame_machine(&judged, "cannot hold a body in a temporary file", copy_of(weft_strerror(now->spool_error)));
    else if (now->has_headers && !status_is_accepted(done))
        judge_status(done, &judged); /* whatever became of the body */
    else if (now->has_headers && (code == 0 || now->has_enough))
        judge_success(done, &judged);
    else if (now->too_large)
        fail(&judged, HOP_FINAL, OUTCOME_UNVERIFIED, "too large",
             formatted("the body is over the --max-size of %lld bytes", (long long)done->client->max_size));
    else if (!now->save_error && (code || !now->step->only_connects))
        judge_failure(done, code ? code : CURLE_WEIRD_SERVER_REPLY, &judged);

    if (now->save_error)
        blame_machine(&judged, "cannot save a body",
                      formatted("%s: %s", done->client->settings->save, weft_strerror(now->save_error)));
    return judged;
}
