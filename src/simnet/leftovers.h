/* Closing the sockets that outlive their run. */
#ifndef WEFT_SIMNET_LEFTOVERS_H
#define WEFT_SIMNET_LEFTOVERS_H

#include "simnet/world.h"

void weft__leftovers_close(weft__list *sockets, bool has_discarded);

#endif
