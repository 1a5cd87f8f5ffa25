/* What a handler's verdict does to an entry and its key. */
#ifndef WEFT_QUEUE_VERDICT_H
#define WEFT_QUEUE_VERDICT_H

#include "queue/records.h"

/* Acts on the verdict in `*turn`. That either sets `ended`, or takes the entry back and so ends the turn. */
void weft__plan_judge(weft__plan *plan, weft__turn *turn, weft_time now);

#endif
