#include "job/denials.h"

static bool is_denial(const request *back)
{
    return back->result.status == 401 && back->result.outcome != OUTCOME_OK;
}

static bool is_real_answer(const request *back)
{
    return back->result.status && (back->result.outcome == OUTCOME_OK || back->result.outcome == OUTCOME_BROKEN);
}

void denials_init(denials *seen)
{
    *seen = (denials){0};
    STAILQ_INIT(&seen->held);
}

bool denials_look_like_expiry(const denials *seen)
{
    return seen->run >= DENIALS_IN_A_RUN;
}

void denials_release(denials *seen, request_list *freed)
{
    STAILQ_CONCAT(freed, &seen->held);
    seen->held_count = 0;
}

static void hold(denials *seen, request *back)
{
    STAILQ_INSERT_TAIL(&seen->held, back, link);
    seen->held_count++;
}

/* A request that left before a 401 came may have reached the server before the token expired, and proves nothing. */
static void explain(denials *seen, weft_time valid_at, request_list *freed)
{
    request_list all = STAILQ_HEAD_INITIALIZER(all);
    denials_release(seen, &all);
    seen->run = 0;
    request *each;
    STAILQ_FOREACH(each, &all, link)
    seen->run += is_denial(each) && each->answered >= valid_at;

    while ((each = STAILQ_FIRST(&all))) {
        STAILQ_REMOVE_HEAD(&all, link);
        if (is_denial(each) ? each->answered >= valid_at : denials_look_like_expiry(seen))
            hold(seen, each);
        else
            STAILQ_INSERT_TAIL(freed, each, link);
    }
}

void denials_take(denials *seen, request *back, request_list *freed)
{
    seen->run += is_denial(back);
    if (is_denial(back) || (back->result.outcome == OUTCOME_PENDING && denials_look_like_expiry(seen))) {
        hold(seen, back);
        return;
    }
    STAILQ_INSERT_TAIL(freed, back, link);
    if (seen->run && is_real_answer(back))
        explain(seen, back->sent, freed);
}
