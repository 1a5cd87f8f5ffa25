#include "job/health.h"

#include "base/memory.h"

/* How long a host may fail every connection. One that has answered gets time for a restart. */
#define STRANGER_PATIENCE (3 * WEFT_SECOND)
#define OUTAGE_PATIENCE (30 * WEFT_SECOND)
/* After this long without new evidence, a host that was given up is tried again. */
#define GIVE_UP_FOR (30 * WEFT_SECOND)
#define STALL (500 * WEFT_MS)

static void copy_failure(result *to, const result *from, const char *remark)
{
    result_clear(to);
    *to = (result){
        .outcome = from->outcome, .cause = copy_of(from->cause), .error = formatted("%s%s", from->error, remark)};
}

static void give_up(struct health *health, const result *last_words)
{
    copy_failure(&health->last_words, last_words, "");
    health->given_up_until = weft_now() + GIVE_UP_FOR;
}

host_standing health_standing(host *asked)
{
    const struct health *health = &asked->health;
    weft_mutex_lock(&asked->lock);
    host_standing standing = health->set_aside ? HOST_SET_ASIDE : HOST_USABLE;
    if (!health->set_aside && health->given_up_until && weft_now() < health->given_up_until)
        standing = HOST_GIVEN_UP;
    weft_mutex_unlock(&asked->lock);
    return standing;
}

void health_last_words(host *asked, result *ending)
{
    weft_mutex_lock(&asked->lock);
    copy_failure(ending, &asked->health.last_words, " (gave up on this host)");
    weft_mutex_unlock(&asked->lock);
}

static void observe_failure(struct health *health, const reply *seen, weft_time sent, size_t retries)
{
    if (health->failures++ == 0)
        health->failing_since = sent;
    weft_duration patience = health->has_answered ? OUTAGE_PATIENCE : STRANGER_PATIENCE;
    bool hopeless = seen->ending == HOP_NO_SUCH_HOST && !health->has_answered;
    if (hopeless || (health->failures > retries && weft_now() - health->failing_since >= patience))
        give_up(health, &seen->result);
}

weft_duration health_observe(host *asked, const reply *seen, weft_time sent, size_t retries)
{
    struct health *health = &asked->health;
    weft_duration refusing = 0;
    weft_mutex_lock(&asked->lock);
    if (seen->ending == HOP_UNREACHABLE || seen->ending == HOP_NO_SUCH_HOST)
        observe_failure(health, seen, sent, retries);
    else
        health->failures = 0;

    health->has_answered |= seen->result.status != 0;
    if (seen->ending == HOP_THROTTLED) {
        health->refusing_since = health->refusing_since ? health->refusing_since : weft_now();
        refusing = weft_now() - health->refusing_since;
    } else if (seen->result.status) {
        health->has_served = true;
        health->refusing_since = health->given_up_until = 0;
    }
    weft_mutex_unlock(&asked->lock);
    return refusing;
}

bool health_is_stalled(host *asked)
{
    weft_mutex_lock(&asked->lock);
    weft_time since = asked->health.refusing_since;
    weft_mutex_unlock(&asked->lock);
    return since && weft_now() - since >= STALL;
}

bool health_has_served(host *asked)
{
    weft_mutex_lock(&asked->lock);
    bool served = asked->health.has_served;
    weft_mutex_unlock(&asked->lock);
    return served;
}

void health_recall_serving(host *asked)
{
    weft_mutex_lock(&asked->lock);
    asked->health.has_served = true;
    weft_mutex_unlock(&asked->lock);
}

void health_give_up(host *asked, const result *last_words)
{
    weft_mutex_lock(&asked->lock);
    give_up(&asked->health, last_words);
    weft_mutex_unlock(&asked->lock);
}

bool health_set_aside(host *asked)
{
    weft_mutex_lock(&asked->lock);
    bool was = asked->health.set_aside;
    asked->health.set_aside = true;
    weft_mutex_unlock(&asked->lock);
    return !was;
}
