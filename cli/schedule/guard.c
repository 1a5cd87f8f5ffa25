/* Which requests are kept from internal addresses. http/address_rule.h has the rule. Each connection is judged again
 * where it is made or taken from the pool, since a name may have other addresses by then. */
#include "schedule/state.h"

#include "http/address_rule.h"
#include "http/paging.h"
#include "http/route.h"
#include "model/url.h"

#include <stdlib.h>
#include <string.h>

static bool is_on_own_host(const request *moved)
{
    char *first = host_of_url(paging_first_url(moved));
    char *present = host_of_url(moved->progress.url);
    bool is_same = strcmp(first, present) == 0;
    free(first);
    free(present);
    return is_same;
}

bool guard_applies(const scheduler *self, const request *ready)
{
    bool is_link = self->crawler && !ready->is_robots && !ready->progress.redirects;
    bool is_from_public = is_link ? !(ready->id.roles & ROLE_INTERNAL)
                                  : ready->progress.from_public || paging_is_from_public(ready->data);
    if (!is_from_public || route_is_given(self->settings, ready->host->name))
        return false;
    if (self->crawler)
        return !crawler_is_named(self->crawler, ready->progress.url);
    return ready->is_robots || !is_on_own_host(ready);
}

bool guard_refuses(const scheduler *self, request *ready)
{
    if (address_rule_is_idle(self->settings, ready->is_guarded))
        return false;
    weft_ip addresses[MAX_ADDRESSES];
    size_t count = route_parse(ready->host->addresses, addresses);
    for (size_t i = 0; i < count; i++)
        if (address_judge(self->settings, &addresses[i], ready->is_guarded) == ADDRESS_ALLOWED)
            return false;
    if (!count)
        return false;
    ready->result = address_refusal(self->settings, &addresses[0]);
    ready->result.attempts = ready->progress.attempts + (ready->progress.redirects > 0);
    return true;
}
