/* The one epoll instance. Any thread may poll it; only the sentinel sleeps in it. Everything here keeps errno. */
#ifndef WEFT_SCHED_POLLER_H
#define WEFT_SCHED_POLLER_H

#include <sys/epoll.h>
#include <weft/time.h>

/* Whoever registers descriptors. */
typedef struct weft__poller_client {
    void (*ready)(const struct epoll_event *events, int count); /* runs inside the runtime */
    void (*stop)(void);                                         /* at the shutdown */
} weft__poller_client;

/* Aborts if there are no descriptors for it. */
void weft__poller_start(void);
void weft__poller_stop(void);

/* epoll_ctl() for the client, which is always the same one. Returns 0 or -errno. */
int weft__poller_control(const weft__poller_client *client, int operation, int fd, uint32_t events, uint64_t tag);

/* Counts the callers that wait for a descriptor: nobody polls while there are none. Inside the runtime. */
void weft__poller_add_waiter(void);
void weft__poller_remove_waiter(void);
bool weft__poller_in_use(void);

/* Hands what is ready to the client, unless that was done within `age`. Never waits. */
void weft__poll_if_stale(weft_time now, weft_duration age);

/* Sleeps until a descriptor is ready, `until` comes, or the sleep is interrupted, now or in advance. */
void weft__poller_sleep(weft_time until);
void weft__poller_interrupt(void);

#endif
