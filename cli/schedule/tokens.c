/* What --header-command means for a request: which token it takes along, and what a refusal does to it. */
#include "schedule/state.h"

#include "base/memory.h"
#include "http/paging.h"
#include "http/verbose.h"
#include "model/url.h"

#include <string.h>

#define COMMAND_LIMIT (30 * WEFT_SECOND) /* for one run of the command, even if --timeout is shorter */

bool tokens_equip(scheduler *self, request *leaving, hop *step)
{
    const settings *chosen = self->settings;
    if (!self->command || step->left_origin)
        return true;
    weft_duration limit = chosen->timeout > COMMAND_LIMIT ? chosen->timeout : COMMAND_LIMIT;
    step->token = header_command_token(self->work, self->command, limit);
    const char *failure = step->token.headers ? NULL : header_command_failure(self->command);
    if (failure) {
        weft_mutex_lock(&leaving->host->lock);
        policy_set_aside(&leaving->host->history);
        host_explain(leaving->host, formatted("needs the headers of --header-command, which %s", failure));
        weft_mutex_unlock(&leaving->host->lock);
    }
    return step->token.headers;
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
static bool is_refusal(const scheduler *self, const hop *step, const reply *seen)
{
    if (seen->ending == HOP_REDIRECT)
        return leads_to_login(seen->location) && !leads_to_login(step->url) && hop_is_repeatable(self->http, step);
    int status = seen->result.status;
    return (status == 401 || status == 403) && seen->ending != HOP_REFUSED && seen->result.outcome != OUTCOME_OK;
}

bool tokens_resend(scheduler *self, request *back, const hop *step, reply *seen)
{
    header_command *command = self->command;
    back->token.is_doubtful = false;
    if (!step->token.headers || back->is_robots || !seen->result.status)
        return false;
    if (!is_refusal(self, step, seen)) {
        if (seen->result.outcome == OUTCOME_OK || seen->result.outcome == OUTCOME_BROKEN)
            header_command_note_served(command, &step->token, back->sent);
        return false;
    }
    refusal_verdict verdict = header_command_judge(self->work, command, &step->token, back->sent, &back->token);
    back->token.is_doubtful = verdict == REFUSAL_DOUBTFUL;
    if (verdict == REFUSAL_DOUBTFUL && seen->ending == HOP_REDIRECT) {
        seen->ending = HOP_FINAL;
        back->result.outcome = OUTCOME_UNVERIFIED;
        replace(&back->result.error, formatted("%s: redirected to a login page", back->result.cause));
    }
    if (verdict == REFUSAL_RESEND && self->settings->verbose)
        verbose_say(
            step,
            "verdict: HTTP %d may mean an expired token; again with the next of --header-command, using no attempt",
            seen->result.status);
    return verdict == REFUSAL_RESEND;
}

/* With nothing left to try a new token on, the refusals are put down to the requests only if an earlier token has
 * served others, and the request is alone or was overtaken by those. */
bool tokens_are_at_fault(const scheduler *self, const denials *seen)
{
    if (!self->command || !seen->held_count)
        return false;
    token_standing standing = header_command_standing(self->command);
    for (const request *each = STAILQ_FIRST(&seen->held); each && !standing.is_proven; each = STAILQ_NEXT(each, link)) {
        bool is_alone = seen->held_count == 1 && standing.served && paging_number(each->data) == 1;
        if (each->token.is_doubtful && !is_alone && standing.served <= each->token.first_sent)
            return true;
    }
    return false;
}
