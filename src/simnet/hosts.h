/* Hosts, and their names and addresses. */
#ifndef WEFT_SIMNET_HOSTS_H
#define WEFT_SIMNET_HOSTS_H

#include "simnet/world.h"

bool weft__is_host_name(const char *name);
void weft__host_add(weft__simnet *net, weft__host *host, const char *name);

/* By its name or its address, or NULL. */
weft__host *weft__host_named(const char *name);
weft__host *weft__host_with_ip(const struct in6_addr *ip);

/* The calling task's, or NULL if that has crashed since the task began. */
weft__host *weft__own_host(void);

bool weft__can_reach(const weft__host *from, const weft__host *to);
int weft__simnet_look_up(weft_ctx *ctx, const weft__name *name, weft__addresses *found);

#endif
