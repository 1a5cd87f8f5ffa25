#include "world.h"

bool is_within(period when, weft_time moment)
{
    return when.from <= moment && moment < when.till;
}

condition condition_of(const site *asked)
{
    const server *kind = asked->kind;
    return !kind->faulty.till || is_within(kind->faulty, world_now()) ? kind->fault : REACHABLE;
}

bool is_bad_row(const server *kind, int row)
{
    if (kind->good_every && (row + 1) % kind->good_every == 0)
        return false;
    return (kind->bad_from <= row && row < kind->bad_till) || (kind->bad_every && (row + 1) % kind->bad_every == 0);
}

bool take_token(address *at, int quota, weft_duration window)
{
    weft_time now = world_now();
    if (!at->refilled || (window && now / window != at->refilled / window))
        at->tokens = quota;
    else if (!window)
        at->tokens += quota * (double)(now - at->refilled) / WEFT_SECOND;
    at->tokens = at->tokens < quota ? at->tokens : quota;
    at->refilled = now;
    bool has_token = at->tokens >= 1;
    at->tokens -= has_token;
    return has_token;
}

/* Headers count in whole seconds. */
static weft_duration until_refill(const server *kind)
{
    weft_duration left = kind->window ? kind->window - world_now() % kind->window : 1;
    return (left + WEFT_SECOND - 1) / WEFT_SECOND * WEFT_SECOND;
}

static int status_of(site *asked, int row)
{
    const server *kind = asked->kind;
    condition state = condition_of(asked);
    if (state == ERRING)
        return 500;
    if (state == BUSY || state == MIXED)
        return state == MIXED && random_below(&the_world->random, 2) ? 502 : 503;
    if (kind->needs_login && asked->served >= kind->login_lasts)
        return 401;
    if (is_bad_row(kind, row))
        return kind->bad_status ? kind->bad_status : 503;
    asked->served++;
    return kind->redirect ? 302 : 200;
}

response respond(site *asked, int row)
{
    server *kind = asked->kind;
    response made = {0};
    if ((kind->width && asked->address->serving >= kind->width) ||
        (kind->quota && !take_token(asked->address, kind->quota, kind->window))) {
        kind->seen.refusals++;
        made.is_refusal = true;
        made.status = kind->refusal ? kind->refusal : 429;
        made.retry_after = kind->names_pause ? until_refill(kind) : 0;
        made.pauses_host = kind->names_pause;
    } else {
        made.status = status_of(asked, row);
        made.retry_after = is_bad_row(kind, row) ? kind->bad_pause : 0;
    }
    if (kind->tells_quota) {
        made.remaining = (int)asked->address->tokens;
        made.reset = until_refill(kind);
        made.pauses_host |= !made.remaining;
    }
    return made;
}
