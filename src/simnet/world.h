/* The state of the simulated network, which the files of this folder share.
 *
 * A host is a machine, an endpoint is the state behind one of its sockets, and an event is something that the network
 * does at a later time, such as delivering a packet. A simulation has one thread, so nothing here has a lock: the code
 * runs inside the runtime, where no other fiber gets a turn. No fiber is preempted there, so it may call malloc. */
#ifndef WEFT_SIMNET_WORLD_H
#define WEFT_SIMNET_WORLD_H

#include "net/network.h"
#include "sched/timers.h"
#include <weft/sim.h>

enum { WEFT__MAX_HOSTS = 1024, WEFT__HOST_NAME_SIZE = 256 };

typedef struct weft__host {
    weft__link link;
    char name[WEFT__HOST_NAME_SIZE];
    uint32_t index;
    uint32_t id;               /* its fibers' `host`; a crash changes it, which cuts the old ones off */
    struct in6_addr ips[2];    /* the one that its name gives, and one of the other family */
    bool is_down;              /* from a crash until it is given a task */
    bool cut[WEFT__MAX_HOSTS]; /* partitions, by the other's index; either side's mark counts */
    weft__list bound;          /* the endpoints that hold an address */
    uint32_t ports_given;
    size_t old_tasks; /* those that a crash has cancelled, until they return */
} weft__host;

typedef struct weft__simnet {
    weft__simulation simulation;
    const weft_sim_options *options;
    int failure; /* the first result of a task that fails the run */

    weft__host main_host;
    weft__list hosts, endpoints, host_tasks;
    int endpoints_made;

    weft__heap events;
    weft__timer timer; /* for the earliest event */
    bool runs_events;
    weft_time last_arrival; /* of the datagrams that keep their order */

    /* Drawn with the run's first socket, so that a run without any uses no random numbers. */
    weft_duration max_delay;
    uint32_t split_one_in; /* 0 is never */
} weft__simnet;

static inline weft__simnet *weft__simnet_here(void)
{
    return WEFT__CONTAINER_OF(weft__simulated(), weft__simnet, simulation);
}

/* Enters the runtime without giving up the turn: a layer may be in the middle of a library's call. */
static inline void weft__simnet_enter(void)
{
    weft__enter_on(weft__self());
}

static inline int weft__simnet_leave(int result)
{
    weft__leave();
    return result;
}

#endif
