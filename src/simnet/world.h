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
    return WEFT__OWNER(weft__simulated(), weft__simnet, simulation);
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

/* events.c */

typedef struct weft__net_event {
    weft__deadline in_heap;
    void (*run)(struct weft__net_event *event); /* may free it */
} weft__net_event;

/* Sets or moves the event's time. WEFT_FOREVER takes it back. */
void weft__net_event_set(weft__net_event *event, weft_time when);

/* The seed's choices: a packet's time on its way, which is never 0; the room in a socket's buffer; how many of `size`
 * bytes go together, at least 1; and whether something of that probability happens. */
weft_duration weft__draw_delay(void);
size_t weft__draw_buffer(void);
size_t weft__draw_piece(size_t size);
bool weft__draw_chance(double probability);

/* hosts.c */

bool weft__is_host_name(const char *name);
void weft__host_add(weft__simnet *net, weft__host *host, const char *name);

/* By its name or its address, or NULL. */
weft__host *weft__host_named(const char *name);
weft__host *weft__host_with_ip(const struct in6_addr *ip);

/* The calling task's, or NULL if that has crashed since the task began. */
weft__host *weft__own_host(void);

bool weft__can_reach(const weft__host *from, const weft__host *to);
int weft__simnet_look_up(weft_ctx *ctx, const weft__name *name, weft__addresses *found);

/* leftovers.c */

void weft__leftovers_close(weft__list *sockets, bool has_discarded);

/* host_tasks.c */

/* Cancels the contexts of the tasks that were given to the host. */
void weft__host_tasks_cancel(weft__host *host);
void weft__host_tasks_free(weft__simnet *net);

#endif
