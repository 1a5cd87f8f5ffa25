/* The policy for a host that has no name, or takes no connection. */
#include "host/policy.h"

#define FIRST_DELAY (500 * WEFT_MS)     /* as for the first retry of a request */
#define RESTART_WAIT (30 * WEFT_SECOND) /* a host that has answered may only be restarting */

/* Rows that come later than this get a probe of their own, in case the host has come back. */
#define DEAD_FOR (2 * WEFT_SECOND)

enum { MAX_DOUBLINGS = 3 }; /* so that a host that comes back is noticed within four seconds */

host_state policy_state(host_history *host, weft_time now)
{
    if (host->state == HOST_DEAD && now >= host->dead_until)
        host->state = HOST_PROBING;
    return host->state;
}

void policy_require_probe(host_history *host)
{
    host->needs_connection = true;
    if (host->state == HOST_OPEN)
        host->state = HOST_PROBING;
}

static weft_duration delay_after(size_t failures)
{
    return FIRST_DELAY << (failures <= MAX_DOUBLINGS ? failures - 1 : MAX_DOUBLINGS);
}

/* For how long to probe a host: as long as the retries of one URL would take, and one retry longer if other rows depend
 * on the verdict. */
static weft_duration probe_time_limit(const policy *rules, const host_history *host, size_t rows_left)
{
    size_t retries = rules->retries + (rules->retries && rows_left > 1);
    weft_duration limit = 0;
    for (size_t i = 1; i <= retries && limit <= host->probing; i++)
        limit += delay_after(i);
    if (host->answered && limit < RESTART_WAIT)
        limit = RESTART_WAIT;
    return limit < rules->max_wait ? limit : rules->max_wait;
}

static bool excuse(host_history *host)
{
    if (host->excuses == MAX_EXCUSES)
        return false;
    host->excuses++;
    host->probes = 0;
    host->probing = 0;
    return true;
}

decision policy_probe(const policy *rules, host_history *host, const probe_answer *answer)
{
    if (answer->ending == PROBE_OK && host->state != HOST_SET_ASIDE) {
        host->state = HOST_OPEN;
        host->needs_connection = false;
        host->probes = host->excuses = 0;
        host->probing = 0;
    }
    if (host->state != HOST_PROBING)
        return (decision){.next = NEXT_WAIT};
    host->connects_slowly = false;
    if ((answer->is_excused || answer->ending == PROBE_DNS_BUSY) && excuse(host))
        return (decision){NEXT_RETRY, .delay = FIRST_DELAY};

    host->probes++;
    host->probing += answer->took;
    if ((answer->ending == PROBE_NO_NAME && !host->answered) ||
        host->probing >= probe_time_limit(rules, host, answer->rows_left))
        return (decision){.next = NEXT_CONFIRM};
    host->probing += delay_after(host->probes);
    return (decision){NEXT_RETRY, .delay = delay_after(host->probes)};
}

void policy_give_up(host_history *host, bool is_excused, weft_time now)
{
    if (host->state != HOST_PROBING || !host->probes || (is_excused && excuse(host)))
        return;
    host->state = HOST_DEAD;
    host->dead_until = now + DEAD_FOR;
}
