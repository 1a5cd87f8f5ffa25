/* How many processors there are: a fixed number, or what the container allows. Call these outside the runtime. */
#ifndef WEFT_SCHED_SIZING_H
#define WEFT_SCHED_SIZING_H

#include <stdbool.h>

/* Makes the first processors, as the configuration or the environment says. */
void weft__sizing_start(void);

/* Sets the processor count from the container's limits, unless it is fixed. */
void weft__follow_container(void);

bool weft__procs_are_fixed(void);

#endif
