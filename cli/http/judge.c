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
    {WEFT_ENOHOST, HOP_NO_SUCH_HOST, OUTCOME_BROKEN, "no such host"},
    {-EAGAIN, HOP_UNREACHABLE, OUTCOME_UNVERIFIED, "DNS failure"},
    {CURLE_COULDNT_RESOLVE_HOST, HOP_UNREACHABLE, OUTCOME_UNVERIFIED, "DNS failure"},
    {CURLE_COULDNT_CONNECT, HOP_UNREACHABLE, OUTCOME_UNVERIFIED, "cannot connect"},
    {CURLE_COULDNT_RESOLVE_PROXY, HOP_UNREACHABLE, OUTCOME_UNVERIFIED, "proxy failure"},
    {CURLE_PROXY, HOP_UNREACHABLE, OUTCOME_UNVERIFIED, "proxy failure"},
    {WEFT_EDEADLINE, HOP_FAILED, OUTCOME_UNVERIFIED, "timeout"},
    {CURLE_OPERATION_TIMEDOUT, HOP_FAILED, OUTCOME_UNVERIFIED, "timeout"},
    {CURLE_PEER_FAILED_VERIFICATION, HOP_FINAL, OUTCOME_BROKEN, "bad certificate"},
    {CURLE_SSL_CONNECT_ERROR, HOP_FAILED, OUTCOME_UNVERIFIED, "TLS failure"},
    {CURLE_PARTIAL_FILE, HOP_FAILED, OUTCOME_UNVERIFIED, "body cut short"},
    {CURLE_GOT_NOTHING, HOP_FAILED, OUTCOME_UNVERIFIED, "connection lost"},
    {CURLE_SEND_ERROR, HOP_FAILED, OUTCOME_UNVERIFIED, "connection lost"},
    {CURLE_RECV_ERROR, HOP_FAILED, OUTCOME_UNVERIFIED, "connection lost"},
    {CURLE_ABORTED_BY_CALLBACK, HOP_FAILED, OUTCOME_UNVERIFIED, "connection lost"},
    {CURLE_BAD_CONTENT_ENCODING, HOP_FINAL, OUTCOME_UNVERIFIED, "bad compression"},
    {CURLE_URL_MALFORMAT, HOP_FINAL, OUTCOME_INVALID, "not a usable URL"},
    {0, HOP_FAILED, OUTCOME_UNVERIFIED, "protocol error"}, /* any other */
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

bool status_is_accepted(const settings *chosen, long status)
{
    /* A part that nobody asked for is not the body that the user wants to keep. */
    if (status == 206 && (chosen->save || chosen->keep_body) && !headers_include(chosen, "Range:"))
        return status_set_has(&chosen->accept, status);
    return status_set_has(&chosen->accept, status) || (status / 100 == 2 && !status_set_has(&chosen->retry_on, status));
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
    bool retried = status_set_has(&done->client->settings->retry_on, status);
    if (retried || status == 403 || status == 429 || status == 503)
        judged->retry_after = answer_headers_wait(&done->now.headers);
    hop_ending ending = location ? HOP_REDIRECT : HOP_FINAL;
    if (retried)
        ending = status == 429 || status == 503 || judged->retry_after ? HOP_THROTTLED : HOP_FAILED;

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
        return formatted("timed out after %g s", (double)done->client->attempt_limit / WEFT_SECOND);
    if (code < 0)
        return formatted("%.*s", (int)(strrchr(step->host, ':') - step->host), step->host);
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
    bool never_sent = failures[i].ending == HOP_FAILED && done->now.sendings == 0;
    fail(judged, never_sent ? HOP_UNREACHABLE : failures[i].ending, failures[i].outcome, failures[i].cause,
         detail_of(done, code));
}

static void judge_success(transfer *done, reply *judged)
{
    judged->result.outcome = OUTCOME_OK;
    judged->text = done->now.text;
    done->now.text = (strbuf){0};
    if (!done->now.saved.digest)
        return;
    const hop *step = done->now.step;
    bool redirected = strcmp(step->url, step->first_url) != 0;
    weft_blocking_begin();
    done->now.save_error =
        saved_body_publish(&done->now.saved, hop_method(done->client, step), redirected, &judged->result);
    weft_blocking_end();
}

static void describe_answer(transfer *done, bool whole, result *into)
{
    char *type = NULL;
    curl_easy_getinfo(done->easy, CURLINFO_CONTENT_TYPE, &type);
    into->status = (int)done->now.status;
    into->content_type = tamed(type);
    into->bytes = done->now.has_enough && !done->now.bytes_to_read ? 0 : done->now.bytes;
    if (whole && done->client->settings->keep_body && !done->now.step->drops_body) {
        strbuf_room(&done->now.body, 0);
        into->body = done->now.body.data;
        into->body_size = done->now.body.length;
        done->now.body = (strbuf){0};
    }
}

reply judge_hop(transfer *done, int code)
{
    const settings *chosen = done->client->settings;
    const struct hop_progress *now = &done->now;
    reply judged = {.ending = HOP_FINAL};
    if (code == WEFT_ECANCELED)
        return (reply){.ending = HOP_ABANDONED};
    if (now->has_headers)
        describe_answer(done, code == 0, &judged.result);

    if (code == -EMFILE || code == CURLE_SSL_CACERT_BADFILE)
        fail(&judged, HOP_LOCAL_FAULT, OUTCOME_PENDING, "cannot make a connection",
             code < 0 ? copy_of(weft_strerror(code)) : detail_of(done, code));
    else if (now->has_headers && !status_is_accepted(chosen, now->status))
        judge_status(done, &judged); /* whatever became of the body */
    else if (now->has_headers && (code == 0 || now->has_enough))
        judge_success(done, &judged);
    else if (now->too_large)
        fail(&judged, HOP_FINAL, OUTCOME_UNVERIFIED, "too large",
             formatted("the body is over the --max-size of %lld bytes", (long long)done->client->max_size));
    else if (!now->save_error)
        judge_failure(done, code ? code : CURLE_WEIRD_SERVER_REPLY, &judged);

    if (now->save_error)
        fail(&judged, HOP_LOCAL_FAULT, OUTCOME_PENDING, "cannot save a body",
             formatted("%s: %s", chosen->save, weft_strerror(now->save_error)));
    return judged;
}
