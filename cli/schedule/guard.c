/* Which requests are kept from internal addresses. http/address_rule.h has the rule. Each connection is judged again
 * where it is made or taken from the pool, since a name may have other addresses by then. */
#include "schedule/state.h"

#include "http/address_rule.h"
#include "http/route.h"
#include "model/url.h"
#include "paging/paging.h"

#include <stdlib.h>
#include <string.h>

static bool is_on_own_host(const request *request)
{
    char *first = url_authority(paging_first_url(request));
    char *current = url_authority(request->progress.url);
    bool is_same = strcmp(first, current) == 0;
    free(first);
    free(current);
    return is_same;
}

bool guard_applies(const scheduler *self, const request *request)
{
    bool is_link = self->crawler && !request->is_robots && !request->progress.redirects;
    bool is_from_public = is_link ? !(request->id.roles & ROLE_INTERNAL)
                                  : request->progress.from_public || paging_is_from_public(request->data);
    if (!is_from_public || route_is_given(self->settings, request->host->name))
        return false;
    if (self->crawler)
        return !crawler_is_named(self->crawler, request->progress.url);
    return request->is_robots || !is_on_own_host(request);
}

bool guard_refuses(const scheduler *self, request *request)
{
    if (address_rule_is_idle(self->settings, request->is_guarded))
        return false;
    weft_ip addresses[MAX_ADDRESSES];
    size_t count = route_parse(request->host->addresses, addresses);
    for (size_t i = 0; i < count; i++)
        if (address_judge(self->settings, &addresses[i], request->is_guarded) == ADDRESS_ALLOWED)
            return false;
    if (!count)
        return false;
    request->result = address_refusal(self->settings, &addresses[0]);
    request->result.attempts = request->progress.attempts + (request->progress.redirects > 0);
    return true;
}
