/* WEFT_DEBUG=stuck: reporting whoever has waited for too long. */
#ifndef WEFT_INSPECT_STUCK_H
#define WEFT_INSPECT_STUCK_H

#include <weft/time.h>

/* Before the keeper starts. Returns how often to check, which is 0 if `threshold` is. */
weft_duration weft__stuck_checks_start(weft_duration threshold);

/* For the keeper. Reports only when someone has newly passed the threshold, and then everyone who has. */
void weft__check_for_stuck(void);

#endif
