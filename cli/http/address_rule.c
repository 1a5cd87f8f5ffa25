#include "http/address_rule.h"

#include "base/memory.h"

enum { NO_MATCH = -1, IPV4_PREFIX = 96 };

/* Reserved ranges do not count as internal, since some VPNs give every public name an address in one. */
bool address_is_internal(const weft_ip *ip)
{
    weft_ip_kind kind = weft_ip_get_kind(ip);
    return kind != WEFT_IP_PUBLIC && kind != WEFT_IP_RESERVED;
}

/* How narrow a range is that holds `ip`, or NO_MATCH. "private" is narrower than a whole family, and wider than any
 * other range. */
static int narrowness(const address_range *given, const weft_ip *ip)
{
    if (given->is_private)
        return weft_ip_get_kind(ip) == WEFT_IP_PUBLIC ? NO_MATCH : 1;
    if (!weft_ip_range_contains(&given->range, ip))
        return NO_MATCH;
    return 2 * (given->range.bits - (weft_ip_is_v4(&given->range.base) ? IPV4_PREFIX : 0));
}

static int narrowest(const address_ranges *ranges, const weft_ip *ip)
{
    int best = NO_MATCH;
    for (size_t i = 0; i < ranges->count; i++) {
        int own = narrowness(&ranges->items[i], ip);
        best = own > best ? own : best;
    }
    return best;
}

address_verdict address_judge(const settings *settings, const weft_ip *ip, bool is_guarded)
{
    int allowed = narrowest(&settings->allowed_addresses, ip);
    int denied = narrowest(&settings->denied_addresses, ip);
    if (denied != NO_MATCH && denied >= allowed)
        return ADDRESS_DENIED;
    return is_guarded && allowed == NO_MATCH && address_is_internal(ip) ? ADDRESS_GUARDED : ADDRESS_ALLOWED;
}

result address_refusal(const settings *settings, const weft_ip *ip)
{
    static const char cause[] = "address not allowed";
    char text[WEFT_ADDRESS_SIZE];
    weft_ip_format(ip, text);
    char *error = address_judge(settings, ip, true) == ADDRESS_DENIED
                      ? formatted("%s: --deny-address forbids %s", cause, text)
                      : formatted("%s: a public address led to the %s address %s; --allow-address permits it", cause,
                                  weft_ip_kind_name(weft_ip_get_kind(ip)), text);
    return (result){.outcome = OUTCOME_UNVERIFIED, .cause = copy_of(cause), .error = error};
}
