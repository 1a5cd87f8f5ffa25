#include "dial/search.h"

#include "deadline.h"

#include <stdio.h>
#include <string.h>
#include <weft/weft.h>

/* Some servers never answer for AAAA. This is how long that may hold up IPv4 addresses. */
#define V6_GRACE WEFT_SECOND

static void wait_until(weft_ctx *ctx, weft__answer *answer, weft_time deadline)
{
    if (answer->has_arrived)
        return;
    weft_ctx *bounded = weft_ctx_with_deadline(ctx, deadline);
    weft_waitgroup_wait(bounded, &answer->pending);
    weft_ctx_free(bounded);
}

/* Returns the answer's error, or -ETIMEDOUT without one. */
static int await(weft_ctx *ctx, weft__search *search, weft__answer *answer, weft_time deadline)
{
    if (search->number)
        wait_until(ctx, answer, weft__earlier(deadline, search->began + WEFT__WINDOW_TIMEOUT));
    if (!answer->has_arrived) {
        weft__window_release(search->window, search->number);
        search->number = 0;
        wait_until(ctx, answer, deadline);
    }
    return answer->has_arrived ? answer->err : -ETIMEDOUT;
}

static void add_addresses(weft_resolved *found, const weft__answer *answer)
{
    memcpy(found->addresses + found->count, answer->addresses, answer->count * sizeof(weft_ip));
    found->count += answer->count;
    found->expires = weft__earlier(found->expires, weft_now() + answer->ttl * WEFT_SECOND);
}

static bool is_failure(int err)
{
    return err && err != WEFT_ENOHOST;
}

static int ask(weft_ctx *ctx, weft__search *search, const char *name, weft_resolved *found)
{
    if (weft_ctx_err(ctx) || weft_now() >= search->deadline)
        return -ETIMEDOUT;
    weft__question *question = weft__channel_ask(search->channel, name);
    if (!question)
        return -ENOMEM;
    int v4 = await(ctx, search, &question->v4, search->deadline);
    int v6 =
        await(ctx, search, &question->v6, weft__earlier(search->deadline, v4 ? WEFT_FOREVER : weft_now() + V6_GRACE));
    found->count = 0;
    found->is_partial = is_failure(v4) || is_failure(v6);
    found->expires = found->is_partial ? weft_now() : WEFT_FOREVER;
    if (!v4)
        add_addresses(found, &question->v4);
    if (!v6)
        add_addresses(found, &question->v6);
    weft__channel_leave(question);
    return found->count ? 0 : is_failure(v4) ? v4 : v6;
}

/* A server's failure for one domain does not end the search, but the result can then no longer be "no such host". A
 * time-out ends it, since each further domain would take as long. */
static int ask_under_domains(weft_ctx *ctx, weft__search *search, const char *name, weft_resolved *found)
{
    int verdict = WEFT_ENOHOST;
    for (const char *domain = search->conf.domains; *domain; domain += strspn(domain, " ")) {
        int length = (int)strcspn(domain, " ");
        char whole[WEFT__NAME_SIZE];
        bool fits = snprintf(whole, sizeof whole, "%s.%.*s", name, length, domain) < (int)sizeof whole;
        int err = fits ? ask(ctx, search, whole, found) : WEFT_ENOHOST;
        if (err == WEFT_EDNS)
            verdict = err;
        else if (err != WEFT_ENOHOST)
            return err;
        domain += length;
    }
    return verdict;
}

static int find(weft_ctx *ctx, weft__search *search, const char *name, weft_resolved *found)
{
    if (name[strlen(name) - 1] == '.')
        return ask(ctx, search, name, found);
    int dots = 0;
    for (const char *c = name; *c; c++)
        dots += *c == '.';
    if (dots >= search->conf.ndots) {
        /* The name is meant as it stands, so that answer is the verdict unless a domain has addresses. */
        int alone = ask(ctx, search, name, found);
        bool goes_on = alone == WEFT_ENOHOST || alone == WEFT_EDNS;
        return goes_on && ask_under_domains(ctx, search, name, found) == 0 ? 0 : alone;
    }
    int under = ask_under_domains(ctx, search, name, found);
    int alone = under ? ask(ctx, search, name, found) : 0;
    return alone == WEFT_ENOHOST ? under : alone;
}

int weft__search_run(weft_ctx *ctx, weft__search *search, const char *name, weft_resolved *found)
{
    int err = find(ctx, search, name, found);
    return weft_ctx_err(ctx) ? weft_ctx_err(ctx) : err;
}
