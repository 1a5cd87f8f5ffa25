/* What an error of weft-http means for a hop. */
#include "http/transfer.h"

#include "base/memory.h"
#include "http/address_rule.h"

#include <stdlib.h>

typedef struct {
    int err;
    hop_ending ending;
    outcome outcome;
    const char *cause;
} meaning;

/* In both tables the last line is for any other error. */
static const meaning before_sending[] = {
    {WEFT_ENOHOST, HOP_UNREACHABLE, OUTCOME_BROKEN, "no such host"},
    {WEFT_EDNS, HOP_UNREACHABLE, OUTCOME_UNVERIFIED, "DNS failure"},
    {WEFT_EUNTRUSTED, HOP_FINAL, OUTCOME_BROKEN, "bad certificate"},
    {WEFT_EWRONGNAME, HOP_FINAL, OUTCOME_BROKEN, "bad certificate"},
    {WEFT_EEXPIRED, HOP_FINAL, OUTCOME_BROKEN, "bad certificate"},
    {WEFT_ETLS, HOP_UNREACHABLE, OUTCOME_UNVERIFIED, "TLS failure"},
    {WEFT_ETRUNCATED, HOP_UNREACHABLE, OUTCOME_UNVERIFIED, "TLS failure"},
    {WEFT_EURL, HOP_FINAL, OUTCOME_INVALID, "not a usable URL"},
    {0, HOP_UNREACHABLE, OUTCOME_UNVERIFIED, "cannot connect"},
};

static const meaning after_sending[] = {
    {WEFT_EDEADLINE, HOP_LOST, OUTCOME_UNVERIFIED, "timeout"},
    {-ETIMEDOUT, HOP_LOST, OUTCOME_UNVERIFIED, "timeout"},
    {WEFT_EENCODING, HOP_FINAL, OUTCOME_UNVERIFIED, "bad compression"},
    {WEFT_ETOOLARGE, HOP_FINAL, OUTCOME_UNVERIFIED, "too large"},
    {WEFT_EHTTP, HOP_LOST, OUTCOME_UNVERIFIED, "protocol error"},
    {0, HOP_LOST, OUTCOME_UNVERIFIED, "connection lost"},
};

void reply_fail(reply *reply, hop_ending ending, outcome which, const char *cause, char *detail)
{
    reply->ending = ending;
    reply->result.outcome = which;
    replace(&reply->result.cause, copy_of(cause));
    replace(&reply->result.error, detail ? formatted("%s: %s", cause, detail) : copy_of(cause));
    free(detail);
}

static char *detail_of(const transfer *transfer, int err)
{
    const char *text = transfer->response ? weft_http_response_info(transfer->response)->error : transfer->info.error;
    bool is_connect_limit = err == -ETIMEDOUT && transfer->info.phase == WEFT_HTTP_CONNECTING &&
                            !transfer->info.proxy_failed && !transfer->info.proxy_status &&
                            transfer->client->connect_limit != WEFT_FOREVER;
    weft_duration limit = is_connect_limit ? transfer->client->connect_limit : transfer->client->attempt_limit;
    if (err == WEFT_EDEADLINE || is_connect_limit)
        return formatted("timed out after %g s", (double)limit / WEFT_SECOND);
    if (err == -ETIMEDOUT && !*text)
        return copy_of("the body comes at less than a byte a second");
    if (err == WEFT_ETRUNCATED && transfer->response && (!*text || strcmp(text, weft_strerror(err)) == 0))
        return formatted("it ended after %lld bytes", (long long)transfer->bytes);
    if (err == WEFT_ECANCELED)
        return copy_of("no answer came during an outage");
    return copy_of(*text ? text : weft_strerror(err));
}

static meaning meaning_of(const transfer *transfer, int err, bool was_sent)
{
    const weft_http_info *info = &transfer->info;
    if (info->proxy_failed)
        return (meaning){err, info->proxy_status == 407 ? HOP_FINAL : HOP_UNREACHABLE, OUTCOME_UNVERIFIED,
                         "proxy failure"};
    /* Earlier hops may have used up the attempt's time, which says nothing about this host. */
    if (err == WEFT_EDEADLINE && transfer->hop->spent)
        return after_sending[0];
    if (was_sent && !info->maybe_processed && !transfer->response && err != WEFT_EDEADLINE)
        return (meaning){err, HOP_LOST, OUTCOME_UNVERIFIED, "not processed"};
    const meaning *found = was_sent ? after_sending : before_sending;
    while (found->err && found->err != err)
        found++;
    if (transfer->response && !found->err)
        return (meaning){err, HOP_LOST, OUTCOME_UNVERIFIED, "body cut short"};
    return *found;
}

void judge_failure(const transfer *transfer, int err, reply *reply)
{
    bool was_sent = transfer->info.maybe_processed || transfer->info.phase >= WEFT_HTTP_SENDING;
    if (err == WEFT_EDENIED) {
        reply->ending = HOP_FINAL;
        reply->result = address_refusal(transfer->client->settings, &transfer->info.address);
    } else if (transfer->connecting.was_silent && !transfer->info.maybe_processed) {
        reply_fail(reply, HOP_SILENT, OUTCOME_UNVERIFIED, "cannot connect", copy_of("no answer"));
    } else if (err == -EMFILE || err == -ENFILE || err == WEFT_EFULL) {
        reply_fail(reply, HOP_LOCAL_FAULT, OUTCOME_PENDING, "cannot make a connection", copy_of(weft_strerror(err)));
    } else if (err == -EINVAL && transfer->info.phase == WEFT_HTTP_STARTING) { /* as for a bad file of certificates */
        reply_fail(reply, HOP_LOCAL_FAULT, OUTCOME_PENDING, "cannot send a request", detail_of(transfer, err));
    } else {
        meaning found = meaning_of(transfer, err, was_sent);
        reply_fail(reply, found.ending, found.outcome, found.cause, detail_of(transfer, err));
        reply->is_proxy_fault = transfer->info.proxy_failed;
        reply->is_unprocessed = !transfer->info.maybe_processed && !transfer->response;
    }
}
