/* The policy for answers. */
#include "host/policy.h"

/* How long to wait for a host that sends bare 503s and has never served anything. A quota gets the whole --max-wait. */
#define NEVER_SERVED_WAIT (20 * WEFT_SECOND)

/* The most that the gap between two refusals counts towards --max-wait. The queue retries a refusing host every four
 * seconds, so the rest of a longer gap is our own delay. */
#define MAX_GAP (5 * WEFT_SECOND)

/* A host that limits its rate by 503s serves again within this time, once it has been slowed down. */
#define RATE_LIMIT_STALL (3 * WEFT_SECOND)

#define STALL (500 * WEFT_MS) /* of nothing but refusals, after which the scheduler tries other URLs of the host */
#define RECENTLY WEFT_SECOND  /* a host that has answered this recently is up, even if it takes no more connections */
#define DEFAULT_PAUSE WEFT_SECOND /* slows the host down after refusing a request that cannot be sent again */

enum {
    MIN_REFUSALS = 3, /* Fewer refusals than this neither set a host aside, nor end a URL that got a Retry-After. */
    /* A request may fail to connect this often in a row without using an attempt, as long as the host's probes
     * succeed. */
    FREE_CONNECT_FAILURES = 3,
};

static weft_duration least(weft_duration a, weft_duration b)
{
    return a < b ? a : b;
}

void policy_set_aside(host_history *host)
{
    host->state = HOST_SET_ASIDE;
}

static void stop_waiting(const policy *rules, host_history *host)
{
    if (rules->keep_going)
        host->tries_once = true;
    else
        policy_set_aside(host);
}

/* Notes a pause that the host has asked for. Returns how long to pause it, which is 0 if --keep-going overrides
 * that. */
static weft_duration keep_pause(const policy *rules, host_history *host, weft_duration pause, weft_time now)
{
    if (pause > rules->max_wait)
        stop_waiting(rules, host);
    if (!pause || (pause > rules->max_wait && rules->keep_going))
        return 0;
    if (now + pause > host->paused_until)
        host->paused_until = now + pause;
    return pause;
}

/* A wait past --max-wait has stopped an earlier run. The user may have come back with another credential, or a larger
 * quota, so one request finds out. */
decision policy_resume(const policy *rules, host_history *host, weft_duration pause, bool is_gap, weft_time now)
{
    if (pause <= rules->max_wait || pause <= MAX_GAP || is_gap) {
        host->paused_until = now + pause > host->paused_until ? now + pause : host->paused_until;
        return (decision){.pause = pause};
    }
    host->old_pause_until = rules->keep_going ? 0 : now + pause;
    host->quota = (quota){.reset = pause};
    host->quota_seen = now - 1;
    return (decision){.concurrency = 1};
}

void policy_idle(host_history *host)
{
    host->refusals = 0;
    host->refusing = 0;
    host->names_quota = false;
}

bool policy_is_stalled(const host_history *host, weft_time now)
{
    return host->state == HOST_OPEN && host->refusals && host->paused_until <= now &&
           host->refusing + now - host->refused >= STALL;
}

bool policy_without_robots(const policy *rules, host_history *host, size_t rows_left)
{
    if (rows_left > FEW_ROWS && !rules->keep_going)
        policy_set_aside(host);
    return host->state != HOST_SET_ASIDE;
}

/* Uses an attempt and returns `again`, or returns `otherwise` if that was the last. */
static next_step use_attempt(const policy *rules, unsigned *attempts, next_step again, next_step otherwise)
{
    if (*attempts >= rules->retries)
        return otherwise;
    ++*attempts;
    return again;
}

/* A host that answers requests but takes no further connection is overloaded, and is slowed down. Any other is
 * probed. */
static next_step after_no_connection(const policy *rules, host_history *host, request_history *request,
                                     unsigned *attempts, const answer *answer, weft_time now)
{
    host->connects_slowly |= answer->ending == HOP_SILENT;
    if (host->answered && now - host->answered < RECENTLY)
        return NEXT_THROTTLE;
    bool is_repeated = host->answered < request->connect_failed && !answer->is_excused;
    request->failed_connections = is_repeated ? request->failed_connections + 1 : 1;
    request->connect_failed = now;
    policy_require_probe(host);
    return request->failed_connections > FREE_CONNECT_FAILURES ? use_attempt(rules, attempts, NEXT_WAIT, NEXT_CONFIRM)
                                                               : NEXT_WAIT;
}

static next_step after_failure(const policy *rules, unsigned *attempts, const answer *answer)
{
    bool is_lost = answer->ending == HOP_LOST;
    if (!answer->is_repeatable)
        return NEXT_FINISH;
    if (is_lost && answer->has_advanced)
        return NEXT_RESUME;
    if (is_lost && answer->is_excused)
        return NEXT_RETRY;
    return use_attempt(rules, attempts, NEXT_RETRY, is_lost ? NEXT_CONFIRM : NEXT_FINISH);
}

static void note_served(host_history *host, const request_history *request, const answer *answer, weft_time now)
{
    host->has_served = true;
    host->old_pause_until = 0;
    if (answer->sent > host->served_start)
        host->served_start = answer->sent;
    if (request->refusals)
        host->served_after_refusal = now;
    policy_idle(host);
}

/* Returns whether the host has refused for too long. */
static bool note_refusal(const policy *rules, host_history *host, const answer *answer, weft_duration pause,
                         weft_time now)
{
    weft_duration owed = host->paused_until > host->refused ? host->paused_until - host->refused : 0;
    if (host->refusals++)
        host->refusing += least(now - host->refused, owed + MAX_GAP);
    host->refused = now;
    host->names_quota |= answer->status == 429 || pause;
    weft_duration limit =
        host->names_quota || host->has_served ? rules->max_wait : least(NEVER_SERVED_WAIT, rules->max_wait);
    return host->refusals >= MIN_REFUSALS && host->refusing > limit - pause;
}

/* Whether a refusal is about this URL, rather than the host's load. A host that is short of quota serves a refused URL
 * sooner or later, so one that serves only other URLs has a fault at this one. But once a host has served a URL that it
 * had refused, it has a quota, and a URL that keeps getting 429 or 403 may just be unlucky. */
static bool is_about_url(const host_history *host, request_history *request, const answer *answer, weft_duration pause,
                         weft_time now)
{
    if (request->refusals++ == 0)
        request->first_refused = now;
    bool is_passed_over =
        host->served_start > request->first_refused && host->served_after_refusal < request->first_refused;
    /* The queue singles a URL out by serving others in between, so it cannot do that once they have run out. */
    bool is_left_over = is_passed_over && !pause && answer->rows_left <= FEW_ROWS && host->refusing >= RATE_LIMIT_STALL;
    if (answer->status != 503)
        return (request->is_singled_out || is_left_over) && !host->served_after_refusal;
    return request->is_singled_out || (pause && is_passed_over);
}

static decision after_refusal(const policy *rules, host_history *host, request_history *request, unsigned *attempts,
                              const answer *answer, weft_duration pause, weft_time now)
{
    /* Only the Retry-After of a 503 can be meant for one URL. Any other pause applies to the whole host. */
    weft_duration quota_pause = answer->status != 503 ? pause : answer->quota.remaining ? 0 : answer->quota.reset;
    bool may_retry = answer->is_repeatable && !host->tries_once && quota_pause <= rules->max_wait;
    if (is_about_url(host, request, answer, pause, now) && may_retry) {
        next_step last = request->refusals < MIN_REFUSALS ? NEXT_DEFER : NEXT_FINISH;
        return (decision){pause > rules->max_wait ? NEXT_FINISH : use_attempt(rules, attempts, NEXT_DEFER, last),
                          .delay = pause, .pause = keep_pause(rules, host, quota_pause, now)};
    }
    bool is_out_of_time = note_refusal(rules, host, answer, pause, now);
    bool limits_rate = host->served_after_refusal && host->refusing < RATE_LIMIT_STALL && !is_out_of_time;
    if (answer->is_repeatable && answer->status != 429 && !pause && answer->rows_left <= FEW_ROWS && !limits_rate)
        return (decision){.next =
                              host->tries_once ? NEXT_FINISH : use_attempt(rules, attempts, NEXT_DEFER, NEXT_FINISH)};

    if (is_out_of_time)
        stop_waiting(rules, host);
    bool needs_pause = !pause && !answer->is_repeatable && !host->tries_once;
    decision made = {.pause =
                         keep_pause(rules, host, needs_pause ? least(DEFAULT_PAUSE, rules->max_wait) : pause, now)};
    if (host->state == HOST_SET_ASIDE && (answer->is_repeatable || answer->status == 429))
        made.next = NEXT_WAIT;
    else if (host->tries_once || !answer->is_repeatable)
        made.next = NEXT_FINISH;
    else if (answer->status == 503 && pause && host->refusals == 1 && !host->served_after_refusal)
        made = (decision){NEXT_DEFER, .delay = pause, .pause = pause}; /* so that other URLs go first after the pause */
    else
        made.next = NEXT_THROTTLE;
    return made;
}

/* Returns the host's new limit on concurrency, or 0 for no change. No more requests run at once than the quota has
 * left, so that none is sent beyond it. Answers arrive out of order, so only a request that began after the latest
 * count can raise the limit. */
static size_t follow_quota(host_history *host, const answer *answer, weft_time now)
{
    bool is_news = answer->sent > host->quota_seen;
    if (answer->quota.reset ? !is_news && answer->quota.remaining >= host->quota.remaining
                            : !is_news || !host->quota.reset)
        return 0;
    host->quota = answer->quota;
    host->quota_seen = now;
    if (!host->quota.reset || host->tries_once)
        return SIZE_MAX;
    return host->quota.remaining ? host->quota.remaining : 1;
}

decision policy_answer(const policy *rules, host_history *host, request_history *request, unsigned *attempts,
                       const answer *answer, weft_time now)
{
    if (answer->ending == HOP_UNREACHABLE || answer->ending == HOP_SILENT)
        return (decision){.next = after_no_connection(rules, host, request, attempts, answer, now)};
    if (!answer->status)
        return (decision){.next = answer->ending == HOP_LOST ? after_failure(rules, attempts, answer) : NEXT_FINISH};

    host->answered = now;
    policy_probe(rules, host, &(probe_answer){.ending = PROBE_OK});
    weft_duration reset = answer->quota.remaining ? 0 : answer->quota.reset;
    weft_duration pause = answer->retry_after > reset ? answer->retry_after : reset;
    /* Some services name the reset with the last answer that they serve, and then just say 403. */
    bool is_still_spent = answer->ending == HOP_FINAL && answer->status == 403 && now < host->old_pause_until;
    bool is_refusal = answer->ending == HOP_REFUSED || is_still_spent;
    decision made = {.next = answer->ending == HOP_REDIRECT ? NEXT_FOLLOW : NEXT_FINISH};
    if (is_refusal)
        made = after_refusal(rules, host, request, attempts, answer,
                             is_still_spent ? host->old_pause_until - now : pause, now);
    else
        made.pause = keep_pause(rules, host, pause, now);
    if (answer->ending == HOP_FAILED || answer->ending == HOP_LOST)
        made.next = after_failure(rules, attempts, answer);
    else if (!is_refusal)
        note_served(host, request, answer, now);
    made.concurrency = follow_quota(host, answer, now);
    return made;
}
