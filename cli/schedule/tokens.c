/* What --header-command means for a request: which token it takes along, and what a refusal does to it. */
#include "schedule/state.h"

#include "base/memory.h"
#include "http/verbose.h"
#include "model/url.h"
#include "paging/paging.h"

#include <string.h>

#define COMMAND_LIMIT (30 * WEFT_SECOND) /* for one run of the command, even if --timeout is shorter */

/* The work queue counts a host's gap from when a request got its turn, which was before the command ran. */
static void restart_gap(const scheduler *self, const host *host)
{
    const double rates[] = {self->settings->rate, self->settings->rate_per_host};
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        if (rates[i] > 0)
            weft_queue_pause_key(self->queue, host->name, (weft_duration)(WEFT_SECOND / rates[i]));
}

/* A request that waited while another ran the command is queued again, or all would be sent at once, whatever the rate
 * or the host's pause. The one that ran the command goes on, since at a low rate the token might expire before it got
 * another slot. */
bool tokens_attach(scheduler *self, request *request, hop *hop)
{
    const settings *settings = self->settings;
    if (!self->command || hop->left_origin)
        return true;
    hop->token = header_command_token(self->command);
    if (hop->token.headers)
        return true;
    request->token.has_waited = true;
    weft_duration limit = settings->timeout > COMMAND_LIMIT ? settings->timeout : COMMAND_LIMIT;
    bool has_run = header_command_run(self->work, self->command, limit);
    restart_gap(self, request->host);
    const char *failure = header_command_failure(self->command);
    if (failure) {
        weft_mutex_lock(&request->host->lock);
        policy_set_aside(&request->host->history);
        host_keep_reason(request->host, formatted("needs the headers of --header-command, which %s", failure));
        weft_mutex_unlock(&request->host->lock);
    } else if (has_run) {
        hop->token = header_command_token(self->command);
    }
    return hop->token.headers;
}

static bool leads_to_login(const char *location)
{
    static const char *const words[] = {"login",   "log-in", "log_in", "logon",     "signin", "sign-in",
                                        "sign_in", "sso",    "auth",   "authorize", NULL};
    const char *end = location + strcspn(location, "?#");
    for (const char *at = location; at < end; at += strcspn(at, "/.?#") + 1)
        if (strview_is_one_of((strview){at, strcspn(at, "/.?#")}, words))
            return true;
    return false;
}

/* A POST may be redirected anywhere after it has taken effect. */
static bool is_refusal(const scheduler *self, const hop *hop, const reply *reply)
{
    if (reply->ending == HOP_REDIRECT)
        return leads_to_login(reply->location) && !leads_to_login(hop->url) && hop_is_repeatable(self->http, hop);
    int status = reply->result.status;
    return (status == 401 || status == 403) && reply->ending != HOP_REFUSED && reply->result.outcome != OUTCOME_OK;
}

bool tokens_resend(scheduler *self, request *request, const hop *hop, reply *reply)
{
    header_command *command = self->command;
    request->token.is_doubtful = false;
    if (!hop->token.headers || request->is_robots || !reply->result.status)
        return false;
    if (!is_refusal(self, hop, reply)) {
        if (reply->result.outcome == OUTCOME_OK || reply->result.outcome == OUTCOME_BROKEN)
            header_command_note_served(command, &hop->token, request->sent);
        return false;
    }
    refusal_verdict verdict = header_command_judge(self->work, command, &hop->token, request->sent, &request->token);
    request->token.is_doubtful = verdict == REFUSAL_DOUBTFUL;
    if (verdict == REFUSAL_DOUBTFUL && reply->ending == HOP_REDIRECT) {
        reply->ending = HOP_FINAL;
        request->result.outcome = OUTCOME_UNVERIFIED;
        replace(&request->result.error, formatted("%s: redirected to a login page", request->result.cause));
    }
    if (verdict == REFUSAL_RESEND && self->settings->verbose)
        verbose_say(
            hop,
            "verdict: HTTP %d may mean an expired token; again with the next of --header-command, using no attempt",
            reply->result.status);
    return verdict == REFUSAL_RESEND;
}

bool tokens_have_improved(const scheduler *self, const request *held)
{
    return held->token.is_doubtful && header_command_status(self->command).proven > held->token.serial;
}

/* With nothing left to try a new token on, the refusals are put down to the requests only if an earlier token has
 * served others, and the request is alone or was overtaken by those. */
bool tokens_are_at_fault(const scheduler *self, const denials *denials)
{
    if (!self->command || !denials->held_count)
        return false;
    token_status status = header_command_status(self->command);
    size_t unexplained = 0;
    for (const request *each = STAILQ_FIRST(&denials->held); each && !status.is_proven;
         each = STAILQ_NEXT(each, link)) {
        if (!each->token.is_doubtful || status.served > each->token.first_sent)
            continue;
        if (unexplained++ || !status.served || paging_number(each->data) > 1)
            return true;
    }
    return false;
}
