#include "http/resend.h"

#include "base/memory.h"
#include "base/strview.h"

bool method_is_idempotent(const char *method)
{
    static const char *const methods[] = {"GET", "HEAD", "PUT", "DELETE", "OPTIONS", NULL};
    return strview_is_one_of(strview_of(method), methods);
}

bool cause_precedes_sending(const char *cause)
{
    static const char *const causes[] = {"no such host",  "DNS failure",         "cannot connect",
                                         "proxy failure", "bad certificate",     "TLS failure",
                                         "not processed", "address not allowed", NULL};
    return cause && strview_is_one_of(strview_of(cause), causes);
}

bool result_may_be_sent(const result *result)
{
    return result->status || (result->attempts && !cause_precedes_sending(result->cause));
}

void result_mark_sent(result *result)
{
    if (result_may_be_sent(result))
        return;
    result->attempts += !result->attempts;
    replace(&result->cause, copy_of("sent, and then failed"));
    replace(&result->error, formatted("%s: %s", result->cause, result->error));
}

result result_of_stop(void)
{
    return (result){.outcome = OUTCOME_UNVERIFIED,
                    .attempts = 1,
                    .cause = copy_of("stopped"),
                    .error = copy_of("stopped: it was sent, and the run ended before its last answer")};
}
