/* The tasks that were given to hosts. */
#ifndef WEFT_SIMNET_HOST_TASKS_H
#define WEFT_SIMNET_HOST_TASKS_H

#include "simnet/world.h"

/* Cancels the contexts of the tasks that were given to the host. */
void weft__host_tasks_cancel(weft__host *host);
void weft__host_tasks_free(weft__simnet *net);

#endif
