/* The one epoll instance. Any thread may poll it, one at a time; only the polling thread sleeps in it.
 * Everything here keeps errno. */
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

/* Counts a caller that waits for a descriptor, inside the runtime. Returns the shard to take it out of afterwards. */
unsigned weft__poller_add_waiter(void);
void weft__poller_remove_waiter(unsigned shard);

/* Reads every shard. */
bool weft__poller_has_waiters(void);

/* Whether there may be waiters, from a single load. Nobody polls otherwise. */
bool weft__poller_in_use(void);

/* For the keeper's round: clears weft__poller_in_use() if there are no waiters. */
void weft__poller_review(void);

/* Hands ready events to the client, unless that was done within `age` or another thread is doing it. Never waits.
 * Returns the number of events. */
int weft__poll_if_stale(weft_time now, weft_duration age);

/* Sleeps until a descriptor is ready, `until` comes, or weft__poller_interrupt() is called. An interrupt that comes
 * before the sleep counts too. */
void weft__poller_sleep(weft_time until);
void weft__poller_interrupt(void);

#endif
