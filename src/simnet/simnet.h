/* The network of one simulated run, as the simulator sees it. */
#ifndef WEFT_SIMNET_SIMNET_H
#define WEFT_SIMNET_SIMNET_H

#include "simnet/world.h"

/* Clears `net`, the simulation in it too, and gives it the host "main". */
void weft__simnet_begin(weft__simnet *net, const weft_sim_options *options);
/* On the scheduler stack, once no fiber is left: closes the sockets that remain, and frees the network. */
void weft__simnet_end(weft__simnet *net, bool has_discarded);

/* For dumps inside a simulation: says what the socket with that number is, as in "the listener db:5432". */
enum { WEFT__DESCRIPTION_SIZE = 2 * (WEFT__HOST_NAME_SIZE + WEFT_ADDRESS_SIZE) };
void weft__simnet_describe(int number, char text[WEFT__DESCRIPTION_SIZE]);

#endif
