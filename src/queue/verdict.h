/* What a handler's verdict does to an entry and its key. */
#ifndef WEFT_QUEUE_VERDICT_H
#define WEFT_QUEUE_VERDICT_H

#include "queue/records.h"

/* Acts on the verdict in `*execution`. That either sets `ended`, or takes the entry back and so ends the execution. */
void weft__apply_verdict(weft__queue_state *state, weft__execution *execution, weft_time now);

#endif
