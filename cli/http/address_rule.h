/* Which addresses a request may connect to. Pure functions; docs/fetch.md states the rule for users. */
#ifndef WEFT_CLI_HTTP_ADDRESS_RULE_H
#define WEFT_CLI_HTTP_ADDRESS_RULE_H

#include "model/result.h"
#include "options/settings.h"

typedef enum {
    ADDRESS_ALLOWED,
    ADDRESS_DENIED,  /**< By --deny-address. */
    ADDRESS_GUARDED, /**< It is internal, and the request is guarded. */
} address_verdict;

/** Whether it is this machine's, or in a network that outsiders cannot reach. */
bool address_is_internal(const weft_ip *ip);

/** A request is guarded if a public address led to it, and the user has not named its host. The user's narrowest range
 *  that holds the address decides, and --deny-address wins a tie. Without such a range, a guarded request may not go to
 *  an internal address. */
address_verdict address_judge(const settings *settings, const weft_ip *ip, bool is_guarded);

/** Whether no address can be refused. */
static inline bool address_rule_is_idle(const settings *settings, bool is_guarded)
{
    return !is_guarded && !settings->denied_addresses.count;
}

/** The result of a request that may not connect to `ip`. */
result address_refusal(const settings *settings, const weft_ip *ip);

#endif
